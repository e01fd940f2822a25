"""Parsons problems and blanks, in a browser."""

import csv
import json
from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from playground.testing.server import serving
from tests.site.accessibility import violations
from tests.support import block, build, part, playground, replace_in, verified_course

SOLUTION = "a = 2\nb = 3\nif a < b:\n    total = a + b"
CHECK = part("check | Five", code="assert total == 5")
PUZZLES = block(
    "parsons",
    "sum",
    None,
    [],
    part("solution", code=SOLUTION) + part("distractor", "Not a product.", "total = a * b") + CHECK,
)
PUZZLES += block(
    "blanks", "gaps", "___ = 2\ntotal = max(___, ___)", [], part("solution", code="a = 2\ntotal = max(a, 5)") + CHECK
)
COURSE = {
    "lessons/index.md": "# Home\n\n/// progress\n///\n\n/// review\n///\n",
    "lessons/a.md": "# A\n\n" + PUZZLES,
    "lessons/b.md": "---\nnotebook: true\n---\n# B\n\n" + PUZZLES + block("run", "below", "a"),
}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def site(tmp_path_factory, publish):
    return publish(verified_course(tmp_path_factory.mktemp("puzzles"), COURSE))


def use(puzzle, *lines):
    for line in lines:
        puzzle.button(f"Use: {line}").click()


def code(puzzle):
    labels = puzzle.root.locator(".pg-program .pg-tile").evaluate_all("tiles => tiles.map(tile => tile.ariaLabel)")
    return [label.partition("indent ")[2] for label in labels]


def check(view):
    view.button("Check").click()
    view.finish()
    return view.root.get_attribute("data-result")


def fill(view, *fillings):
    for gap, filling in zip(view.root.get_by_role("textbox").all(), fillings, strict=True):
        gap.fill(filling)


def test_any_order_that_works_is_right_and_the_keyboard_alone_will_do(visit, site):
    learner = visit(site)
    page, puzzle = learner.open("a/"), learner.block("sum")
    puzzle.button("Check").click()
    expect(puzzle.status).to_contain_text("did not count as a try")
    for line in ("b = 3", "a = 2", "total = a + b", "total = a * b", "if a < b:"):
        puzzle.button(f"Use: {line}").press("Enter")
    for key in ("ArrowUp", "ArrowUp", "Tab", "ArrowRight", "Tab", "Delete"):
        page.keyboard.press(key)
    assert code(puzzle) == ["0: b = 3", "0: a = 2", "0: if a < b:", "1: total = a + b"]
    expect(page.locator("body > [aria-live]")).to_have_text("Taken out: total = a * b")
    assert check(puzzle) == "correct"
    page.reload()
    puzzle.expect_result("correct")
    puzzle.root.get_by_role("button", name="Line 4 of 4").press("ArrowLeft")
    expect(puzzle.root).to_have_attribute("data-changed", "")
    assert check(puzzle) == "incorrect"
    expect(puzzle.root.locator(".pg-error-line")).to_contain_text("total = a + b")
    puzzle.button("Reset").click()
    assert code(puzzle) == []
    puzzle.button("Undo").click()
    assert len(code(puzzle)) == 4


def test_a_mouse_drags_in_across_and_out_and_a_double_click_takes_one_line(visit, site):
    learner = visit(site)
    mouse, puzzle = learner.open("a/").mouse, learner.block("sum")

    def drag(line, to, right=0):
        box, goal = (
            puzzle.root.locator("[data-tile]").filter(has_text=line).bounding_box(),
            puzzle.root.locator(to).bounding_box(),
        )
        mouse.move(box["x"] + 200, box["y"] + 10)
        mouse.down()
        mouse.move(box["x"] + 200 + right, goal["y"] + 5, steps=8)
        mouse.up()

    puzzle.button("Use: a = 2").dblclick()
    assert code(puzzle) == ["0: a = 2"]
    drag("total = a * b", ".pg-tile-tools", right=30)
    assert code(puzzle) == ["0: a = 2", "1: total = a * b"]
    check(puzzle)
    expect(puzzle.status).to_contain_text("Not a product.")
    drag("a = 2", ".pg-pool")
    assert code(puzzle) == ["1: total = a * b"]


