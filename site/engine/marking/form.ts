// Holds an answer against the author's form. It never looks at the output, so it can give nothing away.

import { fold } from "./fold";
import { linesOf, readings } from "./lines";
import type { Hint, MarkedLine } from "./question";

export const GAP = /_{3,}/;

const squeeze = (text: string): string => fold(text).replaceAll(" ", "");

/** Whether the text is these pieces in order, with something between each and the next. */
function hasPieces(text: string, [first = "", ...others]: string[]): boolean {
  const last = others.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of others) {
    const found = text.indexOf(piece, at + 1);
    if (found <= at) return false;
    at = found + piece.length;
  }
  return text.endsWith(last) && text.length - last.length > at;
}

/** Whether a typed line is a line of the form with its gaps filled. Case, spaces and a closing full stop may differ. */
export function fits(given: string, formLine: string, label: string | null): boolean {
  const pieces = fold(formLine).replace(/\.$/, "").split(GAP).map(squeeze);
  const texts = readings(given, label).map(squeeze);
  return texts.some((text) => hasPieces(text, pieces) || hasPieces(text.replace(/\.$/, ""), pieces));
}

/** The first way in which the answer departs from the form. */
export function formHint(lines: MarkedLine[], form: string, label: string | null): Hint | undefined {
  const typed = lines.filter(({ given = "" }) => fold(given));
  const shapes = linesOf(form, false);
  const unfilled = typed.findIndex(({ given = "" }) => GAP.test(fold(given)));
  if (unfilled >= 0) return { kind: "gap", line: unfilled + 1, shape: "" };
  if (typed.length !== shapes.length) return { kind: "lines", line: 0, shape: "" };
  for (const [index, { given = "", declared }] of typed.entries()) {
    const shape = shapes[index] ?? "";
    if (declared.length === 0 && !fits(given, shape, label)) return { kind: "form", line: index + 1, shape };
  }
  return undefined;
}
