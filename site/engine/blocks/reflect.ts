import { t } from "../course";
import { type Child, find, h } from "../dom";
import type { Attempt } from "../generated/records";
import type { ReflectSpec } from "../generated/specs";
import { Checkpoint } from "./checkpoint";

export default class Reflection extends Checkpoint<ReflectSpec> {
  private input!: HTMLTextAreaElement;

  protected override setUp(): void {
    super.setUp();
    this.input = find(this, ".pg-answer textarea");
    this.input.addEventListener("input", () =>
      this.save((record) => Object.assign(record, { answer: this.input.value })),
    );
    this.onAction("compare", () => {
      const written = this.input.value.trim() !== "";
      if (written) this.reveal();
      this.say(h("p", {}, t(written ? "mark_yourself" : "write_first")));
    });
    this.onAction("had_it", () => this.submit(this.input.value, true));
    this.onAction("missed_it", () => this.submit(this.input.value, false));
  }

  protected override render(loaded: boolean): void {
    super.render(loaded);
    const { answer, revealed } = this.record;
    if (loaded) this.input.value = String(answer ?? "");
    for (const model of this.secrets("answer")) model.hidden = !this.settled;
    find(this, ".pg-self-mark").hidden = !revealed;
  }

  /** Only the learner can mark their own words. */
  protected isRight(): undefined {
    return undefined;
  }

  protected feedback({ correct }: Attempt): Child[] {
    return [h("p", { "data-tone": correct ? "good" : "plain" }, t(correct ? "self_right" : "self_missed"))];
  }
}
