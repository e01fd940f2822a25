// Compares two sets, or two dictionaries, whatever the order of their items.

/** A quoted text, or one character. */
const PIECE = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|./g;

/** What stands between the commas of a text in braces. */
function itemsOf(text: string): string[] | undefined {
  if (!text.startsWith("{") || !text.endsWith("}")) return undefined;
  const items = [""];
  let depth = 0;
  for (const piece of text.slice(1, -1).match(PIECE) ?? []) {
    depth += Number(["(", "[", "{"].includes(piece)) - Number([")", "]", "}"].includes(piece));
    if (piece === "," && depth === 0) items.push("");
    else items[items.length - 1] += piece;
  }
  return items.map((item) => item.trim());
}

/** Both texts are folded. */
export function hasSameItems(given: string, expected: string, isSame: (a: string, b: string) => boolean): boolean {
  const [typed, wanted] = [itemsOf(given), itemsOf(expected)];
  if (!typed || typed.length !== wanted?.length) return false;
  return wanted.every((item) => {
    const twin = typed.findIndex((each) => isSame(each, item));
    return twin >= 0 && typed.splice(twin, 1);
  });
}
