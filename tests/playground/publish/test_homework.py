"""Hidden solutions, the download's cells, and the key."""

import shlex
import sys
import zipfile

import pytest

from tests.serving import live_server
from tests.support import block, build, command, lesson_of, part, verified_course, with_settings

HIDDEN = "---\nsolutions: hidden\n---\n"
FIRST = "def double(n):\n    return n + n  # SECRET of the first stage"


def homework(starter=""):
    first = part("check", code="assert double(2) == 4") + part("solution", "SECRET prose", FIRST) + starter
    second = part("check", code="assert LIMIT == double(3)") + part("solution", code="LIMIT = 6  # SECRET")
    return (
        block(
            "exercise", "one", "print('SEC' + 'RET' * double(1))", ["edit: double"], first + part("explain", "SECRET")
        )
        + block("exercise", "two", None, ["edit: LIMIT", "after: one"], second)
        + block("predict", "guess", "print(LIMIT)")
    )


EXAMPLE = {"examples/a/agent.py": "LIMIT = 2\n\n\ndef double(n):\n    return 0\n"}


def files_with_secrets(site):
    found = [
        path.name for path in site.rglob("*.*") if path.suffix in (".html", ".json") and b"SECRET" in path.read_bytes()
    ]
    for archive in map(zipfile.ZipFile, site.glob("assets/playground/downloads/*.zip")):
        found += [name for name in archive.namelist() if b"SECRET" in archive.read(name) or "guess.txt" in name]
    return found


@pytest.mark.parametrize(
    "how", [{"lessons/a.md": HIDDEN + homework()}, {"mkdocs.yml": with_settings("solutions: hidden")}]
)
def test_no_file_of_the_site_holds_a_solution(tmp_path, how):
    sharing = {"lessons/b.md": "---\nexample: a\nsolutions: shown\n---\n" + block("run", "b", "print(1)")}
    site = build(verified_course(tmp_path, {"lessons/a.md": homework(), **EXAMPLE, **sharing}))
    assert sorted(files_with_secrets(site)) == ["a/outputs/guess.txt", "a/outputs/one.txt", "index.html"]
    verified_course(tmp_path, how)
    assert files_with_secrets(build(tmp_path)) == []


def test_hidden_solutions_are_still_proved_and_marks_stay(tmp_path):
    shown, hidden = (lesson_of(tmp_path, front + homework(), files=EXAMPLE) for front in ("", HIDDEN))
    assert [made.revision for made in shown.blocks] == [made.revision for made in hidden.blocks]
    assert "the solution of" in lesson_of(tmp_path, HIDDEN + homework().replace("n + n", "n")).problems[0].message


@pytest.mark.parametrize(
    "files",
    [
        {"examples/a/agent.py": "LIMIT = 2\ndef double(n): return 2 * n"},
        {"examples/a/key.py": "class A:\n  " + FIRST.replace("\n", "\n  ")},
    ],
)
def test_an_example_that_gives_the_solution_away_is_refused(tmp_path, files):
    lesson = homework(part("starter", code="def double(n): ..."))
    assert lesson_of(tmp_path, lesson, files=EXAMPLE | files).problems == []
    [problem] = lesson_of(tmp_path, HIDDEN + lesson).problems
    assert problem.message.startswith("solutions are hidden, but")


@pytest.mark.parametrize("slip", ["\n" + HIDDEN, HIDDEN.replace("solutions: hidden", "hide_solutions: true")])
def test_a_slip_that_would_publish_them_is_refused(tmp_path, slip):
    assert lesson_of(tmp_path, slip + homework(), files=EXAMPLE).problems


def test_an_editors_backup_of_a_lesson_is_not_published(tmp_path):
    copies = dict.fromkeys(["lessons/a.md", "lessons/a.md~", "lessons/a.md.bak", "lessons/#a.md#"], HIDDEN + homework())
    assert list(build(verified_course(tmp_path, copies | EXAMPLE)).glob("*.md*")) == []


def test_only_serve_with_key_shows_the_answers(tmp_path):
    verified_course(tmp_path, {"lessons/a.md": HIDDEN + homework(), **EXAMPLE})
    with live_server(tmp_path, sys.executable, "-m", "playground", "serve", "--key") as page_with:
        assert page_with("SECRET prose", "a/").count("pg-key") == 3
    with live_server(tmp_path, sys.executable, "-m", "playground", "serve") as page_with:
        assert "SECRET" not in page_with("pg-exercise", "a/")


def test_every_cell_of_a_download_runs_by_the_command_at_its_top(tmp_path):
    control = part("control", options=["name: word", "value: hi"])
    program = part("check", code="assert printed == ''") + part("solution", code="pass")
    lessons = {
        "lessons/a.md": block("run", "set", "LIMIT = 5\nprint(show(), word, open('cells').read())", rest=control)
        + block("predict", "waits", "import asyncio\nawait asyncio.sleep(0)\nprint(LIMIT)")
        + block("exercise", "whole", "print('LIMIT' in dir())", rest=program),
        "lessons/bare.md": block("run", "random", "import random\nprint(random.randint(1, 1))"),
        "examples/a/agent.py": "LIMIT = 2\ndef show(): return LIMIT\nif __name__ == '__main__': print('no')",
        "examples/a/cells": "mine",
    }
    for archive in build(verified_course(tmp_path, lessons)).glob("assets/playground/downloads/*.zip"):
        zipfile.ZipFile(archive).extractall(tmp_path / "unzipped")
    printed = {}
    for cell in tmp_path.glob("unzipped/*/*/cell-*.py"):
        arguments = shlex.split(cell.read_text().splitlines()[1].removeprefix("# python3"))
        printed[cell.stem] = command(cell.parents[1], sys.executable, *arguments).stdout
    assert printed == {"cell-set": "5 hi mine\n", "cell-waits": "2\n", "cell-whole": "False\n", "cell-random": "1\n"}
