// What a comparison tells apart. All of this folder has a twin in playground/model/marking/: change both together.

export interface Rules {
  keepsCase: boolean;
  /** Whether ' differs from ". */
  keepsQuotes: boolean;
  /** Whether the spaces around punctuation count, and a closing full stop. */
  keepsSpacing: boolean;
  /** By "value", 2 is 2.0 and two. By "type", 2 is two but not 2.0. As "text", it is neither. */
  numbers: "value" | "type" | "text";
}

export const LENIENT: Rules = { keepsCase: false, keepsQuotes: false, keepsSpacing: false, numbers: "value" };
export const STRICT: Rules = { ...LENIENT, keepsCase: true, numbers: "text" };

/** Ever looser rules, for finding which of several texts an answer is nearest to. */
export const TIGHT_TO_LOOSE: Rules[] = [
  { ...STRICT, keepsQuotes: true, keepsSpacing: true },
  { ...STRICT, keepsQuotes: true },
  STRICT,
  { ...STRICT, numbers: "type" },
  { ...LENIENT, numbers: "type" },
  { ...LENIENT, keepsCase: true },
  LENIENT,
];
