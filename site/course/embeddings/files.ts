// The files that the model needs: where they come from, and the browser's own copies, filed under their hashes.
import pinned from "../../../examples/ragkit/minilm.json";

export interface ModelFile {
  url: URL;
  size: number;
  sha256: string;
}

const HUB = `https://huggingface.co/${pinned.name}/resolve/${pinned.revision}/`;
const SOURCE = "assets/model/source.json";
const RUNTIME = "assets/course/onnxruntime.json";
const STORE = "embedding-model-1";
const STALL_MS = 30_000;

/** The tokenizer, the weights and the runtime, in that order. Asks nothing of any server but the site's. */
export async function listFiles(signal: AbortSignal): Promise<ModelFile[]> {
  if (!isSecureContext)
    throw new Error(
      "The model's hash can be checked only on https or on localhost. Open the course at such an address.",
    );
  const [source, runtime] = await Promise.all([
    readSetting<{ url: string | null }>(SOURCE),
    readSetting<{ path: string; size: number; sha256: string }>(RUNTIME),
  ]);
  signal.throwIfAborted();
  const folder = new URL(source.url ?? HUB, Playground.siteUrl(SOURCE));
  if (!folder.pathname.endsWith("/")) folder.pathname += "/";
  return [
    ...[pinned.files.tokenizer, pinned.files.q8].map((file) => ({ ...file, url: new URL(file.path, folder) })),
    { ...runtime, url: new URL(runtime.path, Playground.siteUrl(RUNTIME)) },
  ];
}

async function readSetting<Setting>(path: string): Promise<Setting> {
  const text = new TextDecoder().decode(await Playground.download(Playground.siteUrl(path), undefined, "no-cache"));
  try {
    const setting = JSON.parse(text);
    if (setting.version === 1) return setting;
  } catch {} // reported below
  throw new Error(`This site's ${path} is damaged, or of another version. Tell whoever publishes the course.`);
}

// A browser may refuse storage, or run out of it. The model then works all the same, and is not kept.

/** The browser's own copy of a file, if it has one with the right hash. */
export async function readKept(file: ModelFile): Promise<ArrayBuffer | undefined> {
  try {
    const bytes = await (await (await caches.open(STORE)).match(storeKey(file)))?.arrayBuffer();
    return bytes && (await sha256(bytes)) === file.sha256 ? bytes : undefined;
  } catch {
    return undefined;
  }
}

async function keep(file: ModelFile, bytes: ArrayBuffer): Promise<void> {
  try {
    await (await caches.open(STORE)).put(storeKey(file), new Response(bytes));
  } catch {}
}

const storeKey = (file: ModelFile) => `/sha256/${file.sha256}`;

/** Downloads a file, refuses it unless it has its hash, and keeps it. */
export async function download(
  file: ModelFile,
  signal: AbortSignal,
  onBytes: (received: number) => void,
): Promise<ArrayBuffer> {
  const name = `${file.url.pathname.split("/").at(-1)} from ${file.url.host}`;
  const bytes = await receive(file, signal, onBytes).catch((error: Error) => {
    signal.throwIfAborted();
    throw new Error(`Could not download ${name}: ${error.message}. Try again later. Nothing else is affected.`);
  });
  if (!bytes || (await sha256(bytes)) !== file.sha256)
    throw new Error(
      `${name} does not have the expected hash, so it was thrown away. ` +
        "Try again, and if it happens again, tell whoever publishes the course.",
    );
  await keep(file, bytes);
  return bytes;
}

/** Fetches a file's bytes. Returns nothing as soon as more arrives than the file should hold. */
async function receive(file: ModelFile, signal: AbortSignal, onBytes: (received: number) => void) {
  const stalled = new AbortController();
  let timer = setTimeout(() => stalled.abort(), STALL_MS);
  const lost = (): never => {
    throw new Error(stalled.signal.aborted ? "the connection stalled" : "the connection failed or was blocked");
  };
  try {
    const response = await fetch(file.url, {
      signal: AbortSignal.any([signal, stalled.signal]),
      cache: "reload", // or a wrong file would come back from the HTTP cache on every retry
      referrerPolicy: "no-referrer",
    }).catch(lost);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(file.size);
    const reader = response.body.getReader();
    for (let received = 0; ; ) {
      const { value } = await reader.read().catch(lost);
      if (!value) return bytes.buffer;
      if (received + value.length > file.size) return void (await reader.cancel());
      bytes.set(value, received);
      received += value.length;
      onBytes(received);
      clearTimeout(timer);
      timer = setTimeout(() => stalled.abort(), STALL_MS);
    }
  } finally {
    clearTimeout(timer);
  }
}

async function sha256(bytes: ArrayBuffer): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
