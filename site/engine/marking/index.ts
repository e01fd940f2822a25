// Marks a prediction line by line. It forgives how an answer is typed, but never a different answer.

import { declaredAs } from "./declared";
import { fold } from "./fold";
import { formHint } from "./form";
import { layoutHint } from "./hints";
import { linesOf, sameLine } from "./lines";
import type { Hint, Mark, MarkedLine, Question } from "./question";

export type { MarkedLine, Question } from "./question";

function markLine(given: string | undefined, expected: string | undefined, question: Question): MarkedLine {
  if (given === undefined) return { given, expected, right: false, declared: [] };
  const declared = declaredAs(given, expected, question);
  const right = expected !== undefined && declared.length === 0 && sameLine(given, expected, question);
  return { given, expected, right, declared };
}

function hintFor(lines: MarkedLine[], right: boolean, question: Question): Hint | undefined {
  if (lines.every(({ given, declared }) => given === undefined || declared.length > 0)) return undefined;
  // The form is held against right answers too. Otherwise its hint would say that the content is wrong.
  const departure = question.form ? formHint(lines, question.form, question.label) : undefined;
  return departure ?? (right ? undefined : layoutHint(lines, question));
}

/** Marks each line of an answer, and finds the hint for one in the wrong form. */
export function mark(given: string, question: Question): Mark {
  if (!fold(given)) return { right: false, lines: [], hint: { kind: "empty", line: 0, shape: "" } };
  const expected = linesOf(question.answer, question.exact);
  const typed = linesOf(given, question.exact);
  const count = Math.max(expected.length, typed.length);
  const lines = Array.from({ length: count }, (_, index) => markLine(typed[index], expected[index], question));
  const right = lines.every((line) => line.right);
  return { right, lines, hint: hintFor(lines, right, question) };
}
