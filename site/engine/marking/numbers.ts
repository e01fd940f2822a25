// Compares numbers by value: 1500 may be typed "1,500", "1 500" or "1500.0", and 2 may be typed "two".

import { digitsAt, letterAt, letterBefore } from "./characters";
import type { Rules } from "./rules";

const NUMBER_WORDS = (
  "zero one two three four five six seven eight nine ten " +
  "eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
).split(" ");

/**
 * The digits on each side of the point, without padding zeros: 0.50 has the whole "" and the fraction "5".
 * They stay text so that long numbers are not rounded.
 */
interface Value {
  whole: string;
  fraction: string;
}

function withoutTrailingZeros(digits: string): string {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return digits.slice(0, end);
}

function parseValue(number: string): Value {
  const [whole = "", fraction = ""] = number.replaceAll(",", "").split(".");
  return { whole: whole.replace(/^0+/, ""), fraction: withoutTrailingZeros(fraction) };
}

/** Where the value's whole part ends. Allows leading zeros and, outside a list, a comma or space between thousands. */
function matchWhole(typed: string, start: number, { whole, fraction }: Value, inList: boolean): number | undefined {
  let at = start;
  while (typed[at] === "0") at++;
  for (let index = 0; index < whole.length; index++) {
    const startsGroup = index > 0 && (whole.length - index) % 3 === 0;
    if (startsGroup && !inList && (typed[at] === "," || typed[at] === " ")) at++;
    if (typed[at] !== whole[index]) return undefined;
    at++;
  }
  // Only a number with a fraction may leave its whole part out, as ".5" does.
  return at > start || fraction ? at : undefined;
}

/** Where the decimal mark and the value's fraction end. Allows trailing zeros and, outside a list, a decimal comma. */
function matchFraction(typed: string, start: number, { whole, fraction }: Value, inList: boolean): number | undefined {
  const digits = digitsAt(typed, start + 1);
  // "1,500" is fifteen hundred, never one and a half. "0,500" can only be a half.
  const readsAsThousands = whole !== "" && digits.length === 3;
  const hasMark = typed[start] === "." || (typed[start] === "," && !inList && !readsAsThousands);
  return hasMark && digits && withoutTrailingZeros(digits) === fraction ? start + 1 + digits.length : undefined;
}

/** Whether more of a number follows at `at`, as it does after the 2 of "20" or "2.5". */
function numberContinues(typed: string, at: number): boolean {
  return digitsAt(typed, typed[at] === "." ? at + 1 : at) !== "";
}

/** Where the value, typed in digits, can end. For 1, "1,0" can end after the 0 or before the comma. */
function matchDigits(typed: string, start: number, value: Value, inList: boolean): number[] {
  const wholeEnd = matchWhole(typed, start, value, inList);
  if (wholeEnd === undefined) return [];
  const fractionEnd = matchFraction(typed, wholeEnd, value, inList);
  const ends = fractionEnd === undefined ? [] : [fractionEnd];
  if (!value.fraction) ends.push(wholeEnd);
  return ends.filter((end) => !numberContinues(typed, end));
}

/** Where the value, spelt as a word of its own, ends. Only whole numbers up to twenty can be spelt. */
function matchSpelt(typed: string, start: number, { whole, fraction }: Value): number[] {
  const word = fraction ? undefined : NUMBER_WORDS[Number(whole || "0")];
  if (!word || !typed.startsWith(word, start)) return [];
  const end = start + word.length;
  return letterBefore(typed, start) || letterAt(typed, end) ? [] : [end];
}

/** Reads the value of `number` from `start`, and returns where it can end, furthest first. Empty if it is not there. */
export function matchNumber(typed: string, start: number, number: string, inList: boolean, rules: Rules): number[] {
  if (rules.numbers === "text") {
    const end = start + number.length;
    return typed.startsWith(number, start) && !numberContinues(typed, end) ? [end] : [];
  }
  const value = parseValue(number);
  const ends = [...matchDigits(typed, start, value, inList), ...matchSpelt(typed, start, value)];
  if (rules.numbers === "value") return ends;
  const wholeEnd = matchWhole(typed, start, value, inList);
  const hasFraction = (end: number) => wholeEnd !== undefined && end > wholeEnd;
  return ends.filter((end) => hasFraction(end) === number.includes("."));
}

/** Whether the folded text looks like a number of any value, signed or not, in digits or spelt. */
export function looksLikeNumber(typed: string): boolean {
  const unsigned = typed.replace(/^[-+]/, "").trimStart();
  return /^[.,]?\d[\d., ]*$/.test(unsigned) || NUMBER_WORDS.includes(unsigned.replace(/\.$/, "").trimEnd());
}
