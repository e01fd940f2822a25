// What the build tells the page about the course.
import type { BuiltFile, CourseDescription, StringKey } from "./generated/course";

export type { Lesson, StringKey } from "./generated/course";
export type EngineFile = "editor" | "worker" | "wasm" | "core" | "library" | "kernel";

interface Course extends CourseDescription {
  strings: Record<StringKey, string>;
  files: Record<EngineFile, BuiltFile>;
}

declare global {
  interface Window {
    PLAYGROUND_COURSE: Course;
  }
}

export const course = window.PLAYGROUND_COURSE;
const script = (document.currentScript as HTMLScriptElement).src;

export const siteUrl = (path: string): string => new URL(`../../${path}`, script).href;
export const engineUrl = (file: EngineFile): string => new URL(course.files[file].name, script).href;

/** An interface string in the course's wording, with each `{name}` filled in. */
export function t(key: StringKey, values: Record<string, string | number> = {}): string {
  return course.strings[key].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
