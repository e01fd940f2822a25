import type { Outcome, Service } from "../runtime/session";

/** A service that blocks may name in `services`. `area` is a place in the calling block for questions and progress. */
export type CellService = (payload: unknown, context: { signal: AbortSignal; area: HTMLElement }) => unknown;

/** What a service throws when it cannot be had, through no fault of the code. The block shows only its message. */
export class ServiceUnavailable extends Error {}

const registered = new Map<string, CellService>();

export function registerService(name: string, service: CellService): void {
  registered.set(name, service);
}

/** The services of one run, and what became of them. */
export class Grant {
  readonly services: Record<string, Service> = {};
  used = false;
  private readonly excuses = new Set<string>();

  constructor(names: string[], area: HTMLElement) {
    for (const name of names) {
      const service = registered.get(name);
      if (service) this.services[name] = (payload, signal) => this.call(() => service(payload, { signal, area }));
    }
  }

  /** The message of an unavailable service, if that is what ended the run or failed a check. */
  excuseFor(outcome: Outcome): string | undefined {
    if (outcome.kind !== "finished") return undefined;
    const messages = [outcome.failure, ...outcome.verdicts].map((ending) => ending?.message ?? "");
    return [...this.excuses].find((excuse) => messages.some((message) => message.includes(excuse)));
  }

  private async call(service: () => unknown): Promise<unknown> {
    this.used = true;
    try {
      return await service();
    } catch (error) {
      if (error instanceof ServiceUnavailable) this.excuses.add(error.message);
      throw error;
    }
  }
}
