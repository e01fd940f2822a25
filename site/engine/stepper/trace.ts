// A run's steps, put together so that any one of them can be read without going through those before it.
import type { Invocation, Limit, Moment, Printed, Source, Steps, Thing } from "../generated/protocol";

export interface Call extends Invocation {
  parent: Call | undefined;
  depth: number;
}

export interface Step extends Omit<Moment, "call" | "things"> {
  call: Call | undefined;
  depth: number;
  /** The position of the step before it in the same call, or else of the one just before it. */
  previous: number;
  /** It comes after a limit, where a step that prints may be all there is of its statement. */
  isLate: boolean;
}

/** The number of items at the start of a sorted list that pass a test. */
export function countWhile<Item>(items: Item[], test: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Trace {
  readonly sources: Source[];
  readonly calls: Call[] = [];
  readonly steps: Step[] = [];
  readonly printed: Printed[];
  readonly pause: number | undefined;
  /** The position from which the steps are of calls that checks make. */
  readonly checks: number | undefined;
  /** Why the steps stop being complete, and how many are. */
  readonly limit: { reason: Limit; after: number } | undefined;
  private readonly histories = new Map<number, { from: number; thing: Thing }[]>();

  constructor(batches: Steps[]) {
    this.sources = batches.flatMap((batch) => batch.sources);
    this.printed = batches.flatMap((batch) => batch.printed);
    const lastIn = new Map<Call | undefined, number>();
    for (const batch of batches) {
      for (const call of batch.calls) {
        const parent = this.calls[call.caller ?? -1];
        this.calls.push({ ...call, parent, depth: (parent?.depth ?? 0) + 1 });
      }
      for (const { things, ...moment } of batch.steps) {
        const [call, position] = [this.calls[moment.call ?? -1], this.steps.length];
        for (const thing of things) this.history(thing.id).push({ from: position, thing });
        const depth = moment.kind === "end" ? 0 : (call?.depth ?? 0);
        const previous = lastIn.get(call) ?? position - 1;
        this.steps.push({ ...moment, call, depth, previous, isLate: this.limit !== undefined });
        lastIn.set(call, position);
      }
      this.pause ??= batch.pause;
      this.checks ??= batch.checks;
      if (batch.limit) this.limit ??= { reason: batch.limit, after: this.steps.length };
    }
  }

  get last(): number {
    return this.steps.length - 1;
  }

  /** An object or a scope, as it is at a step. */
  thing(id: number | null | undefined, position: number): Thing | undefined {
    const history = this.histories.get(id ?? -1) ?? [];
    return history[countWhile(history, ({ from }) => from <= position) - 1]?.thing;
  }

  /** The next or the last statement of this call or of an outer one. */
  over(position: number, direction: 1 | -1 = 1): number {
    const depth = this.steps[position]?.depth || 1;
    return this.seek(position, direction, (step) => step.depth <= depth && (step.kind !== "print" || step.isLate));
  }

  /** The first step of the next call that this statement makes, if it makes one. */
  into(position: number): number | undefined {
    const next = this.seek(position, 1, (step) => step.kind !== "print");
    const [here, there] = [this.steps[position], this.steps[next]];
    return here?.call && there?.call?.parent === here.call && there.kind !== "end" ? next : undefined;
  }

  /** The first step after this call, if it is inside a function. */
  out(position: number): number | undefined {
    const { call, depth } = this.steps[position] as Step;
    if (!call?.name || !depth || position === this.last) return undefined;
    return this.seek(
      position,
      1,
      (step) => step.depth < depth || (depth === 1 && step.depth === 1 && step.call !== call),
    );
  }

  private seek(position: number, direction: 1 | -1, test: (step: Step) => boolean): number {
    let at = position + direction;
    while (at > 0 && at < this.last && !test(this.steps[at] as Step)) at += direction;
    return Math.max(0, Math.min(at, this.last));
  }

  private history(id: number): { from: number; thing: Thing }[] {
    if (!this.histories.has(id)) this.histories.set(id, []);
    return this.histories.get(id) ?? [];
  }
}
