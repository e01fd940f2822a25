// Records in a Backend, one to a key so that two tabs never overwrite each other's work, and in memory where it fails.
import type { Backend } from "./backend";
import { type Format, parseJson } from "./format";

export type Trouble = "unsaved" | "newer" | "damaged";

/** A null key means that anything may have changed. `elsewhere` is false for a change made through `Slot.update`. */
type Listener = (key: string | null, elsewhere: boolean) => void;

export class Store {
  onTrouble: (trouble: Trouble) => void = () => {};
  private readonly unsaved = new Map<string, string | null>();
  private readonly listeners = new Set<Listener>();

  /** `version` is that of the records' format. A stored record of a later version is never overwritten. */
  constructor(
    private readonly backend: Backend,
    private readonly version: number,
  ) {
    backend.watch((key) => this.notify(key, true));
  }

  onChange(listener: Listener, signal?: AbortSignal): void {
    this.listeners.add(listener);
    signal?.addEventListener("abort", () => this.listeners.delete(listener));
  }

  notify(key: string | null, elsewhere: boolean): void {
    for (const listener of [...this.listeners]) listener(key, elsewhere);
  }

  get(key: string): string | null {
    return this.unsaved.has(key) ? (this.unsaved.get(key) ?? null) : this.stored(key);
  }

  /** Saves a text, or removes it if null. Earlier failures are tried again, since there may be room now. */
  set(key: string, text: string | null): void {
    this.unsaved.set(key, text);
    for (const [pending, value] of this.unsaved) {
      if (value !== null && this.holdsNewer(pending)) {
        this.onTrouble("newer");
        continue;
      }
      try {
        this.backend.set(pending, value);
        this.unsaved.delete(pending);
      } catch {
        this.onTrouble("unsaved");
      }
    }
  }

  /** Whether the last text that was set for a key has yet to reach the backend. */
  isPending(key: string): boolean {
    return this.unsaved.has(key);
  }

  keys(): string[] {
    let stored: string[] = [];
    try {
      stored = this.backend.keys();
    } catch {
      // Storage is blocked, so everything is in memory.
    }
    return [...new Set([...stored, ...this.unsaved.keys()])].filter((key) => this.get(key) !== null).sort();
  }

  private stored(key: string): string | null {
    try {
      return this.backend.get(key);
    } catch {
      return null;
    }
  }

  private holdsNewer(key: string): boolean {
    const record = parseJson(this.stored(key)) as { version?: unknown } | null;
    return typeof record?.version === "number" && record.version > this.version;
  }
}

/** One saved record. It is migrated as it is read, and stored at today's version when it is next written. */
export class Slot<Value extends object> {
  constructor(
    private readonly store: Store,
    readonly key: string,
    private readonly format: Format<Value>,
    private readonly empty: () => Value,
  ) {}

  read(): Value {
    const reading = this.format.read(parseJson(this.store.get(this.key)));
    return reading.kind === "whole" ? reading.value : this.empty();
  }

  /** Whether the backend holds a whole record, which will still be there after a reload. */
  get isSaved(): boolean {
    return !this.store.isPending(this.key) && this.format.read(parseJson(this.store.get(this.key))).kind === "whole";
  }

  remove(): void {
    this.store.set(this.key, null);
  }

  /** A damaged record is first set aside under another key. */
  write(value: Value): void {
    const before = this.store.get(this.key);
    if (before !== null && this.format.read(parseJson(before)).kind === "damaged") {
      this.store.set(JSON.stringify(["damaged", this.key]), before);
      this.store.onTrouble("damaged");
    }
    this.store.set(this.key, JSON.stringify(this.format.stamp(value)));
  }

  /** Reads again first, so that what another tab saved meanwhile is kept. */
  update(change: (value: Value) => void): void {
    const value = this.read();
    change(value);
    if ("updated" in value) value.updated = new Date().toISOString();
    this.write(value);
    this.store.notify(this.key, false);
  }
}
