// A cell may come from a shared link, so of its HTML only text, tables and embedded images are kept.
import DOMPurify from "dompurify";
import { marked } from "marked";

const TAGS = `abbr b blockquote br caption code col colgroup dd del details div dl dt em figcaption figure h1 h2 h3 h4 h5 h6
  hr i img ins kbd li mark ol p pre progress s samp small span strong sub summary sup table tbody td tfoot th thead tr u ul`;
const ATTRIBUTES = "align alt colspan height max open rowspan scope src start style title value width";
// None of these can name an address, or move anything out of its box.
const STYLES =
  /^(color|background-color|font-(size|style|weight|family)|text-(align|decoration-line)|white-space.*|vertical-align|display|width|height|(padding|margin)-\w+|border-(collapse|\w+-(color|style|width)))$/;
const EMBEDDED = /^data:image\/(png|jpeg|gif|webp|svg\+xml)[;,]/;

DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  if (element.localName !== "img" || !EMBEDDED.test(element.getAttribute("src") ?? "")) element.removeAttribute("src");
  if (!element.hasAttribute("style")) return;
  const { style } = element as HTMLElement;
  const kept = Array.from(style).filter((name) => STYLES.test(name));
  element.setAttribute("style", kept.map((name) => `${name}:${style.getPropertyValue(name)}`).join(";"));
});

export const sanitised = (html: string): DocumentFragment | null =>
  DOMPurify.sanitize(html, {
    ALLOWED_TAGS: TAGS.split(/\s+/),
    ALLOWED_ATTR: ATTRIBUTES.split(" "),
    ALLOW_DATA_ATTR: false,
    ALLOW_ARIA_ATTR: false,
    RETURN_DOM_FRAGMENT: true,
  });

export const fromMarkdown = (text: string): string => marked.parse(text, { async: false });
