"""An exercise's checks are tried on right solutions, wrong ones and mutants."""

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.verify import verify
from playground.verify.mutation import mutate
from tests.support import block, build, checked, part, playground, replace_in, verified_course, write_course

PROGRAM = {"examples/a/agent.py": "LIMIT = 1\n\n\ndef adult(age):\n    return False\n"}
SOLUTION = part("solution", code="def adult(age):\n    return age >= 18")
WEAK = part("check | Ages", code="assert adult(40)\nassert not adult(3), 'Three is too young.'")
STRONG = part("check | Ages", code="assert adult(18) and adult(40) and not adult(17)")


def course_of(*parts):
    return {"lessons/a.md": block("exercise", "e", None, ["edit: adult"], "".join(parts)), **PROGRAM}


def solution(kind, expression, feedback=""):
    return part(kind, feedback, f"def adult(age):\n    return {expression}")


def with_mutants(folder, files=None):
    course = load_course(open_config(write_course(folder, files) if files else folder))
    return course, verify(course, update=True, mutants=True).mutants


def test_every_trial_that_is_marked_wrongly_is_reported_in_one_run(tmp_path):
    trials = {
        solution("right | Fine", "not age < 18"): None,
        solution("wrong | Fine", "True", "Three is\ntoo young"): None,
        solution("wrong | Raises", "agee", "check its spelling"): "fails, but not with",
        solution("wrong | Named", "agee", "NameError"): None,
        solution("right | Slip", "age > 50"): "the right solution “Slip” of exercise `e` fails",
        solution("wrong | Lucky", "age > 10", "Too young"): "the wrong solution “Lucky” of exercise `e` passes",
        solution("wrong | Silent", "True"): "does not say what feedback",
        solution("wrong | Exits", "__import__('os')._exit(1)", "x"): "“Exits” of exercise `e` ended the Python process",
    }
    problems = checked(tmp_path, course_of(WEAK, SOLUTION, *trials))[0].problems
    expected = [(text.split("\n")[1], words) for text, words in trials.items() if words]
    assert [(p.text, words) for p, (_, words) in zip(problems, expected, strict=True) if words in p.message] == expected


def test_the_next_stage_must_accept_each_right_solution_of_the_one_before(tmp_path):
    first = (
        part("check", code="assert LIMIT > 1") + part("solution", code="LIMIT = 18") + part("right", code="LIMIT = 2")
    )
    second = STRONG + solution("solution", "age >= LIMIT")
    lesson = block("exercise", "a", None, ["edit: LIMIT"], first)
    lesson += block("exercise", "b", None, ["edit: adult", "after: a"], second)
    [problem] = checked(tmp_path, {"lessons/a.md": lesson, **PROGRAM})[0].problems
    assert problem.message.endswith("exercise `b` fails for a learner who gave the right solution to exercise `a`")


def test_no_trial_reaches_the_site(tmp_path):
    marked = part("equivalent | SECRET", "```diff\n-SECRET\n+SECRET\n```")
    trials = solution("right | SECRET", "age > 17  # SECRET"), solution("wrong | SECRET", "1  # SECRET", "too young")
    site = build(verified_course(tmp_path, course_of(WEAK, SOLUTION, *trials, marked)))
    pages = [path for path in site.rglob("*") if path.suffix in (".html", ".json") or "course." in path.name]
    assert (len(pages) > 3, [path for path in pages if "SECRET" in path.read_text()]) == (True, [])


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ("def test_it():\n    assert adult(3) == 999", "the solution of exercise `e` fails"),
        ("async def test_it():\n    assert adult(3) == 999", "the solution of exercise `e` fails"),
        ("def test_it(age):\n    assert adult(age)", "the assertions in `test_it` never run"),
        ("def look():\n    assert adult(40) or look()", "the assertions in `look` never run"),
        ("class TestIt:\n    def test_it(self):\n        assert adult(40)", "the assertions in `TestIt` never run"),
        ("def spare(age):\n    assert adult(age)\nassert adult(40)", None),
        ("def test_it(age):\n    assert adult(age)\nassert adult(40)", "the assertions in `test_it` never run"),
        ("assert adult(40)\nassert (adult(3), 'Too young.')", "it tests a tuple"),
        ("runs = []\ndef test_it():\n    runs.append(1)\n    assert adult(40) and runs == [1]\ntest_it()", None),
    ],
)
def test_a_test_function_runs_or_the_build_says_that_it_never_does(tmp_path, check, words):
    problems = checked(tmp_path, course_of(part("check", code=check), SOLUTION))[0].problems
    assert [words in problem.message for problem in problems] == [True] * bool(words)


