import { course, siteUrl, t } from "../course";
import { findAll, h } from "../dom";
import { lessonSlot } from "../progress/slots";
import { pageKey } from "./theme";

/** Marks finished and skipped lessons in the theme's navigation. */
export function showTicks(): void {
  const lessons = new Map(course.lessons.map((lesson) => [pageKey(siteUrl(lesson.url)), lesson.id]));
  for (const link of findAll<HTMLAnchorElement>(document, "a.md-nav__link[href]")) {
    const id = link.hash ? undefined : lessons.get(pageKey(link.href));
    if (id === undefined) continue;
    const { status } = lessonSlot(id).read();
    // The theme shows a label in place of the current page's link on a narrow screen.
    for (const item of findAll(link.parentElement ?? link, ":scope > .md-nav__link")) {
      item.querySelector(".pg-tick")?.remove();
      const tick =
        status &&
        h("span", { class: "pg-tick", "data-status": status, role: "img", "aria-label": t(`lesson_${status}`) });
      if (tick) item.append(tick);
    }
  }
}
