// Draws what is more than plain text. Bundled apart, so that only a page that shows such output loads it.
import { h } from "../dom";
import type { Display, Output } from "../generated/protocol";
import { fromMarkdown, sanitised } from "./sanitise";
import { terminalText } from "./terminal";

const BASE64 = /^[\w+/=]*$/;
const drawn = new WeakMap<Display, Node>();

function display({ kind, data, alt }: Display): Node {
  if (kind === "html" || kind === "markdown") {
    const content = sanitised(kind === "html" ? data : fromMarkdown(data));
    return h("div", { class: "pg-display", tabindex: 0 }, content);
  }
  // As an image, SVG can neither run a script nor fetch anything.
  const src = `data:image/${kind};base64,${BASE64.test(data) ? data : ""}`;
  return h("div", { class: "pg-display" }, h("img", { src, alt }));
}

function node(event: Output | Display): Node {
  if (event.type === "output") return h("span", { class: `pg-${event.stream}` }, ...terminalText(event.text));
  if (!drawn.has(event)) drawn.set(event, display(event));
  return drawn.get(event) as Node;
}

window.drawPlaygroundOutput = (host, events) => host.replaceChildren(...events.map(node));
