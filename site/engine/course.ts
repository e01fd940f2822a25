// What the build tells the page about the course: see playground/assets.py.
import type STRINGS from "../../playground/strings.json";

export interface Lesson {
  id: string;
  title: string;
  url: string;
  checkpoints: { id: string; title: string; kind: string }[];
}

export type EngineFile = "editor" | "worker" | "wasm" | "core" | "library" | "kernel";
export type StringKey = keyof typeof STRINGS;

interface Course {
  id: string;
  title: string;
  lessons: Lesson[];
  pages: string[];
  /** The pages that have cells. */
  pythonPages?: string[];
  /** The bundle of each folder under examples/ that a page uses. */
  folders: Record<string, string>;
  /** By the id of the page that names them. */
  packages: Record<string, { bundle: string; imports: string[] }>;
  reviewUrl: string | null;
  strings: Record<StringKey, string>;
  files: Record<EngineFile, { name: string; size: number }>;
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

export function t(key: StringKey, values: Record<string, string | number> = {}): string {
  return course.strings[key].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}
