// Text as a terminal shows it: in colour, and with a carriage return going back to the start of its line.
import Anser from "anser";
import { type Child, h } from "../dom";

const ESCAPE = "\x1b";

/** Each state is written over the one before. With escape codes in them, columns mean nothing, so the last one wins. */
function redrawn(line: string): string {
  return line.split("\r").reduce((shown, state) => {
    return state && (shown + state).includes(ESCAPE) ? state : state + shown.slice(state.length);
  });
}

export function terminalText(text: string): Child[] {
  const settled = text.split("\n").map(redrawn).join("\n");
  if (!settled.includes(ESCAPE)) return [settled];
  // The sixteen named colours follow the page's scheme. Any other is shown as it is given.
  const named = Anser.ansiToJson(settled, { use_classes: true, remove_empty: true });
  return Anser.ansiToJson(settled, { remove_empty: true }).map(({ content, fg, bg, decorations }, index) => {
    const colour = (name: string | undefined, rgb: string) => {
      const basic = /^ansi-(?:bright-)?(black|red|green|yellow|blue|magenta|cyan|white)$/.exec(name ?? "");
      return basic ? `var(--pg-ansi-${basic[1]})` : `rgb(${rgb})`;
    };
    const span = h("span", { class: decorations.map((name) => `pg-ansi-${name}`).join(" ") }, content);
    if (fg) span.style.color = colour(named[index]?.fg, fg);
    if (bg) span.style.backgroundColor = `color-mix(in srgb, ${colour(named[index]?.bg, bg)} 25%, transparent)`;
    return span;
  });
}
