import { t } from "./course";
import { button, type Child, h } from "./dom";

const shelf = h("div", { class: "pg-ui pg-toasts" });
const shown = new Map<string, HTMLElement>();

/** A message about the page as a whole. It stays until dismissed, and replaces an earlier one of the same key. */
export function toast(key: string, message: Child[], ...extras: Child[]): () => void {
  const close = (): void => element.remove();
  const element = h(
    "div",
    { class: "pg-toast", role: "alert" },
    h("span", {}, ...message),
    ...extras,
    button(t("dismiss"), close),
  );
  shown.get(key)?.remove();
  shown.set(key, element);
  if (!shelf.isConnected) document.body.append(shelf);
  shelf.append(element);
  return close;
}
