// A drawer for reading and changing the example's files while the lesson stays in reach.
import { type Example, originalFiles, shortName } from "../cells/example";
import { rich, t } from "../course";
import { button, Component, h, setEnabled, show } from "../dom";
import { Field } from "../editor/field";
import type { Files } from "../generated/protocol";
import type { LessonRecord } from "../generated/records";
import { lessonSlot, progress } from "../progress/slots";
import type { Slot } from "../storage/store";
import { dockWhenNarrow } from "./theme";
import { WrittenFiles } from "./written-files";

const FILE_NAME = /^(?!\.)[^\\/:*?"<>|\p{C}]{1,100}(?:\/(?!\.)[^\\/:*?"<>|\p{C}]{1,100}){0,8}$/u;
// In the picker, it sets a written file apart from the file of that name that runs start with.
const WRITTEN = "/";

export class FilesPanel extends Component {
  private example!: Example;
  private saved!: Slot<LessonRecord>;
  private originals: Files = {};
  private path = "";
  /** The written file that is on show in place of the editor. */
  private writtenPath: string | undefined;
  private readonly written = new WrittenFiles((path, text) => {
    this.change(t("file_kept", { file: shortName(this.example, path) }), this.withText(path, text));
    this.select(path);
    this.picker.focus();
  });
  private field: Field | undefined;
  private fieldLife = new AbortController();
  private readonly opener = button(t("files"), () => this.toggle(this.drawer.hidden === true));
  private readonly drawer = h("section", { class: "pg-drawer", "aria-label": t("files_title"), hidden: true });
  private readonly picker = h("select", { "aria-label": t("files_pick") });
  private readonly editor = h("div", { class: "pg-field" });
  private readonly message = h("div", { class: "pg-row", "aria-live": "polite" });
  private readonly restoreOne = button(t("file_restore"), () =>
    this.change(t("file_restored"), this.without(this.path)),
  );
  private readonly restoreAll = button(t("files_restore"), () => this.change(t("files_restored"), []));
  private readonly deleteOne = button(t("file_delete"), () =>
    this.change(t("file_deleted"), this.withText(this.path, null)),
  );

  protected mount(): void {
    this.example = JSON.parse(this.dataset.example ?? "{}");
    this.saved = lessonSlot(this.dataset.lesson ?? "");
    this.path = `${this.example.name}/${this.example.program}`;
    const name = h("input", {
      type: "text",
      "aria-label": t("file_name"),
      placeholder: t("file_name"),
      autocapitalize: "off",
    });
    const add = button(t("file_add"), () => this.add(name));
    name.addEventListener("keydown", (event) => event.key === "Enter" && add.click());
    const close = button(t("close"), () => this.toggle(false));
    show(
      this.drawer,
      h("div", { class: "pg-row" }, h("strong", {}, t("files_title")), h("span", { class: "pg-gap" }), close),
      h("p", {}, ...rich("files_help")),
      h("div", { class: "pg-row" }, this.picker, this.restoreOne, this.deleteOne),
      this.editor,
      this.written.element,
      h("div", { class: "pg-row" }, name, add, this.restoreAll),
      this.message,
    );
    this.opener.classList.add("pg-files-opener");
    show(this, this.drawer);
    dockWhenNarrow(this.opener, this, this.signal);
    this.picker.addEventListener("change", () => {
      const { value } = this.picker;
      if (value.startsWith(WRITTEN)) this.showWritten(value.slice(WRITTEN.length));
      else this.select(value);
    });
    this.drawer.addEventListener("keydown", (event) => {
      if (event.key.length === 1) event.stopPropagation();
      if (event.key === "Escape" && !this.editor.contains(event.target as Node)) this.toggle(false);
    });
    const open = async (event: Event) => {
      await this.toggle(true);
      if (event instanceof CustomEvent) this.showWritten(event.detail);
    };
    const noteWritten = (event: Event) => {
      this.written.add((event as CustomEvent<Files>).detail);
      this.showWritten(this.writtenPath);
    };
    document.addEventListener("pg-open-files", open, { signal: this.signal });
    document.addEventListener("pg-written", noteWritten, { signal: this.signal });
    this.signal.addEventListener("abort", () => {
      this.fieldLife.abort();
      document.body.classList.remove("pg-drawer-open");
    });
    progress.onChange((key) => (key === null || key === this.saved.key) && this.render(), this.signal);
    this.render();
  }

  private get edits(): LessonRecord["files"] {
    return this.saved.read().files;
  }

