"""Strict marking, declared wrong answers, hints and forms, as a learner meets them."""

import csv
import json

import pytest
from playwright.sync_api import expect

from playground.model.config import open_config
from playground.model.course import load_course
from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import block, build, part, playground, predict, replace_in, verified_course

LIST = "print('1. a.txt\\n2. not found\\nanswered: 1 of 2')"
FORM = "1. ___\n2. ___\nanswered: ___ of 2"
FORM_PART = part("form", f"```text\n{FORM}\n```")
COURSE = {
    "lessons/index.md": "# Home\n\n/// progress\n///\n",
    "lessons/a.md": "# A\n\n"
    + block("predict", "half", "print(4 / 2)", rest=part("wrong | 2", "Division gives a float."))
    + block("predict", "strict", "print(1 < 2)", ["strict: true"])
    + block("predict", "free", LIST)
    + block("predict", "form", LIST, rest=FORM_PART + part("wrong | 2. b.txt", "Not there.")),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return verified_course(tmp_path_factory.mktemp("predict"), COURSE)


@pytest.fixture
def visitor(visit, publish, folder):
    visitor = visit(publish(folder))
    visitor.open("a/")
    return visitor


def test_every_block_passes_its_walk_through(visitor, folder):
    for made in load_course(open_config(folder)).blocks:
        if made.checkpoint:
            walk_through(made, visitor.block(made.id))


def test_a_declared_answer_is_wrong_where_leniency_would_forgive_it(visitor):
    half = visitor.block("half")
    predict(half, "2.00")
    half.expect_result("correct")
    predict(half, "two")
    half.expect_result("incorrect")
    expect(half.status).to_contain_text("Division gives a float.")


def test_a_slip_in_the_form_costs_no_try(visitor):
    free = visitor.block("free")
    for answer, hint in [
        ("1) a.txt\n2) not found\nanswered: 1/2", "Start line 1 with a number and “.”"),
        ("1. a.txt\n2. not found\nanswered: 1/2", "line 3 in the form “___ of ___”"),
        ("1. a.txt 2. not found answered: 1 of 2", "a line of its own"),
    ]:
        predict(free, answer)
        expect(free.status).to_contain_text(hint)
        free.expect_result(None)


def test_a_form_is_filled_gap_by_gap_and_comes_back_on_reset(visitor):
    view = visitor.block("form")
    box = view.textbox("Your prediction")
    expect(box).to_have_value(FORM)
    box.click(position={"x": 150, "y": 12})
    box.press_sequentially("a.txt\nnot found\n")
    view.button("Check").click()
    expect(view.status).to_contain_text("Line 3 still has a gap")
    view.expect_result(None)
    box.press_sequentially("1")
    view.button("Check").click()
    view.expect_result("correct")
    view.button("Reset").click()
    expect(box).to_have_value(FORM)


def test_an_answer_from_before_the_form_keeps_its_mark(visit, tmp_path):
    lesson = "# A\n\n" + block("predict", "form", LIST, rest="MORE")
    folder = verified_course(tmp_path, {"lessons/a.md": lesson})
    answer = "1. a.txt\n2. not found\nanswered: one of two"  # right, though it does not fit the form
    with serving(build(folder)) as address:
        visitor = visit(address)
        page = visitor.open("a/")
        view = visitor.block("form")
        predict(view, answer)
        view.expect_result("correct")
        replace_in(folder / "lessons/a.md", "MORE", FORM_PART)
        build(folder)
        page.reload()
        assert json.loads(view.root.get_attribute("data-spec"))["form"] == FORM
        expect(view.textbox("Your prediction")).to_have_value(answer)
        view.expect_result("correct")
        expect(view.status).to_contain_text("Correct")


def test_the_report_keeps_a_strict_blocks_wrong_answers_apart(visitor, tmp_path):
    for answer in ("true", "TRUE", "1"):
        predict(visitor.block("strict"), answer)
        visitor.block("strict").expect_result("incorrect")
        expect(visitor.block("strict").status).to_contain_text(answer)
    page = visitor.open("")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export progress").click()
    download.value.save_as(tmp_path / "export.json")
    assert playground(tmp_path, "report", "export.json").returncode == 0
    with (tmp_path / "report.csv").open(encoding="utf-8-sig", newline="") as table:
        [row] = [row for row in csv.DictReader(table) if row["checkpoint"] == "strict"]
    assert [row[f"wrong_{rank}"] for rank in (1, 2, 3)] == ["1", "TRUE", "true"]
