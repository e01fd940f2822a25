import type { Block } from "../blocks/block";
import { rich, t } from "../course";
import { button, h } from "../dom";
import type { CellSpec } from "../generated/specs";
import type { Editors } from "./editors";
import { hasFilesPanel, isModified } from "./example";

/** Tells the learner when what runs here is not what the author last published. */
export function showCellNotices(block: Block<CellSpec>, editors: Pick<Editors, "outdated" | "orphans">): void {
  const openFiles = () => document.dispatchEvent(new Event("pg-open-files"));
  block.standingNotice("modified", isModified(block.spec.lesson), () => [
    h("span", {}, ...rich("modified_notice")),
    hasFilesPanel(block.spec.lesson) && button(t("files_open"), openFiles),
  ]);
  block.standingNotice("outdated", editors.outdated, () => [
    h("span", {}, ...rich("starter_changed")),
    ...editors.orphans.map((text) => h("pre", { class: "pg-output", tabindex: 0 }, text)),
  ]);
}
