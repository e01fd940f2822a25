import { t } from "../course";
import { button, type Child, h } from "../dom";

/** A button that asks before it acts. `question` goes below it, and is hidden until then. */
export function askFirst(label: string, words: Child[], yes: string, action: () => void) {
  const ask = (asking: boolean) => {
    question.hidden = !asking;
    (asking ? cancel : opener).focus();
  };
  const opener = button(label, () => ask(true));
  const cancel = button(t("cancel"), () => ask(false));
  const confirm = button(yes, () => {
    action();
    ask(false);
  });
  const attributes = { class: "pg-notice", role: "group", "aria-label": label, hidden: true };
  const question: HTMLElement = h("div", attributes, h("span", {}, ...words), confirm, cancel);
  // The focus lands on Cancel, so a screen reader must find the question there.
  cancel.setAttribute("aria-description", question.firstChild?.textContent ?? "");
  return { opener, question };
}
