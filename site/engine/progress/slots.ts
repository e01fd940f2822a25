// Where each piece of a learner's work is saved.
import * as v from "valibot";
import { course, type Lesson, siteUrl } from "../course";
import { browserBackend } from "../storage/backend";
import { parseJson } from "../storage/format";
import { Slot, Store } from "../storage/store";
import { blockFormat, learnerFormat, lessonFormat } from "./formats";
import { emptyBlock, emptyLesson, randomId } from "./records";

// Courses on one origin differ by path; courses served in turn on one local port differ by id.
const PREFIX = `playground:${JSON.stringify([new URL(siteUrl("")).pathname, course.id])}:`;

export const progress = new Store(browserBackend(PREFIX), blockFormat.version);

const newId = randomId();
const keyOf = (...path: string[]) => JSON.stringify(path);

export const learner = new Slot(progress, keyOf("learner"), learnerFormat, () => ({ id: newId, lastLesson: null }));

export const lessonSlot = (lesson: string) => new Slot(progress, keyOf("lesson", lesson), lessonFormat, emptyLesson);

export const blockSlot = (lesson: string, id: string) =>
  new Slot(progress, keyOf("block", lesson, id), blockFormat, emptyBlock);

/** How far the learner is in a lesson. */
export function standing(lesson: Lesson) {
  const results = lesson.checkpoints.map(({ id }) => blockSlot(lesson.id, id).read().result);
  return {
    status: lessonSlot(lesson.id).read().status,
    right: results.filter((result) => result === "correct").length,
    tried: results.filter(Boolean).length,
    total: results.length,
  };
}

/** The saved lesson and block records, including those of lessons that the course no longer has. */
export function savedWork(): { key: string; lesson: string; block: string | undefined }[] {
  return progress.keys().flatMap((key) => {
    const path = parseJson(key);
    const isWork = v.is(v.array(v.string()), path) && (path[0] === "lesson" || path[0] === "block");
    return isWork ? [{ key, lesson: path[1] ?? "", block: path[2] }] : [];
  });
}
