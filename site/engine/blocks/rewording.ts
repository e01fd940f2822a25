// Saved answers hold the text of options and steps. This finds those texts again after the author has mended them.
import compare from "damerau-levenshtein";

const MOST_CHANGED = 0.4; // the share of a text that may differ
const distance = (a: string, b: string) => compare(a, b).steps; // two swapped letters count as one step
const digitsOf = (text: string) => text.replace(/\D/g, "");

/** Whether one text is the other with a typo mended or a few words changed. Another number makes another text. */
function isRewording(before: string, after: string): boolean {
  const length = Math.max(before.length, after.length);
  const allowed = Math.min(length - 1, Math.max(1, length * MOST_CHANGED));
  return digitsOf(before) === digitsOf(after) && distance(before, after) <= allowed;
}

/**
 * The saved texts as they are worded now, with undefined for one that is gone.
 * Where several of `current` are near enough, one of `likely` is taken first.
 */
export function asWordedNow(saved: string[], current: string[], likely: string[] = []): (string | undefined)[] {
  const free = new Set(current.filter((text) => !saved.includes(text)));
  return saved.map((text) => {
    if (current.includes(text)) return text;
    const near = [...free].filter((other) => isRewording(text, other));
    near.sort((a, b) => distance(text, a) - distance(text, b));
    const found = near.find((other) => likely.includes(other)) ?? near[0];
    if (found !== undefined) free.delete(found);
    return found;
  });
}
