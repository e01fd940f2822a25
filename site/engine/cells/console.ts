import { t } from "../course";
import { button, find, h } from "../dom";
import { drawOutput, isRich, type Shown } from "../output/draw";

// The kernel caps output well below this. It holds against a cell that writes past the kernel.
const MAX_CHARACTERS = 300_000;
const MAX_DISPLAYED = 30_000_000;
const BATCH_MS = 50;

interface Typed {
  after: string;
  line: string | null;
}

/** A block's live output. */
export class Console {
  text = "";
  /** Whether this run has asked the learner for a line. */
  tookInput = false;
  private readonly log: HTMLElement;
  private events: Shown[] = [];
  /** Text that is not on show yet. Once there is more than plain text, all the events are drawn again instead. */
  private pending: Shown[] = [];
  private hasRich = false;
  private displayed = 0;
  private drawing: Promise<unknown> = Promise.resolve();
  private batchMs = BATCH_MS;
  private timer = 0;
  /** Each line that was typed in this run, with all that had been printed by then. */
  private typed: Typed[] = [];
  private toRepeat: Typed[] = [];

  constructor(private readonly host: HTMLElement) {
    this.log = find(host, '[role="log"]');
  }

  /** Empties the log but holds its height, so that what is below stays put until the run ends. */
  begin(): void {
    this.log.style.minHeight = `${this.log.offsetHeight}px`;
    this.empty();
    this.host.hidden = false;
    this.log.setAttribute("aria-busy", "true");
  }

  get typedLines(): string[] {
    return this.typed.flatMap(({ line }) => line ?? []);
  }

  /** For a run that starts over. As long as it prints the same, it gets the same lines without asking again. */
  beginAgain(): void {
    const { typed } = this;
    this.begin();
    this.toRepeat = typed;
  }

  write(event: Shown): void {
    const text = event.text.slice(0, Math.max(0, MAX_CHARACTERS - this.text.length));
    if (event.type === "display") this.displayed += event.data.length;
    if (!text || this.displayed > MAX_DISPLAYED) return;
    this.text += text;
    this.queue({ ...event, text });
  }

  /** Resolves once all is on show. `transcript` is the kernel's, where that differs from the text that came. */
  async end(traceback = "", transcript = this.text): Promise<void> {
    const text = traceback && /[^\n]$/.test(this.text) ? `\n${traceback}` : traceback;
    if (text) this.queue({ type: "output", stream: "stderr", text });
    this.text = transcript;
    if (this.hasRich) this.log.dataset.text = transcript + text;
    this.flush();
    await this.drawing;
    this.log.style.minHeight = "";
    this.log.removeAttribute("aria-busy");
  }

  clear(): void {
    this.empty();
    this.host.hidden = true;
  }

  /** Resolves with a line for input(), or null for the end of input. */
  async ask(signal: AbortSignal): Promise<string | null> {
    const { text: after, typed } = this;
    const earlier = this.toRepeat[typed.length];
    this.tookInput = true;
    const line = earlier?.after === after ? earlier.line : await this.prompt(signal);
    typed.push({ after, line });
    return line;
  }

  /** Puts the keyboard in the box that waits for a line, if there is one. */
  focusPrompt(): void {
    this.host.querySelector<HTMLElement>(".pg-input input")?.focus();
  }

  private prompt(signal: AbortSignal): Promise<string | null> {
    this.flush();
    return new Promise((resolve) => {
      const prompt = this.text.slice(this.text.lastIndexOf("\n") + 1).trim();
      const input = h("input", { type: "text", "aria-label": prompt || t("input_label"), autocapitalize: "off" });
      const answer = (line: string | null) => {
        if (row.contains(document.activeElement)) this.log.focus({ preventScroll: true });
        row.remove();
        resolve(line);
      };
      const send = button(t("input_send"), () => answer(input.value), true);
      const row = h(
        "div",
        { class: "pg-input" },
        input,
        send,
        button(t("input_end"), () => answer(null)),
      );
      input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && send.click());
      signal.addEventListener("abort", () => answer(null));
      this.host.append(row);
      input.focus();
    });
  }

  private empty(): void {
    this.text = "";
    this.tookInput = false;
    this.typed = [];
    this.toRepeat = [];
    this.events = [];
    this.pending = [];
    this.hasRich = false;
    this.displayed = 0;
    delete this.log.dataset.text;
    this.log.replaceChildren();
  }

  private queue(event: Shown): void {
    this.hasRich ||= isRich(event);
    for (const list of [this.events, this.pending]) {
      const last = list.at(-1);
      if (last?.type === "output" && event.type === "output" && last.stream === event.stream) last.text += event.text;
      else list.push({ ...event });
    }
    this.timer ||= setTimeout(() => this.flush(true), this.batchMs);
  }

  private flush(follow = false): void {
    clearTimeout(this.timer);
    this.timer = 0;
    const { log } = this;
    const atEnd = follow && log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
    const last = this.pending.at(-1);
    const hasError = last?.type === "output" && last.stream === "stderr";
    const plain = (event: Shown) => h("span", { class: event.type === "output" && `pg-${event.stream}` }, event.text);
    const scroll = () => {
      if (atEnd || hasError) log.scrollTop = log.scrollHeight;
    };
    log.append(...this.pending.map(plain));
    this.pending = [];
    if (!this.hasRich) scroll();
    else this.drawing = this.redraw().then(scroll);
  }

  /** A long output takes a while to draw, and is then drawn less often. */
  private async redraw(): Promise<void> {
    let began = performance.now();
    await drawOutput(this.log, () => {
      began = performance.now();
      this.pending = [];
      return this.events;
    });
    this.batchMs = BATCH_MS + 10 * (performance.now() - began);
  }
}
