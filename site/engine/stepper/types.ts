import type { Failure, Steps } from "../generated/protocol";

/** The step to open at: the author's or else an early one, a check's call, the last, or a wrong line's printing. */
export type Goal = { kind: "start" | "check" | "end" } | WrongLine;

export interface WrongLine {
  kind: "line";
  /** The lines that were asked for, up to and with the wrong one. With fewer than `position` + 1, the run ends there. */
  expected: string[];
  position: number;
  given: string;
  /** How the one line starts that was asked for, if it was only one. */
  label: string | null;
}

export interface Recording {
  batches: Steps[];
  failure: Failure | null;
  /** Whether it was stopped before its end, and if so, whether by the page, some time after the last step. */
  ending: "finished" | "cut_short" | "left_running";
  goal: Goal;
  hasPause: boolean;
  /** An exercise's editors, by name. */
  edited: string[];
  onClose(): void;
}

declare global {
  interface Window {
    /** Returns the slider, or nothing if there is no step to show. */
    drawPlaygroundStepper(host: HTMLElement, recording: Recording): HTMLElement | undefined;
  }
}
