"""Options arrive as the author typed them."""

import pytest

from tests.support import block, lesson_of, part


@pytest.mark.parametrize(
    ("written", "lines"),
    [
        (["stdin: [007, 1.50, 12:30]"], ["007", "1.50", "12:30"]),
        (["stdin: [no, null, ~, =, 2024-13-45, '']"], ["no", "null", "~", "=", "2024-13-45", ""]),
        (["stdin: yes"], ["yes"]),
        (["stdin: |", "  a: b", "  *"], ["a: b", "*"]),
        (["stdin:", "  - 1e3", "  - On"], ["1e3", "On"]),
    ],
)
def test_input(tmp_path, written, lines):
    course = lesson_of(tmp_path, block("run", "x", "import sys\nprint(sys.stdin.read().splitlines())", written))
    assert course.blocks[0].expected.splitlines()[-1] == repr(lines)


@pytest.mark.parametrize("written", ["stdin: [3, *, 4]", "stdin: [note: this]"])
def test_input_that_needs_quotes_says_so(tmp_path, written):
    [problem] = lesson_of(tmp_path, block("run", "x", "input()", [written])).problems
    assert "quote" in problem.fix


@pytest.mark.parametrize(
    ("options", "value", "menu"),
    [
        (["value: NO", "options: [NO, SE, on]"], "NO", ["NO", "SE", "on"]),
        (["value: 007", "options: [007, 12:30, '1', 0.50, -2, true]"], "007", ["007", "12:30", "1", 0.5, -2, True]),
        (["value: yes"], True, None),
        (["value: 12:30"], "12:30", None),
        (["value: 2026-01-05"], "2026-01-05", None),
        (["value: 0.50", "min: 0", "max: 1"], 0.5, None),
    ],
)
def test_controls(tmp_path, options, value, menu):
    control = part("control", options=["name: v", *options])
    [made] = lesson_of(tmp_path, block("run", "x", "print(repr(v))", rest=control)).blocks
    assert (made.expected, repr(made.controls[0]["options"])) == (f"{value!r}\n", repr(menu))
