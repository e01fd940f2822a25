// Spots an answer that is laid out otherwise than the output.
//
// A hint is free, so it must be the same for right and wrong content. Each test here therefore looks only at layout,
// and passes every way of typing that the marker would accept with the right content in it.

import { fold } from "./fold";
import { readings } from "./lines";
import { looksLikeNumber } from "./numbers";
import type { Hint, MarkedLine, Question } from "./question";
import { isNumber } from "./tokens";

const LETTER = /\p{L}/u;
const WORD = /^\p{L}+$/u;
const NUMBERING = /^\d+ ?([.):]) [^ ]/; // "1. a", "1) a" or "1: a"
const LOOSE_NUMBERING = /^\d+ ?(?:\.(?!\d)|[):])/; // "1.a" too
const NAMED_VALUE = /^(\p{L}[\p{L}\d _-]*): [^ ]/u; // "total: 3"
const FAILURE = /(?:error|exception|warning)$/; // that the code fails is content, though it is printed as a name
const COUNT = /\d of \d/;
const OTHER_COUNT = /\d ?(?:\/|out of) ?\d/;

/** Whether one number is asked for and no line looks like one. Where the type is the point, that is not told. */
function lacksNumber(typed: string[], { answer, label, exact, strict }: Question): boolean {
  const wantsNumber = !exact && !strict && isNumber(fold(answer).replace(/^-/, ""));
  return wantsNumber && !typed.some((line) => readings(line, label).some(looksLikeNumber));
}

/** Whether several items stand on one line, where the height of the box asks for more lines. */
function isOnOneLine(typed: string[], expected: string[]): boolean {
  return typed.length === 1 && expected.length > 1 && /[ ,;]/.test(fold(typed[0] ?? ""));
}

/** Whether every line was given a number that the output does not have. */
function addsNumbering(typed: string[], expected: string[]): boolean {
  const isNumbered = typed.length > 1 && typed.every((line) => NUMBERING.test(fold(line)));
  return isNumbered && !expected.some((line) => LOOSE_NUMBERING.test(fold(line)));
}

/** Whether the folded line starts with any number and then this mark. Which number it is, is content. */
function startsNumbered(typed: string, mark: string): boolean {
  return typed.includes(mark) && looksLikeNumber(typed.slice(0, typed.indexOf(mark)));
}

/** Whether a number was typed without the name and colon that the line starts with. */
function lacksName(typed: string, expected: string): boolean {
  const name = expected.match(NAMED_VALUE)?.[1];
  return name !== undefined && !FAILURE.test(name) && /\d/.test(typed) && !typed.includes(":");
}

/** Whether a number was typed among words, where the line is a bare value of any type. */
function addsWords(typed: string, expected: string): boolean {
  if (LETTER.test(expected) && /[\d ]/.test(expected)) return false;
  const items = typed.split(" ").map((item) => item.replace(/[.,:]$/, ""));
  const others = items.filter((item) => !looksLikeNumber(item));
  return /\d/.test(typed) && others.length > 0 && others.every((item) => WORD.test(item));
}

/** Whether "5 of 6" was typed as "5/6" or "5 out of 6". */
function rewordsCount(typed: string, expected: string): boolean {
  return COUNT.test(expected) && !OTHER_COUNT.test(expected) && OTHER_COUNT.test(typed);
}

/** The hint for one line. `isList` says that the output has several numbered lines. */
function lineHint(given: string, printed: string, line: number, isList: boolean, question: Question): Hint | undefined {
  const [texts, expected] = [readings(given, question.label), fold(printed)];
  const holds = (test: (typed: string, expected: string) => boolean) => texts.every((text) => test(text, expected));
  const mark = isList ? expected.match(NUMBERING)?.[1] : undefined;
  if (!question.form && mark && !startsNumbered(fold(given), mark)) return { kind: "numbering", line, shape: mark };
  if (holds(rewordsCount)) return { kind: "of", line, shape: "___ of ___" };
  if (!question.form && holds(lacksName)) return { kind: "name", line, shape: "___: ___" };
  return holds(addsWords) ? { kind: "words", line, shape: "" } : undefined;
}

/** The first way in which a wrong answer is laid out otherwise than the output. */
export function layoutHint(lines: MarkedLine[], question: Question): Hint | undefined {
  const typed = lines.flatMap(({ given }) => given ?? []);
  const expected = lines.flatMap((line) => line.expected ?? []);
  if (lacksNumber(typed, question)) return { kind: "number", line: 0, shape: "" };
  if (isOnOneLine(typed, expected)) return { kind: "one_line", line: 0, shape: "" };
  if (typed.length !== expected.length) return undefined; // how many lines are printed is content
  if (!question.form && addsNumbering(typed, expected)) return { kind: "numbered", line: 0, shape: "" };
  const isList = expected.filter((line) => NUMBERING.test(fold(line))).length > 1;
  for (const [index, { given = "", expected: printed = "", right, declared }] of lines.entries()) {
    const hint = right || declared.length > 0 ? undefined : lineHint(given, printed, index + 1, isList, question);
    if (hint) return hint;
  }
  return undefined;
}
