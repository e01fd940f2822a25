import type { BlockRecord } from "../generated/records";

export const REVIEW_DAYS = [1, 3, 7, 21];

/** By the learner's calendar, on which a day is not always 24 hours long. */
function inDays(days: number): Date {
  const time = new Date();
  time.setDate(time.getDate() + days);
  return time;
}

/** When a checkpoint comes back, or null once it has been right at every interval. */
export function reviewAt(step: number): BlockRecord["review"] {
  const days = REVIEW_DAYS[step];
  return days === undefined ? null : { step, due: inDays(days).toISOString() };
}

/** A checkpoint is due from the start of its day, whatever the hour of the miss. */
export const isDue = (record: BlockRecord): boolean =>
  record.review !== null && Date.parse(record.review.due) <= new Date().setHours(23, 59, 59, 999);
