// Cuts a folded line into words, numbers, versions and symbols.

type Kind = "version" | "number" | "word" | "symbol";

export interface Token {
  kind: Kind;
  text: string;
}

export interface Line {
  tokens: Token[];
  /** Whether the line has an opening bracket, or a comma outside a number. Commas then separate items. */
  isList: boolean;
}

const VERSION = /^\d+(?:\.\d+){2,}/; // 3.10.2 or an address: compared as text, because 3.10 is not 3.1 there
const GROUPED_NUMBER = /^[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?/; // 1,500 or 1,500.25
const PLAIN_NUMBER = /^\d+(?:\.\d+)?/; // 1500 or 0.25
const WORD = /^[\p{L}_][\p{L}\p{M}\p{N}_]*/u; // top_k, café or v2

/** The token that the text starts with. If the line has brackets, "1,500" is two numbers. */
function firstToken(text: string, hasBrackets: boolean): Token {
  const version = text.match(VERSION);
  if (version) return { kind: "version", text: version[0] };
  const grouped = text.match(GROUPED_NUMBER);
  if (grouped && !hasBrackets) return { kind: "number", text: grouped[0] };
  const plain = text.match(PLAIN_NUMBER);
  if (plain) return { kind: "number", text: plain[0] };
  const word = text.match(WORD);
  if (word) return { kind: "word", text: word[0] };
  const [character = ""] = text;
  return { kind: "symbol", text: character };
}

/** Drops a full stop that ends a sentence. A dot that stands alone or ends "..." stays. */
function withoutFullStop(text: string): string {
  const keep = !text.endsWith(".") || text === "." || text.endsWith(" .") || text.endsWith("..");
  return keep ? text : text.slice(0, -1);
}

/** Cuts a folded line into tokens, leaving out its spaces and its closing full stop. */
export function tokenize(folded: string): Line {
  const hasBrackets = ["[", "(", "{"].some((bracket) => folded.includes(bracket));
  const tokens: Token[] = [];
  let rest = withoutFullStop(folded);
  while (rest) {
    const token = firstToken(rest, hasBrackets);
    tokens.push(token);
    rest = rest.slice(token.text.length).trimStart();
  }
  return { tokens, isList: hasBrackets || tokens.some((token) => token.text === ",") };
}

/** Whether the folded text is one unsigned number in digits, and nothing else. */
export function isNumber(folded: string): boolean {
  const token = firstToken(folded, false);
  return token.kind === "number" && token.text === folded;
}
