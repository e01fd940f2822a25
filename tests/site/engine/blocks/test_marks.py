"""A mark belongs to the work that was checked."""

import pytest
from playwright.sync_api import expect

from playground.model.config import open_config
from playground.model.course import load_course
from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import build, playground, predict, replace_in

CHANGED = "has changed since it was checked"


def pick(view, *options):
    for option in ("Red", "Green", "Orange", "Blue"):
        view.root.get_by_role("checkbox", name=option).set_checked(option in options)


def check(view, code):
    view.write(code, "LIMIT")
    view.button("Check").click()
    view.finish()


def record_of(page, block_id):
    return page.evaluate(
        'id => JSON.parse(Object.entries(localStorage).find(([key]) => key.endsWith(`,"${id}"]`))[1])', block_id
    )


def solve(visitor, course, *ids):
    visitor.open("questions/")
    for block in load_course(open_config(course)).blocks:
        if block.id in ids:
            walk_through(block, visitor.block(block.id))


def move(view, step, way):
    view.root.locator("[data-step]", has_text=step).get_by_role("button", name=way).click()


EDITS = {
    "half": (
        lambda view: view.textbox("Your prediction").fill("9"),
        lambda view: view.textbox("Your prediction").fill("0.5"),
    ),
    "warm": (lambda view: pick(view, "Blue"), lambda view: pick(view, "Red", "Orange")),
    "steps": (lambda view: move(view, "First", "Move down"), lambda view: move(view, "First", "Move up")),
    "three": (lambda view: view.write("LIMIT = 9", "LIMIT"), lambda view: view.write("LIMIT = 3", "LIMIT")),
}


def test_changed_work_says_so_until_it_is_changed_back(plain_course, visitor):
    solve(visitor, plain_course, *EDITS)
    for name, (spoil, _) in EDITS.items():
        spoil(visitor.block(name))
    for _ in ("at once", "after a reload"):
        for view in map(visitor.block, EDITS):
            expect(view.status).to_contain_text(CHANGED)
            expect(view.status).not_to_contain_text("Correct")
            expect(view.root.locator(".pg-badge")).to_have_text("Changed")
        visitor.page.reload()
    for name, (_, restore) in EDITS.items():
        restore(view := visitor.block(name))
        expect(view.status).to_contain_text("Correct")
        expect(view.status).not_to_contain_text(CHANGED)


def test_an_import_of_other_work_says_so_too(visit, plain_site):
    here, elsewhere = visit(plain_site), visit(plain_site)
    for visitor in (here, elsewhere):
        visitor.open("questions/")
    predict(here.block("half"), "0.5")
    elsewhere.block("half").textbox("Your prediction").fill("7")
    with elsewhere.open().expect_download() as download:
        elsewhere.page.get_by_role("button", name="Export progress").click()
    here.open().locator("input[type=file]").set_input_files(download.value.path())
    expect(here.page.get_by_role("button", name="Undo")).to_be_visible()
    here.open("questions/")
    expect(here.block("half").textbox("Your prediction")).to_have_value("7")
    expect(here.block("half").status).to_contain_text(CHANGED)


def test_feedback_on_wrong_work_stays_while_it_is_mended(visitor):
    visitor.open("questions/")
    check(view := visitor.block("three"), "LIMIT = 4")
    view.write("LIMIT = 5", "LIMIT")
    for words in (CHANGED, "Not three."):
        expect(view.status).to_contain_text(words)


def test_stopping_a_check_leaves_the_mark(visitor):
    page = visitor.open("questions/")
    view = visitor.block("three")
    view.write("LIMIT = 3", "LIMIT")
    view.button("Check").click()
    view.expect_result("correct")
    view.write("print('looping')\nwhile True: pass", "LIMIT")
    view.button("Check").click()
    expect(view.log).to_contain_text("looping")
    view.button("Stop").click()
    view.expect_state("stopped")
    view.write("LIMIT = 3", "LIMIT")
    page.reload()
    expect(view.status).to_have_text("Correct when you last checked it.")


