// The lines that a learner has chosen in a Parsons problem, and the form in which they are saved.
import { asWordedNow } from "./rewording";

const INDENT = "    ";

/** `tile` is a position among the lines on offer. */
export interface Placed {
  tile: number;
  level: number;
}

/** Each line as it stands in the code. */
export const asAnswer = (placed: Placed[], offered: string[]): string[] =>
  placed.map(({ tile, level }) => (offered[tile] ?? "").replace(/^(?=.*\S)/gm, INDENT.repeat(level)));

/** A line that the author has mended is found again, and one that has gone is dropped. */
export function fromAnswer(answer: string[], offered: string[]): Placed[] {
  const levels = answer.map((text) => Math.floor(text.search(/[^ ]|$/) / INDENT.length));
  const texts = answer.map((text, index) => text.replace(new RegExp(`^(${INDENT}){${levels[index]}}`, "gm"), ""));
  const free = new Set(offered.keys());
  return asWordedNow(texts, offered).flatMap((text, index) => {
    const tile = [...free].find((each) => offered[each] === text);
    return tile !== undefined && free.delete(tile) ? [{ tile, level: levels[index] ?? 0 }] : [];
  });
}
