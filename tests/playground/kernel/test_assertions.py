"""What a learner is told when a check fails, or their code does, on both Pythons."""

import pytest

from playground.runtime.node import PyodideRunner, find_node
from playground.runtime.runner import Runner

PROGRAM = """\
LIMIT = 2
QUESTIONS = ["Why?"]
calls = []


def double(n, plus=1):
    calls.append(n)
    return 2 * n + plus


def last(items):
    return items.pop()


def fits(count, most=None):
    return count <= (most or LIMIT)


class Odd:
    def __repr__(self):
        raise ValueError
"""
MESSAGES = {
    "assert double(3) == 6": "Called: double(3)\nExpected: 6\nGot: 7",
    "assert 6 == double(3)": "Called: double(3)\nExpected: 6\nGot: 7",
    "for n, want in [(0, 1), (4, 8)]:\n    assert want == double(n)": "Called: double(4)\nExpected: 8\nGot: 9",
    "n = 1\ngot = double(n, plus=n + 1)\nassert got == 2": "Called: double(1, plus=2)\nExpected: 2\nGot: 4",
    "items = [1, 2]\nassert last(items) == 1": "Called: last([1, 2])\nExpected: 1\nGot: 2",
    "assert double(*[3], **{'plus': 2}) < 8": "Called: double(*[3], **{'plus': 2})\nExpected: less than 8\nGot: 8",
    "assert 0 < double(3) <= 5": "Called: double(3)\nExpected: at most 5\nGot: 7",
    "assert 9 < double(3) <= 20": "Called: double(3)\nExpected: more than 9\nGot: 7",
    "assert 'ADA' in output": "Checked: output\nExpected: something that holds 'ADA'\nGot: 'Ada\\n'",
    "assert LIMIT == 3": "Checked: LIMIT\nExpected: 3\nGot: 2",
    "assert fits(1) and fits(9)": "Called: fits(9)\nExpected: True\nGot: False",
    "assert not fits(1)": "Called: fits(1)\nExpected: False, or something empty\nGot: True",
    "assert len(str(double(5))) == 1": (
        "Called: len(str(double(5)))\nExpected: 1\nGot: 2\ndouble(5) gave 11\nstr(double(5)) gave '11'"
    ),
    "assert original.double(1) + 1 == double(1)": "Called: double(1)\nExpected: 4\nGot: 3",
    "assert all(fits(n) for n in (1, 9))": "Called: all((fits(n) for n in (1, 9)))\nExpected: True\nGot: False",
    "assert last([]) == 1": "Called: last([])\nTrying your code raised IndexError: pop from empty list",
    "assert fits(1)\nlast([])": "Trying your code raised IndexError: pop from empty list",
    "assert double(3) == 6, 'The author speaks.'": "The author speaks.",
    "assert double(1) == 3 and (x := calls[0:][0]) == 1 and [*calls, {**{}}] and f'{x}'\nassert calls == [1]": "",
    "async def f(): return 1\nassert await f() == 2": "Called: await f()\nExpected: 2\nGot: 1",
}


@pytest.fixture(scope="module", params=["CPython", "Pyodide"])
def run(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PLAYGROUND_NODE")
        node = find_node()
    with Runner() if request.param == "CPython" else PyodideRunner(node) as python:

        def run(code="print('Ada')", check=None, program=PROGRAM, **edits):
            checks = [{"label": "", "code": check}] if check else []
            return python.run({"files": {"example/agent.py": program}, "code": code, "checks": checks, "edits": edits})

        yield run


@pytest.mark.parametrize("check", MESSAGES)
def test_a_failed_check_shows_the_call_the_expectation_and_the_result(run, check):
    [verdict] = run(check=check).verdicts
    assert (verdict["message"], verdict["passed"]) == (MESSAGES[check], not MESSAGES[check])


def test_a_huge_or_broken_value_is_shown_briefly(run):
    assert len(run(check="assert list(range(10**5)) == []").verdicts[0]["message"]) < 1000
    assert "Got: <Odd instance" in run(check="assert Odd() == 1").verdicts[0]["message"]


@pytest.mark.parametrize("breaks", ["1 / 0", "exit()", "input()"])
def test_a_starter_that_raises_as_it_loads_gets_an_ordinary_verdict(run, breaks):
    def verdict(check):
        return run(check=check, program=f"A = 1\n{breaks}\nB = 2", **{"agent.py": "A = B = 3"}).verdicts[0]

    assert verdict("assert A == 3, 'Keep the original order.'")["passed"]
    assert verdict("assert original.A == 1")["passed"]
    assert "the unedited program raises" in verdict("assert original.B")["message"]


def test_checks_run_under_the_programs_limits_and_the_next_run_does_not(run):
    program = "import sys\nsys.setrecursionlimit(10_000)\nsys.set_int_max_str_digits(0)\n"
    depth = "def depth(n): return n and 1 + depth(n - 1)"
    assert run(check="assert depth(5000) == 5000 and len(str(10**5000)) == 5001", program=program + depth).passed
    assert "RecursionError" in run(check="assert depth(5000)", program=depth).verdicts[0]["message"]


@pytest.mark.parametrize(
    ("code", "edits", "lines", "advice"),
    [
        ("fits(1)", {"LIMIT": '# more\nLIMIT = "3"'}, {"<LIMIT>": 2}, "Remove the quotes: LIMIT = 3"),
        ("fits(1)", {"LIMIT": "LIMIT = 3,"}, {"<LIMIT>": 1}, "Remove it: LIMIT = 3"),
        ("fits(1)", {"LIMIT": "LIMIT = 0,5"}, {"<LIMIT>": 1}, "Write decimals with a point"),
        ("x = 1\nMOST = '4'\nfits(1, MOST)", {}, {"<cell>": 2}, "Remove the quotes: MOST = 4"),
        ("", {"QUESTIONS": 'QUESTIONS = [\n"Why?",\nHow long is my leave?\n]'}, {"<QUESTIONS>": 3}, "not in quotes"),
        ("", {"QUESTIONS": "QUESTIONS = [\nWho's paying for parental leave,\n]"}, {"<QUESTIONS>": 2}, "not in quotes"),
        ("fits(how many days)", {}, {"<cell>": 1}, "“how many days” as code"),
        ("[LIMIT calls]", {}, {"<cell>": 1}, "no comma between them"),
        ("[1 2 3]", {}, {"<cell>": 1}, "no comma between them"),
        ("print('one two three", {}, {"<cell>": 1}, "never closed"),
        ("for item in calls\n    pass", {}, {"<cell>": 1}, "end with a colon"),
        ("year = '2020'\npair = (1, 2)\nlen(pair) + None", {}, {"<cell>": 3}, "is None"),
    ],
)
def test_a_slip_is_named_at_its_line(run, code, edits, lines, advice):
    failure = run(code, **edits).failure
    assert (advice in failure["advice"], lines.items() <= failure["lines"].items()) == (True, True), failure


def test_a_slip_that_only_a_check_meets_is_named_too(run):
    assert "Remove the quotes" in run(check="assert fits(1)", LIMIT="LIMIT = '3'").verdicts[0]["message"]
