// What the build tells the page about the course.
import { type Child, h, inline, plain } from "./dom";
import type { BuiltFile, CourseDescription, StringKey } from "./generated/course";

export type { Lesson, StringKey } from "./generated/course";

type PythonFile = "worker" | "wasm" | "core" | "library" | "kernel";
export type EngineFile = PythonFile | "editor" | "rich" | "maths" | "mathsStyle" | "stepper" | "stepperStyle";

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

const SLOT = /\{(\w+)\}/g;

/** An interface string in the course's wording, with each `{name}` filled in, as plain text. */
export function t(key: StringKey, values: Record<string, string | number> = {}): string {
  return plain(course.strings[key]).replace(SLOT, (_, name: string) => String(values[name]));
}

/** The same with the string's `backticks` as code. A value is text, or elements such as those of `inline(title)`. */
export function rich(key: StringKey, values: Record<string, string | number | Child[]> = {}): Child[] {
  const filled = (text: string): Child[] =>
    text.split(SLOT).flatMap((piece, index) => {
      const value = index % 2 ? values[piece] : piece;
      return Array.isArray(value) ? value : String(value);
    });
  return inline(course.strings[key]).flatMap((piece) =>
    piece instanceof Node ? h("code", {}, ...filled(piece.textContent ?? "")) : filled(piece || ""),
  );
}
