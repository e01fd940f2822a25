import pytest
from playwright.sync_api import expect

from playground.model.config import open_config
from playground.model.course import load_course
from tests.support import ROOT, predict

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
CUT_TABLES = """[...document.querySelectorAll("article table")]
  .filter((table) => [table, table.closest(".pg-scroll, .md-typeset__scrollwrap")].some(
    (box) => box && box.scrollWidth > box.clientWidth))
  .map((table) => table.rows[0].innerText)"""


@pytest.fixture
def phone(visit, plain_site):
    return visit(plain_site, **PHONE)


def test_every_table_of_the_lessons_fits(visit, publish):
    visitor = visit(publish(ROOT), **PHONE)
    for url in [*(lesson.url for lesson in load_course(open_config(ROOT)).lessons), "progress/"]:
        page = visitor.open(url)
        page.evaluate("document.fonts.ready")
        assert page.evaluate(CUT_TABLES) == [], url


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        (["question", "given", "by meaning", "by words", "wanted"], ["Is it paid?", *["expenses.txt"] * 4]),
        (["one", "other"], ["content[2].input.query:", "tool_calls[0].function.arguments:"]),
    ],
)
def test_a_wide_table_in_a_picture_fits(phone, columns, row):
    page = phone.open("cells/")
    picture = {"kind": "table", "title": "Wide", "columns": columns, "rows": [row], "tones": ["good"]}
    phone.block("a").root.locator(".pg-pictures").evaluate(
        "(host, picture) => host.append(...Playground.drawPictures([picture]))", picture
    )
    expect(page.get_by_role("cell")).to_contain_text(row)
    assert page.evaluate(CUT_TABLES) == []


def test_files_is_in_the_header_of_a_lesson_and_covers_no_text(phone):
    page = phone.open("cells/")
    files = page.get_by_role("button", name="Files", exact=True)
    in_header = page.locator(".md-header").locator(files)
    in_header.click()
    page.get_by_role("button", name="Close").click()
    expect(in_header).to_be_focused()
    page.get_by_role("link", name="Onward").click()
    expect(phone.block("half").root).to_be_visible()
    expect(files).to_have_count(1)
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(in_header).to_have_count(0)
    expect(files).to_be_in_viewport()


def test_an_editor_names_no_keys(phone):
    phone.open("cells/")
    phone.block("a").write("1")
    expect(phone.block("a").root.get_by_text("Enter runs")).to_be_hidden()


def test_a_checks_message_keeps_its_lines_and_wraps(phone):
    page = phone.open("questions/")
    three = phone.block("three")
    three.button("Check").click()
    message = three.root.locator(".pg-message")
    text = f"Called: f(3)\nExpected: 6\nGot: {'7' * 300}"
    message.evaluate("(element, text) => { element.textContent = text }", text)
    assert message.inner_text() == text
    box = message.bounding_box()
    assert box["x"] + box["width"] < page.viewport_size["width"]
    assert message.evaluate("element => element.scrollWidth <= element.clientWidth")


def test_a_mark_loses_its_colour_once_the_work_has_changed(phone):
    phone.open("questions/")
    half, unmarked = phone.block("half"), phone.block("strict")
    colours = """(block) => [
      getComputedStyle(block).borderColor, getComputedStyle(block.querySelector(".pg-badge")).color]"""
    predict(half, "0.5")
    assert half.root.evaluate(colours) != unmarked.root.evaluate(colours)
    half.root.evaluate("(block) => block.toggleAttribute('data-changed', true)")
    assert half.root.evaluate(colours) == unmarked.root.evaluate(colours)
