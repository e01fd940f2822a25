"""Times the stepper on the first lesson: tracing its test set, drawing a step, and running without it.

python benchmarks/stepper.py [--rounds 15] [--against SITE]
"""

import argparse
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

from playground.testing.chromium import launch
from playground.testing.server import serving
from playground.testing.visitor import BlockView, Visitor

ROOT = Path(__file__).parents[1]
SETTLE_MS = 8000  # for the rest of the library, and the spare Python
TEST_SET = "list_sources(TEST_SET)"
LONG = {
    "The test set, again and again": "while True:\n    list_sources(TEST_SET)",
    "A sort that prints at every swap": (
        "items = list(range(60, 0, -1))\nfor end in range(59, 0, -1):\n    for at in range(end):\n"
        "        if items[at] > items[at + 1]:\n            items[at], items[at + 1] = items[at + 1], items[at]\n"
        "            print(items[:12])\nwhile True:\n    pass"
    ),
    "Recursion, 250 calls deep": (
        "def down(n, seen):\n    return n and down(n - 1, [*seen[-9:], {'n': n}])\nwhile True:\n    down(250, [])"
    ),
}
# Milliseconds from a press to the end of the frame that shows its result.
PRESS = """async (block, action) => {
  const done = new Promise((resolve) => {
    new MutationObserver(() => block.dataset.state !== "running" && resolve()).observe(block, { attributes: true });
  });
  const began = performance.now();
  block.querySelector(`[data-action="${action}"]`).click();
  await done;
  block.offsetHeight;
  return performance.now() - began;
}"""
# The milliseconds of script, style and layout for each of 300 steps, in order or all over the run.
DRAW = """async (slider, stride) => {
  const times = [];
  for (let n = 0; n < 300; n++) {
    await new Promise(requestAnimationFrame);
    const began = performance.now();
    slider.value = 1 + ((5000 + n * stride) % slider.max);
    slider.dispatchEvent(new Event("input"));
    slider.offsetHeight;
    times.push(performance.now() - began);
  }
  return times;
}"""


def open_cell(browser: Browser, site: str) -> BlockView:
    visitor = Visitor(browser.new_context(), site)
    visitor.open("retrieval-as-a-tool/")
    cell = visitor.block("handbook")  # it draws no pictures
    cell.run(TEST_SET)
    visitor.page.wait_for_timeout(SETTLE_MS)
    return cell


def press(cell: BlockView, action: str) -> float:
    cell.root.page.wait_for_timeout(150)  # the last run's clean-up
    return float(cell.root.evaluate(PRESS, action))


def compare_plain_runs(cell: BlockView, other: BlockView, rounds: int) -> None:
    ours, theirs = map(
        median, zip(*((press(cell, "run"), press(other, "run")) for _ in range(4 * rounds)), strict=True)
    )
    print(f"A plain run takes {ours:.1f} ms, and {theirs:.1f} ms on the other site: {ours / theirs:.2f}.\n")
    other.root.page.context.close()


def time_tracing(cell: BlockView, rounds: int) -> None:
    before = median(press(cell, "run") for _ in range(rounds))
    first = press(cell, "step_through")
    steps = cell.root.get_by_role("slider").get_attribute("max")
    traced = median(press(cell, "step_through") for _ in range(rounds))
    after = median(press(cell, "run") for _ in range(rounds))
    print(f"| The test set, {steps} steps | ms | Times a plain run |\n|---|---|---|")
    rows = {"Run": before, "Step through, the first time": first, "Step through": traced, "Run, afterwards": after}
    for title, time in rows.items():
        print(f"| {title} | {time:.0f} | {time / before:.1f} |", flush=True)


def time_drawing(cell: BlockView) -> None:
    print("\n| ms to draw one of 10,000 steps | The next: median | 95% | Any: median | 95% |\n|---|---|---|---|---|")
    for title, code in LONG.items():
        cell.write(code)
        press(cell, "step_through")
        slider = cell.root.get_by_role("slider")
        assert int(slider.get_attribute("max") or 0) >= 10_000
        cell.root.page.wait_for_timeout(SETTLE_MS)
        times = [slider.evaluate(DRAW, stride) for stride in (1, 3571)]
        figures = [f"{figure:.1f}" for each in times for figure in (median(each), quantiles(each, n=20)[-1])]
        print(f"| {title} | {' | '.join(figures)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--against", type=Path, help="the course as another commit builds it, to compare plain runs")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        built = Path(stack.enter_context(TemporaryDirectory()), "site")
        command = [sys.executable, "-m", "playground", "build", "--site-dir", str(built)]
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        browser = launch(stack.enter_context(sync_playwright()))
        cell = open_cell(browser, stack.enter_context(serving(built)))
        if arguments.against:
            compare_plain_runs(
                cell, open_cell(browser, stack.enter_context(serving(arguments.against))), arguments.rounds
            )
        time_tracing(cell, arguments.rounds)
        time_drawing(cell)


if __name__ == "__main__":
    main()
