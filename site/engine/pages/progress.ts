import { type Lesson, rich, t } from "../course";
import { button, type Child, Component, h, inline, show } from "../dom";
import { offlineControls } from "../offline/controls";
import { progress } from "../progress/slots";
import { type Arrival, downloadProgress, importProgress, parseExport, resetProgress } from "../progress/transfer";
import { toast } from "../toast";
import { askFirst } from "./confirmation";
import { progressTable } from "./progress-table";
import { erasureNotice } from "./storage-warning";

const MAX_IMPORT_BYTES = 50_000_000;

function offerUndo(message: Child[], undo: () => void): void {
  const close = toast(
    "undo",
    message,
    button(t("undo"), () => {
      undo();
      close();
    }),
  );
}

export function resetWithUndo(lesson?: Lesson): void {
  const message = lesson ? rich("lesson_cleared", { lesson: inline(lesson.title) }) : rich("course_cleared");
  offerUndo(message, resetProgress(lesson?.id));
}

/** Notepad and PowerShell may have saved the file again as UTF-16. */
async function textOf(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
}

function arrivalItem({ title, blocks, files, status }: Arrival): HTMLElement {
  const facts = [
    blocks && t(blocks === 1 ? "import_block" : "import_blocks", { count: blocks }),
    files && t(files === 1 ? "import_file" : "import_files", { count: files }),
    status && t(`import_${status}`),
  ];
  return h("li", {}, h("strong", {}, ...inline(title)), `: ${facts.filter(Boolean).join(", ")}`);
}

export class ProgressPage extends Component {
  private readonly status = h("div", { role: "status" });

  protected mount(): void {
    const picker = h("input", { type: "file", accept: ".json,application/json", hidden: true });
    picker.addEventListener("change", async () => {
      if (picker.files?.[0]) await this.import(picker.files[0]);
      picker.value = "";
    });
    const reset = askFirst(t("reset_course"), rich("reset_course_question"), t("reset_course_yes"), () => {
      show(this.status);
      resetWithUndo();
    });
    const actions = [button(t("export"), downloadProgress, true), button(t("import"), () => picker.click())];
    const table = h("div", { class: "pg-scroll" }, progressTable());
    show(
      this,
      table,
      ...erasureNotice(false),
      h("div", { class: "pg-row" }, ...actions, reset.opener, picker),
      reset.question,
      this.status,
      offlineControls(),
    );
    progress.onChange(() => show(table, progressTable()), this.signal);
  }

  private async import(file: File): Promise<void> {
    try {
      if (file.size > MAX_IMPORT_BYTES) throw new Error(t("import_not_progress"));
      const { arrivals, undo } = importProgress(parseExport(await textOf(file)));
      const heading = h("p", {}, ...rich(arrivals.length ? "import_brought" : "import_nothing", { file: file.name }));
      show(this.status, heading, arrivals.length > 0 && h("ul", {}, ...arrivals.map(arrivalItem)));
      if (!arrivals.length) return;
      offerUndo(rich("imported"), () => {
        undo();
        show(this.status);
      });
    } catch (error) {
      const words = rich("import_refused", { file: file.name, reason: (error as Error).message });
      show(this.status, h("p", { "data-tone": "bad" }, ...words));
    }
  }
}