@pytest.mark.parametrize("name", EDITS)
def test_a_double_click_on_check_is_one_try(visitor, name):
    page = visitor.open("questions/")
    view = visitor.block(name)
    if name != "steps":
        EDITS[name][0](view)
    view.button("Check").dblclick()
    view.expect_result("incorrect")
    expect(view.root).not_to_have_attribute("data-state", "running")
    record = record_of(page, name)
    assert (record["misses"], len(record["attempts"])) == (1, 1)
    assert record["answer"] or record["drafts"]  # or an import would fill the blank with other work
    expect(view.status).to_contain_text("Not yet")


def test_the_second_click_of_a_double_click_picks_no_option_that_has_moved_under_it(visitor):
    page = visitor.open("questions/")
    pick(view := visitor.block("warm"), "Red", "Orange")
    view.button("Check").click()
    view.root.get_by_role("checkbox", name="Blue").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(view.root.get_by_role("checkbox", name="Blue")).not_to_be_checked()
    expect(view.status).to_contain_text("Correct")


def test_a_double_click_on_hint_opens_one(learner):
    learner.open("retrieval-as-a-tool/")
    view = learner.block("parental")
    view.button("Hint").dblclick()
    expect(view.secret("hint").locator("visible=true")).to_have_count(1)


def test_mended_typos_lose_no_mark_and_give_none(plain_course, visit):
    lesson = plain_course / "lessons/questions.md"
    typos = {"[x] Orange": "[x] Ornage", "[ ] Green": "[ ] Gren", "2. Second": "2. Secnod", "Not three.": "Not there."}
    for right, typo in typos.items():
        replace_in(lesson, right, typo)
    with serving(build(plain_course)) as address:
        visitor = visit(address)
        solve(visitor, plain_course, "warm", "steps", "three")
        visitor.block("three").write("LIMIT = 'tinkering'", "LIMIT")
        wrong = visitor.block("fixed")
        wrong.root.get_by_role("checkbox", name="Gren").check()
        wrong.button("Check").click()
        for right, typo in typos.items():
            replace_in(lesson, typo, right)
        build(plain_course)
        visitor.context.new_cdp_session(visitor.page).send("Network.clearBrowserCache")
        visitor.page.reload()
        for name in ("warm", "steps"):
            expect(visitor.block(name).status).to_contain_text("Correct.")
        expect(visitor.block("warm").root.get_by_role("checkbox", name="Orange")).to_be_checked()
        expect(wrong.status).to_contain_text("Not warm.")
        visitor.block("three").expect_result("correct")
        expect(visitor.block("three").status).to_contain_text(CHANGED)

        replace_in(lesson, "[x] Orange", "[x] Yellow")
        build(plain_course)
        visitor.page.reload()
        expect(visitor.block("warm").root).to_contain_text("The author has changed this checkpoint")
        visitor.block("warm").expect_result(None)


def test_work_follows_a_renamed_block_and_lesson(plain_course, visit):
    with serving(build(plain_course)) as address:
        visitor, newcomer = visit(address), visit(address)
        solve(visitor, plain_course, "half", "three")
        visitor.block("three").button("Share").click()
        fragment = visitor.block("three").root.locator(".pg-notice input").input_value().partition("#")[2]
        visitor.page.get_by_role("button", name="Mark lesson finished").click()
        with visitor.open().expect_download() as download:
            visitor.page.get_by_role("button", name="Export progress").first.click()

        lesson = (plain_course / "lessons/questions.md").rename(plain_course / "lessons/quiz.md")
        replace_in(lesson, "example: cells", "example: cells\nformerly: questions.md")
        replace_in(lesson, "id: three", "id: limit\n    formerly: three")
        replace_in(plain_course / "lessons/cells.md", "questions.md", "quiz.md")
        assert playground(plain_course, "check", "--update").returncode == 0
        build(plain_course)

        newcomer.open(f"quiz/#{fragment}")
        expect(newcomer.block("limit").textbox("LIMIT")).to_have_text("LIMIT = 3")
        newcomer.open().locator("input[type=file]").set_input_files(download.value.path())
        expect(newcomer.page.get_by_role("button", name="Undo")).to_be_visible()
        for learner in (visitor, newcomer):
            page = learner.open("quiz/")
            for name in ("half", "limit"):
                expect(learner.block(name).status).to_contain_text("Correct")
            expect(page.locator("pg-lesson-end")).to_have_attribute("data-status", "finished")
            assert [key for key in page.evaluate("Object.keys(localStorage)") if '"questions"' in key] == []
