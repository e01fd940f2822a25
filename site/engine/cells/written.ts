// Tells the learner, and the files panel, what a run has written.
import type { Block } from "../blocks/block";
import { rich, t } from "../course";
import { button, type Child, h } from "../dom";
import type { Files, Written } from "../generated/protocol";
import type { CellSpec } from "../generated/specs";
import { hasFilesPanel, shortName } from "./example";

const NAMED = 5;

export function reportWritten({ spec }: Block<CellSpec>, { files, leftOut }: Written): Child[] {
  const paths = Object.keys(files);
  const listed = (some: string[]) =>
    some
      .slice(0, NAMED)
      .map((path) => shortName(spec.example, path))
      .join(", ") + (some.length > NAMED ? ", …" : "");
  const canShow = paths.length > 0 && hasFilesPanel(spec.lesson);
  if (canShow) document.dispatchEvent(new CustomEvent<Files>("pg-written", { detail: files }));
  const open = () => document.dispatchEvent(new CustomEvent("pg-open-files", { detail: paths[0] }));
  return [
    paths.length > 0 &&
      h("p", {}, ...rich(spec.notebook ? "wrote_files_in_notebook" : "wrote_files", { files: listed(paths) })),
    leftOut.length > 0 && h("p", {}, ...rich("wrote_too_much", { files: listed(leftOut) })),
    canShow && button(t("files_open"), open),
  ];
}
