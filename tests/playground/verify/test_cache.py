"""A result is reused until something that it depends on changes."""

import os
import resource
import shutil
import sqlite3
from contextlib import closing

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.verify import cache, ticker, verify
from tests.support import ROOT, block, checked, part, playground, replace_in, write_course

COURSE = {
    "lessons/a.md": "---\nuses: [shared]\n---\n"
    + block(
        "run", "reads", "import os, shared.tool\nprint(WORD, open('d.txt').read(), shared.tool.N, len(os.listdir()))"
    )
    + block("claim", "holds", "assert WORD"),
    "lessons/b.md": "Prose.\n\n" + block("run", "asks", "print(input())", ["stdin: [Ada]"]),
    "examples/a/agent.py": "WORD = 'one'\n",
    "examples/a/d.txt": "one",
    "examples/shared/tool.py": "N = 'one'\n",
}


@pytest.fixture
def folder(tmp_path):
    course, done = checked(tmp_path, COURSE)
    assert (course.problems, len(done.ran)) == ([], 3)
    return tmp_path


def recheck(folder):
    course, done = checked(folder, update=False)
    return [block.id for block in done.ran], [problem.message for problem in course.problems]


def test_nothing_runs_after_an_edit_of_prose_alone(folder):
    replace_in(folder / "lessons/b.md", "Prose.", "More\n\nprose.")
    assert recheck(folder) == ([], [])
    assert len(verify(load_course(open_config(folder)), reuse=False).ran) == 3


@pytest.mark.parametrize(
    ("path", "old", "ran"),
    [
        ("examples/a/agent.py", "one", ["reads", "holds"]),
        ("examples/a/d.txt", "one", ["reads", "holds"]),
        ("examples/shared/tool.py", "one", ["reads", "holds"]),
        ("lessons/b.md", "Ada", ["asks"]),
        ("lessons/b.md", "input()", ["asks"]),
        ("examples/b/outputs/asks.txt", "Ada", []),
    ],
)
def test_an_edit_is_caught_and_reruns_only_what_can_read_it(folder, path, old, ran):
    replace_in(folder / path, old, "123")
    blocks, [message] = recheck(folder)
    assert (blocks, "no longer prints" in message) == (ran, True)
    assert recheck(folder) == (ran[:1], [message])  # what holds is kept, and what fails is tried again


def test_a_new_file_counts_and_an_editors_litter_does_not(folder):
    for name in ("Thumbs.db", "agent.py~", ".DS_Store"):
        (folder / "examples/a" / name).write_bytes(b"\0")
    assert recheck(folder) == ([], [])
    (folder / "examples/a/empty.txt").touch()
    assert "no longer prints" in recheck(folder)[1][0]


@pytest.mark.parametrize(
    "reading",
    [
        "open(P, 'rb').read().count(b'one')",
        "os.path.exists(P)",
        "os.path.isfile(os.fsencode(P))",
        "pathlib.Path(P).exists()",
        "os.access(P, os.R_OK)",
        "os.listdir(os.path.dirname(P))",
        "sqlite3.connect(P).execute('select * from sqlite_master').fetchall()",
        "sqlite3.connect(':memory:').execute('attach ? as o', [P]).execute('select * from o.sqlite_master').fetchall()",
        "os.system(f'test -e {P}')",
        "os.symlink(P, 'link') or os.path.exists('link')",
    ],
)
def test_a_cell_that_looks_outside_its_example_is_never_cached(tmp_path, reading):
    outside = tmp_path / "outside/data.db"
    outside.parent.mkdir()
    with closing(sqlite3.connect(outside)) as database:
        database.execute("create table one (x)")
    code = f"import os, pathlib, sqlite3\nP = {str(outside)!r}\nprint({reading})"
    assert checked(tmp_path, {"lessons/a.md": block("run", "x", code)})[0].problems == []
    outside.unlink()
    ran, problems = recheck(tmp_path)
    assert (ran, len(problems)) == (["x"], 1)


