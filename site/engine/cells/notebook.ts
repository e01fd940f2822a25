// A cell of a notebook lesson: what it continues from. That follows from the learner's work, and never from what has run.
import type { Block } from "../blocks/block";
import { course, rich, siteUrl } from "../course";
import { type Child, h, inline } from "../dom";
import type { NotebookCell, NotebookFile } from "../generated/notebook";
import type { Request, Step } from "../generated/protocol";
import type { CellSpec } from "../generated/specs";
import { blockSlot, progress } from "../progress/slots";
import { savedValue } from "./controls";
import { CELL } from "./editors";
import { loadJson } from "./example";

/** What the learner typed at each cell's last run, by lesson and id. The cells below get that, and not the author's input. */
const typed = new Map<string, string[]>();
const keyOf = (lesson: string, id: string) => blockSlot(lesson, id).key;
/** `typed`, with a cell's key; and `restart`, with the place whose run began the lesson afresh. */
const news = new EventTarget();
const NAMED = 3;
const USES_CHANCE = /\b(random|secrets|uuid|time|datetime)\b/;

interface Above {
  cell: NotebookCell;
  step: Step;
  edits: Record<string, string>;
  isLearners: boolean;
}

/** An exercise above counts with the learner's work once that has passed, or if there is no solution to use. */
function textsOf(lesson: string, { step, exercise }: NotebookCell, asPublished: boolean): Record<string, string> {
  const { drafts, result, revision, attempts } = blockSlot(lesson, step.id).read();
  const own = Object.fromEntries(drafts.map(({ name, text }) => [name, text]));
  if (!exercise) return asPublished ? {} : own;
  if (exercise.isHidden) return own;
  const passed = attempts.findLast((attempt) => attempt.correct && !attempt.review)?.answer;
  if (asPublished || result !== "correct" || revision !== exercise.revision || !Array.isArray(passed)) return {};
  return Object.fromEntries(exercise.editors.map(([name, solution], index) => [name, passed[index] ?? solution]));
}

function asItRuns(lesson: string, cell: NotebookCell, asPublished: boolean, editsSoFar: Record<string, string>): Above {
  const { step, exercise } = cell;
  const own = textsOf(lesson, cell, asPublished);
  const published = Object.fromEntries(exercise?.editors ?? []);
  const isCellItself = !exercise || exercise.writesCell;
  const { answer } = blockSlot(lesson, step.id).read();
  const saved = Array.isArray(answer) && !asPublished ? answer : [];
  const values = Object.entries(step.values).map(([name, value]) => [name, savedValue(saved, name) ?? value]);
  const running = {
    ...step,
    code: isCellItself ? (own[CELL] ?? published[CELL] ?? step.code) : step.code,
    values: Object.fromEntries(values),
    stdin: (!asPublished && typed.get(keyOf(lesson, step.id))) || step.stdin,
  };
  const untouched = exercise?.isHidden ? { ...published, ...editsSoFar } : { ...editsSoFar, ...published };
  const edits = isCellItself ? editsSoFar : { ...untouched, ...own };
  const isSame = JSON.stringify({ ...running, code: "" }) === JSON.stringify({ ...step, code: "" });
  return {
    cell,
    step: running,
    edits,
    isLearners: !isSame || Object.keys(own).length > 0 || Boolean(exercise?.isHidden),
  };
}

/** `onOutdated` is called when the last run's output may not be what the lesson now gives. */
export class NotebookPlace {
  private above: Above[] = [];
  private asPublished = false;
  private code = "";
  /** Whether the output on show could come out otherwise if the lesson ran again. */
  private showsChance = false;
  private keys = new Set<string>();

  constructor(
    private readonly block: Block<CellSpec>,
    private readonly place: NonNullable<CellSpec["notebook"]>,
    onOutdated: (reason: "changed_above" | "ran_again") => void,
  ) {
    const compare = () => {
      const now = this.read(this.above.map(({ cell }) => cell));
      if (JSON.stringify(now) === JSON.stringify(this.above)) return;
      this.forget();
      onOutdated("changed_above");
    };
    const onRestart = (event: Event) => {
      if (!this.showsChance || (event as CustomEvent).detail === this) return;
      this.forget();
      onOutdated("ran_again");
    };
    news.addEventListener("restart", onRestart, { signal: block.signal });
    const onChange = (key: string | null) => (key === null || this.keys.has(key)) && compare();
    progress.onChange(onChange, block.signal);
    news.addEventListener("typed", (event) => onChange((event as CustomEvent<string>).detail), {
      signal: block.signal,
    });
    loadJson(place.cells).catch(() => {}); // a run asks again, and reports what goes wrong
  }

