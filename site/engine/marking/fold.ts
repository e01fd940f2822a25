// Reduces text to the plain, lower-case form in which answers are compared.

const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;
const FULL_WIDTH = /[\uff01-\uff5e]/g;
const FULL_WIDTH_OFFSET = 0xfee0; // from "A" to "Ａ"
const QUOTES = /["‘’‚‛“”„‟«»´]/g;
const DASHES = /[‐‑‒–—−]/g;

/** Undoes what phones, word processors and input methods do to plain text, and evens out case and spacing. */
export function fold(text: string): string {
  return text
    .normalize("NFC")
    .replace(INVISIBLE, "")
    .replace(FULL_WIDTH, (wide) => String.fromCharCode(wide.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(QUOTES, "'")
    .replace(DASHES, "-")
    .replaceAll("…", "...")
    .replaceAll("。", ".")
    .replace(/\s+/g, " ")
    .trim()
    .toLowerCase();
}
