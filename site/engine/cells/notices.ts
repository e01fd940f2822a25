import type { Block } from "../blocks/block";
import { t } from "../course";
import { button, h } from "../dom";
import type { CellSpec } from "../generated/specs";
import type { Editors } from "./editors";
import { isModified } from "./example";

/** Tells the learner when what runs here is not what the author last published. */
export function showCellNotices(block: Block<CellSpec>, editors: Editors): void {
  const openFiles = () => document.dispatchEvent(new Event("pg-open-files"));
  block.standingNotice("modified", isModified(block.spec.lesson), () => [
    h("span", {}, t("modified_notice")),
    button(t("files_open"), openFiles),
  ]);
  block.standingNotice("outdated", editors.outdated, () => [
    h("span", {}, t("starter_changed")),
    ...editors.orphans.map((text) => h("pre", { class: "pg-output", tabindex: 0 }, text)),
  ]);
}
