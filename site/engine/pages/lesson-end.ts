import { course, rich, t } from "../course";
import { button, Component, find, h, inline, setEnabled, show } from "../dom";
import type { LessonRecord } from "../generated/records";
import { offlineControls } from "../offline/controls";
import { lessonSlot, progress, standing } from "../progress/slots";
import { askFirst } from "./confirmation";
import { resetWithUndo } from "./progress";
import { erasureNotice } from "./storage-warning";

export class LessonEnd extends Component {
  protected mount(): void {
    const lesson = course.lessons.find(({ id }) => id === this.dataset.lesson);
    if (!lesson) return;
    const set = (status: LessonRecord["status"]) =>
      lessonSlot(lesson.id).update((record) => Object.assign(record, { status }));
    const summary = h("p", { class: "pg-standing", "aria-live": "polite" });
    const finish = button(t("finish_lesson"), () => set("finished"), true);
    const skip = button(t("skip_lesson"), () => set("skipped"));
    const reopen = button(t("reopen_lesson"), () => {
      set(null);
      finish.focus();
    });
    const question = rich("reset_lesson_question", { lesson: inline(lesson.title) });
    const reset = askFirst(t("reset_lesson"), question, t("reset_lesson_yes"), () => resetWithUndo(lesson));
    const buttons = h("div", { class: "pg-row" }, finish, skip, reopen, reset.opener);
    show(find(this, ".pg-finish"), summary, buttons, reset.question);

    this.append(...erasureNotice(), offlineControls());

    const render = () => {
      const { status, right, total } = standing(lesson);
      const text = [status && `${t(`lesson_${status}`)}.`, total && t("standing", { right, total })]
        .filter(Boolean)
        .join(" ");
      if (summary.textContent !== text) summary.textContent = text;
      this.dataset.status = status ?? "";
      setEnabled(finish, status !== "finished");
      setEnabled(skip, status !== "skipped");
      reopen.hidden = !status;
    };
    render();
    progress.onChange(render, this.signal);
  }
}
