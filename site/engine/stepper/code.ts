// The code around the current line.
import { t } from "../course";
import { h, show } from "../dom";
import type { Token } from "../editor/types";
import type { Source } from "../generated/protocol";
import type { Call, Step, Trace } from "./trace";

const WINDOW = 40; // lines; a longer function or file is drawn in overlapping parts
const ROWS = 12;

/** A file's name, an editor's, or a notebook cell's. */
export function titleOf(source: Source | undefined): string {
  const name = source?.name ?? "";
  if (name === "<cell>") return t("code");
  return name.startsWith("<cell ") ? t("step_cell", { name: name.slice(6, -1) }) : name.replace(/^<(.*)>$/, "$1");
}

export class CodeView {
  readonly caption = h("div", { class: "pg-caption" });
  readonly element = h("pre", { class: "pg-code pg-numbered", tabindex: 0, role: "group" });
  private readonly texts: string[][];
  private readonly tokens = new Map<string, Token[][]>();
  private drawn = "";
  private rows = new Map<number, HTMLElement>();
  private current: HTMLElement[] = [];

  constructor(private readonly trace: Trace) {
    this.texts = trace.sources.map(({ text }) => text.trimEnd().split("\n"));
    // One height for the whole run, so that nothing below moves from step to step.
    const lengths = trace.calls.map((call) => this.extent(call)).map(([first, last]) => last - first + 1);
    this.element.style.setProperty(
      "--rows",
      String(
        Math.min(
          ROWS,
          lengths.reduce((a, b) => Math.max(a, b), 1),
        ),
      ),
    );
  }

  textOf({ call, lines }: Step): string {
    return (call && lines && this.texts[call.source]?.[lines[0] - 1]?.trim()) || "";
  }

  draw({ call, lines, kind }: Step): void {
    if (call) this.drawAround(call, lines?.[0] ?? this.extent(call)[1]);
    for (const row of this.current) row.removeAttribute("aria-current");
    this.current = [...this.rows]
      .filter(([line]) => lines && lines[0] <= line && line <= lines[1])
      .map(([, row]) => row);
    for (const row of this.current) row.setAttribute("aria-current", "step");
    this.element.dataset.kind = kind;
  }

  /** Call it last: it makes the browser lay the step out. */
  scrollToCurrent(): void {
    const [box, first, last] = [this.element, this.current[0], this.current.at(-1)];
    if (!first || !last) return;
    const [top, bottom] = [first.offsetTop, last.offsetTop + last.offsetHeight];
    if (top < box.scrollTop || bottom > box.scrollTop + box.clientHeight)
      box.scrollTop = top - Math.max(0, (box.clientHeight - (bottom - top)) / 2);
  }

  private extent({ lines, source }: Call): [number, number] {
    const length = this.texts[source]?.length ?? 1;
    // The block's own code is shown whole, so that it stays put as calls come and go.
    const isOwn = this.trace.calls[0]?.source === source && !this.trace.calls[0]?.name;
    return lines && !isOwn ? [lines[0], Math.min(lines[1], length)] : [1, length];
  }

  private drawAround(call: Call, line: number): void {
    const [start, end] = this.extent(call);
    const first = end - start < 2 * WINDOW ? start : Math.max(start, (Math.round(line / WINDOW) - 1) * WINDOW);
    const key = `${call.source} ${start} ${end}`;
    if (this.drawn === `${key} ${first}`) return;
    this.drawn = `${key} ${first}`;
    const texts = this.texts[call.source]?.slice(start - 1, end) ?? [];
    if (!this.tokens.has(key)) this.tokens.set(key, window.highlightPlaygroundCode?.(texts.join("\n")) ?? []);
    this.rows = new Map();
    for (let number = first; number <= Math.min(end, first + 2 * WINDOW); number++) {
      const tokens = this.tokens.get(key)?.[number - start] ?? [{ text: texts[number - start] ?? "", classes: "" }];
      const spans = tokens.map(({ text, classes }) => (classes ? h("span", { class: classes }, text) : text));
      this.rows.set(number, h("span", { class: "pg-code-line", "data-line": number }, ...spans, "\n"));
    }
    const title = titleOf(this.trace.sources[call.source]);
    this.element.setAttribute("aria-label", title);
    show(this.caption, title);
    show(this.element, ...this.rows.values());
  }
}
