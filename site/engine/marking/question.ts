// What the marker is given, and what it gives back.

export interface Question {
  /** What is printed. */
  answer: string;
  label: string | null;
  exact: boolean;
  strict: boolean;
  wrong: string[];
  form: string | null;
  /** Other right ways to write that, as with a dialogue's prompts. */
  others: string[];
  /** The exception that follows it. */
  error: string | null;
  /** Or else what is printed will do, as it did in version 0.1.0. */
  needsError: boolean;
  /** It is a value, so the items of a set or a dictionary may come in any order. */
  anyOrder: boolean;
}

export interface MarkedLine {
  given: string | undefined;
  expected: string | undefined;
  right: boolean;
  /** Which of the question's wrong answers the line reads as, by their positions. */
  declared: number[];
}

export interface Hint {
  kind: "empty" | "gap" | "lines" | "form" | "number" | "one_line" | "numbering" | "numbered" | "name" | "words" | "of";
  /** The line that it is about, from 1, or 0 for the whole answer. */
  line: number;
  /** How that line is laid out, with no content in it. */
  shape: string;
}

export interface Mark {
  right: boolean;
  lines: MarkedLine[];
  /** With a hint, a new answer is not marked and costs no try. */
  hint: Hint | undefined;
}
