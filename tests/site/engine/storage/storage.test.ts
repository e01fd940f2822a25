import assert from "node:assert/strict";
import { test } from "node:test";
import * as v from "valibot";
import { VERSION } from "../../../../site/engine/generated/records";
import { blockFormat, exportFormat } from "../../../../site/engine/progress/formats";
import type { Backend } from "../../../../site/engine/storage/backend";
import { Format, type Migration } from "../../../../site/engine/storage/format";
import { Slot, Store, type Trouble } from "../../../../site/engine/storage/store";

// Version 1 had a `name`, version 2 a list of `names`, and version 3 adds a count.
const MIGRATIONS: Migration[] = [
  ({ name }) => ({ names: [(name as string).trim()] }),
  (data) => Object.assign(data, { count: (data.names as string[]).length }),
];
const format = new Format(v.object({ names: v.array(v.string()), count: v.number() }), MIGRATIONS);

function open(saved: Record<string, string>) {
  const disk = { full: false, texts: new Map(Object.entries(saved)) };
  const backend: Backend = {
    get: (key) => disk.texts.get(key) ?? null,
    set(key, text) {
      if (disk.full) throw new Error("full");
      if (text === null) disk.texts.delete(key);
      else disk.texts.set(key, text);
    },
    keys: () => [...disk.texts.keys()],
    watch() {},
  };
  const store = new Store(backend, format.version);
  const troubles: Trouble[] = [];
  store.onTrouble = (trouble) => troubles.push(trouble);
  return { disk, troubles, slot: (key: string) => new Slot(store, key, format, () => ({ names: [], count: 0 })) };
}

test("every earlier version is read through the migrations after it, and is left as it was", () => {
  const today = { names: ["Ada"], count: 1 };
  for (const data of [
    { version: 1, name: " Ada" },
    { version: 2, names: ["Ada"] },
    { version: 3, ...today },
  ]) {
    const before = structuredClone(data);
    assert.deepEqual(format.read(data), { kind: "whole", value: today });
    assert.deepEqual(data, before);
  }
});

test("what cannot be read says why", () => {
  assert.deepEqual(format.read({ version: 4 }), { kind: "newer", version: 4 });
  assert.deepEqual(format.read({ version: 3, names: [1], count: 1 }), { kind: "damaged", where: "names.0" });
  for (const data of [null, [], {}, { version: 0 }, { version: 1.5 }, { version: 1, name: 7 }])
    assert.equal(format.read(data).kind, "damaged");
});

test("an old record stays as it is until it is written, and is then at today's version", () => {
  const old = '{"version":1,"name":"Ada"}';
  const { disk, troubles, slot } = open({ a: old });
  assert.deepEqual(slot("a").read().names, ["Ada"]);
  assert.equal(disk.texts.get("a"), old);
  slot("a").update((record) => record.count++);
  assert.deepEqual([[...disk.texts], troubles], [[["a", '{"version":3,"names":["Ada"],"count":2}']], []]);
});

test("a newer record is never overwritten, and one that a migration rejects is set aside", () => {
  const { disk, troubles, slot } = open({ a: '{"version":1}', b: '{"version":4}' });
  for (const key of ["a", "b"]) slot(key).update((record) => record.count++);
  assert.deepEqual(troubles, ["damaged", "newer"]);
  assert.deepEqual([disk.texts.get('["damaged","a"]'), disk.texts.get("b")], ['{"version":1}', '{"version":4}']);
  assert.equal(slot("b").read().count, 1);
});

test("work that found no room is saved once there is some", () => {
  const { disk, troubles, slot } = open({});
  disk.full = true;
  slot("a").update((record) => record.count++);
  assert.deepEqual([slot("a").read().count, disk.texts.size, troubles], [1, 0, ["unsaved"]]);
  disk.full = false;
  slot("b").update((record) => record.count++);
  assert.deepEqual([...disk.texts.keys()], ["a", "b"]);
});

test("the page and the report have as many migrations as each other", () => {
  assert.deepEqual([blockFormat.version, exportFormat.version], [VERSION, VERSION]);
});
