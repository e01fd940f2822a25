"""A learner's whole program, checks with runs of their own, and edited methods, on both Pythons."""

import pytest


def check(code, stdin=None, setup=""):
    own = {} if stdin is None else {"given": {"stdin": stdin, "setup": setup}}
    return {"label": "", "code": code, **own}


def program(python, text, *checks, stdin=(), **more):
    request = {"program": "main.py", "wholeProgram": True, "edits": {"main.py": text}, "checks": list(checks), **more}
    return python.run(request, 60, list(stdin))


def test_it_runs_as_main_with_no_names_of_the_example(python):
    text = "import sys, tools\nclass Dog: pass\nif __name__ == '__main__':\n    print(Dog, sys.argv, 'LIMIT' in dir())"
    files = {"example/main.py": "LIMIT = 2", "example/tools.py": ""}
    assert program(python, text, files=files).output == "<class '__main__.Dog'> ['main.py'] False\n"
    assert python.run({"program": "main.py", "files": files, "code": "print(LIMIT)"}).output == "2\n"
    program(python, "", files={})
    assert python.run({"code": "import os; print(os.listdir())"}).output == "[]\n"


@pytest.mark.parametrize(("ending", "code", "output"), [("", 0, ""), ("3", 3, ""), ("'Bye'", 1, "Bye\n")])
def test_exit_is_an_ordinary_end(python, ending, code, output):
    outcome = program(python, f"import sys\nsys.exit({ending})\nprint('no')", check(f"assert exit_code == {code}"))
    assert (outcome.passed, outcome.output) == (True, output)


def test_each_check_gets_a_fresh_run_with_its_own_input(python):
    text = (
        "import math\nmath.n = getattr(math, 'n', 0) + 1\nopen('log', 'a').write('x')\nprint(input('Name? '), math.n)"
    )
    checks = [
        check("assert (printed, output, open('log').read()) == ('Ada 1\\n', 'Name? \\nAda 1\\n', 'x')", ["Ada"]),
        check("assert printed == 'Eve 1\\n'"),
        check("assert printed == 'Bob 1\\n' and open('log').read() == 'x'", ["Bob"]),
    ]
    outcome = program(python, text, *checks, stdin=["Eve"])
    assert ([verdict["message"] for verdict in outcome.verdicts], outcome.output) == ([""] * 3, "Name? Eve\nEve 1\n")


def test_what_was_typed_does_not_count_as_printed(python):
    [verdict] = program(python, "input('? ')", check("assert 'Ada' in output", ["Ada"]), stdin=["x"]).verdicts
    assert "Expected: something that holds 'Ada'" in verdict["message"]
    assert (verdict["passed"], verdict["exchange"]) == (False, {"stdin": ["Ada"], "printed": "? \n"})


def test_an_error_in_one_checks_run_fails_that_check_alone(python):
    checks = [check("assert True", ["0"]), check("assert True", ["2"])]
    first, second = program(python, "print('a')\nprint(1 / int(input()))", *checks, stdin=["1"]).verdicts
    assert first["message"].startswith("Your code raised ZeroDivisionError on line 2")
    assert (first["exchange"]["printed"], second["passed"]) == ("a\n", True)


def test_a_loop_that_swallows_the_end_of_input_is_ended(python):
    text = "while True:\n    try:\n        int(input())\n        break\n    except:\n        print('again')"
    assert program(python, text, stdin=["x"]).failure["type"] == "EOFError"
    assert program(python, text, stdin=["x", "1"]).output == "x\nagain\n1\n"


def test_a_patch_holds_for_its_own_check_alone(python):
    patch = "import random; random.randint = lambda a, b: 99"
    checks = [
        check("assert printed == '99\\n' and roll() == 99", [], patch),
        check(patch + "\nassert roll() == 99"),
        check("assert roll() < 99 and int(printed) < 99"),
    ]
    text = "import random\ndef roll(): return random.randint(1, 6)\nprint(roll())"
    assert [verdict["passed"] for verdict in program(python, text, *checks).verdicts] == [True] * 3


def test_a_check_sees_the_names_of_its_setup_and_what_its_patch_recorded(python):
    setup = "import random\nfrom unittest.mock import Mock\nrandom.randint = dice = Mock(side_effect=[1, 2, 3])"
    recorded = check("assert (printed, dice.call_count, random.randint(1, 6)) == ('1 2\\n', 2, 3)", [], setup)
    assert program(python, "import random\nprint(random.randint(1, 6), random.randint(1, 6))", recorded).passed


def test_a_function_that_a_check_calls_reads_the_input_from_its_start(python):
    request = {"code": "def ask(): return input()\nask()", "checks": [check("assert ask() == 'a'", ["a"])]}
    assert python.run(request, 60, ["b"]).passed


ZOO = """\
from dataclasses import dataclass

class Animal:
    def speak(self):
        return "..."

@dataclass
class Dog(Animal):
    name: str
    __tricks = 2

    @staticmethod
    def kind():
        return "?"

    def speak(self):
        return "?"

REX = Dog("Rex")
"""


def test_an_edited_method_is_part_of_its_class(python):
    edits = {
        "Dog.speak": "def speak(self):\n    words = super().speak()\n    return words * self.__tricks, 1 / self.name",
        "Dog.kind": "@classmethod\ndef kind(cls):\n\n\n    return cls.__name__",
    }
    request = {"files": {"example/agent.py": ZOO}, "edits": edits}
    assert python.run(request | {"code": "print(Dog(1).speak(), REX.kind())"}).output == "('......', 1.0) Dog\n"
    assert python.run(request | {"code": "REX.speak()"}).failure["lines"]["<Dog.speak>"] == 3
    broken = request | {"edits": {"Dog.speak": "def speak(self):\n    return ("}}
    assert python.run(broken).failure["lines"]["<Dog.speak>"] == 2


def test_written_files_are_listed_within_limits(python):
    code = (
        "f = open('open.txt', 'w'); f.write('é')\nopen('same.txt', 'w').write('s')\nopen('b', 'wb').write(b'\\xff')\n"
        "open('huge', 'w').write('x' * 5_000_001)"
    )
    outcome = python.run({"code": code, "files": {"example/same.txt": "s"}, "listFiles": True}, 60)
    [written] = [event for event in outcome.events if event["type"] == "written"]
    assert written["files"] == {"example/b": {"base64": "/w=="}, "example/open.txt": "é"}
    assert written["leftOut"] == ["example/huge"]


@pytest.mark.parametrize("code", ["import turtle", "from tkinter import ttk"])
def test_there_is_no_screen(python, code):
    assert "browser has no turtle" in python.run({"code": code}).failure["advice"]
    assert python.run({"code": "import turtle", "files": {"example/turtle.py": "print('mine')"}}).output == "mine\n"
