// Cells take turns on one Python. This tells a cell that waits which one it waits for.
import { rich, t } from "../course";
import { button, find, h, show } from "../dom";

interface Holder {
  block: HTMLElement;
  isAsking: boolean;
  focusPrompt(): void;
  stop(): void;
}

let holder: Holder | undefined;
const changes = new EventTarget();

export function holdTurn(now: Holder | undefined): void {
  holder = now;
  changes.dispatchEvent(new Event("change"));
}

export function releaseTurn(block: HTMLElement): void {
  if (holder?.block === block) holdTurn(undefined);
}

/** Keeps `host` up to date until the returned function is called. */
export function describeWait(host: HTMLElement): () => void {
  const render = () => {
    if (!holder) return show(host, t("phase_queued"));
    const { block, isAsking, focusPrompt, stop } = holder;
    const title = find(block, ".pg-title").textContent ?? "";
    const go = () => {
      block.scrollIntoView();
      block.querySelector<HTMLElement>('[data-action="stop"]')?.focus({ preventScroll: true });
      focusPrompt();
    };
    const words = h("span", { role: "alert" }, ...rich(isAsking ? "waits_for_input" : "waits_for_cell", { title }));
    show(host, words, button(t("go_to_cell"), go), button(t("stop_cell"), stop));
  };
  render();
  changes.addEventListener("change", render);
  return () => changes.removeEventListener("change", render);
}
