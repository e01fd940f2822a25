// Reads an answer's last line as the name of an exception.

import { fold } from "./fold";
import { STRICT } from "./rules";

const ENDINGS = ["error", "exception", "exit", "interrupt", "iteration"];
const LEAD_IN = /^(?:(?:then|it|raises|an?) )*/i;

/** The answer with just the name in place of "raises a ValueError: bad", or of a traceback, if it has either. */
export function withErrorNamed(given: string, raises: string | null): string | undefined {
  const above = given.trimEnd().split(/\r\n|\r|\n/);
  const [words = ""] = fold(above.pop() ?? "", STRICT).split(":");
  const [word = "", ...message] = words.replace(/\.$/, "").trimEnd().replace(LEAD_IN, "").split(" ");
  const name = word.split(".").at(-1) ?? "";
  const isException =
    ENDINGS.some((ending) => name.toLowerCase().endsWith(ending)) || name.toLowerCase() === raises?.toLowerCase();
  // Two names are no answer.
  if (!isException || ENDINGS.some((ending) => message.join(" ").toLowerCase().includes(ending))) return undefined;
  const traceback = above.findIndex((line) => fold(line).startsWith("traceback (most recent"));
  return [...(traceback < 0 ? above : above.slice(0, traceback)), name].join("\n");
}

/** A whole answer: what is printed, and then the exception if there is one. */
export const endingWith = (printed: string, raises: string | null): string =>
  [printed, raises].filter(Boolean).join("\n");
