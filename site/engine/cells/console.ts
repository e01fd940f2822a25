import { t } from "../course";
import { button, find, h } from "../dom";
import type { Stream } from "../generated/protocol";

// The kernel caps output well below this. It holds against a cell that writes past the kernel.
const MAX_CHARACTERS = 300_000;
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
  private pending: [Stream, string][] = [];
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

  /** For a run that starts over. As long as it prints the same, it gets the same lines without asking again. */
  beginAgain(): void {
    const { typed } = this;
    this.begin();
    this.toRepeat = typed;
  }

  write(stream: Stream, text: string): void {
    const kept = text.slice(0, Math.max(0, MAX_CHARACTERS - this.text.length));
    if (!kept) return;
    this.text += kept;
    this.queue(stream, kept);
  }

  end(traceback = ""): void {
    if (traceback) this.queue("stderr", /[^\n]$/.test(this.text) ? `\n${traceback}` : traceback);
    this.flush();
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
    this.pending = [];
    this.log.replaceChildren();
  }

  private queue(stream: Stream, text: string): void {
    const last = this.pending.at(-1);
    if (last?.[0] === stream) last[1] += text;
    else this.pending.push([stream, text]);
    this.timer ||= setTimeout(() => this.flush(true), BATCH_MS);
  }

  private flush(follow = false): void {
    clearTimeout(this.timer);
    this.timer = 0;
    const { log } = this;
    const atEnd = follow && log.scrollTop + log.clientHeight >= log.scrollHeight - 8;
    const hasError = this.pending.at(-1)?.[0] === "stderr";
    log.append(...this.pending.map(([stream, text]) => h("span", { class: `pg-${stream}` }, text)));
    this.pending = [];
    if (atEnd || hasError) log.scrollTop = log.scrollHeight;
  }
}
