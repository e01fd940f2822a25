// Looks at the characters around a position in a text.

/** The position after `wanted` if the text has it at `at`, and otherwise `at`. */
export function skip(text: string, at: number, wanted: string): number {
  return text.startsWith(wanted, at) ? at + wanted.length : at;
}

/** The run of digits that starts at `at`, which may be empty. */
export function digitsAt(text: string, at: number): string {
  return text.slice(at).match(/^\d+/)?.[0] ?? "";
}

/** Whether a letter of any script starts at `at`. */
export function letterAt(text: string, at: number): boolean {
  return /^\p{L}/u.test(text.slice(at));
}

/** Whether a letter of any script ends just before `at`. */
export function letterBefore(text: string, at: number): boolean {
  // Looks two places back, because a rare letter such as 𠮷 fills two.
  return /\p{L}$/u.test(text.slice(Math.max(0, at - 2), at));
}
