import { Controls } from "../cells/controls";
import { CELL, Editors } from "../cells/editors";
import { isModified } from "../cells/example";
import { showCellNotices } from "../cells/notices";
import { CellRunner, type Finished } from "../cells/runner";
import { enableSharing } from "../cells/share";
import { type Child, find } from "../dom";
import type { RunSpec } from "../generated/specs";
import { drawOutput } from "../output/draw";
import { Block } from "./block";

export default class Run extends Block<RunSpec> {
  private editors!: Editors;
  private runner!: CellRunner;
  private controls!: Controls;

  protected setUp(): void {
    const run = () => this.run();
    const keep = (answer: string[]) => this.save((record) => Object.assign(record, { answer }));
    this.editors = Editors.forCell(this, find(this, ".pg-field"), run);
    this.runner = new CellRunner(this, this.editors);
    this.controls = new Controls(find(this, ".pg-controls"), this.spec.controls, keep, run);
    this.onAction("run", run);
    this.onAction("step_through", () => this.run(true));
    const { shown } = this.spec;
    const verified = this.querySelector<HTMLElement>(".pg-verified pre");
    if (shown && verified) void drawOutput(verified, () => shown);
    enableSharing(this, this.editors, this.controls);
  }

  protected render(): void {
    const { answer } = this.record;
    this.editors.sync();
    this.controls.restore(Array.isArray(answer) ? answer : []);
    showCellNotices(this, this.editors);
  }

  protected override clear(): void {
    this.runner.clear();
    this.showVerified(true);
  }

  /** A block that varies has no verified output. */
  private showVerified(open: boolean): void {
    this.querySelector(".pg-verified")?.toggleAttribute("open", open);
  }

  private run(stepwise = false): void {
    this.runner.launch(() => {
      const edited = this.editors.edited || this.controls.changed;
      const request = { code: this.editors.texts[CELL] ?? "", values: this.controls.values };
      const isKnownToEnd = !edited && !this.spec.endless && !isModified(this.spec.lesson);
      return {
        request,
        ...(stepwise && { stepping: { goal: { kind: "start" }, isKnownToEnd } }),
        report: (outcome) => this.report(outcome, edited),
      };
    });
  }

  private report(outcome: Finished, edited: boolean): Child[] {
    const { matches, sentence } = this.runner.compare(outcome, edited);
    // Beside the learner's own experiment, or an identical copy, the stored output is only clutter.
    this.showVerified(!matches && !edited);
    return [(matches || !outcome.failure) && !this.spec.endless && sentence];
  }
}