  private get paths(): string[] {
    const texts = Object.keys(this.originals).filter((path) => typeof this.originals[path] === "string");
    return [...new Set([...texts, ...this.edits.map((edit) => edit.path)])];
  }

  private async toggle(open: boolean): Promise<void> {
    this.drawer.hidden = !open;
    document.body.classList.toggle("pg-drawer-open", open);
    this.render();
    (open ? this.picker : this.opener).focus();
    if (!open || this.field) return;
    try {
      this.originals = await originalFiles(this.example);
      this.select(this.path);
    } catch (error) {
      show(
        this.message,
        (error as Error).message,
        button(t("retry"), () => this.toggle(true)),
      );
    }
  }

  private showWritten(path: string | undefined): void {
    this.writtenPath = path ?? (this.paths.length ? undefined : this.written.paths[0]);
    this.written.show(this.writtenPath);
    this.render();
  }

  private select(wanted: string): void {
    const path = this.paths.includes(wanted) ? wanted : (this.paths[0] ?? wanted);
    this.path = path;
    this.fieldLife.abort();
    this.fieldLife = new AbortController();
    this.field = new Field(this.editor, {
      text: this.textOf(path),
      label: shortName(this.example, path),
      python: path.endsWith(".py"),
      signal: this.fieldLife.signal,
      onChange: (text) => {
        show(this.message);
        this.save(this.withText(path, text));
      },
      onRun() {},
    });
    this.showWritten(undefined);
  }

  private render(): void {
    const edits = this.edits;
    this.opener.textContent = t(edits.length ? "files_modified" : "files");
    this.opener.setAttribute("aria-expanded", String(!this.drawer.hidden));
    for (const element of [this, this.opener]) element.toggleAttribute("data-modified", edits.length > 0);
    this.opener.hidden =
      this.drawer.hidden === true && !(this.example.bundles.length + edits.length + this.written.paths.length);
    if (!this.field) return;
    if (this.paths.length && !this.paths.includes(this.path)) {
      this.select(this.path);
      return;
    }
    const isWritten = this.writtenPath !== undefined;
    const options = this.paths.map((path) => {
      const edit = edits.find((candidate) => candidate.path === path);
      const state =
        edit && t(edit.text === null ? "file_is_deleted" : path in this.originals ? "file_is_edited" : "file_is_new");
      return h(
        "option",
        { value: path, selected: path === this.path && !isWritten },
        shortName(this.example, path) + (state ? ` (${state})` : ""),
      );
    });
    const written = this.written.paths.map((path) =>
      h(
        "option",
        { value: WRITTEN + path, selected: path === this.writtenPath },
        `${shortName(this.example, path)} (${t("file_is_written")})`,
      ),
    );
    show(this.picker, ...options, ...written);
    for (const part of [this.editor, this.restoreOne, this.deleteOne]) part.hidden = isWritten;
    this.field.text = this.textOf(this.path);
    const edit = edits.find(({ path }) => path === this.path);
    setEnabled(this.restoreOne, Boolean(edit) && this.path in this.originals);
    setEnabled(this.deleteOne, edit?.text !== null);
    setEnabled(this.restoreAll, edits.length > 0);
  }

  private add(input: HTMLInputElement): void {
    const name = input.value.trim();
    const path = `${this.example.name}/${name}`;
    const taken = [...Object.keys(this.originals), ...this.paths];
    const clashes = taken.some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`));
    if (!FILE_NAME.test(name) || clashes) {
      show(this.message, t("file_bad_name"));
      return;
    }
    if (!taken.includes(path)) this.save(this.withText(path, ""));
    input.value = "";
    this.select(path);
    show(this.message, t("file_opened", { file: name }));
  }

  private change(done: string, edits: LessonRecord["files"]): void {
    const before = this.edits;
    this.save(edits);
    const undo = () => {
      this.save(before);
      show(this.message);
      this.picker.focus();
    };
    show(this.message, done, button(t("undo"), undo));
  }

  private save(files: LessonRecord["files"]): void {
    this.saved.update((record) => Object.assign(record, { files }));
  }

  private without(path: string): LessonRecord["files"] {
    return this.edits.filter((edit) => edit.path !== path);
  }

  private withText(path: string, text: string | null): LessonRecord["files"] {
    return text === (this.originals[path] ?? null) ? this.without(path) : [...this.without(path), { path, text }];
  }

  private textOf(path: string): string {
    const edit = this.edits.find((candidate) => candidate.path === path);
    return String((edit ? edit.text : this.originals[path]) ?? "");
  }
}
