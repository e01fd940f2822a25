// The records of a learner who has done nothing yet.
import type { BlockRecord, LessonRecord } from "../generated/records";

/** What Reset clears. The history of attempts and hints stays. */
export const freshStart = (): Omit<BlockRecord, "updated" | "attempts" | "hints" | "review"> => ({
  revision: null,
  drafts: [],
  answer: null,
  result: null,
  misses: 0,
  hintsShown: 0,
  revealed: false,
});

export const emptyBlock = (): BlockRecord => ({
  updated: null,
  ...freshStart(),
  attempts: [],
  hints: [],
  review: null,
});
export const emptyLesson = (): LessonRecord => ({ updated: null, status: null, files: [] });

export const now = (): string => new Date().toISOString();

export const randomId = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
