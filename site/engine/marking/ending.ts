// Reads an answer's last line as the name of an exception.

import { fold } from "./fold";
import { STRICT } from "./rules";

const ENDINGS = /(?:error|exception|exit|interrupt|iteration)$/;
const LEAD_IN = /^(?:(?:then|it|raises|an?) )*/i;

/** The answer with just the name in place of "raises a ValueError: bad". Undefined if it ends with no exception. */
export function withErrorNamed(given: string, raises: string | null): string | undefined {
  const above = given.trimEnd().split(/\r\n|\r|\n/);
  const [words = ""] = fold(above.pop() ?? "", STRICT).split(":");
  const name = words.replace(/\.$/, "").trimEnd().replace(LEAD_IN, "").split(".").at(-1) ?? "";
  const isException = ENDINGS.test(name.toLowerCase()) || name.toLowerCase() === raises?.toLowerCase();
  return isException && !name.includes(" ") ? [...above, name].join("\n") : undefined;
}

/** A whole answer: what is printed, and then the exception if there is one. */
export const endingWith = (printed: string, raises: string | null): string =>
  [printed, raises].filter(Boolean).join("\n");
