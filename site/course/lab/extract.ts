// The text of a PDF or DOCX file. Each kind has a worker of its own, so the page stays live and Cancel is immediate.
import { type Remote, transfer, wrap } from "comlink";
import { unlessAborted } from "../abort";
import type { Extract } from "./extract-worker";

type Kind = "pdf" | "docx";

interface Reader {
  worker: Worker;
  extract: Remote<Extract>;
  /** Aborts if the worker fails, as its calls then never settle. */
  failed: AbortSignal;
}

export class Extractor {
  private readonly readers = new Map<Kind, Reader>();

  /** `unpacked` is the most bytes that one file may unpack to. */
  constructor(private readonly unpacked: number) {}

  async text(kind: Kind, file: Blob, signal: AbortSignal): Promise<string> {
    const bytes = await file.arrayBuffer();
    const { extract, failed } = this.readers.get(kind) ?? this.start(kind);
    return unlessAborted(extract(transfer(bytes, [bytes]), this.unpacked), AbortSignal.any([signal, failed]));
  }

  close(): void {
    for (const { worker } of this.readers.values()) worker.terminate();
    this.readers.clear();
  }

  private start(kind: Kind): Reader {
    const worker = new Worker(Playground.siteUrl(`assets/course/lab-${kind}.js`));
    const failure = new AbortController();
    worker.onerror = (event) => {
      event.preventDefault();
      this.close();
      failure.abort(new Error(`the ${kind.toUpperCase()} reader did not load, or stopped: add the file again`));
    };
    const reader = { worker, extract: wrap<Extract>(worker), failed: failure.signal };
    this.readers.set(kind, reader);
    return reader;
  }
}
