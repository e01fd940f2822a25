"""What `--update` writes is whole, and is what the next `check` and the page read."""

import errno
import os
from pathlib import Path

import pytest

from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import block, build, checked, replace_in

ODD = ["\ufeffa", "\ufeff\ufeff", "a\0b", "\0" + "0\0", "a\rb\r\n", "\x1a\x0c\u2028", "\ufffe"]


def test_odd_characters_are_stored_checked_and_shown_alike(tmp_path, visit):
    lesson = "".join(block("run", f"c{number}", f"print({text!a})") for number, text in enumerate(ODD))
    assert checked(tmp_path, {"lessons/a.md": lesson})[0].problems == []
    course, done = checked(tmp_path)
    assert (course.problems, done.updated) == ([], [])
    with serving(build(tmp_path)) as address:
        visitor = visit(address)
        visitor.open("a/")
        for cell in course.blocks:
            walk_through(cell, visitor.block(cell.id))


def test_a_write_that_fails_halfway_leaves_the_output_as_it_was(tmp_path, monkeypatch):
    checked(tmp_path, {"lessons/a.md": block("run", "x", "print('before')")})
    replace_in(tmp_path / "lessons/a.md", "before", "after")
    write = Path.write_bytes

    def fill_the_disk(path, data):
        write(path, data[:2])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    [problem] = checked(tmp_path)[0].problems
    assert problem.message == "examples/a/outputs/x.txt cannot be written: No space left on device"
    assert [path.read_text() for path in (tmp_path / "examples/a/outputs").iterdir()] == ["before\n"]


@pytest.mark.skipif(os.name == "nt", reason="needs links and modes")
def test_an_updated_output_keeps_its_link_and_its_mode(tmp_path):
    checked(tmp_path, {"lessons/a.md": block("run", "x", "print('before')")})
    output, real = tmp_path / "examples/a/outputs/x.txt", tmp_path / "real.txt"
    output.rename(real).chmod(0o640)
    output.symlink_to(real)
    replace_in(tmp_path / "lessons/a.md", "before", "after")
    checked(tmp_path)
    assert (output.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "after\n", 0o640)


def test_lessons_of_one_name_each_have_their_own_outputs(tmp_path):
    def stored():
        return {
            path.relative_to(tmp_path / "examples/lab/outputs").as_posix(): path.read_text()
            for path in tmp_path.rglob("*.txt")
        }

    first = {"lessons/week1/lab.md": block("run", "q1", "print(1)") + block("run", "own", "print(0)")}
    checked(tmp_path, first)
    assert checked(tmp_path, {"lessons/week2/lab.md": block("run", "q1", "print(2)")})[0].problems == []
    assert stored() == {"own.txt": "0\n", "week1/lab/q1.txt": "1\n", "week2/lab/q1.txt": "2\n"}
    assert checked(tmp_path, update=False)[0].problems == []
    checked(tmp_path, {"lessons/week2/lab.md": block("run", "q2", "print(2)")})
    assert stored() == {"own.txt": "0\n", "q1.txt": "1\n", "q2.txt": "2\n"}


def test_a_half_typed_block_is_named_and_costs_no_output(tmp_path):
    one, two = block("run", "one", "print(1)"), block("predict", "two", "print(2)")
    checked(tmp_path, {"lessons/a.md": one + two})
    course, _ = checked(tmp_path, {"lessons/a.md": one.partition("```\n")[0] + two})
    assert "this code fence is never closed" in [problem.message for problem in course.problems]
    assert (tmp_path / "examples/a/outputs/two.txt").exists()
