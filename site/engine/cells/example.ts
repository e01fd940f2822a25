import { course, siteUrl, t } from "../course";
import type { ExampleBundles as Example, PackageBundle } from "../generated/course";
import type { Files } from "../generated/protocol";
import { lessonSlot } from "../progress/slots";
import { downloadBlob, LoadError, once } from "../runtime/download";
import { parseJson } from "../storage/format";

export type { Example };

export const loadJson = once(async (path: string, retry) => {
  const files = parseJson(await (await downloadBlob(siteUrl(path), () => {}, retry)).text());
  if (!files) throw new LoadError(t("load_damaged", { file: path }));
  return files;
});

const loadBundle = (path: string) => loadJson(path) as Promise<Files>;

export async function originalFiles(example: Example): Promise<Files> {
  return Object.assign({}, ...(await Promise.all(example.bundles.map(loadBundle))));
}

export async function folderFiles(name: string): Promise<Files> {
  const bundle = course.folders[name];
  if (!bundle) throw new Error(`No page names examples/${name} in its \`example\` or \`uses\`.`);
  return { ...(await loadBundle(bundle)) };
}

/** What a page names under `packages`, for a job of the course's own. `page` is its path without `.md`. */
export const pagePackages = (page: string): PackageBundle | null => course.packages[page] ?? null;

/** The example with what the learner changed in the files panel. */
export async function learnerFiles(example: Example, lesson: string): Promise<Files> {
  const files = await originalFiles(example);
  for (const { path, text } of lessonSlot(lesson).read().files) {
    if (text === null) delete files[path];
    else files[path] = text;
  }
  return files;
}

export const isModified = (lesson: string): boolean => lessonSlot(lesson).read().files.length > 0;

/** Review has none, nor has a page that is not a lesson. */
export const hasFilesPanel = (lesson: string): boolean =>
  document.querySelector<HTMLElement>("pg-files")?.dataset.lesson === lesson;

/** A file's path as a cell would write it. */
export const shortName = ({ name }: Example, path: string): string =>
  path.startsWith(`${name}/`) ? path.slice(name.length + 1) : `../${path}`;
