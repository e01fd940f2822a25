import type { BlockRecord } from "../generated/records";

export const REVIEW_DAYS = [1, 3, 7, 21];
const DAY_MS = 86_400_000;

/** When a checkpoint comes back, or null once it has been right at every interval. */
export function reviewAt(step: number): BlockRecord["review"] {
  const days = REVIEW_DAYS[step];
  return days === undefined ? null : { step, due: new Date(Date.now() + days * DAY_MS).toISOString() };
}

export const isDue = (record: BlockRecord): boolean =>
  record.review !== null && Date.parse(record.review.due) <= Date.now();
