import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mark, type Question } from "../../../../site/engine/marking";
import table from "../../../marking-cases.json";

fc.configureGlobal({ seed: 20261225, numRuns: 500 });

const DEFAULTS = {
  label: null,
  exact: false,
  strict: false,
  wrong: [],
  form: null,
  others: [],
  error: null,
  needsError: false,
  anyOrder: false,
};

/** A mark as the table writes it. tests/playground/model/test_marking.py explains the table. */
function result(given: string, answer: string, options: Partial<Question> = {}): string {
  const { right, lines, hint } = mark(given, { ...DEFAULTS, ...options, answer });
  if (hint) return hint.line ? `hint ${hint.kind} ${hint.line}` : `hint ${hint.kind}`;
  return [right ? "right" : "wrong", ...lines.flatMap((line) => line.declared)].join(" ");
}

for (const { about, question, cases } of table) {
  test(about, () => {
    assert.deepEqual(
      cases.map(([given, answer]) => [given, answer, result(given, answer, question)]),
      cases,
    );
  });
}

const word = fc.stringMatching(/^[a-d]{1,6}$/);
const number = fc.tuple(fc.integer({ min: -3000, max: 3000 }), fc.constantFrom(1, 4, 10)).map(([n, by]) => n / by);
const token = fc.oneof(
  word,
  number,
  word.map((text) => ({ quoted: text })),
);
type Token = string | number | { quoted: string };
const lines = fc.array(fc.array(token, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 });
const plain = (item: Token) => (typeof item === "object" ? `'${item.quoted}'` : String(item));
const print = (answer: Token[][]) => answer.map((line) => line.map(plain).join(" / ")).join("\n");

/** The answer as some person's keyboard might give it. */
function retype(answer: Token[][], pick: <T>(...options: T[]) => T): string {
  const spell = (item: Token) => {
    if (typeof item === "object") return pick(`‘${item.quoted}’`, `“${item.quoted}”`, plain(item));
    if (typeof item === "string") return pick(item, item.toUpperCase());
    const digits = String(item).replace("-", pick("-", "−", "–"));
    if (Number.isInteger(item)) return pick(digits, `${digits}.0`);
    return pick(digits, `${digits}0`, digits.replace(".", ","), digits.replace(/(?<!\d)0\./, "."));
  };
  const typed = answer.map(
    (line) => pick("", "  ") + line.map(spell).join(pick(" / ", "/", "\u00a0/  ")) + pick("", " ", "."),
  );
  return typed.join(pick("\n", "\r\n", "\n\n"));
}

const picker =
  (draw: fc.GeneratorValue) =>
  <T>(...options: T[]) =>
    options[draw(fc.nat, options.length - 1)];

test("any text matches itself", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(..."0123.,- \n([\\a"), fc.string({ unit: "grapheme", maxLength: 1 })),
  });
  const options = fc.record({ exact: fc.boolean(), strict: fc.boolean(), wrong: fc.array(text) });
  fc.assert(fc.property(text, options, (any, chosen) => ["right", "hint empty"].includes(result(any, any, chosen))));
});

test("every retyping of the answer is right", () => {
  fc.assert(
    fc.property(lines, fc.gen(), (answer, draw) => result(retype(answer, picker(draw)), print(answer)) === "right"),
  );
});

test("no retyping of an answer with one item changed is right", () => {
  const property = fc.property(lines, token, fc.gen(), (answer, other, draw) => {
    const changed = structuredClone(answer);
    const line = picker(draw)(...changed);
    const index = draw(fc.nat, line.length - 1);
    const old = line[index];
    line[index] = typeof old === "number" ? picker(draw)<Token>(other, -old, old * 10, old * 1000, old + 1) : other;
    fc.pre(print(changed) !== print(answer));
    return result(retype(changed, picker(draw)), print(answer)) !== "right";
  });
  fc.assert(property);
});

test("a declared retyping of the answer is wrong, and the answer stays right", () => {
  const property = fc.property(lines, fc.gen(), ([line], draw) => {
    const [answer, typed] = [print([line]), retype([line], picker(draw))];
    fc.pre(typed.trim() !== answer);
    const options = { wrong: [typed.trim()] };
    return result(typed, answer, options) === "wrong 0" && result(answer, answer, options) === "right";
  });
  fc.assert(property);
});

test("whether an answer gets a hint does not depend on whether its numbers are right", () => {
  const layout = fc.constantFrom(
    ...["#", "#.", "# .", "# cats", "cats #", "n: #", "n = #", "# of #", "#/#", "#, #", "[#, #]", "#ms", "# ms"],
    ...["#\n#", "# #", "#. a\n#. b", "#) a\n#) b", "#.a\n#.b", "#. #\n#. #", "n: #\nm: #"],
  );
  const digit = fc.integer({ min: 1, max: 3 });
  const options = fc.record({ strict: fc.boolean(), label: fc.constantFrom(null, "n:", "cats") });
  const property = fc.property(layout, layout, digit, fc.boolean(), options, (mine, theirs, n, spelt, chosen) => {
    const typed = (spelt ? mine.replace("#", ["one", "two", "three"][n - 1]) : mine).replaceAll("#", String(n));
    const hintFor = (printed: number) =>
      mark(typed, { ...DEFAULTS, ...chosen, answer: theirs.replaceAll("#", String(printed)) }).hint;
    assert.deepEqual(hintFor(n), hintFor(n + 1));
  });
  fc.assert(property, { numRuns: 10_000 });
});
