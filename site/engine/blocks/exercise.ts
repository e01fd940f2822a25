import { CELL, Editors } from "../cells/editors";
import { showCellNotices } from "../cells/notices";
import { CellRunner, type Finished } from "../cells/runner";
import { enableSharing } from "../cells/share";
import { t } from "../course";
import { announce, type Child, findAll, h, inline } from "../dom";
import type { Exchange, Request, Verdict } from "../generated/protocol";
import type { Attempt } from "../generated/records";
import type { ExerciseSpec } from "../generated/specs";
import { blockSlot } from "../progress/slots";
import { Checkpoint, verdict } from "./checkpoint";

export default class Exercise extends Checkpoint<ExerciseSpec> {
  private editors!: Editors;
  private runner!: CellRunner;

  protected override setUp(): void {
    super.setUp();
    const stages = findAll<Exercise>(this.closest("pg-review") ? h("div") : document, "pg-exercise");
    const previous = stages.find((stage) => stage.dataset.cell === this.spec.after);
    const hosts = findAll(this, "[data-editor]");
    const sources = this.spec.editors.map(({ name, python, starter, carried }) => ({
      name,
      label: this.spec.wholeProgram || this.spec.writesCell ? t("code") : name,
      python,
      starter,
      host: hosts.find((host) => host.dataset.editor === name) as HTMLElement,
      inherited: () => (carried ? (previous?.handOn(name) ?? this.savedStage(name)) : undefined) ?? starter,
    }));
    this.editors = new Editors(this, sources, () => this.run());
    this.runner = new CellRunner(this, this.editors);
    previous?.addEventListener("pg-saved", () => {
      this.render(false);
      this.dispatchEvent(new Event("pg-saved"));
    });
    this.onAction("check", () => this.check(() => this.editors.texts));
    this.onAction("run", () => this.run());
    this.onAction("solution", () => this.showSolution());
    enableSharing(this, this.editors);
  }

  protected override get work(): string[] {
    return Object.values(this.editors.texts);
  }

  protected override render(loaded: boolean): void {
    super.render(loaded);
    this.editors.sync();
    const { hintsShown, revealed } = this.record;
    const hints = this.secrets("hint").length;
    const offered = this.settled || this.deservesHelp || (hints > 0 && hintsShown >= hints);
    this.action("solution")?.toggleAttribute("hidden", !offered || revealed);
    for (const solution of this.secrets("answer")) solution.hidden = !revealed;
    showCellNotices(this, this.editors);
  }

  protected override clear(): void {
    this.runner.clear();
  }

  /** Only running the code can tell. */
  protected isRight(): undefined {
    return undefined;
  }

  /** Checks the code that earned the mark, even if the learner has gone on editing since. */
  protected override checkAgain({ answer }: Attempt): boolean {
    const { names, texts } = this.editors;
    const marked = answer.length === names.length ? answer : [];
    const isDraft = (name: string) => this.record.drafts.some((draft) => draft.name === name);
    const edits = names.map((name, index) => [name, (isDraft(name) && marked[index]) || texts[name]]);
    this.check(() => Object.fromEntries(edits));
    return true;
  }

  protected feedback({ correct }: Attempt): Child[] {
    return [verdict(correct, t(correct ? "exercise_passed_before" : "exercise_failed_before"))];
  }

  /** What the next stage starts from. */
  private handOn(name: string): string | undefined {
    const solution = this.spec.editors.find((editor) => editor.name === name)?.solution;
    return (this.record.result === "skipped" && solution) || this.editors.texts[name];
  }

  /** Review has no earlier stage on the page. With its solution hidden, only the learner's saved work can stand in. */
  private savedStage(name: string): string | undefined {
    const drafts = this.spec.hiddenStages.flatMap((id) => blockSlot(this.spec.lesson, id).read().drafts);
    return drafts.find((draft) => draft.name === name)?.text;
  }

  private request(edits: Record<string, string>): Request {
    const { code, wholeProgram, writesCell } = this.spec;
    if (writesCell) return { code: edits[CELL] ?? "" };
    return { code, edits, ...(wholeProgram && { wholeProgram, program: this.editors.names[0] }) };
  }

  private run(): void {
    this.runner.launch(() => ({ request: this.request(this.editors.texts), report: () => [] }));
  }

  private check(texts: () => Record<string, string>): void {
    this.runner.launch(() => {
      const { checks, tests, given } = this.spec;
      const edits = texts();
      const request = { ...this.request(edits), checks, tests, given };
      return { request, original: true, report: (outcome) => this.report(outcome, edits) };
    });
  }

  private report({ failure, verdicts }: Finished, edits: Record<string, string>): Child[] {
    const total = Math.max(verdicts.length, this.spec.checks.length, 1);
    const right = verdicts.filter((check) => check.passed).length;
    const passed = !failure && right === total;
    this.submit(Object.values(edits), passed, false);
    if (passed && this.workHasChanged) return [];
    if (failure) return [verdict(false, t("exercise_error"))];
    const summary = passed ? t("exercise_passed") : t("checks_right", { right, total });
    return [verdict(passed, summary), h("ul", { class: "pg-lines" }, ...verdicts.map(checkRow))];
  }

  private showSolution(): void {
    this.save((record) => Object.assign(record, { revealed: true }));
    const [solution] = this.secrets("answer");
    solution?.setAttribute("tabindex", "-1");
    solution?.focus();
    announce(t("a_solution"));
  }
}

function checkRow({ label, passed, message, exchange }: Verdict, index: number): HTMLElement {
  return h(
    "li",
    { "data-tone": passed ? "good" : "bad" },
    h("span", { class: "pg-offscreen" }, t(passed ? "line_right" : "line_wrong")),
    h("span", {}, ...inline(label || t("check_number", { number: index + 1 }))),
    message && h("span", { class: "pg-message" }, message),
    exchange && exchangeOf(exchange),
  );
}

/** What a failed check's run was given, and what it printed. */
function exchangeOf({ stdin, printed }: Exchange): HTMLElement {
  const entry = (name: string, ...content: Child[]) => [h("dt", {}, name), h("dd", {}, ...content)];
  return h(
    "dl",
    { class: "pg-exchange" },
    ...(stdin.length ? entry(t("check_input"), h("code", {}, stdin.join("\n"))) : []),
    ...entry(t("check_printed"), printed ? h("code", {}, printed) : h("em", {}, t("printed_nothing"))),
  );
}
