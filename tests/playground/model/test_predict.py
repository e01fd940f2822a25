"""What the build proves of a prediction's marks, and when saved marks are redone."""

import json

import pytest

from playground.model.text import fingerprint
from tests.docs.manual import fences
from tests.support import CONFIG, block, checked, part

STRICT_CONFIG = CONFIG.replace("playground]", "{playground: {strict_marking: true}}]")


def form(text):
    return part("form", f"```text\n{text}\n```")


def wrong(answer):
    return part(f"wrong | {answer}", "Not so.")


def course_of(folder, *blocks, config=CONFIG):
    return checked(folder, {"mkdocs.yml": config, "lessons/a.md": "".join(blocks)})[0]


@pytest.mark.parametrize(
    ("code", "rest", "message"),
    [
        ("print(4 / 2)", wrong("2.0"), "the code prints it"),
        ("print(1, 2, sep='\\n')", wrong("2"), "the code prints it"),
        ("print('a: 1')", form("b: ___"), "make line 1 of the form that of the output"),
        ("print('a: 1')", form("a: ___\nb: ___"), "one line for each line"),
        ("print('a ___')", form("a ___"), "would read as a gap"),
        ("print('a: 1')", form("a: ___") + wrong("2"), "fits no line of the form"),
        ("print(1)", form("1"), "has no gap"),
        ("print(1)", part("form", "___"), "one code fence"),
        ("print(1)", form("___") + form("___"), "takes one `form`"),
    ],
)
def test_mistakes(tmp_path, code, rest, message):
    [problem] = course_of(tmp_path, block("predict", "p", code, rest=rest)).problems
    assert message in str(problem)


def test_what_the_release_built_gets_only_a_warning(tmp_path):
    course = course_of(
        tmp_path,
        block("predict", "unseen", "print('\\u200b')"),
        block("predict", "unreachable", "print(1)", rest=wrong("\u200b")),
    )
    assert course.problems == []
    unseen, unreachable = map(str, course.warnings)
    assert "would not be marked right" in unseen
    assert "would never be shown" in unreachable


def test_a_block_follows_the_course_unless_it_says_otherwise(tmp_path):
    options = [[], ["strict: true"], ["strict: false"], ["exact: true"]]
    blocks = [block("predict", f"p{number}", "print(1)", option) for number, option in enumerate(options)]
    for config, strict in [(CONFIG, [False, True, False, False]), (STRICT_CONFIG, [True, True, False, False])]:
        assert [made.spec()["strict"] for made in course_of(tmp_path, *blocks, config=config).blocks] == strict


def test_a_revision_changes_only_if_marks_can(tmp_path):
    code = "print(4 / 2, True)"
    course = course_of(
        tmp_path,
        block("predict", "plain", code, rest=wrong("3.0 True") + form("___ ___")),
        block("predict", "strict", code, ["strict: true"]),
        block("predict", "type", code, rest=wrong("2 True")),
        block("predict", "case", code, rest=wrong("2.0 true")),
    )
    assert (course.problems, course.warnings) == ([], [])
    revisions = [made.revision for made in course.blocks]
    assert revisions[0] == fingerprint(json.dumps([code, "2.0 True", False]))
    assert len(set(revisions)) == 4


def test_the_manuals_form_verifies(tmp_path):
    [(_, _, lesson)] = fences("marking.md")
    course = course_of(tmp_path, lesson)
    assert (course.problems, course.warnings) == ([], [])
    assert course.blocks[0].spec()["form"] == "1. ___\n2. ___\neven: ___ of 2"
