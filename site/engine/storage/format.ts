// Everything that the site stores or hands out has a Format: progress, exports, share links and a course's own data.
import * as v from "valibot";

/** Takes data from one version to the next. */
export type Migration = (data: Record<string, unknown>) => Record<string, unknown>;

export type Reading<Value> =
  | { kind: "whole"; value: Value }
  | { kind: "newer"; version: number }
  /** `where` is the path to the first thing that is wrong. */
  | { kind: "damaged"; where: string };

const Versioned = v.looseObject({ version: v.pipe(v.number(), v.integer(), v.minValue(1)) });

/** A shape of data at today's version, and the way to it from every earlier one. */
export class Format<Value extends object> {
  readonly version: number;

  /** The first migration takes version 1 to 2, the next takes 2 to 3, and so on. */
  constructor(
    private readonly schema: v.GenericSchema<unknown, Value>,
    private readonly migrations: readonly Migration[] = [],
  ) {
    this.version = migrations.length + 1;
  }

  /** Checks data that carries a `version`, and brings it up to date. It never throws, and leaves `data` as it was. */
  read(data: unknown): Reading<Value> {
    if (!v.is(Versioned, data)) return { kind: "damaged", where: "version" };
    if (data.version > this.version) return { kind: "newer", version: data.version };
    let current: Record<string, unknown> = data;
    try {
      for (const migrate of this.migrations.slice(data.version - 1)) current = migrate(structuredClone(current));
    } catch {
      return { kind: "damaged", where: "" };
    }
    const result = v.safeParse(this.schema, current);
    if (result.success) return { kind: "whole", value: result.output };
    return { kind: "damaged", where: v.getDotPath(result.issues[0]) ?? "" };
  }

  /** The value as it is stored: with today's `version`. */
  stamp(value: Value): Value & { version: number } {
    return { version: this.version, ...value };
  }
}

/** The value of some JSON, or null if it is none. */
export function parseJson(text: string | null): unknown {
  try {
    return JSON.parse(text ?? "null");
  } catch {
    return null;
  }
}
