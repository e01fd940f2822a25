import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mark } from "../../../../site/engine/marking";

fc.configureGlobal({ seed: 20261225, numRuns: 500 });

function result(given: string, answer: string, label: string | null = null, exact = false) {
  const marked = mark(given, { answer, label, exact });
  return marked.unreadable ?? marked.right;
}

const FORGIVEN = [
  ["2", "2\n"],
  ["a  \r\nb\r\n", "a\nb"],
  [".5", "0.5"],
  ["0.50", "0.5"],
  ["0,5", "0.5"],
  ["Two.", "2"],
  ["1,500", "1500"],
  ["1 500", "1500"],
  ["1500", "1,500"],
  ["−3", "-3"],
  ["+3", "3"],
  ["５", "5"],
  ["[“a”,‘b’]", "['a', 'b']"],
  ["—live", "--live"],
  ["wait…", "wait..."],
  ["1.Leave.txt", "1. leave.txt"],
  ["answered: five of six", "answered: 5 of 6"],
  ["cafe\u0301", "café"],
  ["fo\u200bund", "found"],
  ["答案。", "答案"],
  ["共3個", "共 3 個"],
  ["top5", "top 5"],
  ["done", "done."],
  ["done .", "done"],
  ["two .", "2"],
  ["3.10.2.", "3.10.2"],
  ["0,125", "0.125"],
  ["4,0000", "4"],
  ["007", "7"],
  ["1,234 567.50", "1234567.5"],
  ["[1, 500]", "[1,500]"],
  ["90, 2001", "90,2001"],
];
const DIFFERENT = [
  ["5", "0.5"],
  ["-2", "2"],
  ["1,500", "1.5"],
  ["2,000", "2"],
  ["20", "2"],
  ["1 2", "12"],
  ["12", "1 2"],
  ["1.5", "1. 5"],
  ["[1,0, 2]", "[1, 2]"],
  ["[1,5]", "[1.5]"],
  ["[1,500]", "[1500]"],
  ["3.1.2", "3.10.2"],
  ["(1, 2)", "[1, 2]"],
  ["notfound", "not found"],
  ["x22", "x2²"],
  ["-live", "--live"],
  ["b\na", "a\nb"],
  ["a", "a\nb"],
  ["a\nb", "a"],
  ["none", "n 1"],
  ["𠮷one", "𠮷 1"],
  ["fivex", "5x"],
  ["two", "2.5"],
  ["3.10.02", "3.10.2"],
  ["1,500, 2", "1500, 2"],
  ["15,00", "1500"],
  ["9007199254740992", "9007199254740993"],
  ["x =", "x = 0"],
  ["+a", "a"],
  ["wait....", "wait..."],
  ["wait..", "wait..."],
  ["cd", "cd ."],
];

test("forgives how an answer is typed", () => {
  for (const [given, answer] of FORGIVEN) assert.equal(result(given, answer), true, `${given} for ${answer}`);
  for (const given of ["Rounds: 2", "rounds 2", "rounds=2", "2 rounds"])
    assert.equal(result(given, "2", "rounds:"), true);
});

test("never forgives a different answer", () => {
  for (const [given, answer] of DIFFERENT) assert.equal(result(given, answer), false, `${given} for ${answer}`);
});

test("takes off a repeated label once, and only where it stands apart", () => {
  for (const given of ["rounds : 2", "rounds2", "2 rounds."]) assert.equal(result(given, "2", "rounds:"), true, given);
  for (const given of ["nameada", "ada-name", "name ada name"])
    assert.equal(result(given, "ada", "name:"), false, given);
  assert.equal(result("top five = 3", "3", "Top 5:"), true);
  assert.equal(result("top 1,0x", ", 0x", "top 1"), true);
  assert.equal(result("答案：3", "3", "答案："), true);
});

test("a wrong number is a miss, however it is typed", () => {
  for (const given of ["twelve.", "- 3", ",5", "rounds: 3"]) assert.equal(result(given, "2", "rounds:"), false, given);
});

test("marks a very long answer quickly", () => {
  const started = performance.now();
  for (const unit of ["0", "0 ", "1,000", "1.", "a ", "a\n"]) {
    const long = unit.repeat(20_000 / unit.length);
    assert.notEqual(result(`${long}x`, "1000.5", "a 0:"), true);
    assert.notEqual(result(`${long}x`, `${long}y`, "a 0:"), true);
  }
  assert.ok(performance.now() - started < 10_000);
});

test("an answer that cannot be read is not a miss", () => {
  assert.equal(result(" \n", "2"), "empty");
  for (const given of ["half", "1/2", "2 or 3"]) assert.equal(result(given, "0.5"), "number");
  assert.equal(result("half", "-2"), "number");
  assert.equal(result("half", "2", null, true), false);
});

test("exact forgives only line ends and trailing spaces", () => {
  assert.equal(result("a \r\n b\n", "a\n b", null, true), true);
  for (const given of ["A\n b", "a\nb", "a\n\n b"]) assert.equal(result(given, "a\n b", null, true), false);
});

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
  fc.assert(fc.property(text, fc.boolean(), (any, exact) => [true, "empty"].includes(result(any, any, null, exact))));
});

test("every retyping of the answer is right", () => {
  fc.assert(
    fc.property(lines, fc.gen(), (answer, draw) => result(retype(answer, picker(draw)), print(answer)) === true),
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
    return result(retype(changed, picker(draw)), print(answer)) !== true;
  });
  fc.assert(property);
});
