import { CELL, type LineMarks } from "../cells/editors";
import { CellRunner, type Finished } from "../cells/runner";
import { t } from "../course";
import { announce, type Child, h } from "../dom";
import type { Check, Request } from "../generated/protocol";
import type { Attempt } from "../generated/records";
import type { ExerciseSpec } from "../generated/specs";
import type { Goal } from "../stepper/types";
import { checkRow } from "./check-rows";
import { Checkpoint, verdict } from "./checkpoint";

export type Texts = Record<string, string>;

/** A checkpoint that is marked by running checks on the learner's code, however that code is made. */
export abstract class Task<Spec extends ExerciseSpec> extends Checkpoint<Spec> {
  private runner!: CellRunner;

  /** The learner's code, by editor. */
  protected abstract get texts(): Texts;

  /** Builds what the learner makes their code in. */
  protected abstract setUpCode(): LineMarks;

  /** Why the code is not ready to run, if it is not. That costs no try. */
  protected whyNotReady(): string | undefined {
    return undefined;
  }

  /** What else to say about code that has failed. */
  protected remarksOn(): Child[] {
    return [];
  }

  protected override setUp(): void {
    super.setUp();
    this.runner = new CellRunner(this, this.setUpCode());
    this.onAction("check", () => this.ifReady(() => this.check(() => this.texts)));
    this.onAction("run", () => this.run());
    this.onAction("step_through", () => this.stepThrough());
    this.onAction("solution", () => this.showSolution());
  }

  protected override get work(): string[] {
    return Object.values(this.texts);
  }

  protected override render(loaded: boolean): void {
    super.render(loaded);
    const { hintsShown, revealed } = this.record;
    const hints = this.secrets("hint").length;
    const offered = this.settled || this.deservesHelp || (hints > 0 && hintsShown >= hints);
    this.action("solution")?.toggleAttribute("hidden", !offered || revealed);
    for (const solution of this.secrets("answer")) solution.hidden = !revealed;
  }

  protected override clear(): void {
    this.runner.clear();
  }

  /** Only running the code can tell. */
  protected isRight(): undefined {
    return undefined;
  }

  protected feedback({ correct }: Attempt): Child[] {
    return [verdict(correct, t(correct ? "exercise_passed_before" : "exercise_failed_before"))];
  }

  protected run(): void {
    this.ifReady(() => this.runner.launch(() => ({ request: this.request(this.texts), report: () => [] })));
  }

  protected check(texts: () => Texts): void {
    this.runner.launch(() => {
      const { checks, tests, given } = this.spec;
      const edits = texts();
      const request = { ...this.request(edits), checks, tests, given };
      return { request, original: true, report: (outcome) => this.report(outcome, edits) };
    });
  }

  protected ifReady(action: () => void): void {
    const reason = this.whyNotReady();
    if (reason) this.say(h("p", {}, reason));
    else action();
  }

  private request(edits: Texts): Request {
    const { code, wholeProgram, writesCell, editors } = this.spec;
    if (writesCell) return { code: edits[CELL] ?? "" };
    return { code, edits, ...(wholeProgram && { wholeProgram, program: editors[0]?.name }) };
  }

  /** Where no code of the block calls the learner's, the checks do. exercise.py proves a pause on the same request. */
  private stepThrough(): void {
    const { code, wholeProgram, writesCell, tests, given } = this.spec;
    const checks = this.spec.checks.filter((check) => isSame(check.given ?? given, given)).map(inShownRun);
    const asksLearner = wholeProgram || writesCell;
    const calls = code ? {} : { checks, tests: checks.length ? [] : tests, ...(!asksLearner && { given }) };
    this.step(calls, { kind: "start" }, []);
  }

  /** Nothing is marked. `standing` is said again afterwards. */
  private step(more: Request, goal: Goal, standing: Child[]): void {
    this.ifReady(() =>
      this.runner.launch(() => ({
        request: { ...this.request(this.texts), ...more },
        original: goal.kind === "check",
        stepping: { goal, isKnownToEnd: false, edited: this.spec.editors.map(({ name }) => name) },
        report: () => standing,
      })),
    );
  }

  private report({ failure, verdicts }: Finished, edits: Texts): Child[] {
    const { checks, given } = this.spec;
    const total = Math.max(verdicts.length, checks.length, 1);
    const right = verdicts.filter((check) => check.passed).length;
    const passed = !failure && right === total;
    this.submit(Object.values(edits), passed, false);
    if (passed && this.workHasChanged) return [];
    const remarks = passed ? [] : this.remarksOn();
    if (failure) return [verdict(false, t("exercise_error")), ...remarks];
    const stepThrough = (check: Check) => () =>
      this.step({ checks: [inShownRun(check)], given: check.given ?? given }, { kind: "check" }, feedback);
    const rows = verdicts.map((each, index) => checkRow(each, index, checks[index] && stepThrough(checks[index])));
    const summary = passed ? t("exercise_passed") : t("checks_right", { right, total });
    const feedback: Child[] = [verdict(passed, summary), ...remarks, h("ul", { class: "pg-lines" }, ...rows)];
    return feedback;
  }

  private showSolution(): void {
    this.save((record) => Object.assign(record, { revealed: true }));
    const [solution] = this.secrets("answer");
    solution?.setAttribute("tabindex", "-1");
    solution?.focus();
    announce(t("a_solution"));
  }
}

const isSame = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const inShownRun = ({ label, code }: Check): Check => ({ label, code });
