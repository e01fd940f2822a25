import { t } from "../course";
import { button, findAll, h, show } from "../dom";
import type { Failure } from "../generated/protocol";
import { drawPictures } from "./draw";

/** The pictures of a block's last run, behind "Why?" unless the author wants them open. */
export class PicturePanel {
  private pictures: unknown[] = [];
  private wantedLine: number | undefined;
  private readonly body = h("div", { class: "pg-picture-list" });
  private readonly toggle = button(t("why"), () => this.setOpen(!this.open));

  constructor(
    private readonly host: HTMLElement,
    private open: boolean,
  ) {
    this.toggle.hidden = open;
  }

  /** The old pictures stay, dimmed, until the new ones come, so that the page does not jump under a slider. */
  markStale(): void {
    this.host.inert = true;
  }

  clear(): void {
    this.pictures = [];
    this.host.inert = false;
    show(this.host);
  }

  set(pictures: unknown[], failure: Failure | null): void {
    const reason = failure && t("pictures_failed", { error: `${failure.type}: ${failure.message}` });
    this.clear();
    this.pictures = reason ? [{ kind: "note", text: reason, tone: "muted" }] : pictures;
    if (!this.pictures.length) return;
    show(this.host, this.toggle, this.body);
    this.setOpen(this.open);
    if (this.wantedLine !== undefined) this.goTo(this.wantedLine);
    this.wantedLine = undefined;
  }

  /** Opens the part of the next run's pictures that explains this line of its output. */
  explainNext(line: number): void {
    this.open = true;
    this.wantedLine = line;
  }

  private setOpen(open: boolean): void {
    this.open = open;
    this.toggle.setAttribute("aria-expanded", String(open));
    show(this.body, ...(open ? drawPictures(this.pictures) : []));
  }

  private goTo(line: number): void {
    const target = findAll(this.body, `[data-lines~="${line}"]`).at(-1);
    for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
    (target?.querySelector("summary") ?? this.toggle).focus({ preventScroll: true });
    (target ?? this.host).scrollIntoView({ block: "start" });
  }
}
