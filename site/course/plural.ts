const rules = new Intl.PluralRules("en");

/** A number with its noun, as in "1 chunk" and "1,200 chunks". */
export const count = (n: number, noun: string): string =>
  `${n.toLocaleString("en")} ${noun}${rules.select(n) === "one" ? "" : "s"}`;
