"""What `check` finds beyond a wrong output, and how it says it."""

import json
import os
import re
import sys

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from tests.support import CONFIG, block, build, checked, part, playground, verified_course, write_course

LONG = "- [x] Because the loop stops as soon as the list is empty\n- [ ] A typo\n  > No.\n- [ ] Luck\n  > No."
FAIR = "- [x] It is empty\n- [ ] It is full\n  > No."
ASK = block("predict", "p", "print('rounds:', 1 + 1)", ['line: "rounds:"'])


@pytest.mark.parametrize(
    ("lesson", "line", "words"),
    [
        (block("choice", "c", rest=LONG), 4, "much the longest"),
        (block("choice", "c", rest=FAIR + "\n- [ ] It is odd"), 7, "has no explanation"),
        (block("predict", "p", "print(4 / 2)", rest=part("wrong | `2`", "No.")), 8, "never be shown"),
        (block("run", "r", "print('start\\nrounds: 2')") + ASK, 10, "above it, at line 1"),
        ("It ends with `rounds: 2`.\n\n" + ASK, 3, "above it, at line 1"),
        ("This prints **6**.\n\n" + block("predict", "p", "print(2 * 3)"), 3, "above it, at line 1"),
    ],
)
def test_a_weak_question_is_a_warning(tmp_path, lesson, line, words):
    course, _ = checked(tmp_path, {"lessons/a.md": lesson})
    [warning] = course.warnings
    assert (course.problems, warning.line, words in warning.message) == ([], line, True)


def test_fair_questions_get_none(tmp_path):
    lesson = (
        "There are 2 lists, and it once took rounds: 25 or rounds: 2.5.\n\n"
        + block("choice", "c", rest=FAIR + part("explain", "rounds: 2"))
        + block("choice", "meant", options=["warnings: false"], rest=LONG)
        + ASK
        + block("predict", "short", "print(2)")
        + "So it prints `rounds: 2`.\n\n"
        + block("run", "below", "print('rounds: 2')")
    )
    course, _ = checked(tmp_path, {"lessons/a.md": lesson})
    assert (course.problems, course.warnings) == ([], [])


def test_warnings_stop_only_a_strict_check(tmp_path):
    write_course(tmp_path, {"lessons/a.md": block("choice", "c", rest=LONG)})
    assert [playground(tmp_path, *c.split()).returncode for c in ("check", "build", "check --strict")] == [0, 0, 1]


def test_an_unused_output_fails_and_update_removes_it(tmp_path):
    files = {"lessons/a.md": block("run", "total", "print(1)"), "examples/a/outputs/totl.txt": "1\n"}
    course, _ = checked(tmp_path, files | {"examples/a/outputs/total.txt": "1\n"}, update=False)
    [problem] = course.problems
    assert (problem.path, "did you mean `total`?" in problem.fix) == ("examples/a/outputs/totl.txt", True)
    assert "removed examples/a/outputs/totl.txt" in playground(tmp_path, "check", "--update").stdout
    assert os.listdir(tmp_path / "examples/a/outputs") == ["total.txt"]


def test_update_spares_outputs_whose_owner_it_cannot_see(tmp_path):
    kept = ["examples/a/outputs/typo.txt", "examples/b/outputs/draft.txt", "examples/other/outputs/theirs.txt"]
    files = {
        "mkdocs.yml": CONFIG + "draft_docs: draft.md\n",
        "lessons/a.md": block("run", "x", "print(1)") + block("rnu", "typo", "print(1)"),
        "lessons/b.md": block("run", "x", "print(1)"),
        "lessons/draft.md": "---\nexample: b\n---\n" + block("run", "draft", "print(1)"),
    }
    course, done = checked(tmp_path, files | dict.fromkeys(kept, "1\n"))
    assert (done.removed, [warning.path for warning in course.warnings]) == ([], kept[2:])