  /** Whether the last request had any of the learner's own work above it. */
  get usedOwnWork(): boolean {
    return this.above.some((above) => above.isLearners);
  }

  async complete(request: Request, asPublished: boolean): Promise<Request> {
    const { cells } = (await loadJson(this.place.cells)) as NotebookFile;
    this.asPublished = asPublished || this.block.closest("pg-review") !== null;
    this.code = request.code ?? "";
    this.showsChance = false;
    this.above = this.read(cells.slice(0, this.place.above));
    this.keys = new Set(this.above.map(({ step }) => keyOf(this.block.spec.lesson, step.id)));
    const edits = { ...this.above.at(-1)?.edits, ...request.edits };
    return { ...request, edits, notebook: { id: this.block.spec.id, above: this.above.map(({ step }) => step) } };
  }

  /** Call it when a run has ended. `continued` says whether it went on from what had run before. */
  noteRun(continued: boolean): void {
    const own = this.above.filter(({ isLearners }) => isLearners).map(({ step }) => step.code);
    if (this.code !== this.block.spec.code) own.push(this.code);
    this.showsChance = this.block.spec.varies || own.some((code) => USES_CHANCE.test(code));
    if (!continued) news.dispatchEvent(new CustomEvent("restart", { detail: this }));
  }

  /** The block no longer shows its last run. */
  forget(): void {
    this.above = [];
    this.showsChance = false;
  }

  noteTyped(lines: string[]): void {
    const key = keyOf(this.block.spec.lesson, this.block.spec.id);
    if (lines.length) typed.set(key, lines);
    else typed.delete(key);
    news.dispatchEvent(new CustomEvent("typed", { detail: key }));
  }

  /** Says that so many cells above had to run first, and whose solution it went by. */
  describe(ran: number): Child[] {
    const { lesson } = this.block.spec;
    const about = (key: "uses_solution" | "uses_passed", some: Above[]) => {
      const links = some
        .slice(-NAMED)
        .flatMap(({ cell }) => [", ", this.linkTo(cell)])
        .slice(1);
      return (
        some.length > 0 &&
        !this.asPublished &&
        h("p", {}, ...rich(key, { title: some.length > NAMED ? ["…, ", ...links] : links }))
      );
    };
    const exercises = this.above.filter(({ cell }) => cell.exercise && !cell.exercise.isHidden);
    const hasMovedOn = ({ cell }: Above) => {
      const passed = textsOf(lesson, cell, false);
      const { drafts } = blockSlot(lesson, cell.step.id).read();
      return !drafts.length || drafts.some(({ name, text }) => text !== passed[name]);
    };
    const leftOutEdits =
      this.asPublished && this.above.some(({ cell }) => !cell.exercise && asItRuns(lesson, cell, false, {}).isLearners);
    return [
      ran > 0 && h("p", {}, ...rich(ran > 1 ? "ran_above" : "ran_one_above", { count: ran })),
      about(
        "uses_solution",
        exercises.filter(({ isLearners }) => !isLearners),
      ),
      about(
        "uses_passed",
        exercises.filter((above) => above.isLearners && hasMovedOn(above)),
      ),
      leftOutEdits && h("p", {}, ...rich("uses_published")),
    ];
  }

  /** Names the cell above that raised an exception or was stopped, with a way to it. */
  blame(position: number): HTMLElement | undefined {
    const cell = this.above[position]?.cell;
    return cell && h("p", { "data-tone": "bad" }, ...rich("failed_above", { title: [this.linkTo(cell)] }));
  }

  private read(cells: NotebookCell[]): Above[] {
    const above: Above[] = [];
    for (const cell of cells)
      above.push(asItRuns(this.block.spec.lesson, cell, this.asPublished, above.at(-1)?.edits ?? {}));
    return above;
  }

  private linkTo({ step, title }: NotebookCell): HTMLElement {
    const url = course.lessons.find(({ id }) => id === this.block.spec.lesson)?.url;
    return h("a", { href: `${url === undefined ? "" : siteUrl(url)}#cell-${step.id}` }, ...inline(title));
  }
}
