// Finds a lesson or a block by a name that it has had before, which its author lists under `formerly`.
import { course } from "../course";

/** The id that a lesson has now. */
export function currentLesson(lesson: string): string {
  return course.renamedLessons.find(({ was }) => was === lesson)?.now ?? lesson;
}

/** The lesson and the id that a block has now. */
export function currentBlock(lesson: string, id: string): [lesson: string, id: string] {
  const now = currentLesson(lesson);
  const renamed = course.renamedBlocks.find(({ was }) => was[0] === now && was[1] === id);
  return renamed?.now ?? [now, id];
}
