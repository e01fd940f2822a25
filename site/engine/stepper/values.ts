// Writes a value as Python would, and finds the objects that more than one place holds.
import type { Thing, Value } from "../generated/protocol";

export type Lookup = (id: number) => Thing | undefined;
/** Text, the place of a shared object's tag, or the edge of one of the outermost items. */
export type Part = string | { tagOf: Thing } | { item: number } | { itemEnd: true };

const BRACKETS = { list: "[]", tuple: "()", set: "{}", dict: "{}", object: "()", class: "()", opaque: "", scope: "" };
const MAX_VISITS = 5000;

function edges({ kind, shape, items, size }: Thing): [string, string] {
  const [open = "", close = ""] = BRACKETS[shape];
  if (shape === "opaque") return [`<${kind}${items.length ? " " : ""}`, ">"];
  if (shape === "class") return [`<class ${String(items[0] ?? "").slice(1, -1)}${size > 1 ? ": " : ""}`, ">"];
  if (shape === "object" || (shape === "set" && !size)) return [`${kind}(`, ")"];
  const end = shape === "tuple" && size === 1 ? ",)" : close;
  return kind === shape ? [open, end] : [`${kind}(${open}`, `${end})`];
}

/** About `room` characters of the value. `more` words the count of items that the trace does not hold. */
export function write(value: Value, lookup: Lookup, room: number, more = (_count: number) => "") {
  const parts: Part[] = [];
  const inside = new Set<number>();
  let left = room;
  let isCut = false;

  function add(text: string): void {
    isCut ||= text.length > Math.max(left, 12);
    parts.push(text.length > Math.max(left, 12) ? `${text.slice(0, Math.max(left, 12))}…` : text);
    left -= text.length;
  }

  function visit(each: Value): void {
    const thing = typeof each === "number" ? lookup(each) : undefined;
    if (thing) visitThing(thing);
    else add(typeof each === "string" ? each : "…");
  }

  function visitThing(thing: Thing): void {
    const [open, close] = edges(thing);
    parts.push({ tagOf: thing }, open);
    left -= open.length + close.length;
    if (inside.has(thing.id) || thing.size < 0) parts.push("…");
    else visitItems(thing);
    parts.push(close);
  }

  function visitItems({ id, shape, keys, items, size }: Thing): void {
    const [start, isOutermost] = [shape === "class" ? 1 : 0, inside.size === 0];
    inside.add(id);
    let index = start;
    for (; index < items.length && left > 0; index++) {
      if (index > start) add(", ");
      if (isOutermost) parts.push({ item: index });
      const key = keys[index];
      if (key !== undefined) visit(key);
      if (key !== undefined) add(shape === "dict" ? ": " : "=");
      visit(items[index] as Value);
      if (isOutermost) parts.push({ itemEnd: true });
    }
    isCut ||= index < items.length;
    if (index < size) parts.push(`${index > start ? ", " : ""}… ${more(size - index)}`.trimEnd());
    inside.delete(id);
  }

  visit(value);
  return { parts, isCut };
}

export const asText = (value: Value, lookup: Lookup, room: number): string =>
  write(value, lookup, room)
    .parts.filter((part) => typeof part === "string")
    .join("");

/** Whether two values differ, as far as can be seen: an object that either step left closed counts as the same. */
export function differ(old: Value | undefined, earlier: Lookup, value: Value | undefined, now: Lookup): boolean {
  const pairs = [[old, value]];
  const compared = new Set<string>();
  for (const [a, b] of pairs) {
    if (typeof a !== "number" || typeof b !== "number") {
      if (a !== b) return true;
    } else if (!compared.has(`${a} ${b}`)) {
      compared.add(`${a} ${b}`);
      const [before, after] = [earlier(a), now(b)];
      if (!before || !after || before.size < 0 || after.size < 0 || pairs.length > MAX_VISITS) continue;
      if (before.kind !== after.kind || before.size !== after.size) return true;
      for (const part of ["keys", "items"] as const)
        pairs.push(...after[part].map((each, at) => [before[part][at], each]));
    }
  }
  return false;
}

/** For each object that can change and that these scopes reach, how many places hold it. */
export function countHolders(scopes: Thing[], lookup: Lookup): Map<number, number> {
  const counts = new Map<number, number>();
  const queue = scopes.flatMap((scope) => scope.items);
  for (let at = 0; at < queue.length && at < MAX_VISITS; at++) {
    const id = queue[at];
    const thing = typeof id === "number" ? lookup(id) : undefined;
    if (!thing) continue;
    const isFixed = thing.shape === "tuple" || thing.shape === "class" || thing.kind === "frozenset";
    if (!counts.has(thing.id))
      queue.push(...[...thing.keys, ...thing.items].filter((each) => typeof each === "number"));
    if (!isFixed) counts.set(thing.id, (counts.get(thing.id) ?? 0) + 1);
  }
  return counts;
}

/** A number, from 1, for each object that more than one place holds. */
export function tagShared(counts: Map<number, number>): Map<number, number> {
  const shared = [...counts].filter(([, count]) => count > 1);
  return new Map(shared.map(([id], index) => [id, index + 1]));
}
