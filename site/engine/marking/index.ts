// Marks a prediction line by line. It forgives how an answer is typed, but never a different answer.

import { fold } from "./fold";
import { withoutLabel } from "./label";
import { matchesLine } from "./match";
import { looksLikeNumber } from "./numbers";
import { isNumber } from "./tokens";

export interface Question {
  answer: string;
  label: string | null;
  exact: boolean;
}

export interface MarkedLine {
  given: string | undefined;
  expected: string | undefined;
  right: boolean;
}

export type Mark = { unreadable: "empty" | "number" } | { unreadable?: undefined; right: boolean; lines: MarkedLine[] };

/** The folded texts that a typed line may stand for: as typed, and with a repeated label taken off. */
function readings(given: string, label: string | null): string[] {
  // Reads a long dash as two hyphens as well, because iOS turns "--" into one.
  const texts = [fold(given), fold(given.replaceAll("—", "--"))];
  return label ? [...texts, ...texts.map((text) => withoutLabel(text, label))] : texts;
}

/** Whether one typed line says what the expected line says. An exact question forgives only trailing spaces. */
export function sameLine(given: string, expected: string, { label, exact }: Omit<Question, "answer">): boolean {
  if (exact) return given.trimEnd() === expected.trimEnd();
  const folded = fold(expected);
  return readings(given, label).some((text) => matchesLine(text, folded));
}

/** The lines to compare. Blank lines count only in an exact question, and never at the end. */
function linesOf(text: string, exact: boolean): string[] {
  const lines = text.trimEnd().split(/\r\n|\r|\n/);
  return exact ? lines : lines.filter((line) => fold(line));
}

/** Whether the question asks for one number and no typed line looks like one. */
function lacksNumber(typed: string[], { answer, label, exact }: Question): boolean {
  const wantsNumber = !exact && isNumber(fold(answer).replace(/^-/, ""));
  return wantsNumber && !typed.some((line) => readings(line, label).some(looksLikeNumber));
}

/** Marks each line of an answer. One that is empty, or is no number when a number is asked for, is unreadable. */
export function mark(given: string, question: Question): Mark {
  if (!fold(given)) return { unreadable: "empty" };
  const expected = linesOf(question.answer, question.exact);
  const typed = linesOf(given, question.exact);
  const lines = Array.from({ length: Math.max(expected.length, typed.length) }, (_, index) => {
    const [mine, theirs] = [typed[index], expected[index]];
    const right = mine !== undefined && theirs !== undefined && sameLine(mine, theirs, question);
    return { given: mine, expected: theirs, right };
  });
  const right = lines.every((line) => line.right);
  return !right && lacksNumber(typed, question) ? { unreadable: "number" } : { right, lines };
}
