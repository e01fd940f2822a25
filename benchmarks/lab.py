"""Times the Lab page against a cold start of stock Pyodide, and at ten times the passages. Exits 1 on a miss."""

import argparse
import asyncio
import json
import random
import shutil
import sys
import tempfile
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, product
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright
from runtime.peers import BARE_PAGE, BARE_WORKER, PYODIDE, ROOT, run

from playground.testing.chromium import launch
from playground.testing.server import serving

sys.path.insert(0, str(Path(__file__).parents[1] / "examples"))

from ragkit import STOP_WORDS
from ragkit.lab.agent import Config
from ragkit.lab.bench import Bench
from ragkit.lab.sources import match
from ragkit.lab.testset import read_test_set

PASSAGES, QUESTIONS, WORDS = 2000, 200, 100
LONGEST_PAUSE = 0.2  # seconds: the usual bound on a good response to input
NOISE = 1.1  # allowed above ten times

# Starts the clock when the file is picked, and notes the longest gap between ticks of a 10 ms timer.
STOPWATCH = """(root) => {
  window.timing = new Promise((resolve) => root.addEventListener("change", () => {
    const start = performance.now();
    let [last, pause] = [start, 0];
    const timer = setInterval(() => {
      [last, pause] = [performance.now(), Math.max(pause, performance.now() - last)];
      if (root.dataset.state === "running") return;
      clearInterval(timer);
      resolve([(last - start) / 1000, pause / 1000]);
    }, 10);
  }, { once: true }));
}"""


def write_squad(path: Path, passages: int) -> Path:
    """Seeded words with Zipf's frequencies. The commonest are stop words, and one in ten is capitalised as a name."""
    syllables = [c + v for c in "bdfgklmnprst" for v in "aeiou"]
    invented = ["".join(parts) for parts in product(syllables, repeat=3)][:50_000]
    vocabulary = [*sorted(STOP_WORDS), *(w.title() if n % 10 == 0 else w for n, w in enumerate(invented))]
    weights = list(accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))
    chance = random.Random(0)
    paragraphs = []
    for n in range(passages):
        words = chance.choices(vocabulary, cum_weights=weights, k=WORDS)
        asked = [{"question": " ".join(chance.sample(words, 12))}] if n < QUESTIONS else []
        paragraphs.append({"context": " ".join(words), "qas": asked})
    path.write_text(json.dumps({"data": [{"title": "passage", "paragraphs": paragraphs}]}))
    return path


def cold_start(browser: Browser, url: str) -> float:
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{url}bare/", wait_until="commit")
        ready = "document.querySelector('#output')?.textContent && performance.now() / 1000"
        return float(page.wait_for_function(ready, polling=10, timeout=0).json_value())


def in_the_lab(browser: Browser, url: str, file: Path) -> tuple[float, float]:
    """Seconds from picking the file to the results of BM25, basic and loop; and the page's longest pause."""
    with browser.new_context() as context:
        context.set_default_timeout(300_000)
        page = context.new_page()
        page.goto(f"{url}ours/lab/")
        page.wait_for_selector('.lab[data-state="done"]')
        page.get_by_label("Keyword", exact=True).uncheck()
        page.wait_for_selector('.lab[data-state="done"]').evaluate(STOPWATCH)  # type: ignore[union-attr]
        page.get_by_label("Add files").set_input_files(file)
        seconds, pause = page.evaluate("timing")
        if f"of {QUESTIONS} right" not in page.inner_text(".lab"):
            sys.exit(page.inner_text(".lab"))
        return seconds, pause


def peak_memory(file: Path) -> float:
    """Megabytes, for the same code on CPython: a page cannot see how much its worker holds."""
    tracemalloc.start()
    rows, documents = read_test_set(file.name, file.read_bytes(), encoding="utf-8")  # leaves out chardet's fixed cost
    cases = match(rows, documents).cases[:5]  # tracing is slow, and the passages are what grows
    asyncio.run(Bench(documents).compare(cases, ["bm25"], Config(chunk_size=None)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as name, serving(Path(name)) as url, sync_playwright() as playwright:
        folder = Path(name)
        run(sys.executable, "-m", "playground", "build", "--site-dir", folder / "ours", cwd=ROOT)
        shutil.copytree(PYODIDE, folder / "pyodide")
        (folder / "bare").mkdir()
        (folder / "bare/index.html").write_text(BARE_PAGE)
        (folder / "bare/worker.js").write_text(BARE_WORKER)
        small, large = (write_squad(folder / f"{size}.json", size) for size in (PASSAGES, 10 * PASSAGES))
        browser = launch(playwright)
        samples = [(cold_start(browser, url), *in_the_lab(browser, url, small)) for _ in range(rounds)]
        long, long_pause = in_the_lab(browser, url, large)
        browser.close()
        with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop
            light, heavy = pool.map(peak_memory, (small, large))

    stock, short, pause = (median(column) for column in zip(*samples, strict=True))
    rows = [
        (f"{PASSAGES:,} passages: {short:.2f} s, {short / stock:.2f} of a cold start ({stock:.2f} s)", short < stock),
        (f"longest pause: {pause:.3f} s ({long_pause:.3f} s at ten times)", pause < LONGEST_PAUSE),
        (f"ten times the passages: {long:.1f} s, {long / short:.1f} times as long", long / short <= 10 * NOISE),
        (f"memory: {light:.0f} MB to {heavy:.0f} MB, {heavy / light:.1f} times", heavy / light <= 10 * NOISE),
    ]
    for text, met in rows:
        print(f"{'ok  ' if met else 'MISS'} {text}")
    return int(not all(met for _, met in rows))


if __name__ == "__main__":
    sys.exit(main())
