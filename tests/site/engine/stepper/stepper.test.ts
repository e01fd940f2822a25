import assert from "node:assert/strict";
import { test } from "node:test";
import type { Thing } from "../../../../site/engine/generated/protocol";
import { linesOf, stepThatRefutes } from "../../../../site/engine/stepper/lines";
import { asText, countHolders, differ, tagShared } from "../../../../site/engine/stepper/values";

const thing = (kind: string, shape: Thing["shape"], items: Thing["items"], keys: Thing["keys"] = []) => ({
  kind,
  shape,
  items,
  keys,
  size: items.length,
});
const heap =
  (...things: Omit<Thing, "id">[]) =>
  (id: number) =>
    things[id] && { ...things[id], id };

test("writes each shape as Python does", () => {
  for (const [value, text] of [
    [thing("tuple", "tuple", ["1"]), "(1,)"],
    [thing("set", "set", []), "set()"],
    [thing("Counter", "dict", ["2"], ["'a'"]), "Counter({'a': 2})"],
    [thing("Dog", "object", ["'Rex'", 0], ["name", "friend"]), "Dog(name='Rex', friend=Dog(…))"],
    [thing("class", "class", ["'Dog'", "2"], ["", "count"]), "<class Dog: count=2>"],
    [thing("generator", "opaque", ["evens"]), "<generator evens>"],
    [{ ...thing("list", "list", ["1"]), size: 99 }, "[1, …]"],
  ] as const)
    assert.equal(asText(0, heap(value), 100), text);
});

test("a value that doubles at every level stays short", () => {
  const nested = Array.from({ length: 60 }, (_, id) => thing("tuple", "tuple", [id + 1, id + 1]));
  assert.ok(asText(0, heap(...nested), 100).length < 600);
  assert.equal(tagShared(countHolders([{ ...thing("", "scope", [0]), id: -1 }], heap(...nested))).size, 0);
});

test("tags what is held twice and can change, also inside other objects", () => {
  const lookup = heap(thing("list", "list", [1, 1]), thing("list", "list", []), thing("tuple", "tuple", []));
  assert.deepEqual([...tagShared(countHolders([{ ...thing("", "scope", [0, 2, 2]), id: -1 }], lookup))], [[1, 1]]);
});

test("finds the step of a wrong line among repeated lines, prompts and typing", () => {
  const texts = ["a\n", "\n", "Name? ", "b\n", "a\n", "total: 3\n"];
  const lines = linesOf(texts.map((text, step) => ({ step, stream: step === 3 ? "stdin" : "stdout", text })));
  const find = (expected: string[], label: string | null = null) =>
    stepThatRefutes(lines, { kind: "line", expected, position: expected.length - 1, given: "", label });
  assert.deepEqual(
    [find(["a", "a"]), find(["a", "Name?"]), find(["3"], "total:"), find(["a", "KeyError"])],
    [4, 2, 5, undefined],
  );
});

test("a change deep inside counts, also in a ring, but an object that was merely left closed does not", () => {
  const ring = (inner: Omit<Thing, "id">) => heap(thing("list", "list", [0, 1]), inner);
  const before = ring(thing("list", "list", ["1"]));
  const after = [
    thing("list", "list", ["1"]),
    thing("list", "list", ["2"]),
    { ...thing("list", "list", []), size: -1 },
  ];
  assert.deepEqual(
    after.map((inner) => differ(0, before, 0, ring(inner))),
    [false, true, false],
  );
});
