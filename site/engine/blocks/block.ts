import { t } from "../course";
import { button, type Child, Component, find, h, onPress, show } from "../dom";
import type { BlockRecord } from "../generated/records";
import type { BlockSpec } from "../generated/specs";
import { emptyBlock, freshStart } from "../progress/records";
import { blockSlot, learner, lessonSlot, progress } from "../progress/slots";

/** A block draws itself from its saved record, so a reload, another tab and an import all take the same path. */
export abstract class Block<Spec extends BlockSpec> extends Component {
  spec!: Spec;
  /** On the review page a block starts blank, and leaves the lesson's own record alone. */
  private scratch: BlockRecord | undefined;
  private readonly notices = new Map<string, HTMLElement>();

  /** Builds the block's parts and binds its buttons. */
  protected abstract setUp(): void;

  /** Shows the record. `loaded` is true when it did not come from what the learner just did in this block. */
  protected abstract render(loaded: boolean): void;

  protected mount(): void {
    this.spec = JSON.parse(this.dataset.spec ?? "{}");
    if (this.closest("pg-review")) this.scratch = emptyBlock();
    // The theme has one-letter shortcuts, one of which leaves the page.
    this.addEventListener("keydown", (event) => event.key.length === 1 && event.stopPropagation());
    this.onAction("reset", () => this.reset());
    this.setUp();
    this.render(true);
    const [own, lesson] = [this.saved.key, lessonSlot(this.spec.lesson).key];
    progress.onChange((key, elsewhere) => {
      if (!this.scratch && elsewhere && (key === null || key === own)) this.render(true);
      else if (key === lesson) this.render(false);
    }, this.signal);
  }

  get record(): BlockRecord {
    return this.scratch ?? this.saved.read();
  }

  save(change: (record: BlockRecord) => void, loaded = false): void {
    this.notice("undo");
    if (this.scratch) change(this.scratch);
    else {
      this.saved.update(change);
      const { lesson } = this.spec;
      if (learner.read().lastLesson !== lesson)
        learner.update((record) => Object.assign(record, { lastLesson: lesson }));
    }
    this.render(loaded);
    this.dispatchEvent(new Event("pg-saved"));
  }

  action(name: string): HTMLElement | null {
    return this.querySelector(`[data-action="${name}"]`);
  }

  onAction(name: string, action: () => unknown): void {
    onPress(this.action(name), action);
  }

  say(...feedback: Child[]): void {
    show(find(this, '[role="status"]'), ...feedback);
  }

  /** Shows a notice in the block, or with no content takes it away. */
  notice(key: string, ...content: Child[]): void {
    const old = this.notices.get(key);
    if (old?.contains(document.activeElement)) this.action("reset")?.focus({ preventScroll: true });
    old?.remove();
    this.notices.delete(key);
    if (!content.length) return;
    const element = h("div", { class: "pg-notice" }, ...content);
    this.notices.set(key, element);
    find(this, ".pg-notices").append(element);
  }

  standingNotice(key: string, applies: boolean, content: () => Child[]): void {
    if (applies !== this.notices.has(key)) this.notice(key, ...(applies ? content() : []));
  }

  /** Clears whatever is on show that is not in the record. */
  protected clear(): void {}

  private get saved() {
    return blockSlot(this.spec.lesson, this.spec.id);
  }

  private reset(): void {
    const before = structuredClone(this.record);
    this.clear();
    this.say();
    this.dispatchEvent(new Event("pg-reset"));
    if (!before.drafts.length && before.answer === null && !before.result && !before.hintsShown) return;
    this.save((record) => Object.assign(record, freshStart()), true);
    const undo = () => this.save((record) => Object.assign(record, before), true);
    this.notice("undo", h("span", {}, t("reset_done")), button(t("undo"), undo));
  }
}
