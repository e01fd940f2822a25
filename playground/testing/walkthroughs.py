"""What a learner does with each kind of block, and what must then happen."""

import json
import re
from collections.abc import Callable
from dataclasses import replace
from functools import singledispatch
from typing import Any

from playwright.sync_api import expect

from ..model.blocks import Blanks, Block, Cell, Choice, Exercise, Order, Parsons, Predict, Reflect, Run
from ..model.blocks.code_lines import CodeLine
from ..model.marking import GAP, Question, answer_showing, ending_with
from ..model.stored_output import visible
from ..model.text import diff, unix_lines
from .visitor import BlockView


@singledispatch
def walk_through(block: Block, view: BlockView) -> None:
    """Use a block as a learner would, and raise AssertionError if the page does not answer as it should.

    A kind with no walk-through of its own gets this one, of what all blocks share.
    """
    view.root.page.wait_for_load_state("domcontentloaded")
    is_defined = view.root.evaluate("element => element.matches(':defined')")
    assert is_defined, f"the page has no element for `{block.kind}`"
    if block.checkpoint:
        _hints_and_skip(block, view)
    elif isinstance(block, Cell):
        _run_and_compare(block, view, "run")


@walk_through.register
def _run(block: Run, view: BlockView) -> None:
    verified = view.root.locator(".pg-verified")
    if not block.stores_output:
        expect(view.root.locator(".pg-remark")).to_be_visible()
    elif block.expected:
        expect(verified).to_contain_text(block.output_name)
        data = _data_of(view)
        assert (data["expected"] if data["shown"] else unix_lines(verified.locator("pre").text_content() or "")) in (
            block.expected,
            visible(block.expected),
        )
    expect(view.log).to_have_count(0)
    if block.options.endless:
        view.action("run").click()
        view.action("stop").click()
        view.expect_state("stopped")
    else:
        _run_and_compare(block, view, "run")
    _step_to_pause(block, view)


def _data_of(view: BlockView) -> Any:
    return json.loads(view.root.get_attribute("data-spec") or "")


@walk_through.register
def _predict(block: Predict, view: BlockView) -> None:
    def answer(text: str, result: str) -> None:
        view.root.locator(".pg-answer textarea").fill(text)
        view.action("check").click()
        _expect_mark(view, result)

    verified = view.root.locator(".pg-verified")
    question = _question_on_page(block, view) if block.options.stdin else block.question
    right = ending_with(question.answer, question.error)
    expect(view.action("run")).to_be_disabled()
    if block.form:
        expect(view.root.locator(".pg-answer textarea")).to_have_value(block.form)
    # Filled into the form, or else one line too many: neither is taken for a slip in the layout.
    number = "987654321" if "987654321" not in right else "123456789"
    answer(GAP.sub(number, block.form) if block.form else f"{right}\n{number}", "incorrect")
    expect(verified).to_be_hidden()
    expect(view.secret("explain")).to_be_hidden()
    for wrong in filter(None, (answer_showing(position, question) for position in range(len(block.wrong)))):
        answer(wrong, "incorrect")
        expect(view.status.locator('[data-secret="wrong"]').first).to_be_visible()
    _hints_and_skip(block, view)
    expect(verified).to_be_visible()
    answer(right, "correct")
    if not block.options.ask:
        _run_and_compare(block, view, "run")
    _step_to_pause(block, view)


def _question_on_page(block: Predict, view: BlockView) -> Question:
    """Only the build knows which part of a stored dialogue was typed."""
    data = _data_of(view)
    return replace(block.question, answer=data["answer"], others=data["others"])


@walk_through.register
def _choice(block: Choice, view: BlockView) -> None:
    def pick(numbers: list[int], result: str) -> None:
        for number in range(len(block.choices)):
            box = view.root.locator(f'[data-option="{number}"] input').first
            if number in numbers or len(block.right) > 1:
                box.set_checked(number in numbers)
        view.action("check").click()
        _expect_mark(view, result)
        expect(view.status.locator('[data-secret="why"]')).to_have_count(len(numbers))

    right = [number for number, choice in enumerate(block.choices) if choice.right]
    for number in range(len(block.choices)):
        if [number] != right:
            pick([number], "incorrect")
    _hints_and_skip(block, view)
    pick(right, "correct")


@walk_through.register
def _order(block: Order, view: BlockView) -> None:
    view.action("check").click()
    _expect_mark(view, "incorrect")
    _hints_and_skip(block, view)
    order = block.shuffled
    for target, step in enumerate(block.steps):
        for _ in range(order.index(step) - target):
            view.root.locator(f'[data-step="{block.shuffled.index(step)}"] .pg-move').first.click()
        order.insert(target, order.pop(order.index(step)))
    view.action("check").click()
    _expect_mark(view, "correct")


@walk_through.register
def _reflect(block: Reflect, view: BlockView) -> None:
    view.action("compare").click()
    expect(view.secret("answer")).to_be_hidden()
    _hints_and_skip(block, view)
    view.root.locator(".pg-answer textarea").fill("My own words.")
    view.action("compare").click()
    expect(view.secret("answer")).to_be_visible()
    view.action("had_it").click()
    view.expect_result("correct")