def test_a_cell_that_looks_only_inside_is_cached(tmp_path):
    code = """\
import os, pathlib, shutil, tempfile
with tempfile.TemporaryDirectory() as folder:
    shutil.copy(pathlib.Path('d.txt').resolve(), folder)
    print(os.listdir(folder), os.path.exists('missing'))"""
    checked(tmp_path, {"lessons/a.md": block("run", "x", code), "examples/a/d.txt": ""})
    assert recheck(tmp_path) == ([], [])


@pytest.mark.parametrize(
    "lesson",
    [
        block("run", "x", "print(len(bytearray(700_000_000)))"),
        block("run", "x", "try: print(len(bytearray(700_000_000)))\nexcept MemoryError: print('less')"),
    ],
    ids=["raises", "copes"],
)
def test_a_failure_for_want_of_memory_is_not_cached(tmp_path, lesson):
    write_course(tmp_path, {"lessons/a.md": lesson, "examples/a/outputs/x.txt": "700000000\n"})
    assert playground(tmp_path, "check", preexec_fn=short_of_memory).returncode == 1
    assert recheck(tmp_path) == (["x"], [])


def test_a_starter_that_fails_only_for_want_of_memory_is_tried_again(tmp_path):
    parts = part("check", code="assert len(bytearray(SIZE))") + part("solution", code="SIZE = 1")
    files = {"lessons/a.md": block("exercise", "x", None, ["edit: SIZE"], parts)}
    write_course(tmp_path, files | {"examples/a/agent.py": "SIZE = 700_000_000"})
    assert playground(tmp_path, "check", "--update", preexec_fn=short_of_memory).returncode == 0
    assert recheck(tmp_path)[1] == ["the starter of exercise `x` already passes"]


def short_of_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))


@pytest.mark.parametrize(
    ("old", "new"), [("Ada", "Bob"), ('"events"', '"evnts"'), ("true", "false"), ("{", "[" * 9999)]
)
def test_a_changed_cache_file_is_discarded(folder, old, new):
    [path] = [path for path in folder.glob(".cache/playground/results/*") if "Ada" in path.read_text()]
    replace_in(path, old, new)
    course, done = checked(folder)
    assert (course.problems, done.updated, [block.id for block in done.ran]) == ([], [], ["asks"])


def test_an_edit_to_whatever_runs_a_cell_misses_the_cache(tmp_path):
    engine = shutil.copytree(ROOT / "playground", tmp_path / "engine/playground")
    using_copy = os.environ | {"PYTHONPATH": str(engine.parent)}
    course = write_course(tmp_path / "course", {"lessons/a.md": block("run", "x", "print(1)")})
    seen = set()
    for name in (
        "",
        "kernel/run.py",
        "child/witness.py",
        "child/pyodide.mjs",
        "runtime/runner.py",
        "verify/steadiness.py",
    ):
        if name:
            (engine / name).write_text((engine / name).read_text() + "\n")
        assert playground(course, "check", "--update", env=using_copy).returncode == 0
        seen |= {path.read_text() for path in course.glob(".cache/playground/results/*")}
    assert len(seen) == 6


def test_a_damaged_cache_or_another_engine_costs_only_time(folder, monkeypatch):
    for path, junk in zip(folder.glob(".cache/playground/results/*"), ['{"for":', "[]"], strict=True):
        path.write_text(junk)
    assert recheck(folder) == (["reads", "holds", "asks"], [])
    monkeypatch.setattr(cache, "_engine", lambda: "newer")
    assert recheck(folder) == (["reads", "holds", "asks"], [])


def test_only_a_long_run_shows_progress(folder, monkeypatch, capsys):
    monkeypatch.setattr(ticker, "monotonic", lambda: 0)
    capsys.readouterr()
    recheck(folder)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(ticker, "monotonic", iter(range(0, 1000, 10)).__next__)
    recheck(folder)
    assert "Verifying 3 of 3: lessons/b.md:3" in capsys.readouterr().err
