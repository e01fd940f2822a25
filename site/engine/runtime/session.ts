// One job on one interpreter: its messages, its host calls and its clock.
import { t } from "../course";
import type { PackageBundle } from "../generated/course";
import type { Failure, Request, Result, RunEvent, Stream } from "../generated/protocol";
import type { Interpreter } from "./interpreter";
import type { FromWorker } from "./protocol";

/** Answers `await host.call(name, payload)`. What it throws reaches Python as a HostError. */
export type Service = (payload: unknown, signal: AbortSignal) => unknown;

export interface Job {
  request: Request | Promise<Request>;
  signal: AbortSignal;
  /** Seconds, for each run that the request makes. Time spent sending the files, or waiting for a service, does not count. */
  timeLimit?: number;
  services?: Record<string, Service>;
  /** Use an interpreter that no other code has run in, and discard it afterwards. */
  fresh?: boolean;
  /** Only warms caches: it causes no download of the rest of the library, and starts no spare. */
  rehearsal?: boolean;
  packages?: PackageBundle | null;
  onPhase?(phase: "queued" | "loading" | "library" | "packages" | "running" | "waiting"): void;
  /** Gets each event of the run. Pictures come after its promise has settled, so that they never delay the output. */
  onEvent?(event: RunEvent): void;
  /** The `output` events alone, and `capped` as the stream "cap". */
  onOutput?(stream: Stream | "cap", text: string): void;
  /** The `pictures` event alone. */
  onPictures?(pictures: unknown[], failure: Failure | null): void;
}

export type Outcome =
  | ({ kind: "finished" } & Omit<Result, "type">)
  | { kind: "stopped" | "timeout" | "crashed" }
  | { kind: "unavailable"; reason: string };

/** What a job has to have before it is run again, if its run came to nothing. */
export type Needs = "library" | "interpreter" | undefined;

const PREPARE_SECONDS = 600;
const CLEAN_UP_SECONDS = 15;

export class Session {
  private readonly ended = new AbortController();
  private remaining = PREPARE_SECONDS * 1000;
  private startsLeft = 0;
  private startedAt = 0;
  private timer = 0;
  private openCalls = 0;
  private answered = false;
  private isFirstRun = false;
  private needs: Needs;
  private resolve: (needs: Needs) => void = () => {};

  constructor(
    private readonly interpreter: Interpreter,
    private readonly job: Job,
    private readonly settle: (outcome: Outcome) => void,
  ) {}

  /** Resolves when the interpreter is free. */
  run(request: Request): Promise<Needs> {
    this.interpreter.listener = (message) => this.receive(message);
    this.job.signal.addEventListener("abort", () => this.answered || this.kill("stopped"), {
      signal: this.ended.signal,
    });
    const runs = 1 + (request.checks ?? []).filter((check) => check.given).length;
    this.startsLeft = runs * (request.notebook ? request.notebook.above.length + 2 : 1);
    this.isFirstRun = !this.interpreter.used; // or a cell that forges events could be run again for ever
    this.interpreter.run(request);
    this.startClock();
    return new Promise((resolve) => {
      this.resolve = resolve;
    });
  }

  private receive(message: FromWorker): void {
    if (message.type === "crashed") this.kill("crashed");
    else if (message.type === "idle") this.end(message.reusable && !this.job.fresh);
    else if (message.type === "library") this.needs = this.interpreter.hasLibrary ? undefined : "library";
    else if (message.type === "declined") this.needs = this.isFirstRun ? undefined : "interpreter";
    else if (message.type === "call") void this.serve(message.id, message.name, message.payload);
    else if (message.type !== "ready" && !this.needs) this.pass(message);
  }

  private pass(event: RunEvent): void {
    // A cell can forge events. It must not get its time again, or print after its result.
    if ((event.type === "started" && this.startsLeft-- <= 0) || (this.answered && event.type !== "pictures")) return;
    this.job.onEvent?.(event);
    if (event.type === "started") this.allow(this.job.timeLimit ?? Infinity);
    else if (event.type === "output") this.job.onOutput?.(event.stream, event.text);
    else if (event.type === "capped") this.job.onOutput?.("cap", "");
    else if (event.type === "pictures") this.job.onPictures?.(event.pictures, event.failure);
    else if (event.type === "result") {
      this.answered = true;
      this.settle({ kind: "finished", ...event });
      this.allow(CLEAN_UP_SECONDS);
    }
  }

  private allow(seconds: number): void {
    this.remaining = seconds * 1000;
    this.startClock();
  }

  private async serve(id: number, name: string, payload: string): Promise<void> {
    if (this.openCalls++ === 0 && !this.answered) {
      clearTimeout(this.timer);
      this.remaining -= performance.now() - this.startedAt;
      this.job.onPhase?.("waiting");
    }
    let reply: string;
    try {
      const services = this.job.services ?? {};
      const service = Object.hasOwn(services, name) && !this.answered ? services[name] : undefined;
      if (!service) throw new Error(t("service_not_granted", { name }));
      reply = JSON.stringify({ value: await service(JSON.parse(payload), this.ended.signal) });
    } catch (error) {
      reply = JSON.stringify({ error: error instanceof Error ? error.message : String(error) });
    }
    if (this.ended.signal.aborted) return;
    this.interpreter.post({ type: "reply", id, reply });
    if (--this.openCalls > 0 || this.answered) return;
    this.startClock();
    this.job.onPhase?.("running");
  }

  private startClock(): void {
    clearTimeout(this.timer);
    this.startedAt = performance.now();
    if (this.remaining < Infinity) this.timer = setTimeout(() => this.kill("timeout"), this.remaining);
  }

  private kill(kind: "stopped" | "timeout" | "crashed"): void {
    if (!this.needs) this.settle({ kind });
    this.end(false);
  }

  private end(reusable: boolean): void {
    clearTimeout(this.timer);
    this.ended.abort();
    this.interpreter.listener = () => {};
    if (!reusable) this.interpreter.terminate();
    if (!this.needs) this.settle({ kind: "crashed" }); // has no effect after a result
    this.resolve(this.needs);
  }
}
