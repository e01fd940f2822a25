import { course, t } from "../course";
import { button, Component, find, h, setEnabled, show } from "../dom";
import type { LessonRecord } from "../generated/records";
import { offlineControls } from "../offline/controls";
import { lessonSlot, progress, standing } from "../progress/slots";
import { resetWithUndo } from "./progress";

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
    const reset = button(t("reset_lesson"), () => resetWithUndo(lesson));
    show(find(this, ".pg-finish"), summary, h("div", { class: "pg-row" }, finish, skip, reopen, reset));

    this.append(offlineControls());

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
