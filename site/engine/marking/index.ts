// Marks a prediction line by line. It forgives how an answer is typed, but never a different answer.

import { declaredAs } from "./declared";
import { endingWith, withErrorNamed } from "./ending";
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

function markAgainst(given: string, answer: string, question: Question): Mark {
  const expected = linesOf(answer, question.exact);
  const typed = linesOf(given, question.exact);
  const count = Math.max(expected.length, typed.length);
  const lines = Array.from({ length: count }, (_, index) => markLine(typed[index], expected[index], question));
  const right = lines.every((line) => line.right);
  return { right, lines, hint: hintFor(lines, right, { ...question, answer }) };
}

const nearness = ({ right, lines }: Mark) => (right ? Infinity : lines.filter((line) => line.right).length);

/** Marks each line against the right answer that it is nearest to, and finds the hint for one in the wrong form. */
export function mark(given: string, question: Question): Mark {
  if (!fold(given)) return { right: false, lines: [], hint: { kind: "empty", line: 0, shape: "" } };
  const { answer, others, error: raises } = question;
  const texts = [answer, ...others];
  const named = withErrorNamed(given, raises);
  const asPrinted = texts.filter((text) => text || !raises).map((text) => markAgainst(given, text, question));
  const asEnded = raises ? texts.map((text) => markAgainst(named ?? given, endingWith(text, raises), question)) : [];
  const marks = raises && question.needsError ? asEnded : [...asEnded, ...asPrinted];
  const best = marks.reduce((nearest, marked) => (nearness(marked) > nearness(nearest) ? marked : nearest));
  if (question.form) return best;
  // Hints go by the printed text alone, and skip an answer that names an error: none tells whether the code raises.
  const hasHint = !best.right && named === undefined && asPrinted.every((marked) => marked.hint);
  return { ...best, hint: hasHint ? asPrinted[0]?.hint : undefined };
}