@walk_through.register
def _exercise(block: Exercise, view: BlockView) -> None:
    def solve() -> None:
        for name, text in block.solution.items():
            view.write(text, view.root.page.evaluate("PLAYGROUND_COURSE.strings.code") if block.has_no_edit else name)

    _step_to_pause(block, view)
    _fail(view)
    _get_help_and_solve(block, view, solve)


@walk_through.register
def _parsons(block: Parsons, view: BlockView) -> None:
    def arrange(lines: list[CodeLine]) -> None:
        view.action("reset").click()
        offered: list[str | None] = [line.text for line in block.shuffled]
        level = block.movable[0].level
        for line in lines:
            tile = offered.index(line.text)
            offered[tile] = None
            view.root.locator(f'[data-tile="{tile}"] .pg-tile').click()
            move = "parsons_indent" if line.level > level else "parsons_unindent"
            for _ in range(abs(line.level - level)):
                view.root.locator(f'[data-move="{move}"]').click()
            level = line.level

    arrange(block.shuffled_solution)
    _fail(view)
    for distractor in block.distractors:
        arrange(distractor.misled[block.fixed :])
        if _fail(view) and distractor.feedback and block.shows_answer:
            expect(view.status.locator('[data-secret="wrong"]')).to_have_attribute("data-about", distractor.text)
    _get_help_and_solve(block, view, lambda: arrange(block.movable))


@walk_through.register
def _blanks(block: Blanks, view: BlockView) -> None:
    def fill(fillings: list[str]) -> None:
        for gap, filling in zip(view.root.locator(".pg-blanks input").all(), fillings, strict=True):
            gap.fill(filling)

    if all(block.fillings):
        view.action("check").click()
        expect(view.status).not_to_be_empty()
        view.expect_result(None)
    fill(["___"] * len(block.fillings))
    _fail(view)
    _get_help_and_solve(block, view, lambda: fill(block.fillings))


def _fail(view: BlockView) -> bool:
    """Check code that is wrong. Returns whether it was marked, which code that loops for ever is not."""
    view.action("check").click()
    view.finish()
    if is_marked := view.root.get_attribute("data-state") != "stopped":
        _expect_mark(view, "incorrect")
    return is_marked


def _get_help_and_solve(block: Exercise, view: BlockView, solve: Callable[[], None]) -> None:
    expect(view.secret("answer")).to_be_hidden()
    _hints_and_skip(block, view)
    if block.shows_answer:
        view.action("solution").click()
    expect(view.secret("answer")).to_be_visible(visible=block.shows_answer)
    solve()
    _run_and_compare(block, view, "check")
    _expect_mark(view, "correct")


def _step_to_pause(block: Cell, view: BlockView) -> None:
    if block.pause:
        view.action("step_through").click()
        _type_input(block, view)
        current = view.root.locator(".pg-stepper .pg-code [aria-current]")
        expect(current.filter(has_text=block.pause["text"]).first).to_be_visible()


def _expect_mark(view: BlockView, result: str) -> None:
    """The mark, and feedback that agrees with it."""
    actual = view.root.get_attribute("data-result")
    assert actual == result, f"marked {actual}, not {result}. The page says: {view.status.inner_text()}"
    expect(view.status.locator(".pg-verdict")).to_have_attribute("data-tone", "good" if result == "correct" else "bad")


def _hints_and_skip(block: Block, view: BlockView) -> None:
    for number in range(len(block.hints)):
        expect(view.secret("hint").nth(number)).to_be_hidden()
        view.action("hint").click()
        expect(view.secret("hint").nth(number)).to_be_visible()
    view.action("skip").click()
    view.expect_result("skipped")
    if block.explanation and block.shows_answer:
        expect(view.secret("explain")).to_be_visible()
    view.action("reset").click()
    view.expect_result(None)
    view.action("skip").click()


def _type_input(block: Cell, view: BlockView) -> None:
    """Answer each prompt as the author did, until the run has ended."""
    prompt = view.root.locator(".pg-input input")
    ended = view.root.and_(view.root.page.locator(':not([data-state="running"])'))
    lines = iter(block.given["stdin"] if isinstance(block, Exercise) else block.options.stdin)
    while True:
        expect(prompt.or_(ended)).to_be_visible()
        if not prompt.count():
            return
        if (line := next(lines, None)) is None:
            view.root.locator(".pg-input button").last.click()
        else:
            prompt.fill(line)
            prompt.press("Enter")


def _run_and_compare(block: Cell, view: BlockView, action: str) -> None:
    view.action(action).click()
    _type_input(block, view)
    live = unix_lines(view.finish())
    if block.varying:
        ran_out = block.varying.input_may_end and re.search(r"^EOFError\b", live, re.MULTILINE)
        assert all(part in live for part in (block.expected.strip(), block.options.raises or "")), live
        view.expect_state("error" if block.options.raises or ran_out else "done")
        return
    if block.options.raises:
        assert re.search(rf"\b{re.escape(block.options.raises)}\b", live[len(block.expected) :]), live
        live = live[: len(block.expected)]
    if difference := diff(block.expected, live, f"CPython ({block.output_name})", "Pyodide"):
        raise AssertionError(f"Pyodide and CPython disagree:\n{difference}\nThe page says: {view.status.inner_text()}")
    view.expect_state("error" if block.options.raises else "done")
