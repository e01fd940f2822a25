// Recognises the answers that the author has declared wrong.

import { readsAs, sameLine } from "./lines";
import type { Question } from "./question";
import { TIGHT_TO_LOOSE } from "./rules";

/** The text without the label, if it starts with exactly that. */
export function bareValue(text: string, label: string | null): string {
  const trimmed = text.trim();
  return label && trimmed.startsWith(label) ? trimmed.slice(label.length).trim() : trimmed;
}

/** Whether the marking would take a wrong answer for the expected line, had it not been declared. */
export function isForgivable(wrong: string, expected: string, question: Question): boolean {
  return [wrong, bareValue(wrong, question.label)].some((text) => sameLine(text, expected, question));
}

/** Tests of whether the typed line says another text, from letter for letter to the most forgiving. */
function comparisons(given: string, { label, exact }: Question): ((other: string) => boolean)[] {
  const verbatim = (other: string) => [given.trim(), bareValue(given, label)].includes(other.trim());
  const looser = TIGHT_TO_LOOSE.map((rules) => (other: string) => readsAs(given, other, label, rules));
  return exact ? [verbatim] : [verbatim, ...looser];
}

/** The positions of the wrong answers that a typed line is nearest to. None if it is as near to the expected line. */
export function declaredAs(given: string, expected: string | undefined, question: Question): number[] {
  const passes = expected !== undefined && sameLine(given, expected, question);
  const rivals = [...question.wrong.entries()].filter(
    ([, wrong]) => !passes || isForgivable(wrong, expected, question),
  );
  if (rivals.length === 0) return [];
  for (const says of comparisons(given, question)) {
    if (expected !== undefined && says(expected)) return [];
    const nearest = rivals.filter(([, wrong]) => says(bareValue(wrong, question.label)));
    if (nearest.length > 0) return nearest.map(([position]) => position);
  }
  return [];
}
