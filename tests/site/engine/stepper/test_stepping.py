"""The stepper, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from tests.site.accessibility import violations
from tests.support import block, part, predict, verified_course

CALLS = """\
def double(n):
    twice = n * 2
    return twice
first = [1]
second = first
second.append(double(3))
print("one")
print("two", first)"""
TASK = (
    part("check | Small", code="assert half(4) == 2")
    + part("check | Odd", code="assert half(5) == 2.5")
    + part("solution", code="def half(n):\n    return n / 2")
)
COURSE = {
    "lessons/a.md": "# A\n\n"
    + block("run", "calls", CALLS)
    + block("run", "paused", "for n in (4, 5):\n    print(n)", ["pause_at: print", "visit: 2"])
    + block("predict", "count", "print('start')\nprint()\nfor n in range(3):\n    print(n, end=' ')")
    + block("predict", "fails", "def f():\n    return 1 / 0\nprint('a')\nf()", ["raises: ZeroDivisionError"])
    + block("predict", "asks", "name = input('Name? ')\nprint('Hi')\nprint(name)", ["stdin: Ada"])
    + block("predict", "value", "x = [1]\nx *= 2\nprint('done')", ["pause_at: 3", "ask: x"])
    + block("exercise", "half", None, ["edit: half"], TASK),
    "examples/a/agent.py": "def half(n):\n    result = n // 2\n    return result\n",
}
PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


class Stepper:
    def __init__(self, view):
        self.view, self.root = view, view.root.locator(".pg-stepper")
        self.slider = view.root.get_by_role("slider", name="Step", exact=True)
        self.line = self.root.locator(".pg-code [aria-current]")
        self.event = self.root.locator(".pg-step-event")
        self.calls = self.root.locator(".pg-call-name")
        self.notes = self.root.locator(".pg-notice:visible")

    def open(self, code=None, button="Step through"):
        if code:
            self.view.write(code)
        self.view.button(button).click()
        expect(self.view.root).not_to_have_attribute("data-state", "running")
        return self

    def press(self, *names):
        for name in names:
            self.view.button(name).click()

    def variable(self, name):
        return self.root.locator("dl > div").filter(has=self.root.page.locator(f"dt:text-is('{name}')")).locator("dd")


@pytest.fixture(scope="module")
def site(tmp_path_factory, publish):
    return publish(verified_course(tmp_path_factory.mktemp("stepper"), COURSE))


@pytest.fixture
def learner(visit, site):
    visitor = visit(site)
    visitor.open("a/")
    return visitor


def test_it_loads_on_first_use_and_goes_over_into_and_out(learner):
    cell = learner.block("calls")
    cell.run()
    assert [url for url in learner.requests if "stepper" in url] == []
    stepper = Stepper(cell).open()
    expect(cell.button("Back")).to_be_disabled()
    stepper.press("Forward", "Forward", "Forward", "Into", "Forward", "Forward")
    expect(stepper.line).to_have_text("return twice")
    expect(stepper.calls).to_have_text(["double() called from line 6", "Global variables"])
    expect(stepper.variable("twice")).to_have_text("6 new")
    stepper.press("Forward")
    expect(stepper.event).to_have_text("double returns 6.")
    stepper.press("Back", "Out")
    expect(stepper.line).to_have_text('print("one")')
    expect(stepper.variable("first")).to_have_text("list #1 [1, 6] changed")
    expect(stepper.variable("second")).to_contain_text("list #1 [1, 6] the same list as first")
    expect(stepper.variable("first").locator("mark")).to_have_text("6")
    expect(cell.log).to_have_text("")
    stepper.press("Over")
    expect(cell.log).to_have_text("one")
    expect(cell.button("Into")).to_be_disabled()
    stepper.press("Close")
    expect(cell.log).to_have_text("one\ntwo [1, 6]")
    expect(cell.button("Step through")).to_be_focused()


def test_the_keyboard_alone_does_it_and_a_screen_reader_hears_each_step(learner):
    cell, keyboard = learner.block("calls"), learner.page.keyboard
    stepper = Stepper(cell)
    cell.button("Step through").press("Enter")
    expect(stepper.slider).to_be_focused()
    for key in ["ArrowRight"] * 3 + ["Shift+ArrowRight", "Shift+ArrowLeft", "ArrowLeft"]:
        keyboard.press(key)
    expect(stepper.slider).to_have_attribute(
        "aria-valuetext", "Step 3 of 13. first is now [1]. Line 5 is next. second = first"
    )
    keyboard.press("End")
    for key in ("Tab", "Tab", "Tab", "ArrowUp", "ArrowUp", "Enter"):
        keyboard.press(key)
    expect(stepper.line).to_have_text('print("one")')
    expect(stepper.slider).to_be_focused()
    cell.button("Forward").press("Enter")
    expect(learner.page.locator("body > [aria-live]")).to_contain_text("Line 8 is next.")
    keyboard.press("Escape")
    expect(stepper.slider).to_have_count(0)


def test_a_line_of_output_leads_to_its_step_also_on_a_phone(visit, site):
    learner = visit(site, **PHONE)
    learner.open("a/")
    cell = learner.block("calls")
    stepper = Stepper(cell).open()
    stepper.root.get_by_text("Output still to come").tap()
    stepper.root.get_by_role("link", name="two [1, 6]").tap()
    expect(stepper.line).to_have_text('print("two", first)')
    assert violations(learner.page, "[data-cell=calls]") == []
    cell.log.get_by_role("link", name="one").tap()
    expect(cell.log).to_have_text("one")
    assert len({round(button.bounding_box()["y"]) for button in stepper.root.locator(".pg-row button").all()}) == 1


def test_it_follows_the_learners_edit_and_says_when_that_has_moved_on(learner):
    cell = learner.block("paused")
    stepper = Stepper(cell).open()
    expect(stepper.variable("n")).to_have_text("5 was 4")
    cell.write("x = '<b>'")
    expect(stepper.notes).to_contain_text("the code as it was")
    stepper.open()
    expect(stepper.notes).to_contain_text("never got to the line")
    stepper.press("Forward")
    expect(stepper.variable("x")).to_have_text("'<b>' new")
    stepper.open("a = b = [1]\nb = [1]\npass").press("Forward", "Forward")
    expect(stepper.root.locator("[data-changed-now] dt")).to_have_text("b")
    stepper.open("x = (")
    expect(cell.log).to_contain_text("SyntaxError")
    expect(stepper.slider).to_have_count(0)
    stepper.open("# nothing")
    expect(cell.status).to_contain_text("nothing to step through")


@pytest.mark.parametrize(
    ("name", "answer", "event", "so_far"),
    [
        ("count", "start\n0 2 3", "Line 4 has printed.", "start\n\n0 1 "),
        ("count", "start\n0 1 2\n3", "The code has ended.", "start\n\n0 1 2 "),
        ("fails", "a\nValueError", "Line 2 raises ZeroDivisionError('division by zero').", "a\n"),
        ("asks", "Hi\nBob", "Line 3 has printed.", "Name? Ada\nHi\nAda\n"),
    ],
)
def test_one_press_goes_from_a_wrong_prediction_to_the_step_that_refutes_it(learner, name, answer, event, so_far):
    question = learner.block(name)
    expect(question.button("Step through")).to_be_disabled()
    predict(question, answer)
    stepper = Stepper(question).open(button="Step to the first wrong line")
    expect(stepper.event).to_have_text(event)
    assert question.log.text_content() == so_far


def test_a_question_about_a_value_leads_to_its_step(learner):
    question = learner.block("value")
    expect(question.root).to_contain_text("What is x just before line 3 runs for the first time?")
    assert "[1, 1]" not in question.root.inner_text()
    predict(question, "[2]")
    expect(Stepper(question).open(button="Step to that point").variable("x")).to_contain_text("[1, 1]")


def test_an_exercise_steps_through_its_checks_calls_and_marks_nothing(learner):
    task = learner.block("half")
    stepper = Stepper(task).open()
    stepper.press("Forward")
    expect(stepper.variable("n")).to_contain_text("4")
    task.expect_result(None)
    task.button("Check").click()
    task.finish()
    stepper.open(button="Step through this check").press("Forward", "Forward", "Forward")
    expect(stepper.event).to_have_text("half returns 2.")
    expect(stepper.calls).to_have_text("half() called by a check")
    expect(stepper.variable("n")).to_have_text("5")
    expect(task.status).to_contain_text("1 of 2 checks pass")


def test_endless_and_bottomless_code_gives_its_steps_and_says_so(learner):
    cell = learner.block("calls")
    stepper = Stepper(cell).open("while True: pass")
    expect(stepper.notes).to_contain_text(re.compile("first 10,000 steps.*still running"))
    expect(stepper.slider).to_have_attribute("max", "10000")
    stepper.open("def down(n):\n    down(n + 1)\ndown(0)")
    expect(stepper.notes).to_contain_text("300 calls deep")
    stepper.slider.fill("500")
    expect(stepper.root).to_contain_text("237 more calls")
    stepper.slider.press("End")
    expect(stepper.event).to_have_text("The code has ended with RecursionError.")
    stepper.open("big = list(range(10**6))\npass").slider.press("End")
    stepper.root.get_by_role("button", name="Show more of big").click()
    expect(stepper.variable("big")).to_contain_text("39, … 999960 more]")
    assert cell.run("print('still works')") == "still works\n"


def test_input_a_late_import_and_an_event_loop_are_followed(learner):
    cell = learner.block("calls")
    stepper = Stepper(cell)
    cell.write(
        "import asyncio\nname = input('Name? ')\nimport fractions\nasync def main():\n    await asyncio.sleep(0.01)\n"
        "    print(name)\nasyncio.run(main())\nhalf = fractions.Fraction(1, 2)\nawait asyncio.gather(main())"
    )
    cell.button("Step through").dblclick()
    cell.textbox("Name?").fill("Ada")
    cell.textbox("Name?").press("Enter")
    cell.expect_state("done")
    stepper.slider.press("End")
    expect(stepper.notes).to_have_count(0)
    expect(stepper.variable("half")).to_contain_text("Fraction(1, 2)")
    for printing in (-1, 2):
        cell.log.get_by_role("link").nth(printing).click()
        stepper.press("Back")
        expect(stepper.line).to_have_text("print(name)")
        expect(stepper.calls.first).to_contain_text("main()")


def test_without_its_script_the_run_is_shown_and_a_second_try_works(learner):
    learner.page.route("**/stepper.*.js", lambda route: route.abort())
    cell = learner.block("calls")
    stepper = Stepper(cell).open()
    expect(cell.status).to_contain_text("could not be loaded")
    expect(cell.log).to_contain_text("two")
    learner.page.unroute("**/stepper.*.js")
    expect(stepper.open().slider).to_be_visible()
    learner.expect_faults("stepper")
