"""Exercises that are graded by a pytest or unittest file."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from playground.verify import verify
from tests.support import block, build, lesson_of, part

HALF = "def half(n):\n    return n / 2"
PYTEST = """\
import pytest
from sums import half

@pytest.mark.parametrize("n", [2, 3])
def test_half(n):
    assert half(n) * 2 == n

def test_prints_nothing(capsys, tmp_path):
    (tmp_path / "a").write_text(str(half(1)))
    assert capsys.readouterr().out == ""

@pytest.mark.skip
def test_later(): ...
"""
UNITTEST = """\
import unittest
from sums import half

class Half(unittest.TestCase):
    def test_each(self):
        for n in (2, 3, 4):
            with self.subTest(n=n):
                self.assertEqual(half(n), n / 2)

if __name__ == "__main__":
    unittest.main()
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """One course for all, so that pytest is fetched once."""
    return tmp_path_factory.mktemp("graded")


def graded(folder, tests, *parts, options=("edit: sums.py",), front=""):
    files = {"examples/a/sums.py": "def half(n):\n    return n // 2\n", "examples/a/test_sums.py": tests}
    exercise = block(
        "exercise", "x", None, [*options, "tests: test_sums.py"], part("solution", code=HALF) + "".join(parts)
    )
    return lesson_of(folder, exercise, files=files, front=front)


@pytest.mark.parametrize(
    ("tests", "code", "words"),
    [
        (
            PYTEST,
            "def half(n): return n // 2",
            "`test_half[3]`: test_sums.py, line 6: assert half(n) * 2 == n assert (1 * 2) == 3",
        ),
        (PYTEST, "def half(n): return n.x", "sums.py, line 1: def half(n): return n.x AttributeError"),
        (PYTEST, "def half(n:", "SyntaxError"),
        (PYTEST, "input()", "sums.py, line 1: input() Nobody types"),
        (PYTEST, "", "cannot import name 'half'"),
        (PYTEST, "import sys; sys.exit()", "exit()"),
        (PYTEST, "import pytest; pytest.skip(allow_module_level=True)", "No test was run"),
        (PYTEST, "import pytest\ndef half(n): return 1 if n == 2 else pytest.exit('', 0)", "cut short"),
        (
            UNITTEST,
            "def half(n): return n // 2",
            "n=3 test_sums.py, line 8: self.assertEqual(half(n), n / 2) AssertionError: 1 != 1.5",
        ),
    ],
)
def test_a_failure_names_its_test_and_says_why(folder, tests, code, words):
    assert graded(folder, tests, part("wrong", words, code)).problems == []


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("import unittest", "No test was run"),
        ("import unittest\nclass A(unittest.TestCase):\n    async def test_a(self): assert False", "never run"),
        ("def test_a(:", "not valid Python"),
    ],
)
def test_a_file_that_proves_nothing_is_refused(folder, tests, words):
    [problem] = graded(folder, tests).problems
    assert words in str(problem)


def test_the_tests_see_an_edited_name_and_catch_mutants(folder):
    course = graded(folder, UNITTEST, options=["edit: half"], front="program: sums.py")
    assert (verify(course, mutants=True).mutants.caught, course.problems) == (5, [])
    assert (
        course.blocks[0].revision
        != graded(folder, PYTEST, options=["edit: half"], front="program: sums.py").blocks[0].revision
    )


def test_in_the_browser_each_test_is_shown_and_an_edit_is_noticed(tmp_path, visit, with_node):
    course = graded(tmp_path, PYTEST)
    assert course.problems == []
    with serving(build(tmp_path)) as address:
        visitor = visit(address)
        visitor.open("a/")
        view = visitor.block("x")
        walk_through(course.blocks[0], view)
        view.write("def half(n): return n // 2", "sums.py")
        view.button("Check").click()
        view.expect_result("incorrect")
        expect(view.status.locator("li code")).to_have_text(
            ["test_half[2]", "test_half[3]", "test_prints_nothing", "test_later"]
        )
        expect(view.status.locator('li[data-tone="bad"]')).to_contain_text("assert (1 * 2) == 3")


@pytest.mark.skipif(not os.environ.get("RETRIEVAL_DATA"), reason="RETRIEVAL_DATA does not name the public data")
def test_exercisms_files_work_as_they_are(tmp_path, visit, with_node):
    files, exercises = {}, []
    for name in ("hamming", "lasagna"):
        source = Path(os.environ["RETRIEVAL_DATA"], "exercism", name)
        files |= {f"examples/a/{file}": (source / file).read_bytes() for file in (f"{name}.py", f"{name}_test.py")}
        options = [f"edit: {name}.py", f"tests: {name}_test.py"]
        exercises.append(
            block("exercise", name, None, options, part("solution", code=(source / "solution.py").read_text()))
        )
    course = lesson_of(tmp_path, *exercises, files=files)
    assert course.problems == []
    with serving(build(tmp_path)) as address:
        visitor = visit(address)
        visitor.open("a/")
        for exercise, count in zip(course.blocks, (9, 5), strict=True):
            walk_through(exercise, visitor.block(exercise.id))
            expect(visitor.block(exercise.id).status.locator("li")).to_have_count(count)
