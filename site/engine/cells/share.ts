// A link that carries a block's edits in its fragment, which never reaches a server: #share=<version>.<base64url JSON>
import * as v from "valibot";
import type { Block } from "../blocks/block";
import { course, siteUrl, t } from "../course";
import { button, h } from "../dom";
import type { BlockSpec } from "../generated/specs";
import { Format, parseJson, type Reading } from "../storage/format";
import { toast } from "../toast";
import type { Editors } from "./editors";

const PREFIX = "#share=";
const Shared = v.object({ cell: v.string(), edits: v.array(v.tuple([v.string(), v.string()])) });
type Shared = v.InferOutput<typeof Shared>;
const format = new Format(Shared);

function encode(shared: Shared): string {
  const bytes = new TextEncoder().encode(JSON.stringify(shared));
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${PREFIX}${format.version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

function decode(fragment: string): Reading<Shared> {
  const [version, data = ""] = fragment.slice(PREFIX.length).split(".");
  return format.read({ ...Object(parseJson(fromBase64(data))), version: Number(version) });
}

function fromBase64(data: string): string | null {
  try {
    const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (char) => char.charCodeAt(0));
    return new TextDecoder().decode(bytes);
  } catch {
    return null;
  }
}

const receivers = new Map<string, (edits: Record<string, string>) => void>();

export function enableSharing(block: Block<BlockSpec>, editors: Editors): void {
  block.onAction("share", () => {
    const lesson = course.lessons.find(({ id }) => id === block.spec.lesson);
    const page = lesson ? siteUrl(lesson.url) : location.href.split("#")[0];
    const url = page + encode({ cell: block.spec.id, edits: Object.entries(editors.texts) });
    const link = h("input", { type: "text", readonly: true, value: url, "aria-label": t("share_link") });
    const label = h("span", {}, t("share_copy"));
    block.notice(
      "share",
      label,
      link,
      button(t("dismiss"), () => block.notice("share")),
    );
    link.select();
    navigator.clipboard?.writeText(url).then(
      () => label.replaceChildren(t("share_copied")),
      () => {}, // the link is on show, selected
    );
  });
  const receive = (edits: Record<string, string>) => offer(block, editors, edits);
  receivers.set(block.spec.id, receive);
  block.signal.addEventListener(
    "abort",
    () => receivers.get(block.spec.id) === receive && receivers.delete(block.spec.id),
  );
}

function offer(block: Block<BlockSpec>, editors: Editors, edits: Record<string, string>): void {
  const close = () => block.notice("share");
  const use = () => {
    const before = editors.texts;
    editors.save(edits);
    const undo = () => {
      editors.save(before);
      close();
    };
    block.notice("share", h("span", {}, t("share_loaded")), button(t("undo"), undo));
  };
  if (editors.edited) {
    const preview = h("pre", { class: "pg-output", tabindex: 0 }, Object.values(edits).join("\n\n"));
    const choices = [button(t("share_replace"), use), button(t("share_keep"), close)];
    block.notice("share", h("span", {}, t("share_conflict")), preview, ...choices);
  } else use();
  block.scrollIntoView();
}

export function openSharedLink(): void {
  if (!location.hash.startsWith(PREFIX)) return;
  const reading = decode(location.hash);
  const shared = reading.kind === "whole" ? reading.value : undefined;
  const receive = shared && receivers.get(shared.cell);
  if (shared && receive) {
    // Otherwise a reload would offer the edit again, over what the learner has made of it.
    history.replaceState(history.state, "", location.pathname + location.search);
    receive(Object.fromEntries(shared.edits));
  } else if (shared) toast("share", t("share_gone"), h("pre", {}, shared.edits.map(([, text]) => text).join("\n\n")));
  else toast("share", t(reading.kind === "newer" ? "share_newer" : "share_damaged"));
}
