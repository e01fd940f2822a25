"""Times the last of a notebook's cells, run cold, against the same code as one script, and weighs a plain page.

python benchmarks/notebook.py [--cells 100] [--rounds 5]
"""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from playground.testing.chromium import launch
from playground.testing.server import serving
from playground.testing.visitor import Visitor

CONFIG = """\
site_name: Notebook
docs_dir: lessons
site_dir: public
theme: {name: material, font: false}
plugins: [playground]
markdown_extensions: [pymdownx.superfences]
"""
CELL = "rows{n} = [number * {n} % 97 for number in range(2000)]\ntotal = {before} + sum(sorted(rows{n})[:1000])\ntotal"
READING_MS = 6000
# Presses Run as soon as the button is bound, and gives the seconds until it is done: from navigation, and from then.
PRESS = """async () => {
  const block = document.querySelector('[data-cell="last"]');
  await customElements.whenDefined(block.localName);
  const done = new Promise((resolve) => {
    new MutationObserver(() => block.dataset.state === "done" && resolve()).observe(block, { attributes: true });
  });
  const pressed = performance.now();
  block.querySelector('[data-action="run"]').click();
  await done;
  return [performance.now() / 1000, (performance.now() - pressed) / 1000];
}"""


def block(block_id: str, code: str) -> str:
    return f"/// run\n    id: {block_id}\n\n```python\n{code}\n```\n///\n\n"


def build(folder: Path, lessons: dict[str, str]) -> Path:
    (folder / "lessons").mkdir(parents=True)
    for name, text in {"mkdocs.yml": CONFIG, **{f"lessons/{name}.md": text for name, text in lessons.items()}}.items():
        (folder / name).write_text(text, encoding="utf-8")
    for command in (["check", "--update"], ["build"]):
        subprocess.run([sys.executable, "-m", "playground", *command], cwd=folder, check=True, capture_output=True)
    return folder / "public"


def press(browser: Browser, site: str, lesson: str, after_reading: bool) -> tuple[float, list[str]]:
    """The seconds to a fresh profile's first output, and its requests."""
    visitor = Visitor(browser.new_context(), site)
    visitor.page.goto(f"{site}{lesson}/", wait_until="domcontentloaded")
    if after_reading:
        visitor.page.wait_for_timeout(READING_MS)
    from_navigation, from_click = visitor.page.evaluate(PRESS)
    while not any("python-full" in url for url in visitor.requests):  # the last thing that a page fetches
        visitor.page.wait_for_timeout(50)
    visitor.context.close()
    return from_click if after_reading else from_navigation, [url.removeprefix(site) for url in visitor.requests]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cells", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    cells = [CELL.format(n=n, before="total" if n else 0) for n in range(arguments.cells)]
    above = "".join(block(f"c{n}", code) for n, code in enumerate(cells[:-1]))
    lessons = {
        "notebook": f"---\nnotebook: true\n---\n{above}{block('last', cells[-1])}",
        "script": block("last", "\n".join([*cells, "print(total)"])),
    }
    with TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = launch(playwright)
        sizes: list[int] = []
        print("| Median, s | The last cell | One script | Ratio |\n|---|---|---|---|")
        with serving(build(Path(name, "timed"), lessons)) as site:
            for title, after_reading in [("At once, from navigation", False), ("After reading, from the click", True)]:
                rounds = [
                    [press(browser, site, lesson, after_reading)[0] for lesson in lessons]
                    for _ in range(arguments.rounds)
                ]
                notebook, script = map(median, zip(*rounds, strict=True))
                print(f"| {title} | {notebook:.3f} | {script:.3f} | {notebook / script:.2f} |", flush=True)
        for packages in ("[]", "[humanize]"):
            other = f"---\npackages: {packages}\n---\n{block('last', 'print(1)')}"
            public = build(Path(name, str(len(sizes))), {"plain": block("last", "print(1)"), "other": other})
            with serving(public) as site:
                paths = {public / path for path in press(browser, site, "plain", True)[1]}
            sizes.append(sum((path / "index.html" if path.is_dir() else path).stat().st_size for path in paths))
        print(f"\nA plain page loads {sizes[0]:,} bytes, and {sizes[1]:,} when another lesson has packages.")


if __name__ == "__main__":
    main()
