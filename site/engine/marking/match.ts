// Compares folded, typed text with an expected line, one token at a time.
//
// The expected tokens decide where the typed text is cut, because that text alone is ambiguous:
// "1 500" is one number if 1500 is expected, and two if 1 and 500 are.

import { skip } from "./characters";
import { matchNumber } from "./numbers";
import type { Rules } from "./rules";
import { isNumber, type Line, type Token, tokenize } from "./tokens";

const STARTS_ALPHANUMERIC = /^[\p{L}\p{N}_]/u;
const ENDS_ALPHANUMERIC = /[\p{L}\p{N}_]$/u;

/** Whether two tokens need a space between them. Two words or two numbers do, or they would read as one. */
function needsSpace(left: Token, right: Token): boolean {
  const wouldTouch = ENDS_ALPHANUMERIC.test(left.text) && STARTS_ALPHANUMERIC.test(right.text);
  return wouldTouch && (left.kind === "word") === (right.kind === "word");
}

/** Where the token can end if it starts at `start`. A number is compared as the rules say, and the rest as text. */
function matchToken(typed: string, start: number, token: Token, inList: boolean, rules: Rules): number[] {
  if (token.kind === "number") return matchNumber(typed, start, token.text, inList, rules);
  return typed.startsWith(token.text, start) ? [start + token.text.length] : [];
}

/** Reads the line's tokens from `start`, and returns where they can end, furthest first. Empty if they are not there. */
export function matchTokens(typed: string, start: number, { tokens, isList }: Line, rules: Rules): number[] {
  let positions = [start];
  let previous: Token | undefined;
  for (const token of tokens) {
    if (previous && needsSpace(previous, token)) positions = positions.filter((at) => typed[at] === " ");
    if (previous) positions = positions.map((at) => skip(typed, at, " "));
    positions = positions.flatMap((at) => matchToken(typed, at, token, isList, rules));
    if (positions.length === 0) break;
    previous = token;
  }
  return positions;
}

/** Whether a full stop may be added. "..." and "...." are different output, and "3." is a float. */
function takesFullStop(expected: string, rules: Rules): boolean {
  return !expected.endsWith("..") && !(rules.numbers === "text" && /\d$/.test(expected));
}

/** Whether the typed text says the expected line, both folded. It may add a full stop, and a plus to a lone number. */
export function matchesLine(typed: string, expected: string, rules: Rules): boolean {
  if (typed === expected) return true;
  if (rules.keepsSpacing) return false;
  const start = rules.numbers !== "text" && isNumber(expected) ? skip(typed, 0, "+") : 0;
  const endings = takesFullStop(expected, rules) ? ["", ".", " ."] : [""];
  return matchTokens(typed, start, tokenize(expected), rules).some((end) => endings.includes(typed.slice(end)));
}
