"""A result is reused until something that it depends on changes."""

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.verify import cache, ticker, verify
from tests.support import block, checked, replace_in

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
    assert recheck(folder) == ([], [message])


def test_a_new_file_counts_and_an_editors_litter_does_not(folder):
    for name in ("Thumbs.db", "agent.py~", ".DS_Store"):
        (folder / "examples/a" / name).write_bytes(b"\0")
    assert recheck(folder) == ([], [])
    (folder / "examples/a/empty.txt").touch()
    assert "no longer prints" in recheck(folder)[1][0]


def test_a_cell_that_reads_outside_its_example_is_never_cached(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("one")
    checked(tmp_path, {"lessons/a.md": block("run", "x", f"print(open({str(outside)!r}).read())")})
    outside.write_text("two")
    assert "no longer prints" in recheck(tmp_path)[1][0]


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
