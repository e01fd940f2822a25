import { t } from "../course";
import { findAll } from "../dom";
import type { BlanksSpec } from "../generated/specs";
import { GAP } from "../marking/form";
import { refitted } from "./fillings";
import { Puzzle } from "./puzzle";

const NARROWEST = 6; // characters

export default class Blanks extends Puzzle<BlanksSpec> {
  private gaps: HTMLInputElement[] = [];

  protected setUpPieces(): void {
    this.gaps = findAll(this, ".pg-blanks input");
    for (const [index, gap] of this.gaps.entries()) {
      const line = [...(gap.closest(".pg-code-line")?.childNodes ?? [])];
      const withGaps = (node: Node): string =>
        node instanceof HTMLInputElement
          ? ` ${t("blank_word")} `
          : node.hasChildNodes()
            ? [...node.childNodes].map(withGaps).join("")
            : (node.textContent ?? "");
      gap.setAttribute("aria-description", line.map(withGaps).join("").trim());
      gap.addEventListener("input", () => this.keep(this.gaps.map(({ value }) => value)));
      gap.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" || event.isComposing) return;
        const empty = [...this.gaps.slice(index + 1), ...this.gaps].find(({ value }) => !value);
        if (empty && (!this.spec.mayBeEmpty || this.gaps.indexOf(empty) > index)) empty.focus();
        else this.action("check")?.click();
      });
    }
  }

  protected override get answer(): string[] {
    const base = this.record.drafts[0]?.base;
    return base === undefined ? super.answer : refitted(super.answer, base.trimEnd().split(GAP), this.spec.pieces);
  }

  protected codeOf(answer: string[]): string {
    return this.spec.pieces.reduce((code, piece, index) => {
      const filling = answer[index - 1] || (this.spec.mayBeEmpty ? "" : "___");
      // A stray space at the start of a line would change its indentation.
      const startsLine = !code.slice(code.lastIndexOf("\n") + 1).trim();
      return code + (startsLine ? filling.trimStart() : filling) + piece;
    });
  }

  protected draw(): void {
    const { answer } = this;
    for (const [index, gap] of this.gaps.entries()) {
      const filling = answer[index] ?? "";
      if (gap.value !== filling) gap.value = filling;
      gap.size = Math.max(NARROWEST, filling.length + 1);
    }
  }

  protected override whyNotReady(): string | undefined {
    const { answer } = this;
    const empty = this.gaps.findIndex((_, index) => !answer[index]);
    return empty < 0 || this.spec.mayBeEmpty ? undefined : t("blank_empty", { number: empty + 1 });
  }

  protected markLine(line: number | undefined): void {
    for (const row of findAll(this, ".pg-blanks [data-line]"))
      row.classList.toggle("pg-error-line", row.dataset.line === String(line));
  }
}