def test_a_finger_drags_by_the_grip_and_all_fits_a_phone(visit, site):
    learner = visit(site, **PHONE)
    page, puzzle = learner.open("a/"), learner.block("sum")
    for line in ("b = 3", "a = 2"):
        puzzle.button(f"Use: {line}").tap()
    puzzle.button("Indent").tap()
    upper, lower = (grip.bounding_box() for grip in puzzle.root.locator(".pg-program .pg-grip").all())
    screen = page.context.new_cdp_session(page)
    for kind, y in [("touchStart", upper["y"]), ("touchMove", upper["y"] + 20), ("touchMove", lower["y"] + 10)]:
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": upper["x"] + 15, "y": y + 15}]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(puzzle.root.locator(".pg-program .pg-tile")).to_have_text(["a = 2", "b = 3"])
    assert (code(puzzle), violations(page)) == (["1: a = 2", "0: b = 3"], [])


def test_any_filling_that_works_is_right_and_each_comes_back_to_its_own_gap(visit, site):
    learner = visit(site)
    page, gaps = learner.open("a/"), learner.block("gaps")
    gaps.textbox("Gap 1, in line 1").fill(" x")
    gaps.button("Check").click()
    expect(gaps.status).to_contain_text("Gap 2 is still empty")
    gaps.textbox("Gap 1, in line 1").press("Enter")
    page.keyboard.type("min(x, 9)\n")
    page.keyboard.type("x + 3\n")
    gaps.expect_result("correct")
    page.reload()
    expect(gaps.textbox("Gap 2, in line 2")).to_have_value("min(x, 9)")
    fill(gaps, "x", "y", "1")
    assert check(gaps) == "incorrect"
    expect(gaps.root.locator(".pg-error-line")).to_have_attribute("data-line", "2")


def test_a_notebooks_later_cell_goes_by_what_passed(visit, site):
    learner = visit(site)
    learner.open("b/")
    fill(learner.block("gaps"), "a = 'mine'; b", "b", "5")
    assert (check(learner.block("gaps")), learner.block("below").run()) == ("correct", "'mine'\n")


def test_misses_are_reviewed_exported_and_reported(visit, site, tmp_path):
    learner = visit(site)
    page, puzzle, gaps = learner.open("a/"), learner.block("sum"), learner.block("gaps")
    use(puzzle, "a = 2", "b = 3", "total = a * b")
    fill(gaps, "a", "a", "4")
    assert [check(puzzle), check(gaps)] == ["incorrect"] * 2
    page.clock.set_fixed_time(datetime.now(UTC) + timedelta(days=2))
    learner.open("")
    use(puzzle, "b = 3", "a = 2", "total = a + b")
    fill(gaps, "a", "a", "5")
    assert [check(puzzle), check(gaps)] == ["correct"] * 2
    with page.expect_download() as download:
        page.get_by_role("button", name="Export progress").click()
    download.value.save_as(tmp_path / "class/one.json")
    assert json.loads((tmp_path / "class/one.json").read_text())["version"] == 1
    assert playground(tmp_path, "report", "class", "--csv", "report.csv").returncode == 0
    cells = [cell for row in csv.reader((tmp_path / "report.csv").open(encoding="utf-8-sig")) for cell in row]
    assert {"parsons", "blanks", "a = 2\nb = 3\ntotal = a * b", "a = 2\ntotal = max(a, 4)"} <= set(cells)


def test_an_authors_mended_line_loses_nothing(visit, tmp_path):
    with serving(build(verified_course(tmp_path, COURSE))) as address:
        learner = visit(address)
        page, puzzle = learner.open("a/"), learner.block("sum")
        use(puzzle, "a = 2", "b = 3", "total = a + b")
        assert check(puzzle) == "correct"
        replace_in(tmp_path / "lessons/a.md", "total = a + b", "total = b + a")
        build(tmp_path)
        page.reload()
        puzzle.finish()
        puzzle.expect_result("correct")
        assert code(puzzle)[-1] == "0: total = b + a"
        saved = [json.loads(text) for text in page.evaluate("Object.values(localStorage)") if "attempts" in text]
        assert [attempt["revealed"] for attempt in saved[0]["attempts"]] == [False, False]


def test_a_printed_puzzle_offers_all_its_lines_whatever_was_done_with_them(visit, site):
    learner = visit(site)
    page, puzzle = learner.open("a/"), learner.block("sum")
    page.emulate_media(media="print")
    untouched = puzzle.root.inner_text()
    page.emulate_media(media="screen")
    use(puzzle, "a = 2", "b = 3")
    page.emulate_media(media="print")
    assert (puzzle.root.inner_text(), untouched.count("b = 3")) == (untouched, 1)
