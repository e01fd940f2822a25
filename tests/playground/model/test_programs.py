"""Exercises that are whole programs or methods, as an author writes them."""

import pytest

from playground.verify import verify
from tests.support import block, lesson_of, part

SHOUT = "print(input('Name? ').upper())"


def shout(*parts, options=(), code=None, block_id="x"):
    checks = part("check | Ada", code="assert printed == 'ADA\\n'", options=["stdin: [Ada]"])
    return block("exercise", block_id, code, options, checks + part("solution", code=SHOUT) + "".join(parts))


def test_it_starts_empty_or_from_its_code_and_stores_the_first_checks_run(tmp_path):
    course = lesson_of(tmp_path, shout(), shout(code="print(input())", block_id="y"))
    assert course.problems == []
    assert [made.spec()["editors"][0]["starter"] for made in course.blocks] == ["", "print(input())\n"]
    assert (course.blocks[0].expected, course.blocks[1].code) == ("Name? Ada\nADA\n", "")


def test_a_starter_and_a_wrong_solution_may_loop_but_a_right_one_may_not(tmp_path):
    loop = "while True: pass"
    parts = [part("wrong", "Stopped at the time limit", loop), part("right", code=loop)]
    [problem] = lesson_of(tmp_path, shout(*parts, code=loop, options=["time_limit: 1"])).problems
    assert problem.message.startswith("the right solution of exercise `x` fails")


def test_a_failed_solution_shows_its_input_and_what_it_printed(tmp_path):
    [problem] = lesson_of(tmp_path, shout().replace("upper", "lower")).problems
    assert problem.detail.endswith("Input: ['Ada']\nPrinted: 'Name? \\nada\\n'")


@pytest.mark.parametrize(("solution", "fix"), [("input(); input()", "stdin"), ("print(LIMIT)", "no names given")])
def test_the_fix_names_what_a_program_lacks(tmp_path, solution, fix):
    [problem] = lesson_of(
        tmp_path, shout().replace(SHOUT, solution), files={"examples/a/agent.py": "LIMIT = 1"}
    ).problems
    assert fix in problem.fix


def test_a_later_stage_carries_the_program_on(tmp_path):
    rest = part("check", code="assert printed == 'A\\n!\\n'") + part("solution", code=SHOUT + "\nprint('!')")
    course = lesson_of(tmp_path, shout(), block("exercise", "y", None, ["after: x", "stdin: a"], rest))
    [editor] = course.blocks[1].spec()["editors"]
    assert (course.problems, editor["carried"], editor["starter"]) == ([], True, SHOUT + "\n")


def test_mutants_of_a_program_are_tried_with_each_checks_input(tmp_path):
    course = lesson_of(tmp_path, shout().replace("upper()", "upper()[:3]"))
    verify(course, mutants=True)
    assert [problem.detail.splitlines()[-1] for problem in course.problems] == ["+print(input('Name? ').upper()[:4])"]


DOG = {
    "examples/a/agent.py": "class Dog:\n    def bark(self):\n        return ''\n\n    def sit(self):\n        pass\n"
}


def test_methods_are_edited_one_by_one(tmp_path):
    solution = "```python\ndef bark(self):\n    return 'Woof'\n```\n```python\ndef sit(self):\n    return 1\n```"
    rest = part("check", code="assert (Dog().bark(), Dog().sit()) == ('Woof', 1)") + part("solution", solution)
    course = lesson_of(tmp_path, block("exercise", "x", None, ["edit: [Dog.bark, Dog.sit]"], rest), files=DOG)
    assert (course.problems, course.blocks[0].starters["Dog.bark"]) == ([], "def bark(self):\n    return ''")
    assert verify(course, mutants=True).mutants.caught == 5


@pytest.mark.parametrize(("edit", "words"), [("Dog.brak", "did you mean `Dog.bark`"), ("[Dog, Dog.sit]", "twice")])
def test_a_slip_in_a_methods_name_is_named(tmp_path, edit, words):
    [problem] = lesson_of(tmp_path, shout(options=[f"edit: {edit}"]), files=DOG).problems
    assert words in str(problem)
