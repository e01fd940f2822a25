import base64
import json

import pytest
from playwright.sync_api import expect

AGENT = "def divide(n):\n    return 'theirs'\n"


@pytest.fixture
def sender(visit, plain_site):
    visitor = visit(plain_site)
    visitor.open("cells/")
    return visitor


def share(view):
    view.button("Share").click()
    return view.textbox("Link to this edit").input_value()


def change_file(page, name, text):
    page.get_by_role("button", name="Files").first.click()
    page.get_by_role("combobox", name="File").select_option(f"cells/{name}")
    page.get_by_role("textbox", name=name).press("ControlOrMeta+a")
    page.keyboard.insert_text(text)
    page.get_by_role("button", name="Close").click()


def link_of(site, version, **content):
    return f"{site}cells/#share={version}.{base64.urlsafe_b64encode(json.dumps(content).encode()).decode()}"


def test_a_link_carries_the_controls_and_asks_before_it_replaces_ones_own(sender, visitor):
    sender.block("bound").root.get_by_role("combobox").select_option("b")
    link = share(sender.block("bound"))
    bound = visitor.block("bound")
    visitor.page.goto(link)
    expect(bound.root.get_by_role("combobox")).to_have_value("b")
    bound.expect_state("idle")
    bound.button("Undo").click()
    expect(bound.root.get_by_role("combobox")).to_have_value("a")

    bound.root.get_by_role("checkbox").check()
    assert bound.finish() == "True a\n"
    visitor.page.goto(link)
    expect(bound.root).to_contain_text('word = "b"')
    expect(bound.root.get_by_role("checkbox")).to_be_checked()
    bound.button("Replace my draft").click()
    assert bound.run() == "False b\n"


def test_a_links_files_are_shown_and_never_taken_unasked(sender, visitor):
    change_file(sender.page, "agent.py", AGENT)
    sender.block("a").write("print(divide(1), open('data.txt').read())")
    link = share(sender.block("a"))
    cell, page = visitor.block("a"), visitor.page
    page.goto(link)
    expect(cell.root).to_contain_text("return 'theirs'")
    cell.button("Leave it").click()
    expect(page.get_by_role("button", name="Files", exact=True)).to_be_visible()
    expect(cell.textbox("Code")).to_have_text("print('a')")

    change_file(page, "agent.py", "divide = lambda n: 'mine'")
    change_file(page, "data.txt", "my data")
    page.goto(link)
    expect(cell.root).to_contain_text("replace your own changes to agent.py.")
    cell.button("Replace my draft").click()
    cell.expect_state("idle")
    cell.button("Undo").click()
    assert cell.run("print(divide(1))") == "mine\n"
    page.goto(link)
    cell.button("Replace my draft").click()
    assert cell.run() == "theirs my data\n"


def test_both_sides_are_told_of_a_file_that_is_too_long(sender, visitor):
    change_file(sender.page, "data.txt", "long " * 10_000)
    change_file(sender.page, "agent.py", AGENT)
    link = share(sender.block("a"))
    expect(sender.block("a").root).to_contain_text("Too long for a link, and left out: data.txt.")
    assert len(link) < 1000
    visitor.page.goto(link)
    expect(visitor.block("a").root).to_contain_text("return 'theirs'")
    expect(visitor.block("a").root).to_contain_text("left out: data.txt.")


def test_a_link_on_show_goes_once_it_no_longer_carries_the_edit(sender):
    cell = sender.block("a")
    for change in (lambda: cell.write("1"), lambda: change_file(sender.page, "data.txt", "new")):
        share(cell)
        change()
        expect(cell.textbox("Link to this edit")).to_have_count(0)


def test_a_link_pasted_into_the_open_lesson_warns_until_the_cell_has_run(visitor):
    page = visitor.open("cells/")
    cell = visitor.block("a")
    visitor.block("b").run()
    page.goto(link_of(visitor.site, 1, cell="a", edits=[["cell", "print('old link')"]]))
    expect(cell.textbox("Code")).to_have_text("print('old link')")
    visitor.block("limited").run()
    expect(cell.root).to_contain_text("has not run")
    expect(visitor.block("b").log).to_have_text("b\n")
    assert cell.run() == "old link\n"
    expect(cell.root).not_to_contain_text("has not run")


@pytest.mark.parametrize("path", ["cells/../outside.py", "/lib/json.py", "json.py"])
def test_a_link_with_a_file_outside_the_examples_is_damaged(visitor, path):
    files = [{"path": path, "text": ""}]
    visitor.page.goto(link_of(visitor.site, 2, cell="a", edits=[], values=[], files=files, leftOut=[]))
    expect(visitor.page.get_by_role("alert")).to_contain_text("damaged")
