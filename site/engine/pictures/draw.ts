import { t } from "../course";
import { h } from "../dom";
import type { Picture, Section } from "../generated/pictures";
import { bars, note, table, text, timeline } from "./basic";
import { plot } from "./plot";

function section({ title, pictures, lines, open }: Section): HTMLElement {
  const attributes = { class: "pg-fold pg-section", open, "data-lines": lines.join(" ") };
  return h("details", attributes, h("summary", {}, title), h("div", {}, ...drawPictures(pictures)));
}

function draw(picture: Picture): HTMLElement {
  const views = { section, note, text, table, bars, timeline, line: plot, scatter: plot };
  return (views[picture.kind] as (picture: Picture) => HTMLElement)(picture);
}

/** The data comes from a run, and a learner may have edited what makes it: one bad picture spoils no other. */
export function drawPictures(pictures: unknown[]): HTMLElement[] {
  return pictures.map((picture) => {
    try {
      return draw(picture as Picture);
    } catch {
      return note({ kind: "note", text: t("picture_unreadable"), tone: "muted" });
    }
  });
}
