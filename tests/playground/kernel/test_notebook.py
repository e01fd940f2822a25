"""Cells that continue from those above, and what they show, on both Pythons."""

import base64
import struct
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def step(number, code, **more):
    return {"id": f"c{number}", "code": code, "values": {}, "stdin": [], "mayRaise": "", **more}


def run(python, cells, position=-1, stdin=(), **more):
    steps = [step(n, cell) if isinstance(cell, str) else step(n, **cell) for n, cell in enumerate(cells)]
    own = steps[position]
    request = {"code": own["code"], "notebook": {"id": own["id"], "above": steps[:position]}, **more}
    return python.run(request, 60, list(stdin))


def ran_above(outcome):
    return [event["above"] for event in outcome.events if "above" in event]


COUNTING = [
    "xs = []",
    "xs.append(1); xs",
    "xs.append(2); xs",
    "import math; math.pi += len(xs); int(math.pi)",
    "xs * int(math.pi - 4)",
]
SHOWN = ["", "[1]\n", "[1, 2]\n", "5\n", "[1, 2]\n"]


@settings(max_examples=15)
@given(st.lists(st.integers(0, 4), max_size=8))
def test_no_result_depends_on_the_order_of_runs(python, order):
    assert [run(python, COUNTING, position).output for position in order] == [SHOWN[position] for position in order]


def test_going_down_runs_each_cell_once_and_a_plain_cell_starts_clean(python):
    assert [ran_above(run(python, COUNTING, position)) for position in (0, 1, 2, 4, 1)] == [[], [], [], [3], [0]]
    assert python.run({"code": "import math; print(int(math.pi), 'xs' in dir())"}).output == "3 False\n"


SETTINGS = """\
import decimal, logging, random, sys
decimal.getcontext().prec = 3
logging.basicConfig(stream=sys.stdout, format="%(message)s")
random.seed(1)
sys.setrecursionlimit(1234)
open("note", "w").write("kept");"""
USE = """\
logging.warning("logged")
str(decimal.Decimal(1) / 3), random.randint(1, 100), sys.getrecursionlimit(), open("note").read()"""


def test_what_a_cell_sets_lasts_whether_it_has_just_run_or_runs_again(python):
    run(python, [SETTINGS, USE], 0)
    continued, again = run(python, [SETTINGS, USE]), run(python, [SETTINGS, USE])
    assert (ran_above(continued), ran_above(again)) == ([], [0])
    assert continued.output == again.output == "logged\n('0.333', 18, 1234, 'kept')\n"


def test_an_interpreter_that_cannot_be_cleaned_goes_on_but_is_replaced_for_a_new_start(python):
    cells = [
        "import sys; sys.addaudithook(lambda event, values: event == 'mine' and print('heard'))",
        "sys.audit('mine')",
    ]
    run(python, cells, 0)
    assert ran_above(run(python, cells)) == []
    assert run(python, cells).output == "heard\n"


def test_a_failure_above_stops_the_cells_below_unless_it_is_meant(python):
    cells = ["def f():\n    return 1 / 0", "x = 1\nf()", "x"]
    own = run(python, cells, 1).failure
    assert (own["lines"]["<cell>"], '"<cell c0>", line 2' in own["traceback"]) == (2, True)
    for _ in range(2):
        [result] = [event for event in run(python, cells).events if event["type"] == "result"]
        assert (result["failedAbove"], result["failure"]["type"]) == (1, "ZeroDivisionError")
    assert run(python, [cells[0], {"code": cells[1], "mayRaise": "ZeroDivisionError"}, "x"]).output == "1\n"
    assert run(python, [cells[0], {"code": cells[1], "mayRaise": "KeyError"}, "x"]).failure


def test_a_cell_above_runs_again_if_it_read_other_lines(python):
    cells = [{"code": "name = input()", "stdin": ["Ada"]}, "name"]
    for typed, again in [("Ada", []), ("Bob", [0])]:
        run(python, cells, 0, stdin=[typed])
        outcome = run(python, cells)
        assert (outcome.output, ran_above(outcome)) == ("'Ada'\n", again)


@pytest.mark.parametrize(
    ("first", "shown"),
    [("f = open('a', 'w'); f.write('x')", "''\n"), ("open('a', 'w')\nclass A:\n    __repr__ = None\nA()", "''\n")],
)
def test_showing_a_cell_changes_nothing_for_those_below(python, first, shown):
    cells = [first, "open('a').read()"]
    run(python, cells, 0)
    assert [run(python, cells).output for _ in range(2)] == [shown, shown]


def test_a_check_leaves_no_trace_on_the_cells_below(python):
    assert run(python, COUNTING, 1, checks=[{"label": "", "code": "assert xs.pop() == 1 and _ is xs"}]).passed
    assert run(python, COUNTING, 2).output == "[1, 2]\n"


def png(level):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 1, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(b"\0\0\xff", level)) + chunk(b"IEND", b"")


def offering(method, content):
    return f"class A:\n    def _repr_{method}_(self): return {content!r}\n"


TABLE = "<style>a {}</style><table><tr><th>a<th>b &amp; c<tr><td>1</td><td>2</td></table>"


@pytest.mark.parametrize(
    ("code", "stored"),
    [
        ("'é';  # quiet", ""),
        ("None", ""),
        ("print('a', end='')\n'é' # shown;", "a\n'é'\n"),
        ("set('cab')", "{'a', 'b', 'c'}\n"),
        ("import asyncio\nawait asyncio.sleep(0, 7)", "7\n"),
        ("import re; re.compile('\\s').flags", "32\n"),
        ("display(1, 'a'); print(2)", "1\n'a'\n2\n"),
        (offering("html", TABLE) + "A()", "[html]\n| a | b & c\n| 1 | 2\n"),
        (offering("html", TABLE) + "A", "<class '__main__.A'>\n"),
        (offering("png", png(0)) + "A()", "[png, 2 by 1, checksum d243369f]\n"),
        (offering("png", png(9)) + "A()", "[png, 2 by 1, checksum d243369f]\n"),
        (
            "from IPython.display import SVG, Markdown\ndisplay(Markdown('*a*'), SVG('<svg/>'))",
            "[markdown]\n*a*\n[svg]\n<svg/>\n",
        ),
        ("print('\\r 0%| [00:00<?, ?it/s]\\r100%| [00:01<00:00, 2.5it/s, loss=1]  ')", "100%| [time, loss=1]\n"),
        ("print('a\\rb')", "a\rb\n"),
    ],
)
def test_what_is_shown_and_how_it_is_stored(python, code, stored):
    assert run(python, [code]).output == stored


def test_an_image_gets_the_authors_alternative_text_and_a_flood_is_cut_off(python):
    outcome = run(python, [offering("png", png(0)) + "for _ in range(201): display(A())"], alt=["Two dots"])
    assert ([event["alt"] for event in outcome.shown[:2]], len(outcome.shown), outcome.capped) == (
        ["Two dots", ""],
        200,
        True,
    )
    assert base64.b64decode(outcome.shown[0]["data"]) == png(0)
