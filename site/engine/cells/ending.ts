// What a block says about how its run ended.
import { rich, t } from "../course";
import { type Child, h, inline } from "../dom";
import type { Failure } from "../generated/protocol";

/** `input` is the author's, if the run that was cut short had any. */
export function describeStop(kind: "stopped" | "timeout" | "crashed", seconds: number, input: string[] = []): Child[] {
  const quoted = input.map((line) => JSON.stringify(line)).join(", ");
  return [h("p", {}, ...rich(kind, { seconds })), quoted && h("p", {}, ...rich("stopped_on_input", { input: quoted }))];
}

/** `line` is in one of the block's editors. */
export function describeFailure({ type: error, advice }: Failure, line: number | undefined): HTMLElement {
  const where = line ? t("error_on_line", { error, line }) : t("error", { error });
  return h("p", { "data-tone": "bad" }, h("strong", {}, where), " ", ...inline(advice));
}
