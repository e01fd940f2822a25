// A block's place for the stepper. It collects a run's steps, and loads view.ts to show them.
import { t } from "../course";
import { type Child, find, h, show } from "../dom";
import { type Failure, MAX_LATER_STEPS, MAX_STEPS, type Request, type Steps } from "../generated/protocol";
import { loadEngineFile } from "../runtime/download";
import type { Goal, Recording } from "./types";

export interface Stepping {
  goal: Goal;
  /** The build has seen this very code end, so it is given all its time. */
  isKnownToEnd: boolean;
  edited?: string[];
}

/** Other code may loop for ever. Once its steps have reached a limit, it has this long to end. */
const GRACE_MS = 3000;
const MAX_BATCHES = MAX_STEPS + 2 * MAX_LATER_STEPS; // against a cell that forges events

const load = () => Promise.all([loadEngineFile("stepper"), loadEngineFile("stepperStyle")]);

export class StepperPanel {
  private readonly host: HTMLElement;
  private readonly outdated = h("p", { class: "pg-notice", hidden: true }, t("step_outdated"));
  private batches: Steps[] = [];
  private stepping: Stepping | undefined;
  private timer = 0;
  private wasLeftRunning = false;
  private isCurrent = () => true;

  constructor(private readonly block: HTMLElement) {
    this.host = find(block, ".pg-stepper");
    block.addEventListener("pg-saved", () => this.outdated.toggleAttribute("hidden", this.isCurrent()));
  }

  /** A run starts. `request` gives what it would be now. */
  begin(stepping: Stepping | undefined, request: () => Request): void {
    this.close();
    this.stepping = stepping;
    if (!stepping) return;
    const traced = JSON.stringify(request());
    this.isCurrent = () => JSON.stringify(request()) === traced;
    load().catch(() => {}); // `open` asks again, and reports what goes wrong
  }

  /** The run starts over. */
  forget(): void {
    clearTimeout(this.timer);
    this.batches = [];
    this.wasLeftRunning = false;
  }

  /** `stop` ends the run and returns true, unless that is waiting for the learner. */
  add(batch: Steps, stop: () => boolean): void {
    if (!this.stepping || this.batches.length > MAX_BATCHES) return;
    this.batches.push(batch);
    if (!batch.limit || this.stepping.isKnownToEnd) return;
    const wait = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => {
        this.wasLeftRunning = stop();
        if (!this.wasLeftRunning) wait();
      }, GRACE_MS);
    };
    wait();
  }

  /** Shows the steps of the run that has just ended, if it was for that. Returns anything to say in their place. */
  async open(hasFinished: boolean, failure: Failure | null, hasPause: boolean): Promise<Child> {
    const { stepping, batches } = this;
    clearTimeout(this.timer);
    if (!stepping || !batches.length) return null;
    const highlighting = loadEngineFile("editor").catch(() => {}); // the code can do without colours
    const isLoaded = await load().catch(() => false);
    await highlighting;
    if (this.batches !== batches) return null;
    if (!isLoaded) return h("p", { "data-tone": "bad" }, t("step_unavailable"));
    const ending = hasFinished ? "finished" : this.wasLeftRunning ? "left_running" : "cut_short";
    const onClose = () => {
      this.close();
      find(this.block, '[data-action="step_through"]').focus();
    };
    this.host.hidden = false;
    const recording: Recording = { edited: [], ...stepping, batches, failure, ending, hasPause, onClose };
    const slider = window.drawPlaygroundStepper(this.host, recording);
    this.host.hidden = !slider;
    this.block.toggleAttribute("data-stepping", slider !== undefined);
    if (!slider) return !failure && h("p", {}, t("step_nothing"));
    this.outdated.hidden = this.isCurrent();
    this.host.prepend(this.outdated);
    // The learner may have gone on to something else meanwhile.
    const { activeElement } = document;
    if (
      activeElement === document.body ||
      (this.block.contains(activeElement) && !activeElement?.closest(".pg-field"))
    ) {
      slider.focus({ preventScroll: true });
      this.host.scrollIntoView({ block: "nearest" });
    }
    return null;
  }

  close(): void {
    this.forget();
    this.stepping = undefined;
    this.isCurrent = () => true;
    this.host.hidden = true;
    this.block.removeAttribute("data-stepping");
    show(this.host);
  }
}
