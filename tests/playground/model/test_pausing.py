"""`pause_at`, and predictions that ask for a value."""

import pytest

from playground.model.marking import mark
from tests.support import block, checked, lesson_of, part, replace_in

LOOP = "total = 0\nfor n in (3, 4):\n    total += n\nelse:\n    word = double('a')\nprint(total)"
FILES = {"examples/a/agent.py": "def double(x):\n    y = x + x\n    return y\n", "examples/a/b.py": "x = 1\nx = 2\n"}


@pytest.mark.parametrize(
    ("options", "value"),
    [
        (["pause_at: total +=", "visit: 2", "ask: total"], "3"),
        (["pause_at: 3", "ask: n * 2"], "6"),
        (["ask: total, word"], "(7, 'aa')"),
        (["pause_at: return y", "ask: y"], "'aa'"),
        (["pause_at: agent.py:2", "ask: '[x for _ in (1, 2)]'"], "['a', 'a']"),
    ],
)
def test_the_value_is_what_is_stored(tmp_path, options, value):
    course = lesson_of(tmp_path, block("predict", "x", LOOP, options), files=FILES)
    assert (course.problems, course.warnings) == ([], [])
    assert (tmp_path / "examples/a/outputs/x.txt").read_text() == value + "\n"


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("run", ["pause_at: totl"], "no line of the block or its example starts with 'totl'"),
        ("run", ["pause_at: total"], "fits lines 1, 3 of the block's code"),
        ("run", ["pause_at: x ="], "pause_at: b.py:1"),
        ("run", ["pause_at: 40"], "ends before it"),
        ("run", ["pause_at: else"], "does nothing by itself"),
        ("run", ["pause_at: agnet.py:2"], "did you mean `agent.py`?"),
        ("run", ["pause_at: def double"], "name a line of its body"),
        ("run", ["pause_at: 3", "visit: 3"], "is number 2"),
        ("run", ["visit: 2"], "no `pause_at`"),
        ("predict", ["ask: y"], "once the code has ended"),
        ("predict", ["ask: [a, b]"], "put it in quotes"),
        ("predict", ["ask: total +", "pause_at: 3"], "give a name or an expression"),
        ("predict", ["ask: word", "pause_at: 5"], "raises NameError"),
        ("predict", ["ask: n", "pause_at: 3", "line: a"], "both `ask` and `line`"),
        ("predict", ["ask: double", "pause_at: 3"], "shows an object's address"),
    ],
)
def test_a_mistake_names_its_cause(tmp_path, kind, options, words):
    [problem] = lesson_of(tmp_path, block(kind, "x", LOOP, options), files=FILES).problems
    assert words in str(problem)


def test_a_pause_past_the_limits_is_refused(tmp_path):
    [problem] = lesson_of(
        tmp_path, block("run", "x", "for n in range(9000):\n    pass\nprint(n)", ["pause_at: 3"])
    ).problems
    assert "passes the stepper's limits" in problem.message


def test_a_value_that_has_changed_fails_the_build_but_what_is_printed_may_vary(tmp_path):
    code = "import random\nx = 1\nprint(random.random())"
    assert lesson_of(tmp_path, block("predict", "x", code, ["pause_at: print", "ask: x"])).problems == []
    replace_in(tmp_path / "lessons/a.md", "x = 1", "x = 2")
    [problem] = checked(tmp_path, update=False)[0].problems
    assert "+2" in problem.detail


@pytest.mark.parametrize(("strict", "right"), [("false", [True, True, False]), ("true", [True, False, False])])
def test_only_lenient_marking_takes_a_text_without_quotes(tmp_path, strict, right):
    options = ["pause_at: print", "ask: word", f"strict: {strict}"]
    [predict] = lesson_of(tmp_path, block("predict", "x", LOOP, options), files=FILES).blocks
    assert [mark(given, predict.question).right for given in ('"aa"', "aa", "'a'")] == right


def test_endless_code_a_starter_and_a_notebook_can_pause(tmp_path):
    task = part("check", code="assert double(2) == 5") + part("solution", code="def double(x):\n    return 5")
    course = lesson_of(
        tmp_path,
        block("run", "spin", "n = 0\nwhile True:\n    n += 1", ["endless: true", "time_limit: 1", "pause_at: 3"]),
        block("predict", "first", "a = 1\na = 2", ["pause_at: 2", "ask: a"]),
        block("run", "below", "a"),
        block("exercise", "mend", None, ["edit: double", "pause_at: return y"], task),
        files=FILES,
        front="notebook: true",
    )
    assert (course.problems, course.blocks[2].expected, course.blocks[3].pause["file"]) == ([], "2\n", "<double>")
