import { t } from "../course";
import { announce, button, type Child, find, findAll, h, setEnabled } from "../dom";
import type { Answer, Attempt } from "../generated/records";
import type { BlockSpec } from "../generated/specs";
import { now } from "../progress/records";
import { reviewAt } from "../progress/schedule";
import { Block } from "./block";

const MISSES_BEFORE_HELP = 2;

export const verdict = (right: boolean, text: string): HTMLElement =>
  h("p", { class: "pg-verdict", "data-tone": right ? "good" : "bad" }, text);

/** A block that is marked: attempts, hints, Skip, and the answer on request. */
export abstract class Checkpoint<Spec extends BlockSpec> extends Block<Spec> {
  /** Whether a saved answer is right under the block as now published; undefined if only a new try can tell. */
  protected abstract isRight(answer: Answer): boolean | undefined;

  /** What to say about the last attempt. */
  protected abstract feedback(attempt: Attempt): Child[];

  protected setUp(): void {
    this.onAction("hint", () => this.showHint());
    this.onAction("skip", () => this.skip());
    this.onAction("reveal", () => this.reveal());
  }

  /** The learner has nothing more to work out here, so the answer and its reason may be shown. */
  protected get settled(): boolean {
    const { result, revealed } = this.record;
    return result === "correct" || result === "skipped" || revealed;
  }

  protected get deservesHelp(): boolean {
    return this.record.misses >= MISSES_BEFORE_HELP;
  }

  /** The attempt behind the present mark. */
  protected get attempt(): Attempt | undefined {
    const { result, attempts } = this.record;
    return result === "correct" || result === "incorrect" ? attempts.findLast((made) => !made.review) : undefined;
  }

  protected render(loaded: boolean): void {
    const { result, hintsShown, revision } = this.record;
    if (loaded && result && revision !== this.spec.revision) {
      this.markAgain();
      return;
    }
    if (result) this.dataset.result = result;
    else delete this.dataset.result;
    find(this, ".pg-badge").textContent = result && t(`result_${result}`);
    const hints = this.secrets("hint");
    for (const [index, hint] of hints.entries()) hint.hidden = index >= hintsShown;
    for (const reason of this.secrets("explain")) reason.hidden = !this.settled;
    setEnabled(this.action("hint"), hintsShown < hints.length);
    setEnabled(this.action("skip"), result !== "correct" && result !== "skipped");
    this.action("reveal")?.toggleAttribute("hidden", !this.deservesHelp || this.settled);
    if (loaded) this.say(...this.standingFeedback());
  }

  protected standingFeedback(): Child[] {
    const attempt = this.attempt;
    if (attempt) return this.feedback(attempt);
    return [this.record.result === "skipped" && h("p", {}, t("skipped"))];
  }

  protected submit(answer: Answer, correct: boolean, shouldSay = true): void {
    const { revision } = this.spec;
    const attempt = { at: now(), answer, correct, revision, revealed: this.settled, review: false };
    this.save((record) => {
      record.attempts.push(attempt);
      Object.assign(record, { revision, result: correct ? "correct" : "incorrect" });
      if (!correct) record.misses++;
      if (!correct) record.review ??= reviewAt(0);
    }, shouldSay);
    this.dispatchEvent(new CustomEvent<Attempt | null>("pg-marked", { bubbles: true, detail: attempt }));
  }

  protected secrets(name: string): HTMLElement[] {
    return findAll(this, `[data-secret="${name}"]`);
  }

  protected reveal(): void {
    const hadFocus = document.activeElement === this.action("reveal");
    this.save((record) => Object.assign(record, { revealed: true }), true);
    if (hadFocus) this.action("check")?.focus({ preventScroll: true });
  }

  /** Called after a republished block's mark was withdrawn. */
  protected retry(): void {}

  private markAgain(): void {
    const attempt = this.attempt;
    const right = attempt && this.isRight(attempt.answer);
    this.save((record) => {
      record.revision = this.spec.revision;
      if (attempt) record.result = right === undefined ? null : right ? "correct" : "incorrect";
    }, true);
    this.notice(
      "changed",
      h("span", {}, t("checkpoint_changed")),
      button(t("dismiss"), () => this.notice("changed")),
    );
    if (attempt && right === undefined) this.retry();
  }

  private showHint(): void {
    this.save((record) => record.hints.push({ at: now(), number: ++record.hintsShown }));
    announce(this.secrets("hint")[this.record.hintsShown - 1]?.textContent ?? "");
  }

  private skip(): void {
    this.save((record) => {
      Object.assign(record, { result: "skipped", revision: this.spec.revision });
      record.review ??= reviewAt(0);
    }, true);
    this.dispatchEvent(new CustomEvent<Attempt | null>("pg-marked", { bubbles: true, detail: null }));
  }
}
