import assert from "node:assert/strict";
import { test } from "node:test";
import { asAnswer, fromAnswer } from "../../../../site/engine/blocks/arrangement";
import { refitted } from "../../../../site/engine/blocks/fillings";

test("what was typed stays with its gap when another is added or filled", () => {
  const move = (fillings: string[], before: string, now: string) =>
    refitted(fillings, before.split("___"), now.split("___"));
  assert.deepEqual(move(["0", "-1"], "range(3, ___, ___)", "range(___, ___, ___)"), ["", "0", "-1"]);
  assert.deepEqual(move(["return", "==", "and"], "___ y % 4 ___ 0 ___ x", "return y % 4 ___ 0 ___ x"), ["==", "and"]);
});

test("an arrangement comes back, also with lines of several rows, and with twins that were both mended", () => {
  const offered = ["line = input('? ')", "f(1,\n\n  2)", "line = input('? ')", "line = input('! ')"];
  const placed = [0, 1, 2].map((tile) => ({ tile, level: tile }));
  const answer = asAnswer(placed, offered);
  assert.deepEqual(fromAnswer(answer, offered), placed);
  assert.deepEqual(
    fromAnswer(
      answer,
      offered.map((text) => text.replace("? ", "N? ")),
    ),
    placed,
  );
});
