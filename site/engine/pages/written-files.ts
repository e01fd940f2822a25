// The part of the files panel that shows what runs have written. It is not saved: every run starts with the same files.
import { rich, t } from "../course";
import { button, h, saveFile, show } from "../dom";
import type { Files } from "../generated/protocol";

const SHOWN_CHARACTERS = 200_000;

export class WrittenFiles {
  readonly element = h("div", { class: "pg-written", hidden: true });
  private files: Files = {};

  constructor(private readonly onKeep: (path: string, text: string) => void) {}

  get paths(): string[] {
    return Object.keys(this.files);
  }

  add(files: Files): void {
    this.files = { ...this.files, ...files };
  }

  /** Shows one of them or, with no path, none. */
  show(path: string | undefined): void {
    const content = path === undefined ? undefined : this.files[path];
    this.element.hidden = content === undefined;
    if (path === undefined || content === undefined) return;
    const isText = typeof content === "string";
    const bytes = () => (isText ? content : Uint8Array.from(atob(content.base64), (byte) => byte.charCodeAt(0)));
    const save = () => saveFile(path.split("/").at(-1) ?? path, bytes(), "application/octet-stream");
    const keep = (text: string) => {
      delete this.files[path];
      this.onKeep(path, text);
    };
    const start = (text: string) => (text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}…` : text);
    show(
      this.element,
      h("p", {}, ...rich(isText ? "file_written_help" : "file_not_text")),
      h(
        "div",
        { class: "pg-row" },
        isText && button(t("file_keep"), () => keep(content)),
        button(t("file_save"), save),
      ),
      isText && h("pre", { class: "pg-output", tabindex: 0 }, start(content)),
    );
  }
}
