"""Which files of an example its cells get, and in what form."""

import pytest

from playground.model import folder
from playground.model.config import open_config
from playground.model.course import load_course
from tests.support import block, checked, write_course

LESSON = {"lessons/a.md": block("run", "x", "print(open('d', 'rb').read())")}


def loaded(path):
    return load_course(open_config(path))


@pytest.mark.parametrize(
    ("name", "saved", "read"),
    [
        ("d.bin", b"\x01\r\x02", None),
        ("d.txt", b"\x01\r\x02", None),
        ("d.dat", b"\xef\xbb\xbfa\r\nb", None),
        ("d.raw", b"\xff\xfe\x01\x02", None),
        ("d.csv", b'a,"b\rc"\r\n', None),
        ("d", b"a\0\r\n", None),
        ("d.txt", b"a\r\nb", b"a\nb"),
        ("d.CSV", b"\xef\xbb\xbfa,b\r\n", b"a,b\n"),
        ("d.tsv", "a\tb\r\n".encode("utf-16"), b"a\tb\n"),
    ],
)
def test_data_arrives_byte_for_byte_and_text_as_on_any_system(tmp_path, name, saved, read):
    lesson = block("run", "x", f"print(open({name!r}, 'rb').read())")
    course, _ = checked(tmp_path, {"lessons/a.md": lesson, f"examples/a/{name}": saved})
    assert course.blocks[0].expected == f"{read or saved}\n"


def test_a_folder_that_differs_from_its_lesson_only_in_case_is_named(tmp_path):
    [warning] = loaded(write_course(tmp_path, {**LESSON, "examples/A/agent.py": ""})).warnings
    assert "add `example: A`" in warning.fix


def test_environments_are_left_out_and_links_are_followed_without_going_round(tmp_path):
    left_out = ["venv/lib/x.py", "py311/pyvenv.cfg", "py311/lib/x.py", "web/node_modules/x.js", "outputs/x.txt"]
    kept = ["env/settings.py", "runs/outputs/x.txt"]
    write_course(tmp_path, {**LESSON, "shared/d.csv": "", **{f"examples/a/{name}": "" for name in left_out + kept}})
    links = {"examples/a/data": "../../shared", "examples/a/same": "data", "examples/a/up": "..", "shared/again": "."}
    for link, target in (links | {"examples/a/broken": "nowhere", "shared/back": "../examples/a"}).items():
        (tmp_path / link).symlink_to(target)
    assert list(loaded(tmp_path).pages[0].example.files) == [f"a/{n}" for n in ["data/d.csv", *kept, "same/d.csv"]]


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ([60], "examples/a/0.bin is larger than 50 MB"),
        ([40, 40, 40], "more than 100 MB"),
        ([0] * 4, "more than 3 files"),
    ],
)
def test_an_example_past_a_limit_is_refused_unread(tmp_path, monkeypatch, sizes, words):
    (write_course(tmp_path, LESSON) / "examples/a").mkdir(parents=True)
    for number, megabytes in enumerate(sizes):
        with (tmp_path / f"examples/a/{number}.bin").open("wb") as file:
            file.truncate(megabytes * folder.MEGABYTE)
    monkeypatch.setattr(folder, "MAX_FILES", 3)
    monkeypatch.setattr(folder, "_content", lambda path: pytest.fail(f"read {path}"))
    [problem] = loaded(tmp_path).problems
    assert (problem.path, words in problem.message) == ("lessons/a.md", True)
