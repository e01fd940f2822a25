"""Output that varies, and the two Pythons."""

import pytest

from playground.model.problems import SetupError
from playground.runtime.pythons import browser_version, own_version
from tests.docs.manual import manual
from tests.support import block, checked, lesson_of, part, with_settings

VARYING = [
    "import random\nprint(random.randint(1, 6))",
    "import datetime\nprint(datetime.date.today())",
    "print({'a', 'b', 'c'})",
    "print(object())",
]
WORDED_ANEW = "try:\n    [].index(1)\nexcept ValueError as error:\n    print(error)"


@pytest.mark.parametrize("code", VARYING)
def test_the_error_names_the_option_and_the_option_stores_nothing(tmp_path, code):
    [problem] = lesson_of(tmp_path, block("run", "x", code)).problems
    assert "`varies: true`" in problem.fix
    assert lesson_of(tmp_path, block("run", "x", code, ["varies: true"])).problems == []
    assert (checked(tmp_path, update=False)[0].problems, list(tmp_path.rglob("*.txt"))) == ([], [])
    assert lesson_of(tmp_path, block("run", "x", code)).problems  # not excused by the cache


def test_how_it_ends_may_not_vary_but_a_game_may_use_up_its_input(tmp_path):
    assert lesson_of(tmp_path, block("run", "x", "import random\n1 / random.randint(0, 1)", ["varies: true"])).problems
    game = "import random\nwhile int(input()) != random.randint(1, 3): pass"
    assert lesson_of(tmp_path, block("run", "x", game, ["varies: true", "stdin: [1, 2]"])).problems == []


def test_it_must_run_in_the_browser_too(tmp_path, with_node):
    code = "import threading\nthreading.Thread(target=print).start()"
    [problem] = lesson_of(tmp_path, block("run", "x", code, ["varies: true"])).problems
    assert "[raises RuntimeError]" in problem.detail


def test_a_check_that_passes_only_by_luck_is_refused(tmp_path):
    rest = part("check", code="assert printed == '1\\n'") + part("solution", code=VARYING[0].replace("6", "2"))
    assert lesson_of(tmp_path, block("exercise", "x", None, ["varies: true"], rest)).problems


@pytest.mark.parametrize(("line", "is_sound"), [([], False), (["line: 'n:'"], True), (["line: '0'"], False)])
def test_a_prediction_may_vary_around_its_line(tmp_path, line, is_sound):
    course = lesson_of(
        tmp_path,
        block("predict", "x", "import random\nprint(0, random.random())\nprint('n:', 2)", ["varies: true", *line]),
    )
    assert (not course.problems) == is_sound
    assert not is_sound or course.blocks[0].expected == "n: 2\n"


def test_the_manual_names_the_browsers_version():
    assert f"The browser has Python {browser_version()}." in manual("programs.md")


@pytest.mark.skipif(own_version() == browser_version(), reason="the two Pythons word errors alike")
def test_an_error_in_other_words_names_the_version_and_the_way_out(tmp_path, with_node):
    [problem] = lesson_of(tmp_path, block("run", "x", WORDED_ANEW)).problems
    assert f"The browser has Python {browser_version()}" in problem.message
    assert "`prove_on: browser`" in problem.fix


def test_a_course_can_be_proved_on_the_browsers_python_alone(tmp_path, with_node):
    blocks = [
        block("run", "x", "import sys\nprint(sys.platform)"),
        *(block("run", f"v{n}", VARYING[n]) for n in range(3)),
    ]
    assert lesson_of(tmp_path, blocks[0].replace("sys.platform", "1")).problems == []
    course = lesson_of(tmp_path, *blocks, config=with_settings("prove_on: browser"))
    assert course.blocks[0].expected == "emscripten\n"
    causes = ["random numbers", "the date", "order of a set"]
    assert [cause in problem.message for cause, problem in zip(causes, course.problems, strict=True)] == [True] * 3


def test_that_needs_node(tmp_path):
    with pytest.raises(SetupError, match="needs Node"):
        lesson_of(tmp_path, block("run", "x", "1"), config=with_settings("prove_on: browser"))
