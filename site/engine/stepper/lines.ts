// A trace's output as lines, and the step that printed each piece of them.
import type { Printed } from "../generated/protocol";
import type { WrongLine } from "./types";

/** The pieces of one line of output. The last holds its line end, if it has one. */
export type Line = Printed[];

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
const COLOUR_CODES = /\x1b\[[\d;]*[A-Za-z]/g;

export function linesOf(printed: Printed[]): Line[] {
  const lines: Line[] = [];
  for (const { step, stream, text: whole } of printed) {
    for (const text of whole.replace(COLOUR_CODES, "").split(/(?<=\n)/)) {
      const [line, last] = [lines.at(-1), lines.at(-1)?.at(-1)];
      if (!line || !last || last.text.endsWith("\n")) lines.push([{ step, stream, text }]);
      else if (last.step === step && last.stream === stream) last.text += text;
      else line.push({ step, stream, text });
    }
  }
  return lines;
}

const textOf = (line: Line) => line.map((piece) => piece.text).join("");

/** The step that printed what the learner got wrong. Undefined if that is a line which is never printed. */
export function stepThatRefutes(lines: Line[], { expected, position, given, label }: WrongLine): number | undefined {
  if (label) return lines.find((line) => textOf(line).trimStart().startsWith(label.trim()))?.at(-1)?.step;
  if (position >= expected.length) return undefined;
  // The lines asked for may leave out blank lines, prompts and typing, or join a prompt to the line after it.
  const texts = lines.map((line) => textOf(line).trim());
  let at = -1;
  for (const wanted of expected.map((text) => text.trim())) {
    const next = (test: (text: string) => boolean) => texts.findIndex((text, index) => index > at && test(text));
    const tests = [
      (text: string) => text === wanted,
      (text: string) => text.startsWith(wanted),
      (text: string) => Boolean(text) && wanted.endsWith(text),
    ];
    const found = tests.map(next).find((index) => index >= 0);
    if (found === undefined) return undefined;
    at = found;
  }
  return pieceAt(lines[at] ?? [], given)?.step;
}

/** A line may be printed bit by bit. This is the first bit that `given` does not have. */
function pieceAt(line: Line, given: string): Printed | undefined {
  let rest = given.replace(/\s/g, "");
  return (
    line.find(({ text }) => {
      const squeezed = text.replace(/\s/g, "");
      const differs = !rest.startsWith(squeezed);
      rest = rest.slice(squeezed.length);
      return differs;
    }) ?? line.at(-1)
  );
}
