// Every question under every configuration. A cell opens its trace.
import type { Results, Trial } from "./generated/protocol";
import { card, Pages, table } from "./widgets";

const { h } = Playground;

type Filter = (question: number, chosen: Trial, trials: Trial[]) => boolean;

const FILTERS: Record<string, Filter> = {
  "All questions": () => true,
  "Where configurations differ": (n, chosen, trials) => trials.some((t) => t.outcomes[n] !== chosen.outcomes[n]),
  "Failures of the picked row": (n, chosen) => chosen.outcomes[n] !== "right",
  "Its index failures": (n, chosen) => chosen.causes[n] === "index",
  "Its loop failures": (n, chosen) => chosen.causes[n] === "loop",
  "Its frame failures": (n, chosen) => chosen.causes[n] === "frame",
};
const SIGNS = { right: "✓", wrong: "✗", refused: "–" };

export class Grid {
  readonly root: HTMLElement;
  private shown: { results: Results; chosen: Trial } | undefined;
  private readonly filter = h("select", {}, ...Object.keys(FILTERS).map((name) => h("option", {}, name)));
  private readonly none = h("p", { class: "lab-summary" }, "No question fits.");
  private readonly pages = new Pages<number>(20, (page) => this.draw(page));

  constructor(private readonly trace: (trial: number, question: number) => void) {
    this.filter.onchange = () => this.refill(0);
    const legend = "✓ right, ✗ wrong answer, – needless refusal, with the kind of failure. A cell opens its trace.";
    const filter = h("label", { class: "pg-row" }, "Show", this.filter);
    this.root = card("Every question", h("p", { class: "lab-summary" }, legend), filter, this.none, this.pages.root);
    this.root.classList.add("lab-grid");
  }

  update(results: Results, chosen: Trial): void {
    this.shown = { results, chosen };
    this.refill();
  }

  private refill(position?: number): void {
    if (!this.shown) return;
    const { results, chosen } = this.shown;
    const fitting = [...results.questions.keys()].filter((n) =>
      FILTERS[this.filter.value]?.(n, chosen, results.trials),
    );
    this.none.hidden = fitting.length > 0;
    this.pages.show(fitting, position);
  }

  private draw(page: number[]): HTMLElement {
    const { questions = [], trials = [] } = this.shown?.results ?? {};
    const rows = page.map((n) => {
      const cells = trials.map((trial, index) => {
        const [outcome = "right", cause] = [trial.outcomes[n], trial.causes[n]];
        const label = `${trial.name}: ${[outcome, cause].filter(Boolean).join(", ")}`;
        const cell = h("button", { type: "button", "data-outcome": outcome, "aria-label": label }, SIGNS[outcome]);
        if (cause) cell.append(` ${cause}`);
        cell.onclick = () => this.trace(index, n);
        return h("td", {}, cell);
      });
      return h("tr", {}, h("th", { scope: "row", dir: "auto" }, questions[n]?.slice(0, 300)), ...cells);
    });
    return table("Every question", ["Question", ...trials.map((trial) => trial.name)], rows);
  }
}
