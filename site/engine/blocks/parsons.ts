import { type StringKey, t } from "../course";
import { announce, button, type Child, find, findAll, h, setEnabled } from "../dom";
import type { ParsonsSpec } from "../generated/specs";
import { asAnswer, asCode, fromAnswer, type Placed } from "./arrangement";
import { arrange, makeDraggable, placeUnder } from "./dragging";
import { Puzzle } from "./puzzle";

const DRAG_PER_LEVEL = 28; // pixels
const MOVES: { name: StringKey; label: string; keys: string[]; down?: number; right?: number }[] = [
  { name: "move_up", label: "↑", keys: ["ArrowUp"], down: -1 },
  { name: "move_down", label: "↓", keys: ["ArrowDown"], down: 1 },
  { name: "parsons_unindent", label: "←", keys: ["ArrowLeft"], right: -1 },
  { name: "parsons_indent", label: "→", keys: ["ArrowRight"], right: 1 },
  { name: "parsons_remove", label: "", keys: ["Delete", "Backspace"] },
];
type Move = (typeof MOVES)[number];

export default class Parsons extends Puzzle<ParsonsSpec> {
  private pool!: HTMLElement;
  private program!: HTMLElement;
  private rows: HTMLElement[] = [];
  private placed: Placed[] = [];
  private selected: number | undefined;
  private readonly tools = new Map<Move, HTMLElement>();

  protected setUpPieces(): void {
    this.pool = find(this, ".pg-pool .pg-tiles");
    this.program = find(this, ".pg-program .pg-tiles");
    this.rows = findAll(this, "[data-tile]");
    for (const [tile, row] of this.rows.entries()) this.bind(tile, row);
    for (const move of MOVES) {
      const tool = button(
        move.label || t(move.name),
        () => this.selected !== undefined && this.apply(move, this.selected),
      );
      tool.setAttribute("aria-label", t(move.name));
      tool.dataset.move = move.name;
      this.tools.set(move, tool);
    }
    const keys = h("span", { class: "pg-tile-keys", "aria-hidden": "true" }, t("parsons_keys"));
    this.program.after(h("div", { class: "pg-row pg-tile-tools pg-live" }, ...this.tools.values(), keys));
  }

  protected codeOf(answer: string[]): string {
    const { shuffled } = this.spec;
    return [this.editor.starter, ...asCode(fromAnswer(answer, shuffled), shuffled)].filter(Boolean).join("\n");
  }

  protected draw(): void {
    const { shuffled } = this.spec;
    // Two lines may read the same, and the saved answer does not say which is which.
    if (String(asAnswer(this.placed, shuffled)) !== String(this.answer))
      this.placed = fromAnswer(this.answer, shuffled);
    if (this.placeOf(this.selected) < 0) this.selected = undefined;
    let line = this.editor.starter ? this.editor.starter.split("\n").length + 1 : 1;
    for (const { tile, level } of this.placed) {
      const row = this.rows[tile] as HTMLElement;
      row.dataset.line = String(line);
      row.style.setProperty("--level", String(level));
      line += (shuffled[tile] ?? "").split("\n").length;
    }
    for (const [tile, row] of this.rows.entries()) this.label(tile, row);
    arrange(
      this.program,
      this.placed.map(({ tile }) => this.rows[tile] as HTMLElement),
    );
    arrange(
      this.pool,
      this.rows.filter((_, tile) => this.placeOf(tile) < 0),
    );
    for (const [move, tool] of this.tools)
      setEnabled(tool, this.selected !== undefined && this.outcomeOf(move, this.selected) !== undefined);
  }

  protected override whyNotReady(): string | undefined {
    return fromAnswer(this.answer, this.spec.shuffled).length ? undefined : t("parsons_empty");
  }

  /** The author's words about the first distractor in the code. */
  protected override remarksOn(): Child[] {
    const used = this.placed.map(({ tile }) => this.spec.shuffled[tile]);
    const remark = findAll(this, ':scope > [data-secret="wrong"]').find(({ dataset }) => used.includes(dataset.about));
    return remark
      ? [h("p", {}, h("code", {}, remark.dataset.about)), Object.assign(remark.cloneNode(true), { hidden: false })]
      : [];
  }

  protected markLine(line: number | undefined): void {
    const rows = this.placed.map(({ tile }) => this.rows[tile]);
    const marked = rows.findLast((row) => line !== undefined && Number(row?.dataset.line) <= line);
    for (const row of this.rows) row.classList.toggle("pg-error-line", row === marked);
  }

