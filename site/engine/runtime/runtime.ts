import type { PackageBundle } from "../generated/course";
import { PACKAGES_PATH } from "../generated/protocol";
import { engineFile, siteFile } from "./download";
import { Interpreter } from "./interpreter";
import { type Job, type Outcome, Session } from "./session";

// A run that lasts this long may well be stopped, so the spare does not wait for it to end.
const SPARE_AFTER_MS = 1000;

/** Runs jobs one at a time on one interpreter, with a spare that takes over after a Stop or a crash. */
export class Runtime {
  private current: Interpreter | undefined;
  private spare: Interpreter | undefined;
  private library: Blob | undefined;
  /** Those of the last job, which the spare is given too. */
  private packages: PackageBundle | null | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private waiting = 0;
  private closed = false;

  constructor(private readonly options = { spare: true }) {}

  /** Starts Python if it is not running. Rejects with a reason for the learner. */
  warm(): Promise<void> {
    return this.interpreter().ready;
  }

  /** Resolves once Python, if it is starting, has started or failed, and the jobs so far are done. */
  get settled(): Promise<unknown> {
    return Promise.allSettled([this.current?.ready]).then(() => this.queue);
  }

  run(job: Job): Promise<Outcome> {
    return new Promise((settle) => {
      const unavailable = (error: Error) => settle({ kind: "unavailable", reason: error.message });
      const request = Promise.resolve(job.request);
      request.catch(unavailable);
      job.signal.addEventListener("abort", () => settle({ kind: "stopped" }));
      if (job.signal.aborted) settle({ kind: "stopped" });
      if (this.waiting++) job.onPhase?.("queued");
      this.queue = this.queue
        .then(() => this.perform({ ...job, request }, settle))
        .catch(unavailable)
        .finally(() => this.waiting--);
    });
  }

  /** Frees the interpreters. Abort any running job first. */
  close(): void {
    this.closed = true;
    this.current?.terminate();
    this.spare?.terminate();
  }

  private interpreter(): Interpreter {
    if (!this.current || this.current.dead) {
      this.current = this.spare && !this.spare.dead ? this.spare : new Interpreter();
      this.spare = undefined;
    }
    return this.current;
  }

  private async perform(job: Job, settle: (outcome: Outcome) => void): Promise<void> {
    if (job.signal.aborted) return;
    const { packages } = job;
    if (!job.rehearsal) this.packages = packages;
    // Compiled extensions cannot be unloaded, so one lesson's packages never share an interpreter with another's.
    for (const each of [this.current, this.spare])
      if (each?.packages && each.packages !== packages?.bundle) each.terminate();
    if (job.fresh && this.current?.used) this.current.terminate();
    const interpreter = this.interpreter();
    if (!interpreter.booted) job.onPhase?.("loading");
    const [request] = await Promise.all([job.request, interpreter.ready]);
    if (packages) {
      job.onPhase?.("packages");
      await this.addPackages(interpreter, packages);
    } else if (request.notebook && !this.library) {
      // The library cannot be added under a notebook's names, and starting over would run its cells twice.
      job.onPhase?.("library");
      this.library = await engineFile("library");
    }
    if (job.signal.aborted) return;
    this.equip(interpreter);
    job.onPhase?.("running");
    const slow = setTimeout(() => job.rehearsal || this.prepareAhead(), SPARE_AFTER_MS);
    const needs = await new Session(interpreter, job, settle).run({
      ...request,
      ...(packages && { packages: { path: PACKAGES_PATH, imports: packages.imports } }),
    });
    clearTimeout(slow);
    if (job.rehearsal) return;
    if (needs && !job.signal.aborted) {
      if (needs === "library") {
        job.onPhase?.("library");
        this.library = await engineFile("library");
      }
      return this.perform(job, settle);
    }
    this.fetchLibrary();
    this.prepareAhead();
  }

  private async addPackages(interpreter: Interpreter, { bundle, imports }: PackageBundle): Promise<void> {
    const [library, bytes] = await Promise.all([engineFile("library"), siteFile(bundle)]);
    this.library = library;
    this.equip(interpreter);
    interpreter.installPackages(bundle, bytes, imports);
  }

  private equip(interpreter: Interpreter | undefined): void {
    if (this.library && interpreter?.booted && !interpreter.hasLibrary) interpreter.installLibrary(this.library);
  }

  private prepareAhead(): void {
    if (this.closed || !this.options.spare) return;
    // One boot at a time: two would slow each other on a small machine.
    const ready = this.interpreter().ready.then(async () => {
      if (this.closed || (this.spare && !this.spare.dead)) return;
      const spare = new Interpreter();
      this.spare = spare;
      await spare.ready;
      this.equip(spare);
      // Compiled packages make an interpreter good for one run, and take seconds to import.
      if (this.packages?.imports.length && this.spare === spare) await this.addPackages(spare, this.packages);
    });
    ready.catch(() => {}); // the next run starts its own, and reports what goes wrong
  }

  /** Starts to download the rest of the standard library. */
  fetchLibrary(): void {
    if (this.library) return;
    engineFile("library").then(
      (bytes) => {
        this.library = bytes;
        if (!this.waiting) this.equip(this.current);
      },
      () => {}, // a run that needs it tries again, and reports what goes wrong
    );
  }
}

/** The runtime that all cells share. It outlives a lesson when the theme navigates without a page load. */
export const runtime = new Runtime();
