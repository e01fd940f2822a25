import { course, type Lesson, rich, siteUrl, t } from "../course";
import { Component, find, findAll, h, inline, show } from "../dom";
import { offlineControls } from "../offline/controls";
import { blockSlot, learner, progress, standing } from "../progress/slots";
import { dueCheckpoints } from "./review";
import { erasureNotice } from "./storage-warning";

/** Where the learner left off, or else the first lesson that is still open. */
function nextStop(): { lesson: Lesson; url: string } | undefined {
  const open = course.lessons.filter((lesson) => !standing(lesson).status);
  const lesson = open.find(({ id }) => id === learner.read().lastLesson) ?? open[0];
  if (!lesson) return undefined;
  const unanswered = lesson.checkpoints.find(({ id }) =>
    [null, "incorrect"].includes(blockSlot(lesson.id, id).read().result),
  );
  return { lesson, url: siteUrl(lesson.url) + (unanswered && standing(lesson).tried ? `#cell-${unanswered.id}` : "") };
}

export class CourseMap extends Component {
  private readonly lead = h("div", { class: "pg-row pg-continue" });

  protected mount(): void {
    this.prepend(this.lead);
    this.append(...erasureNotice(), offlineControls());
    this.render();
    progress.onChange(() => this.render(), this.signal);
  }

  private render(): void {
    let started = false;
    for (const row of findAll(this, "[data-lesson]")) {
      const lesson = course.lessons.find(({ id }) => id === row.dataset.lesson);
      if (!lesson) continue;
      const { status, right, tried, total } = standing(lesson);
      started ||= Boolean(status || tried);
      row.dataset.status = status ?? "";
      show(
        find(row, ".pg-map-progress"),
        tried > 0 && h("progress", { max: total, value: right, "aria-hidden": "true" }),
        total > 0 && h("span", {}, t(tried ? "standing" : "checkpoint_count", { right, total })),
        status && h("strong", {}, t(`lesson_${status}`)),
      );
    }
    const next = nextStop();
    const due = dueCheckpoints().length;
    const label = next && h("span", {}, ...rich(started ? "continue" : "start", { lesson: inline(next.lesson.title) }));
    show(
      this.lead,
      next ? h("a", { class: "pg-button pg-primary", href: next.url }, label) : h("strong", {}, t("course_done")),
      due > 0 &&
        course.reviewUrl !== null &&
        h("a", { class: "pg-button", href: siteUrl(course.reviewUrl) }, t("review_due", { count: due })),
    );
  }
}
