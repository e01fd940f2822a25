"""A notebook lesson in the build."""

import io
import json
import zipfile

import nbformat

from playground.publish.assets import collect_assets
from playground.verify import verify
from tests.support import block, lesson_of, part

NOTEBOOK = "notebook: true"


def test_each_python_goes_down_the_lesson_once(tmp_path):
    log = tmp_path / "log"
    note = (
        f"import os, random\ndef note(n): open({str(log)!r}, 'a').write(f'{{os.getpid()}} {{n}}\\n')\nrandom.random();"
    )
    course = lesson_of(
        tmp_path, block("run", "top", note), *(block("run", f"c{n}", f"note({n})") for n in range(5)), front=NOTEBOOK
    )
    runs = log.read_text().splitlines()
    assert (course.problems, len(runs), {line.split()[1] for line in runs}) == ([], len(set(runs)), set("01234"))


def test_an_edit_above_reaches_the_cells_below_through_the_cache(tmp_path):
    for number in (1, 2):
        course = lesson_of(
            tmp_path, block("run", "a", f"x = {number}"), block("predict", "b", "x * 10"), front=NOTEBOOK
        )
        assert (course.problems, course.blocks[1].expected) == ([], f"{number}0\n")


def test_chance_in_one_cell_is_found_in_the_cell_that_shows_it(tmp_path):
    cells = block("run", "a", "import random\nx = random.random()"), block("run", "b", "x"), block("run", "c", "1")
    [problem] = lesson_of(tmp_path, *cells, front=NOTEBOOK).problems
    assert problem.message == "the result of run `b` differs between runs: it depends on random numbers"


def test_one_run_reports_each_error_but_waits_for_a_loop_only_once(tmp_path):
    cells = [
        block("run", "a", "x = 1\n1 / 0"),
        block("run", "b", "x.y"),
        block("run", "c", "while x: pass"),
        block("run", "d", "x"),
    ]
    course = lesson_of(tmp_path, *cells, front=NOTEBOOK + "\ntime_limit: 1")
    assert [problem.message.partition("` ")[2] for problem in course.problems] == [
        "raises ZeroDivisionError",
        "raises AttributeError",
        "timed out after 1 s",
    ]


DOUBLE = block(
    "exercise",
    "double",
    "twice = []",
    rest=part("check", code="assert twice == [2, 4]\ntwice.clear()")
    + part("solution", code="twice = [x * 2 for x in xs]  # SECRET"),
)
LESSON = [
    block("run", "data", "xs = [1, 2]"),
    block("run", "loop", "while True: xs.reverse()", ["endless: true", "time_limit: 1"]),
    DOUBLE,
    block(
        "exercise",
        "limit",
        "LIMIT",
        ["edit: LIMIT"],
        part("check", code="assert LIMIT == twice[1]") + part("solution", code="LIMIT = 4"),
    ),
    "/// claim\n```python\nassert xs.pop() == 2\n```\n///\n\n",
    block("choice", "pick", "len(xs)", ["proves: output"], "- [x] 2\n- [ ] 1\n  > No."),
    block("predict", "last", "twice, LIMIT"),
]
FILES = {"examples/a/agent.py": "LIMIT = 0"}


def test_every_kind_continues_from_the_cells_above_and_their_solutions(tmp_path):
    course = lesson_of(tmp_path, *LESSON, front=NOTEBOOK, files=FILES)
    assert (verify(course, mutants=True).mutants.survived, course.problems) == (0, [])
    assert course.blocks[-1].expected == "([2, 4], 4)\n"


def test_hidden_solutions_are_not_among_the_cells_and_the_download_opens_in_jupyter(tmp_path):
    for solutions, holders in [("shown", 1), ("hidden", 0)]:
        course = lesson_of(tmp_path, *LESSON, front=f"{NOTEBOOK}\nsolutions: {solutions}", files=FILES)
        files = collect_assets(course).files
        assert sum(isinstance(data, bytes) and b"SECRET" in data for data in files.values()) == holders
    notebook = zipfile.ZipFile(io.BytesIO(files["assets/playground/downloads/a.zip"])).read("a/a.ipynb")
    nbformat.validate(json.loads(notebook))
    assert [cell["source"] for cell in json.loads(notebook)["cells"]][:2] == [
        "from agent import *",
        "# About data\nxs = [1, 2]",
    ]


def test_an_image_with_no_alternative_text_gets_a_warning(tmp_path):
    code = "from IPython.display import SVG\ndisplay(SVG('<svg/>'))"
    course = lesson_of(tmp_path, block("run", "a", code), block("run", "b", code, ["alt: Nothing at all"]))
    assert [warning.message for warning in course.warnings] == ["run `a` shows an image with no alternative text"]


def test_a_check_may_assert_through_a_library_and_an_unread_cell_is_one_problem(tmp_path):
    check = part("check", code="import unittest\nunittest.TestCase().assertEqual(x, 1)") + part(
        "solution", code="x = 1"
    )
    cells = [block("exercise", "a", rest=check), block("run", "b", "y = x", ["lien: 1"]), block("run", "c", "y")]
    assert [problem.message for problem in lesson_of(tmp_path, *cells, front=NOTEBOOK).problems] == [
        "`run` has no option `lien`"
    ]