@pytest.mark.parametrize(
    ("source", "changed"),
    [
        ("é = (a  # a < b\n  < b)", ["pass", "<= b)", "> b)"]),
        ("x += f(a, (b), c)", ["pass", "x -= f(a, (b), c)", "x += f(b, (a), c)"]),
        (
            "if a not  in b or not c: ...",
            [f"if a {rest}: ..." for rest in ("in b or not c", "not  in b and not c", "not  in b or c")],
        ),
        ("def f(a: 'T' = 0.5) -> 'T':\n    'Doc'", ["def f(a: 'T' = -0.5) -> 'T':", "def f(a: 'T' = 1.5) -> 'T':"]),
        (
            "with max(f'{1}', 'a', True): ...",
            [f"with max({rest}): ..." for rest in ("\"\", 'a', True", "f'{1}', \"\", True", "f'{1}', 'a', False")],
        ),
    ],
)
def test_each_kind_of_change(source, changed):
    added = [line[1:].strip() for mutant in mutate(source) for line in mutant.diff.split("\n") if line[0] == "+"]
    assert sorted(added) == sorted(changed)


def test_what_the_starter_already_has_is_left_alone():
    assert {mutant.diff.split("\n")[0] for mutant in mutate("A = 1\nB = 2", given="A = 1  # given\nB = 0")} == {
        "-B = 2"
    }


def test_weak_checks_let_mutants_through_until_they_are_mended_or_explained(tmp_path):
    verified_course(tmp_path, course_of(WEAK, SOLUTION))
    result = playground(tmp_path, "check", "--mutants")
    assert (result.returncode, "Mutants: 2 caught, 0 marked as equivalent, 3 let through." in result.stdout) == (
        1,
        True,
    )
    reported = "    -    return age >= 18\n    +    return age > 18\n"
    assert reported in result.stdout

    replace_in(tmp_path / "lessons/a.md", SOLUTION, SOLUTION + part("equivalent | Why", f"```diff\n{reported}```"))
    course, tally = with_mutants(tmp_path)
    assert (len(course.problems), tally.equivalent, tally.ran) == (2, 1, 0)

    replace_in(tmp_path / "lessons/a.md", WEAK, STRONG)
    course, tally = with_mutants(tmp_path)
    assert (course.problems, tally.caught, tally.ran) == ([], 5, 5)
    assert [warning.message for warning in course.warnings] == ["no surviving mutant has this diff"]


def test_a_mutant_that_loops_is_stopped_and_not_run_again(tmp_path):
    looping = part("solution", code="def adult(age):\n    while not age:\n        pass\n    return age >= 18")
    course, tally = with_mutants(tmp_path, course_of(STRONG, looping))
    assert (course.problems, tally.caught, with_mutants(tmp_path)[1].ran) == ([], 6, 0)


@pytest.mark.parametrize(("text", "words"), [("equivalent | Why", "which mutant"), ("equivalent", "gives no reason")])
def test_an_equivalent_needs_a_diff_and_a_reason(tmp_path, text, words):
    marked = part(text, "" if "|" in text else "```diff\n-a\n+b\n```")
    assert words in checked(tmp_path, course_of(WEAK, SOLUTION, marked))[0].problems[0].message
