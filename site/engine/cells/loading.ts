// Starts Python while the learner reads, and shows how far it is.
import { t } from "../course";
import { button, h, show } from "../dom";
import { bootProgress } from "../runtime/download";
import { runtime } from "../runtime/runtime";
import { type Example, originalFiles } from "./example";

/** Shows the download's progress in `host` until the returned function is called. */
export function showProgress(host: HTMLElement): () => void {
  const label = h("span");
  const bar = h("progress", { max: 100, "aria-label": t("python") });
  const update = () => {
    const percent = Math.floor(100 * bootProgress());
    label.textContent = percent < 100 ? t("python_loading", { percent }) : t("python_starting");
    bar.value = percent * 0.9;
  };
  update();
  show(host, label, bar);
  host.hidden = false;
  const timer = setInterval(update, 200);
  return () => {
    clearInterval(timer);
    host.hidden = true;
    show(host);
  };
}

const corner = h("div", {
  class: "pg-ui pg-loading pg-corner",
  role: "region",
  "aria-label": t("python"),
  hidden: true,
});
let started = false;
let hideCorner = () => {};
let failure: { reason: string; at: number } | undefined;

/** Loads the example once, unseen, so that the first Run does not wait for it to compile. */
function rehearse(example: Example): void {
  const request = originalFiles(example).then((files) => ({
    code: "",
    files,
    example: example.name,
    program: example.program,
  }));
  void runtime.run({ request, signal: new AbortController().signal, timeLimit: 10, rehearsal: true });
}

/** A notebook's first run waits for the whole library, so that is fetched as soon as Python is up. */
export function preloadPython(example: Example, isNotebook: boolean): void {
  if (started) return;
  started = true;
  failure = undefined;
  document.body.append(corner);
  let wanted = true;
  const stop = showProgress(corner);
  hideCorner = () => {
    wanted = false;
    stop();
  };
  const onReady = () => {
    if (isNotebook) runtime.fetchLibrary();
    else if (wanted && !example.packages) rehearse(example);
    hideCorner();
  };
  runtime.warm().then(onReady, (error: Error) => {
    stop();
    if (!wanted) return;
    failure = { reason: error.message, at: Date.now() };
    const retry = () => {
      started = false;
      preloadPython(example, isNotebook);
    };
    corner.hidden = false;
    show(
      corner,
      h("span", { role: "alert" }, error.message),
      button(t("retry"), retry),
      button(t("dismiss"), hideCorner),
    );
  });
}

/** A cell now shows the loading itself. Returns why loading failed, if that was only moments ago. */
export function takeOverLoading(): string | undefined {
  hideCorner();
  const recent = failure && Date.now() - failure.at < 30_000 ? failure.reason : undefined;
  failure = undefined;
  return recent;
}
