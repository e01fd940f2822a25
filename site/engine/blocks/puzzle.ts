import { type LineMarks, lineIn } from "../cells/editors";
import { showCellNotices } from "../cells/notices";
import type { Attempt } from "../generated/records";
import type { Editor, ExerciseSpec } from "../generated/specs";
import { Task, type Texts } from "./task";

/**
 * A task whose code follows from a list of small answers, which is its record's `answer`.
 * The code is kept as a draft too, since that is what the cells below it in a notebook go by.
 */
export abstract class Puzzle<Spec extends ExerciseSpec> extends Task<Spec> {
  protected abstract codeOf(answer: string[]): string;

  protected abstract setUpPieces(): void;

  protected abstract draw(): void;

  protected abstract markLine(line: number | undefined): void;

  protected get answer(): string[] {
    const { answer } = this.record;
    return Array.isArray(answer) ? answer : [];
  }

  protected get editor(): Editor {
    return this.spec.editors[0] as Editor;
  }

  protected get texts(): Texts {
    return { [this.editor.name]: this.codeOf(this.answer) };
  }

  protected setUpCode(): LineMarks {
    const lineOf = (lines: Record<string, number>) => lineIn(this.editor.name, lines);
    this.setUpPieces();
    return { lineOf, markLines: (lines) => this.markLine(lineOf(lines)) };
  }

  protected keep(answer: string[]): void {
    const { name, starter } = this.editor;
    this.markLine(undefined);
    this.save((record) =>
      Object.assign(record, { answer, drafts: [{ name, text: this.codeOf(answer), base: starter }] }),
    );
  }

  protected override render(loaded: boolean): void {
    this.draw();
    super.render(loaded);
    showCellNotices(this, { outdated: false, orphans: [] });
  }

  /** The learner's pieces are fitted to the block as it is now, so that is what gets checked. */
  protected override checkAgain(_attempt: Attempt): boolean {
    if (this.whyNotReady()) return false;
    this.check(() => this.texts);
    return true;
  }
}
