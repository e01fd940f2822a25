"""Parsons problems and blanks, as the build reads and proves them."""

import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.model.blocks.code_lines import cut_into_lines, joined
from playground.publish.description import describe_block
from playground.verify import verify
from tests.support import ROOT, block, build, lesson_of, part

TOTAL = "def total(numbers):\n    result = 0\n    for n in numbers:\n        result += n\n    return result"
GAPS = TOTAL.replace("= 0", "= ___").replace("+= n", "+= ___")
CHECK = part("check", code="assert total([2, 3]) == 5")


def parsons(*parts, options=(), solution=TOTAL, check=CHECK):
    return block("parsons", "x", None, options, part("solution", code=solution) + check + "".join(parts))


def blanks(*parts, gaps=GAPS, solution=TOTAL, options=(), check=CHECK):
    return block("blanks", "x", gaps, options, part("solution", code=solution) + check + "".join(parts))


def test_a_statement_moves_whole_with_its_comment():
    source = "if a:\n\n  # why\n  f(1,\n    2)  # how\n\n  while b: pass\nelse:\n  pass\n# end"
    assert cut_into_lines(source) == [
        (0, "if a:"),
        (1, "# why\nf(1,\n  2)  # how"),
        (1, "while b: pass"),
        (0, "else:"),
        (1, "pass"),
    ]


@given(st.sampled_from(sorted((ROOT / "examples").glob("*/*.py"))))
def test_cutting_and_joining_changes_no_program(path):
    source = path.read_text(encoding="utf-8")
    assert ast.dump(ast.parse(joined(cut_into_lines(source)))) == ast.dump(ast.parse(source))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (parsons(part("distractor", code="result = 0 * 1")), "passes with the distractor `result = 0 * 1`"),
        (parsons(part("distractor", code="pass", options=["follows: for"])), "passes with the distractor `pass`"),
        (parsons(part("distractor", code="result = 0")), "is a line of the solution"),
        (parsons(part("distractor", code="pass", options=["replaces: result"])), "2 of the lines"),
        (parsons(part("distractor", "Words.")), "has no code"),
        (
            parsons(solution="a = 2\nb = 3", check=part("check", code="assert a + b == 5")),
            "pass in their shuffled order",
        ),
        (parsons(solution="total = sum"), "fewer than two lines"),
        (parsons(solution="def total(:\n  pass"), "not valid Python"),
        (parsons(solution=TOTAL.replace("+=", "*=")), "the solution of parsons `x` fails"),
        (parsons(solution="\n".join(f"x = {n}" for n in range(41))), "more than 40 lines"),
        (parsons(part("right", code="def total(numbers):\n    return sum(numbers)")), "remove `return sum(numbers)`"),
        (parsons(options=["pause_at: 1"]), "no option `pause_at`"),
        (parsons(options=["edit: [a, b]"]), "only one name or file"),
        (block("parsons", "x", TOTAL, [], part("solution", code=TOTAL) + CHECK), "shows its solution"),
        (parsons(options=["shuffle: false"]), "always shuffled"),
        (blanks(gaps=TOTAL), "has no gap"),
        (blanks(solution=TOTAL.replace("for n", "for m")), "make `for m in numbers:` the same as `for n in numbers:`"),
        (blanks(solution=TOTAL + "\nprint(1)"), "a gap is within one line"),
        (blanks(solution=TOTAL.replace("= 0", "= 1")), "the solution of blanks `x` fails"),
        (blanks(gaps=TOTAL.replace("result", "___")), "already passes"),
        (blanks(part("wrong", "5", "total = len")), "no learner could give"),
    ],
    ids=lambda value: value if len(value) < 70 else "",
)
def test_a_mistake_names_its_cause(tmp_path, text, words):
    [problem] = lesson_of(tmp_path, text).problems
    assert words in str(problem)


def test_an_edit_starts_with_its_definition_so_that_the_examples_own_cannot_pass_for_it(tmp_path):
    decorated = "@staticmethod\n" + TOTAL
    course = lesson_of(
        tmp_path, parsons(options=["edit: total"], solution=decorated), files={"examples/a/agent.py": TOTAL}
    )
    assert (course.problems, course.blocks[0].starters) == ([], {"total": "@staticmethod\ndef total(numbers):"})


@pytest.mark.parametrize(
    "text",
    [
        blanks(
            gaps="# Slice it.\ntotal = sum([2, 3, 4][___:___])  # TODO",
            solution="total = sum([2, 3, 4][:2])",
            check=part("check", code="assert total == 5"),
        ),
        parsons(part("distractor", code="total = max"), solution="total = sum"),
        parsons(
            part("distractor", code="x += 2", options=["replaces: x += 1"]),
            solution="x = 3\nx += 1\nx += 1",
            check=part("check", code="assert x == 5"),
        ),
        parsons(solution='def total(numbers):\n    """Add them."""\n    result = sum(numbers)\n    return result'),
    ],
    ids=["an empty gap and comments", "one line to pick", "twin lines", "a docstring"],
)
def test_an_ordinary_draft_holds(tmp_path, text):
    course = lesson_of(tmp_path, text)
    verify(course, mutants=True)
    assert (course.problems, course.warnings) == ([], [])


def test_the_shuffle_is_steady_and_can_be_changed(tmp_path):
    orders = [lesson_of(tmp_path, parsons(options=[f"shuffle: {n}"])).blocks[0].spec()["shuffled"] for n in (1, 1, 2)]
    assert orders[0] == orders[1] != orders[2]
    assert all(order[0] != "def total(numbers):" and order[-1] != "return result" for order in orders)


def test_a_gap_that_no_check_needs_gets_a_warning(tmp_path):
    course = lesson_of(tmp_path, blanks(gaps=GAPS + "\nprint('___')", solution=TOTAL + "\nprint('Hi')"))
    assert (course.problems, [w.message for w in course.warnings]) == (
        [],
        ["the checks of blanks `x` pass without gap 3, `Hi`"],
    )


def test_mutants_are_only_what_a_learner_could_give(tmp_path):
    loose = part("check", code="assert total([2]) == 2")
    course = lesson_of(tmp_path, parsons(check=loose), blanks().replace("id: x", "id: y"))
    tally = verify(course, mutants=True).mutants
    [problem] = course.problems
    assert (problem.detail, tally.caught < 12) == ("-    return result\n+        return result", True)


def test_hidden_solutions_leave_out_the_order_the_fillings_and_the_feedback(tmp_path):
    secret = TOTAL.replace("= 0", "= 0 * 4711")
    text = parsons(part("distractor", "SECRET", "result -= n")) + blanks(solution=secret).replace("id: x", "id: y")
    course = lesson_of(tmp_path, text, front="solutions: hidden")
    assert "    " not in json.dumps(describe_block(course.blocks[0]))
    published = b"".join(path.read_bytes() for path in (build(tmp_path) / "a").iterdir())
    assert (b"result -= n" in published, b"SECRET" in published, b"4711" in published) == (True, False, False)