@pytest.mark.parametrize(
    ("file", "content", "line", "words"),
    [
        ("agent.py", "A = 1\ndef f(:\n", 2, "not valid Python"),
        ("agent.py", "A = 1\n\nimport numpy\n", 3, "under `packages`"),
        ("notes.txt", "fine\ncaf\xe9\n".encode("cp1252"), 2, "save it again as UTF-8"),
    ],
)
def test_a_mistake_in_an_example_is_reported_once_at_its_own_line(tmp_path, file, content, line, words):
    lesson = block("run", "x", "1") + block("run", "y", "2") + block("claim", "k", "assert 1")
    files = {"lessons/a.md": lesson, "lessons/b.md": "---\nexample: a\n---\n" + block("run", "z", "3")}
    [problem] = checked(tmp_path, files | {f"examples/a/{file}": content})[0].problems
    assert (problem.path, problem.line, words in str(problem)) == (f"examples/a/{file}", line, True)
    assert problem.text


def test_bad_front_matter_hides_no_other_mistake(tmp_path):
    lesson = "---\npakages: [a]\nexample: nowhere\n---\n" + block("run", "x", "A") + block("order", "o", rest="1. a")
    assert [problem.line for problem in checked(tmp_path, {"lessons/a.md": lesson})[0].problems] == [2, 3, 14]


@pytest.mark.parametrize("command", ["check", "build"])
def test_github_actions_gets_annotations(tmp_path, command):
    folder = write_course(tmp_path / "my, course", {"lessons/a.md": "\n" + block("run", "x", "1 % 0")})
    actions = os.environ | {"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": str(tmp_path)}
    [annotation] = re.findall("^::.*", playground(folder, command, env=actions).stdout, re.MULTILINE)
    assert annotation.startswith("::error file=my%2C course/lessons/a.md,line=6::run `x` raises ZeroDivisionError%0A")
    assert "1 %25 0" in annotation


def test_a_nested_lesson_has_forward_slashes_and_survives_a_windows_code_page(tmp_path):
    lesson = block("predict", "x", "import os\nprint(open(os.path.join('docs', 'd.txt')).read())")
    verified_course(tmp_path, {"lessons/unit1/intro.md": lesson, "examples/intro/docs/d.txt": "” →"})
    site = build(tmp_path)
    [script] = site.glob("assets/playground/course.*.js")
    [described] = json.loads(script.read_text().partition("=")[2].rstrip(";\n"))["lessons"]
    assert (described["id"], described["url"]) == ("unit1/intro", "unit1/intro/")
    assert f'src="../../assets/playground/{script.name}"' in (site / "unit1/intro/index.html").read_text()
    windows = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    assert playground(tmp_path, "check", "--no-cache", env=windows).returncode == 0
    assert (tmp_path / "examples/intro/outputs/x.txt").read_bytes() == "” →\n".encode()


def test_the_search_for_giveaways_grows_with_the_lesson(tmp_path, monkeypatch):
    def comparisons(count):
        answers = {f"p{n}": f"the total is {n} apples" for n in range(count)}
        lesson = "".join(f"It prints the total.\n\n{block('predict', name, 'pass')}" for name in answers)
        files = {f"examples/a/outputs/{name}.txt": answer for name, answer in answers.items()}
        course = load_course(open_config(write_course(tmp_path / str(count), {"lessons/a.md": lesson, **files})))
        calls = []
        sys.setprofile(lambda *call: calls.append(None))
        warnings = [warning for cell in course.blocks for warning in cell.weaknesses([])]
        sys.setprofile(None)
        assert warnings == []
        return len(calls)

    assert comparisons(400) < 12 * comparisons(40)


@pytest.mark.parametrize(("text", "status"), [(block("order", "o", rest="1. a\n2. b"), 1), ("# Notes", 0)])
def test_a_page_that_mkdocs_would_copy_as_text_is_named(tmp_path, text, status):
    result = playground(write_course(tmp_path, {"lessons/a.md": "# A", "lessons/B.MD": text}), "check")
    assert (result.returncode, "lessons/B.MD:1" in result.stdout, "in `.md`" in result.stdout) == (status, True, True)
