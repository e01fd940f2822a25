"""Whole programs, errors, dialogues and choices about code, as a learner meets them."""

import json

import pytest
from playwright.sync_api import expect

from tests.support import block, part, predict, verified_course, with_settings

SHOUT = "print(input('Name? ').upper())"
CHECKS = "".join(
    part(f"check | {name}", code=f"assert printed == '{name.upper()}\\n'", options=[f"stdin: [{name}]"])
    for name in ("Ada", "Bob")
)
STAGE = part("check", code="assert printed == '!\\n'") + part("solution", code="print('!')")
COURSE = {
    "mkdocs.yml": with_settings("strict_marking: true"),
    "lessons/a.md": block("exercise", "shout", None, ["time_limit: 3"], CHECKS + part("solution", code=SHOUT))
    + block("exercise", "next", None, ["after: shout", "stdin: x"], STAGE)
    + block(
        "exercise",
        "named",
        "print(ask())",
        ["edit: ask", "stdin: [Ada]"],
        part("check", code="assert 'ADA' in output") + part("solution", code="def ask(): return input().upper()"),
    )
    + block(
        "exercise",
        "bark",
        "Dog().bark()",
        ["edit: Dog.bark"],
        part("check", code="assert Dog().bark()") + part("solution", code="def bark(self): return 1"),
    )
    + block("predict", "one", "print('a')\nprint(int('x'))", ["raises: ValueError"])
    + block("predict", "two", "print('a')\nprint(int('1'))")
    + block("predict", "talk", "print('Hi', input('Name? '))", ["stdin: [Ada]"])
    + block("run", "dice", "import random\nprint(random.random())", ["varies: true"])
    + block("choice", "spaces", rest="- [ ] None of the above\n- [x] `a b`\n- [ ] `a  b`\n- [ ] `ab`"),
    "lessons/b.md": "---\nsolutions: hidden\n---\n"
    + block("exercise", "shout", None, [], CHECKS + part("solution", code=SHOUT))
    + block("exercise", "next", None, ["after: shout", "stdin: x"], STAGE),
    "examples/a/agent.py": "def ask():\n    return input()\n\n\nclass Dog:\n    def bark(self):\n        pass\n",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory, publish):
    return publish(verified_course(tmp_path_factory.mktemp("programs"), COURSE))


@pytest.fixture
def learner(visit, site):
    visitor = visit(site)
    visitor.open("a/")
    return visitor


def check(view, code, editor="Code"):
    view.write(code, editor)
    view.button("Check").click()
    view.finish()


def test_run_asks_for_input_and_check_never_does(learner):
    view = learner.block("shout")
    view.write("import sys\nprint(input('Name? ').upper().replace('B', ''))\nsys.exit()")
    view.button("Run").click()
    view.textbox("Name?").fill("eve")
    view.button("Send").click()
    assert (view.finish(), view.status.inner_text()) == ("Name? eve\nEVE\n", "")
    view.button("Check").click()
    view.expect_result("incorrect")
    expect(view.status).to_contain_text("Expected: 'BOB\\n'")
    assert view.status.locator("dt, dd").all_inner_texts() == ["Input", "Bob", "Printed", "Name? \nO\n"]
    check(view, "name = input()\nwhile name == 'Bob': pass")
    expect(view.status).to_contain_text('with the input "Bob"')
    check(view, SHOUT)
    view.expect_result("correct")

    view = learner.block("named")
    check(view, "def ask(): return input()", "ask")
    view.expect_result("incorrect")
    check(view, "def ask(): return input().upper()", "ask")
    view.expect_result("correct")


def test_an_error_in_a_method_is_marked_at_its_line_of_the_editor(learner):
    view = learner.block("bark")
    check(view, "def bark(self):\n    return woof", "Dog.bark")
    expect(view.status).to_contain_text("NameError on line 2")
    expect(view.root.locator(".pg-error-line")).to_have_text("return woof")


@pytest.mark.parametrize(("lesson", "after_a_skip"), [("a/", SHOUT), ("b/", "# mine")])
def test_a_later_stage_starts_from_the_learners_program(learner, lesson, after_a_skip):
    learner.open(lesson)
    first, later = learner.block("shout"), learner.block("next").textbox("Code")
    expect(later).to_have_text("")
    first.write("# mine")
    expect(later).to_have_text("# mine")
    first.button("Skip").click()
    expect(later).to_have_text(after_a_skip)


def test_a_prediction_that_raises_looks_like_any_other(learner):
    raising, other = learner.block("one"), learner.block("two")
    expect(raising.button("Check")).to_be_visible()
    assert raising.root.inner_text().replace("one", "two").replace("'x'", "'1'") == other.root.inner_text()
    assert raising.root.bounding_box()["height"] == other.root.bounding_box()["height"]
    predict(raising, "a")
    raising.expect_result("incorrect")
    predict(raising, "a\nValueError: invalid literal")
    raising.expect_result("correct")
    assert "ValueError" in raising.run()


def test_a_dialogue_shows_its_input_and_asks_for_what_is_printed(learner):
    view = learner.block("talk")
    expect(view.root.locator("pre.pg-stdin")).to_have_text("Ada")
    assert json.loads(view.root.get_attribute("data-spec"))["answer"] == "Hi Ada"
    for answer, result in [("Hi Ada", "correct"), ("Ada", "incorrect"), ("Name? Ada\nHi Ada", "correct")]:
        predict(view, answer)
        view.expect_result(result)
    assert view.run() == "Name? Ada\nHi Ada\n"


def test_a_block_that_varies_says_so_and_shows_no_stored_output(learner):
    view = learner.block("dice")
    expect(view.root).to_contain_text("will differ from run to run")
    assert view.run() != view.run()
    expect(view.root).not_to_contain_text("erified")


def test_options_that_differ_in_spaces_look_different_and_none_of_the_above_is_last(visit, site):
    for _ in range(4):
        visitor = visit(site)
        visitor.open("a/")
        view = visitor.block("spaces")
        expect(view.root.locator(".pg-option").last).to_contain_text("None of the above")
    assert len({code.bounding_box()["width"] for code in view.root.locator(".pg-option code").all()}) == 3