  private placeOf(tile: number | undefined): number {
    return this.placed.findIndex((placed) => placed.tile === tile);
  }

  private bind(tile: number, row: HTMLElement): void {
    row.prepend(h("span", { class: "pg-grip", "aria-hidden": "true" }));
    row.addEventListener("click", (event) => {
      // The second click of a double click lands on whichever line has moved up.
      if (event.detail > 1) return;
      if (this.placeOf(tile) < 0) this.use(tile);
      else this.select(tile);
    });
    row.addEventListener("focusin", () => this.placeOf(tile) >= 0 && this.select(tile));
    row.addEventListener("keydown", (event) => {
      const move = MOVES.find(({ keys }) => keys.includes(event.key));
      if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const neighbour = move.down && (move.down > 0 ? row.nextElementSibling : row.previousElementSibling);
      if (this.placeOf(tile) >= 0) this.apply(move, tile);
      else if (neighbour) find(neighbour, ".pg-tile").focus();
    });
    makeDraggable(row, () => {
      const level = this.placed[this.placeOf(tile)]?.level ?? this.spec.firstLevel;
      return (now, from) =>
        this.drag(tile, level + Math.round((now.clientX - from.clientX) / DRAG_PER_LEVEL), now.clientY);
    });
  }

  private label(tile: number, row: HTMLElement): void {
    const [press, place] = [find(row, ".pg-tile"), this.placeOf(tile)];
    const facts = {
      code: this.spec.shuffled[tile] ?? "",
      position: place + 1,
      total: this.placed.length,
      level: this.placed[place]?.level ?? 0,
    };
    press.setAttribute("aria-label", t(place < 0 ? "parsons_use" : "parsons_line", facts));
    press.setAttribute("aria-description", place < 0 ? "" : t("parsons_keys"));
    press.setAttribute("aria-current", String(tile === this.selected));
  }

  private select(tile: number): void {
    this.selected = tile;
    this.draw();
    find(this.rows[tile] as HTMLElement, ".pg-tile").focus({ preventScroll: true });
  }

  /** It goes last, indented like the line above. The keyboard stays among the lines on offer. */
  private use(tile: number): void {
    const row = this.rows[tile] as HTMLElement;
    const next = row.contains(document.activeElement) && (row.nextElementSibling ?? row.previousElementSibling);
    this.place(tile, [...this.placed, { tile, level: this.placed.at(-1)?.level ?? this.spec.firstLevel }]);
    if (next) find(next, ".pg-tile").focus({ preventScroll: true });
  }

  /** The arrangement that a move would give, if it can be made. */
  private outcomeOf({ down = 0, right = 0 }: Move, tile: number): Placed[] | undefined {
    const from = this.placeOf(tile);
    const [to, level] = [from + down, (this.placed[from]?.level ?? 0) + right];
    const others = this.placed.filter((placed) => placed.tile !== tile);
    if (!down && !right) return others;
    const isPossible = to >= 0 && to < this.placed.length && level >= 0 && level <= this.spec.levels;
    return isPossible ? others.toSpliced(to, 0, { tile, level }) : undefined;
  }

  private apply(move: Move, tile: number): void {
    const placed = this.outcomeOf(move, tile);
    if (placed) this.place(tile, placed);
  }

  private drag(tile: number, wantedLevel: number, y: number): void {
    const others = this.placed.filter((placed) => placed.tile !== tile);
    const level = Math.max(0, Math.min(wantedLevel, this.spec.levels));
    const isInCode = y >= find(this, ".pg-program").getBoundingClientRect().top;
    const to = placeUnder(this.program, this.rows[tile] as HTMLElement, y);
    const placed = isInCode ? others.toSpliced(to, 0, { tile, level }) : others;
    if (JSON.stringify(placed) !== JSON.stringify(this.placed)) this.place(tile, placed);
  }

  /** `tile` is the one that has moved. */
  private place(tile: number, placed: Placed[]): void {
    this.placed = placed;
    this.selected = tile;
    this.keep(asAnswer(placed, this.spec.shuffled));
    const label = find(this.rows[tile] as HTMLElement, ".pg-tile").getAttribute("aria-label") ?? "";
    announce(this.placeOf(tile) < 0 ? t("parsons_removed", { code: this.spec.shuffled[tile] ?? "" }) : label);
  }
}
