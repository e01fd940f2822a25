// A block's Share button, and what a block does with a shared link.
import type { Block } from "../blocks/block";
import { course, rich, siteUrl, t } from "../course";
import { button, type Child, find, h } from "../dom";
import type { CellSpec } from "../generated/specs";
import { pageKey } from "../pages/theme";
import { currentBlock } from "../progress/renames";
import { lessonSlot, progress } from "../progress/slots";
import { toast } from "../toast";
import type { Controls } from "./controls";
import type { Editors } from "./editors";
import { hasFilesPanel, shortName } from "./example";
import { decode, encode, fitted, MAX_LENGTH, PREFIX, type Shared } from "./share-link";

const receivers = new Map<string, Sharing>();

export function enableSharing(block: Block<CellSpec>, editors: Editors, controls?: Controls): void {
  const sharing = new Sharing(block, editors, controls);
  const { id, lesson } = block.spec;
  block.onAction("share", () => sharing.showLink());
  // A link on show is for the work as it stood.
  block.addEventListener("pg-saved", () => block.notice("link"));
  progress.onChange((key) => key === lessonSlot(lesson).key && block.notice("link"), block.signal);
  for (const type of ["pg-run", "pg-reset"]) block.addEventListener(type, () => block.notice("unread"));
  receivers.set(id, sharing);
  block.signal.addEventListener("abort", () => receivers.get(id) === sharing && receivers.delete(id));
}

export function openSharedLink(): void {
  if (!location.hash.startsWith(PREFIX)) return;
  const reading = decode(location.hash);
  const shared = reading.kind === "whole" ? reading.value : undefined;
  const receiver = shared && receiverOf(shared.cell);
  // Otherwise a reload would offer the edit again, over what the learner has made of it. A newer link needs that reload.
  if (receiver) history.replaceState(history.state, "", location.pathname + location.search);
  if (shared && receiver) receiver.offer(shared);
  else if (shared) toast("share", rich("share_gone"), h("pre", {}, listing(shared)));
  else toast("share", rich(reading.kind === "newer" ? "share_newer" : "share_damaged"));
}

/** The block of this page that has this id, or had it. */
function receiverOf(id: string): Sharing | undefined {
  const lesson = course.lessons.find(({ url }) => pageKey(siteUrl(url)) === pageKey(location.href))?.id ?? "";
  const [home, present] = currentBlock(lesson, id);
  return home === lesson ? receivers.get(present) : undefined;
}

/** All that a link carries, as text to read. */
function listing({ edits, values, files }: Shared, nameOf = (path: string) => path): string {
  return [
    values.map(([name, value]) => `${name} = ${JSON.stringify(value)}`).join("\n"),
    ...edits.map(([, text]) => text),
    ...files.map(({ path, text }) => `── ${nameOf(path)} ──\n${text ?? `(${t("file_is_deleted")})`}`),
  ]
    .filter(Boolean)
    .join("\n\n");
}

class Sharing {
  constructor(
    private readonly block: Block<CellSpec>,
    private readonly editors: Editors,
    private readonly controls: Controls | undefined,
  ) {}

  showLink(): void {
    const { block } = this;
    const lesson = course.lessons.find(({ id }) => id === block.spec.lesson);
    const shared = fitted(this.work);
    const fragment = encode(shared);
    const url = (lesson ? siteUrl(lesson.url) : location.href.split("#")[0]) + fragment;
    const link = h("input", { type: "text", readonly: true, value: url, "aria-label": t("share_link") });
    const label = h("span", {}, ...rich("share_copy"));
    block.notice(
      "link",
      label,
      link,
      button(t("dismiss"), () => block.notice("link")),
      this.remark(
        "share_files",
        shared.files.map(({ path }) => path),
      ),
      this.remark("share_left_out", shared.leftOut),
      fragment.length > MAX_LENGTH && h("p", {}, ...rich("share_long")),
    );
    link.select();
    navigator.clipboard?.writeText(url).then(
      () => label.replaceChildren(t("share_copied")),
      () => {}, // the link is on show, selected
    );
  }

  offer(link: Shared): void {
    // Without the panel, changed files could be neither read nor restored.
    const shared = hasFilesPanel(this.block.spec.lesson) ? link : { ...link, files: [] };
    const own = this.work;
    const differs = (mine: [string, unknown][], theirs: [string, unknown][]) =>
      mine.some(([name, value]) => theirs.some(([other, offered]) => other === name && offered !== value));
    const replacesDraft =
      (this.editors.edited && differs(own.edits, shared.edits)) ||
      (Boolean(this.controls?.changed) && differs(own.values, shared.values));
    const replacedFiles = own.files
      .filter((mine) => shared.files.some(({ path, text }) => path === mine.path && text !== mine.text))
      .map(({ path }) => path);
    // Files reach every cell of the lesson, and are out of sight, so they are never taken unasked.
    if (replacesDraft || shared.files.length) this.ask(shared, replacesDraft, replacedFiles);
    else this.take(shared);
    this.block.scrollIntoView();
    find(this.block, ".pg-notices").scrollIntoView({ block: "nearest" }); // a tall block would hide the warning
  }

  private get work(): Shared {
    const { id, lesson } = this.block.spec;
    const edits = Object.entries(this.editors.texts);
    const values = Object.entries(this.controls?.values ?? {});
    return { cell: id, edits, values, files: lessonSlot(lesson).read().files, leftOut: [] };
  }

  private ask(shared: Shared, replacesDraft: boolean, replacedFiles: string[]): void {
    const replaces = replacesDraft || replacedFiles.length > 0;
    const preview = listing(shared, (path) => this.nameOf(path));
    this.block.notice(
      "offer",
      h("span", {}, ...rich(replacesDraft ? "share_conflict" : "share_offer")),
      this.remark(
        "share_changes_files",
        shared.files.map(({ path }) => path),
      ),
      this.remark("share_replaces_files", replacedFiles),
      this.remark("share_left_out", shared.leftOut),
      h("pre", { class: "pg-output", tabindex: 0 }, preview),
      button(t(replaces ? "share_replace" : "share_accept"), () => this.take(shared)),
      button(t(replaces ? "share_keep" : "share_decline"), () => this.block.notice("offer")),
    );
  }

  private take(shared: Shared): void {
    const before = this.work;
    const paths = shared.files.map(({ path }) => path);
    this.apply(shared, paths);
    const undo = () => {
      this.apply(before, paths);
      this.block.notice("unread");
    };
    this.block.notice("offer");
    this.block.notice(
      "unread",
      h("span", {}, ...rich("share_loaded")),
      button(t("undo"), undo),
      this.remark("share_left_out", shared.leftOut),
    );
  }

  /** Of the lesson's files, only those at `paths` change. */
  private apply({ edits, values, files }: Shared, paths: string[]): void {
    this.editors.save(Object.fromEntries(edits));
    if (values.length) this.controls?.set(Object.fromEntries(values));
    if (!paths.length) return;
    lessonSlot(this.block.spec.lesson).update((record) => {
      const kept = record.files.filter(({ path }) => !paths.includes(path));
      record.files = [...kept, ...files.filter(({ path }) => paths.includes(path))];
    });
  }

  private remark(key: `share_${"files" | "changes_files" | "replaces_files" | "left_out"}`, paths: string[]): Child {
    return paths.length > 0 && h("p", {}, ...rich(key, { files: paths.map((path) => this.nameOf(path)).join(", ") }));
  }

  private nameOf(path: string): string {
    return shortName(this.block.spec.example, path);
  }
}
