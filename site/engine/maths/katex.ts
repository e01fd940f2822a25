// Bundled apart, so that only a page with a formula loads it.
import katex from "katex";

window.drawPlaygroundMaths = (tex, host, displayMode) =>
  katex.render(tex, host, { displayMode, throwOnError: false, strict: false });
