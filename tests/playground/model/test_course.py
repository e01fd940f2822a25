"""Markdown in; problems or HTML out."""

import json
import re
import subprocess

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.verify import verify
from tests.support import CONFIG, block, build, part, verified_course, write_course

AGENT = """\
import sys

LIMIT = 2


def step_show():
    \"\"\"Not shown.\"\"\"
    # shown
    print(LIMIT)


if __name__ == "__main__":
    step_show()
"""
CHECK = part("check | Three", code="assert LIMIT == 3")
SOLUTION = part("solution", code="LIMIT = 3")


def read(folder, lesson, files=None):
    write_course(folder, {"lessons/a.md": lesson, "examples/a/agent.py": AGENT, **(files or {})})
    course = load_course(open_config(folder))
    verify(course, update=True)
    return course


@pytest.mark.parametrize(
    ("lesson", "line", "words"),
    [
        ("# A\n\n" + block("predcit", "x", "print(1)"), 3, "did you mean `predict`?"),
        (block("predict", "x", "print(1)", ["lnie: a"]), 3, "did you mean `line`?"),
        (block("predict", "x", "print(1)", rest=part("hnit", "Look")), 8, "did you mean `hint`?"),
        (block("predict", "x", "print(1)", ["line: rounds:"]), 3, "quote a value"),
        (block("predict", "x", "print(1)", ["id: y"]), 3, "given twice"),
        (block("predict", "x", "print(1)", ["line: total"]), 1, "0 lines of the output"),
        (block("predict", "x", "pass"), 1, "nothing to predict"),
        (block("predict", "x", "print(1)", rest=part("wrong | 1", "No")), 8, "the code prints it"),
        ("/// run\nid: x\n\n```python\n1\n```\n///\n", 2, "would be shown as text"),
        ("/// run\n\n```python\n1\n```\n///\n", 1, "needs `id`"),
        ("/// run A title\n    id: x\n///\n", 1, "follows a `|`"),
        ("/// run\n    id: x\n\n```python\n1\n```\n", 1, "never closed"),
        ("// run\n    id: x\n///\n", 3, "closes nothing"),
        ("```python\n1\n", 1, "fence is never closed"),
        (part("hint", "Astray"), 2, "is a part of a block"),
        (block("run", "x", "1") + block("run", "X", "2"), 10, "duplicate id"),
        (block("run", "../x", "1"), 2, "letters, digits"),
        (block("run", "x"), 1, "has no code"),
        (block("run", "x", options=["step: shw"]), 1, "did you mean `show`?"),
        (block("run", "x", "a = 1\n1 / 0"), 6, "raises: ZeroDivisionError"),
        (block("run", "x", "1", ["raises: KeyError"]), 1, "ends normally"),
        (block("run", "x", "while True: pass", ["time_limit: 0.5"]), 1, "run `x` timed out"),
        (block("run", "x", "import os; os._exit(3)"), 1, "ended the Python process"),
        (block("run", "x", "input()"), 5, "stdin"),
        (block("run", "x", "import jinja2"), 5, "ModuleNotFoundError"),
        (block("choice", "x", rest="- [ ] a\n- [ ] b"), 1, "no right option"),
        (block("choice", "x", rest="- [ ] a\n- [y] b"), 5, "malformed"),
        (block("choice", "x", rest="- [x] a\n- [ ] a"), 5, "repeats another"),
        (block("order", "x", rest="1. only"), 1, "at least two"),
        (block("reflect", "x"), 1, "has no `answer`"),
        (block("source", "x", options=["name: LIMT"]), 1, "did you mean `LIMIT`?"),
        (block("claim", "x", "assert LIMIT == 3"), 5, "does not hold"),
        (block("claim", "x", "LIMIT == 3"), 4, "cannot fail"),
        (block("claim", "x", "assert LIMIT == 2", ["says: is two"]), 1, "no longer says"),
        (
            block("exercise", "x", None, ["edit: LIMIT"], part("check", code="assert LIMIT") + SOLUTION),
            1,
            "already passes",
        ),
        (block("exercise", "x", None, ["edit: LIMIT"], CHECK + part("solution", code="LIMIT = 4")), 13, "solution of"),
        (block("exercise", "x", None, ["edit: LIMIT", "after: y"], CHECK + SOLUTION), 1, "no exercise above"),
        ("---\nexample: b\n---\n" + block("run", "x", "1"), 2, "no folder examples/b"),
        ("---\nuse: [a]\n---\n" + block("run", "x", "1"), 2, "did you mean `uses`?"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_a_mistake_is_reported_at_its_line(tmp_path, lesson, line, words):
    [problem] = read(tmp_path, lesson).problems
    assert (problem.path, problem.line) == ("lessons/a.md", line)
    assert words in str(problem)


@pytest.mark.parametrize(("heading", "title"), [("", "a"), ("# Real #\n", "Real")])
def test_only_a_heading_is_the_title(tmp_path, heading, title):
    comments = "---\n# YAML\n---\n```python\n# fenced\n```\n<!--\n# hidden\n-->\n" + block("run", "x", "# in a cell")
    assert read(tmp_path, comments + heading).pages[0].title == title


def test_loading_a_course_starts_no_process_and_writes_nothing(tmp_path, monkeypatch):
    config = open_config(write_course(tmp_path, {"lessons/a.md": "---\npackages: [a]\n---\n" + block("run", "x", "1")}))
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.setattr(subprocess, "Popen", lambda *given, **options: pytest.fail(f"ran {given}"))
    assert (load_course(config).problems, sorted(tmp_path.rglob("*"))) == ([], before)


def test_one_run_reports_every_mistake(tmp_path):
    lesson = block("rnu", "a", "1") + block("run", "b", "1", ["setp: x", "rases: y"]) + block("run", "c", "1/0")
    assert [problem.line for problem in read(tmp_path, lesson).problems] == [1, 12, 13, 25]


def test_a_step_shows_its_body_and_must_match_the_terminal(tmp_path):
    lesson = block("run", "x", options=["step: show"])
    course = read(tmp_path, lesson)
    assert (course.problems, course.blocks[0].code) == ([], "# shown\nprint(LIMIT)")
    [problem] = read(tmp_path, lesson, {"examples/a/agent.py": AGENT + "    print('extra')\n"}).problems
    assert "+extra" in problem.detail


def test_code_keeps_its_tabs_and_quoted_blocks_stay_text(tmp_path):
    lesson = "````markdown\n/// nonsense\n```python\n````\n\n" + block("run", "x", 'print("a\tb")')
    course = read(tmp_path, lesson)
    assert (course.problems, course.blocks[0].expected) == ([], "a\tb\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows_give_the_same_page(tmp_path, encoding):
    files = {
        "lessons/a.md": "---\nprogram: agent.py\n---\n# → A\n\n" + block("run", "x", "print(open('d.txt').read())"),
        "examples/a/agent.py": AGENT,
        "examples/a/d.txt": "”\n→",
    }
    windows = {name: text.replace("\n", "\r\n").encode(encoding) for name, text in files.items()}
    pages = [build(verified_course(tmp_path / name, f)) / "a/index.html" for name, f in [("u", files), ("w", windows)]]
    assert pages[0].read_bytes() == pages[1].read_bytes()


def test_markdown_inside_blocks_is_the_pages_own(tmp_path):
    options = (
        "See [b](b.md).\n\n//// note\nAside\n////\n\n- [x] `a`\n\n  ```python\n  x = 1\n  ```\n  > **Yes**\n- [ ] b"
    )
    files = {
        "mkdocs.yml": CONFIG.replace("superfences]", "superfences, pymdownx.blocks.admonition]"),
        "lessons/a.md": "# A\n\n/// tip\nOutside\n///\n\n" + block("choice", "x", rest=options + part("hint", "Look")),
        "lessons/b.md": "# B",
    }
    page = (build(write_course(tmp_path, files)) / "a/index.html").read_text()
    for html in [
        '<a href="../b/">b</a>',
        "admonition note",
        "admonition tip",
        "<strong>Yes</strong>",
        'class="highlight"',
    ]:
        assert html in page
    assert "admonition hint" not in page
    assert not re.search(r"playgroundhtml|/// ", page)


def test_the_search_index_holds_no_answer(tmp_path):
    secrets = part("hint", "SECRET <div>a</div> SECRET") + part("explain", "SECRET")
    lesson = (
        "# A\n\n"
        + block("predict", "p", "print('SEC' + 'RET')", rest=secrets + part("wrong | x", "SECRET"))
        + block("choice", "c", rest="- [x] a\n  > SECRET\n- [ ] b\n  > SECRET\n" + secrets)
        + block("reflect", "r", rest=part("answer", "SECRET"))
        + block("exercise", "e", None, ["edit: LIMIT"], CHECK + part("solution", "SECRET", "LIMIT = 3  # SECRET"))
        + block("claim", "k", "assert 'SECRET'")
        + "Findable prose."
    )
    site = build(verified_course(tmp_path, {"lessons/a.md": lesson, "examples/a/agent.py": AGENT}))
    index = json.dumps(json.loads((site / "search/search_index.json").read_text())["docs"])
    assert "Findable prose" in index
    assert "SECRET" not in index
