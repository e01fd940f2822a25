import { course, type Lesson, siteUrl, t } from "../course";
import { h, inline } from "../dom";
import { blockSlot, standing } from "../progress/slots";
import { hasWork } from "../progress/transfer";

function row(lesson: Lesson): HTMLElement {
  const { status, right, total } = standing(lesson);
  const toReview = lesson.checkpoints.filter(({ id }) => blockSlot(lesson.id, id).read().review).length;
  const bar = total > 0 && h("progress", { max: total, value: right, "aria-hidden": "true" });
  return h(
    "tr",
    { "data-tone": status === "finished" ? "good" : "plain" },
    h("th", { scope: "row" }, h("a", { href: siteUrl(lesson.url) }, ...inline(lesson.title))),
    h("td", {}, t(`lesson_${status ?? (hasWork(lesson.id) ? "started" : "not_started")}`)),
    h("td", {}, bar, t("progress_share", { right, total })),
    h("td", {}, String(toReview)),
  );
}

/** How far the learner is in each lesson. */
export function progressTable(): HTMLElement {
  const columns = ["progress_lesson", "progress_status", "progress_right", "progress_review"] as const;
  const head = h("tr", {}, ...columns.map((key) => h("th", { scope: "col" }, t(key))));
  return h("table", { class: "pg-table" }, h("thead", {}, head), h("tbody", {}, ...course.lessons.map(row)));
}
