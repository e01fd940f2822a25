// Reduces text to the plain form in which answers are compared.

import { LENIENT, type Rules } from "./rules";

const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0; // from "A" to "Ａ"
const SINGLE_QUOTES = /[‘’‚‛´]/g;
const DOUBLE_QUOTES = /["“”„‟«»]/g;
const DASHES = /[‐‑‒–—−]/g;

/** Undoes what phones, word processors and input methods do to plain text, and evens out what the rules forgive. */
export function fold(text: string, rules: Rules = LENIENT): string {
  const plain = text
    .normalize("NFC")
    .replace(INVISIBLE, "")
    .replace(FULL_WIDTH, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(SINGLE_QUOTES, "'")
    .replace(DOUBLE_QUOTES, rules.keepsQuotes ? '"' : "'")
    .replace(DASHES, "-")
    .replaceAll("…", "...")
    .replaceAll("。", ".")
    .replace(/\s+/g, " ")
    .trim();
  return rules.keepsCase ? plain : plain.toLowerCase();
}
