import assert from "node:assert/strict";
import { test } from "node:test";
import { asWordedNow } from "../../../../site/engine/blocks/rewording";

test("finds a text after a typo is mended or a word is changed", () => {
  assert.deepEqual(asWordedNow(["lsit", "A tuple"], ["A tuple", "set", "list"]), ["list", "A tuple"]);
  assert.deepEqual(asWordedNow(["It can not be changed"], ["It is slow", "It cannot change"]), ["It cannot change"]);
});

test("takes no other text, number or already chosen option for it", () => {
  for (const [saved, now] of [
    ["Yes", "No"],
    ["a", "b"],
    ["After 3 rounds", "After 4 rounds"],
  ])
    assert.deepEqual(asWordedNow([saved], [now]), [undefined]);
  assert.deepEqual(asWordedNow(["sort", "sorts"], ["sort"]), ["sort", undefined]);
});

test("between near texts, prefers a likely one and then the nearest", () => {
  assert.deepEqual(asWordedNow(["It is Nome"], ["It is Name", "It is None"], ["It is None"]), ["It is None"]);
  assert.deepEqual(asWordedNow(["sortde"], ["sorter()", "sorted"]), ["sorted"]);
});
