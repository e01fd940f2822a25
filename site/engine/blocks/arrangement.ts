// The lines that a learner has chosen in a Parsons problem, and the form in which they are saved.
import { asWordedNow } from "./rewording";

const INDENT = "    ";

/** `tile` is a position among the lines on offer. */
export interface Placed {
  tile: number;
  level: number;
}

/** Each chosen line as it stands in the code. */
export const asCode = (placed: Placed[], offered: string[]): string[] =>
  placed.map(({ tile, level }) => (offered[tile] ?? "").replace(/^(?=.*\S)/gm, INDENT.repeat(level)));

/** The code, an empty text, and the lines left over. Knowing those, a mended line is never taken for a distractor. */
export const asAnswer = (placed: Placed[], offered: string[]): string[] => [
  ...asCode(placed, offered),
  "",
  ...offered.filter((_, index) => !placed.some(({ tile }) => tile === index)),
];

/** A line that the author has mended is found again, and one that has gone is dropped. */
export function fromAnswer(answer: string[], offered: string[]): Placed[] {
  const levels = answer.map((text) => Math.floor(text.search(/[^ ]|$/) / INDENT.length));
  const texts = answer.map((text, index) => text.replace(new RegExp(`^(${INDENT}){${levels[index]}}`, "gm"), ""));
  const free = new Set(offered.keys());
  return texts.slice(0, Math.max(answer.indexOf(""), 0)).flatMap((text, index) => {
    const isNew = (each: string) => !texts.includes(each);
    const candidates = [...free].map((tile) => offered[tile] ?? "").filter((each) => each === text || isNew(each));
    const [now] = asWordedNow([text], candidates);
    const tile = [...free].find((each) => offered[each] === now);
    return tile !== undefined && free.delete(tile) ? [{ tile, level: levels[index] ?? 0 }] : [];
  });
}
