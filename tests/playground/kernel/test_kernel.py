import pytest

from playground.runtime.runner import Runner
from tests.vandals import PROBE, VANDALS

AGENT = """\
import helper

LIMIT = 2
DOUBLE = LIMIT * 2


def outer(items):
    print("first")
    return inner(items) + 1


def inner(items):
    items.append("changed")
    return helper.invert(LIMIT)
"""
VIEWS = """\
from playground.kernel.pictures import note

RECORD = ["outer", "inner"]


def explain(run):
    return [note(f"{c.name} {c.args} {c.result} {list(c.lines)} {len(c.children)}") for c in run.find(*RECORD)]
"""
FILES = {
    "e/agent.py": AGENT,
    "e/helper.py": "def invert(x):\n    return 1 / x\n",
    "e/views.py": VIEWS,
    "e/data.txt": "data",
    "lib/__init__.py": "NAME = 'lib'",
}


@pytest.fixture(scope="module")
def run():
    with Runner() as runner:
        yield lambda code, stdin=None, **more: runner.run(
            {"files": FILES, "example": "e", "code": code, **more}, 60, stdin
        )


def test_a_cell_changes_its_example_for_one_run(run):
    assert run("LIMIT = 4; print(inner([]))").output == "0.25\n"
    assert run("import lib; print(inner([]), lib.NAME, __name__)").output == "0.5 lib __main__\n"


@pytest.mark.parametrize("name", VANDALS)
def test_the_next_run_is_right_after(run, name):
    clean = run(PROBE)
    assert clean.failure is None
    run(VANDALS[name])
    assert run(PROBE) == clean


def test_a_traceback_holds_only_the_learners_frames(run):
    failure = run("\nLIMIT = 0\ninner([])").failure
    assert failure["lines"] == {"<cell>": 3, "agent.py": 14, "helper.py": 2}
    assert failure["traceback"].count("File ") == 3
    assert "return 1 / x" in failure["traceback"]


@pytest.mark.parametrize(
    ("code", "advice"),
    [("print(1", "never closed"), ("nope", "spelling"), ("print(“a”)", "retype"), ("exit(3)", "exit()")],
)
def test_common_slips_get_a_sentence(run, code, advice):
    failure = run(code).failure
    assert advice in failure["advice"]
    assert failure["lines"] == {"<cell>": 1}


def test_an_edit_takes_effect_at_its_place(run):
    assert run("print(DOUBLE)", edits={"LIMIT": "LIMIT = 5"}).output == "10\n"
    assert run("print(DOUBLE)", edits={"LIMIT": "# LIMIT = 5"}).output == "4\n"


def test_checks_see_the_output_and_the_unedited_program(run):
    checks = [
        {"label": "", "code": "assert (output, original.inner([])) == ('7\\n', 0.5)"},
        {"label": "", "code": "1/0"},
    ]
    verdicts = run("print(inner([]))", edits={"helper.py": "invert = lambda x: 7"}, checks=checks).verdicts
    assert [verdict["passed"] for verdict in verdicts] == [True, False]


def test_exit_cannot_skip_the_checks(run):
    assert not run("exit()", checks=[{"label": "", "code": "assert False"}]).passed


def test_output_is_capped(run):
    assert (outcome := run("for n in range(9000): print(n)")).capped
    assert outcome.output.endswith("\n4999\n")
    assert len(run("print('x' * 10**6)").output) == 200_000


def test_input_and_both_kinds_of_await(run):
    assert run("print(input('Name? '))", stdin=["Ada"]).output == "Name? Ada\nAda\n"
    assert run("import asyncio; print(await asyncio.sleep(0, 1))").output == "1\n"
    assert run("import asyncio; print(asyncio.run(asyncio.sleep(0, 2)))").output == "2\n"
    assert run("await host.call('embed', [])").failure["type"] == "HostError"


def test_views_get_calls_with_their_arguments_as_they_were(run):
    pictures = run("print(0); outer([])", view="explain").pictures
    assert [note["text"] for note in pictures] == ["outer {'items': []} 1.5 [1] 1", "inner {'items': []} 0.5 [] 0"]
