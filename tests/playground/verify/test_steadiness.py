"""Output that a learner would not see again is refused, with the reason; its steady twin is not."""

import time

import pytest

from tests.support import block, checked, part, playground, write_course

UNSTEADY = {
    "print({'a', 'b'})": "order of a set",
    "print(list(tags()))": "order of a set",
    "print(hash('a'))": "hash()",
    "import time; print(time.time())": "the time",
    "import time; print(time.strftime('%Y'))": "the time",
    "import datetime; print(datetime.date.today())": "the date",
    "from datetime import datetime; print(datetime.now().weekday())": "the date",
    "from datetime import datetime; print(datetime.fromtimestamp(0))": "time zone",
    "import random; print(random.choice('HT'))": "random numbers",
    "import secrets; print(secrets.randbelow(2))": "random numbers",
    "import uuid; print(uuid.uuid4())": "random numbers",
    "print(object())": "address",
    "import os; print(os.getcwd())": "temporary path",
    "import sys; print(sys.maxsize)": "two Pythons",
    "import sys; print(sys.getsizeof([]))": "two Pythons",
    "import sys; print(sys.platform)": "two Pythons",
    "import platform; print(platform.python_version())": "two Pythons",
}
STEADY = [
    "print(sorted({'a', 'b'}), {3, 1, 2}, 'at 0x7f3a9c0012')",
    "import random; random.seed(1); print(random.random(), random.Random(2).sample(range(9), 3))",
    "import random; print(1 <= random.randint(1, 6) <= 6)",
    "from datetime import *; print(repr(date(2020, 1, 31) + timedelta(1)), type(datetime.now()))",
    "import time; print(time.strftime('%Y', time.gmtime(0)), time.time() > 0)",
    "import sys; print(min(sys.maxsize, 3), sys.version_info >= (3, 11), sys.platform == 'plan9')",
    "import logging, sys; logging.basicConfig(stream=sys.stdout); logging.warning('careful')",
    "import asyncio; print(asyncio.run(asyncio.sleep(0, 'slept')))",
    "import asyncio; print(await asyncio.sleep(0, 'slept'))",
]
PROGRAM = {"examples/a/agent.py": "LIMIT = 2\n\n\ndef tags():\n    return {'x', 'y'}\n"}


def lesson(cells):
    return {"lessons/a.md": "".join(block("run", f"c{number}", code) for number, code in enumerate(cells)), **PROGRAM}


@pytest.fixture(scope="module")
def unsteady(tmp_path_factory):
    return checked(tmp_path_factory.mktemp("unsteady"), lesson(UNSTEADY))[0]


@pytest.mark.parametrize("code", UNSTEADY)
def test_update_refuses_it_and_says_why_even_without_node(unsteady, code):
    [cell] = [cell for cell in unsteady.blocks if cell.code == code]
    [problem] = [problem for problem in unsteady.problems if problem.line == cell.line]
    assert "differs between" in problem.message
    assert UNSTEADY[code] in problem.message
    assert not cell.page.example.output_path(cell.id).exists()


def test_steady_output_passes_and_pyodide_catches_what_a_pose_cannot(tmp_path, with_node):
    only_pyodide = ["import struct; print(struct.calcsize('P'))", "import threading; threading.Thread().start()"]
    course, done = checked(tmp_path, lesson([*STEADY, *only_pyodide]))
    assert done.on_pyodide
    assert [problem.line for problem in course.problems] == [cell.line for cell in course.blocks[-2:]]
    assert "Pyodide and CPython disagree" in course.problems[0].message
    assert "-8\n+4" in course.problems[0].detail


def test_a_stored_output_and_a_second_try_excuse_nothing(tmp_path):
    files = lesson(["import sys; print(sys.maxsize)"]) | {"examples/a/outputs/c0.txt": f"{2**63 - 1}\n"}
    for _ in range(2):
        result = playground(write_course(tmp_path, files), "check")
        assert (result.returncode, "two Pythons" in result.stdout) == (1, True)


def test_a_claim_or_a_check_that_holds_only_today_is_refused(tmp_path):
    recent = f"import time\nassert abs(time.time() - {time.time()}) < 86400"
    parts = part("check | Now", code=f"{recent}\nassert LIMIT == 3") + part("solution", code="LIMIT = 3")
    text = block("claim", "k", recent) + block("exercise", "e", None, ["edit: LIMIT"], parts)
    course, _ = checked(tmp_path, {"lessons/a.md": text, **PROGRAM})
    assert ["the time" in problem.message for problem in course.problems] == [True, True]


def test_check_says_when_it_could_not_ask_pyodide(tmp_path, monkeypatch):
    assert "Without Node" in playground(write_course(tmp_path, lesson(["print(1)"])), "check", "--update").stdout
    monkeypatch.setenv("PLAYGROUND_NODE", str(tmp_path / "missing"))
    result = playground(tmp_path, "check")
    assert (result.returncode, "PLAYGROUND_NODE" in result.stdout) == (2, True)
