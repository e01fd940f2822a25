// The way to rich.ts, which loads on first use.
import type { Display, Output } from "../generated/protocol";
import { loadEngineFile } from "../runtime/download";

export type Shown = Output | Display;

declare global {
  interface Window {
    drawPlaygroundOutput(host: HTMLElement, events: Shown[]): void;
  }
}

export const isRich = (event: Shown): boolean =>
  event.type === "display" || event.text.includes("\r") || event.text.includes("\x1b");

/** Draws in `host` what `events` gives by then. If the script cannot be had, `host` keeps its plain text. */
export async function drawOutput(host: HTMLElement, events: () => Shown[]): Promise<void> {
  const isLoaded = await loadEngineFile("rich").catch(() => false);
  if (isLoaded) window.drawPlaygroundOutput(host, events());
}
