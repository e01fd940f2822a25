// The way in, for cells and for the course's other features. It is small: the work is loaded on the first call.

export interface EmbedOptions {
  /** Where to ask for consent and show progress. It is left empty. */
  area: HTMLElement;
  /** Aborting rejects with the signal's reason. */
  signal: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export type Embedder = (texts: readonly string[], options: EmbedOptions) => Promise<Float32Array[]>;

declare global {
  /** Set by embedder.entry.ts. It is global so that every bundle shares one model. */
  var courseEmbedder: Embedder | undefined;
}

/** A vector of length 1 for each text. An error's message is written for the learner. */
export const embedTexts: Embedder = async (texts, options) => {
  if (!texts.length) return [];
  return (globalThis.courseEmbedder ?? (await loadEmbedder()))(texts, options);
};

/** Answers `await host.call("embed", {"texts": [...]})`. */
export async function embedService(payload: unknown, options: EmbedOptions): Promise<number[][]> {
  const texts = (payload as { texts?: unknown } | null)?.texts;
  if (!Array.isArray(texts) || texts.some((text) => typeof text !== "string"))
    throw new Error('The embed service takes {"texts": [...]}, a list of strings.');
  const vectors = await embedTexts(texts, options).catch((error: Error) => {
    throw new Playground.ServiceUnavailable(error.message);
  });
  return vectors.map((vector) => Array.from(vector, (value) => Math.round(value * 1e5) / 1e5));
}

function loadEmbedder(): Promise<Embedder> {
  return new Promise((resolve, reject) => {
    const script = Playground.h("script", { src: Playground.siteUrl("assets/course/embedder.js") });
    script.onload = script.onerror = () => {
      script.remove();
      if (globalThis.courseEmbedder) resolve(globalThis.courseEmbedder);
      else reject(new Error("Could not load embedder.js from this site. Check your connection, and try again."));
    };
    document.head.append(script);
  });
}
