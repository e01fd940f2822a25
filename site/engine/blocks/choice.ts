import { t } from "../course";
import { type Child, find, findAll, h } from "../dom";
import type { Answer, Attempt } from "../generated/records";
import type { ChoiceSpec } from "../generated/specs";
import { learner } from "../progress/slots";
import { Checkpoint, verdict } from "./checkpoint";
import { asWordedNow } from "./rewording";

interface Option {
  text: string;
  row: HTMLElement;
  input: HTMLInputElement;
  why: HTMLElement;
}

/** FNV-1a, with a last mix so that similar texts land far apart. */
function hash(text: string): number {
  const sum = [...text].reduce((value, char) => Math.imul(value ^ (char.codePointAt(0) ?? 0), 16777619), 2166136261);
  return Math.imul(sum ^ (sum >>> 15), 2246822507) >>> 0;
}

export default class Choice extends Checkpoint<ChoiceSpec> {
  private options: Option[] = [];

  protected override setUp(): void {
    super.setUp();
    this.options = findAll(this, ".pg-option").map((row, index) => ({
      text: this.spec.options[index] ?? "",
      row,
      input: find<HTMLInputElement>(row, "input"),
      why: find(row, ".pg-option-why"),
    }));
    const list = find(this, ".pg-options");
    if (this.spec.shuffle) {
      // Each learner has an order of their own, which holds from visit to visit.
      const seed = learner.read().id;
      const place = ({ text }: Option) => this.spec.last.indexOf(text);
      this.options.sort((a, b) => place(a) - place(b) || hash(seed + a.text) - hash(seed + b.text));
      list.append(...this.options.map((option) => option.row));
    }
    list.addEventListener("change", () => this.save((record) => Object.assign(record, { answer: this.chosen })));
    this.onAction("check", () => {
      if (this.chosen.length) this.submit(this.chosen, this.isRight(this.chosen) === true);
      else this.say(h("p", {}, t("pick_first")));
    });
  }

  protected override get work(): string[] | null {
    const { answer } = this.record;
    return answer === null ? null : this.reworded(answer, this.attempt?.correct ?? true);
  }

  protected override answerOf({ answer, correct }: Attempt): string[] {
    return this.reworded(answer, correct);
  }

  protected override render(loaded: boolean): void {
    if (loaded) {
      const marked = this.attempt ? this.answerOf(this.attempt) : [];
      const picked = this.work ?? [];
      const settled = this.settled;
      for (const { text, row, input, why } of this.options) {
        const right = this.spec.right.includes(text);
        input.checked = picked.includes(text);
        row.dataset.tone = marked.includes(text) || (settled && right) ? (right ? "good" : "bad") : "plain";
        row.querySelector(".pg-tag")?.remove();
        if (settled && right) row.append(h("span", { class: "pg-tag" }, t("right_option")));
        row.append(why);
        why.hidden = !settled;
      }
    }
    super.render(loaded);
  }

  protected isRight(answer: Answer): boolean | undefined {
    const chosen = [answer].flat();
    if (!chosen.every((text) => this.spec.options.includes(text))) return undefined; // that option is gone
    return chosen.length === this.spec.right.length && this.spec.right.every((text) => chosen.includes(text));
  }

  protected feedback(attempt: Attempt): Child[] {
    const answer = this.answerOf(attempt);
    const chosen = this.options.filter(({ text }) => answer.includes(text));
    const wrong = chosen.filter(({ text }) => !this.spec.right.includes(text));
    const right = this.isRight(answer) === true;
    const explained = (wrong.length ? wrong : chosen).map(({ why }) => Object.assign(why, { hidden: false }));
    const incomplete = !right && !wrong.length && chosen.length > 0;
    return [verdict(right, t(right ? "right" : incomplete ? "more_options" : "not_yet")), ...explained];
  }

  /** Saved options in their present wording. Those of a right answer are looked for among the right ones first. */
  private reworded(answer: Answer, wasRight: boolean): string[] {
    const saved = [answer].flat();
    const found = asWordedNow(saved, this.spec.options, wasRight ? this.spec.right : []);
    return saved.map((text, index) => found[index] ?? text);
  }

  private get chosen(): string[] {
    return this.spec.options.filter((text) =>
      this.options.some((option) => option.text === text && option.input.checked),
    );
  }
}
