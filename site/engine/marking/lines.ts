// Cuts an answer into lines, and compares one with another.

import { hasSameItems } from "./any-order";
import { fold } from "./fold";
import { withoutLabel } from "./label";
import { matchesLine } from "./match";
import type { Question } from "./question";
import { LENIENT, type Rules, STRICT } from "./rules";

/** The lines to compare. Blank lines count only in an exact question, and never at the end. */
export function linesOf(text: string, exact: boolean): string[] {
  const lines = text.trimEnd().split(/\r\n|\r|\n/);
  return exact ? lines : lines.filter((line) => fold(line));
}

/** The folded texts that a typed line may stand for: as typed, and with a repeated label taken off. */
export function readings(given: string, label: string | null, rules: Rules = LENIENT): string[] {
  // Reads a long dash as two hyphens as well, because iOS turns "--" into one.
  const texts = [fold(given, rules), fold(given.replaceAll("—", "--"), rules)];
  return label ? [...texts, ...texts.map((text) => withoutLabel(text, label))] : texts;
}

/** Whether a typed line says what another line says, under these rules. */
export function readsAs(given: string, other: string, label: string | null, rules: Rules): boolean {
  const folded = fold(other, rules);
  return readings(given, label, rules).some((text) => matchesLine(text, folded, rules));
}

/** The same under the question's own marking. An exact question forgives only trailing spaces. */
export function sameLine(given: string, expected: string, { label, exact, strict, anyOrder }: Question): boolean {
  if (exact) return given.trimEnd() === expected.trimEnd();
  const rules = strict ? STRICT : LENIENT;
  if (readsAs(given, expected, label, rules)) return true;
  const texts = anyOrder ? readings(given, label, rules) : [];
  return texts.some((text) => hasSameItems(text, fold(expected, rules), (a, b) => matchesLine(a, b, rules)));
}
