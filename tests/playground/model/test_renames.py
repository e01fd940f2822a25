import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from tests.support import block, write_course


def order(block_id, formerly=None):
    return block("order", block_id, options=[f"formerly: {formerly}"] if formerly else [], rest="1. a\n2. b")


def loaded(folder, a, b=""):
    return load_course(open_config(write_course(folder, {"lessons/a.md": a, "lessons/b.md": order("x") + b})))


@pytest.mark.parametrize("path", ["unit/old.md", "unit/old", "lessons/unit/old.md", "./unit/old/", "unit\\old.md"])
def test_a_former_path_may_be_written_in_any_usual_way(tmp_path, path):
    course = loaded(tmp_path, f"---\nformerly: {path}\n---\n" + order("x", "[one, two]"), order("y", "unit/old/three"))
    assert (course.problems, course.renames.lessons) == ([], {"unit/old": "a"})
    assert course.renames.blocks == {("a", "one"): ("a", "x"), ("a", "two"): ("a", "x"), ("a", "three"): ("b", "y")}


@pytest.mark.parametrize(
    ("lesson", "words"),
    [
        (order("x") + order("y", "x"), "`x`, which is still in use"),
        (order("y", "b/x"), "`b/x`, which is still in use"),
        ("---\nformerly: b.md\n---\n" + order("x"), "`b.md`, which is still in use"),
        (order("x", "old") + order("y", "old"), "`a/x` was formerly `old` too"),
        ("---\nformely: c.md\n---\n" + order("x"), "has no key `formely`"),
    ],
)
def test_a_former_name_must_be_free(tmp_path, lesson, words):
    [problem] = loaded(tmp_path, lesson).problems
    assert words in problem.message
