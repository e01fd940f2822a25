"""Change a document, an expected output and a solution of the real first lesson, and see each caught."""

import json
import sys

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.testing.server import serving
from playground.testing.walkthroughs import walk_through
from tests.support import build, command, playground, replace_in

EXAMPLE = "examples/retrieval-as-a-tool"
LESSON = "lessons/retrieval-as-a-tool.md"
CHANGES = {
    "document": (f"{EXAMPLE}/docs/leave.txt", "25 days", "30 days", "+Every employee has 30 days"),
    "output": (f"{EXAMPLE}/outputs/basic.txt", "5 of 6", "6 of 6", "-answered: 6 of 6\n    +answered: 5 of 6"),
    "solution": (LESSON, "```python\nMIN_SHARED = 3\n```", "```python\nMIN_SHARED = 4\n```", "solution of exercise"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_check_and_both_builds_catch_it(first_lesson, change):
    path, old, new, words = CHANGES[change]
    replace_in(first_lesson / path, old, new)
    for tool in (["playground", "check"], ["playground", "build"], ["mkdocs", "build"]):
        result = command(first_lesson, sys.executable, "-m", *tool)
        assert result.returncode == 1
        assert f"{LESSON}:" in result.stdout
        assert words in result.stdout
    assert not (first_lesson / "public").exists()


def test_update_rewrites_outputs_but_excuses_no_claim(first_lesson):
    replace_in(first_lesson / EXAMPLE / "docs/leave.txt", "25 days", "30 days")
    assert playground(first_lesson, "check", "--update").returncode == 0
    assert "30 days" in (first_lesson / EXAMPLE / "outputs/prompt.txt").read_text()
    assert playground(first_lesson, "check").returncode == 0
    (first_lesson / EXAMPLE / "docs/extra.txt").write_text("A thirteenth.")
    result = playground(first_lesson, "check", "--update")
    assert (result.returncode, "claim does not hold" in result.stdout) == (1, True)


def test_the_browser_tests_catch_each(first_lesson, visit):
    site = build(first_lesson)
    blocks = {block.id: block for block in load_course(open_config(first_lesson)).blocks}
    [bundle] = site.glob("assets/playground/examples/*.json")
    assert "25 days" in json.dumps(json.loads(bundle.read_text()))
    replace_in(bundle, "25 days", "30 days")
    replace_in(first_lesson / EXAMPLE / "outputs/multi-hop-loop.txt", "rounds: 2", "rounds: 7")
    blocks["parental"].solution["MIN_SHARED"] = "MIN_SHARED = 9"
    with serving(site) as address:
        visitor = visit(address)
        visitor.open("retrieval-as-a-tool/")
        for block_id, words in [
            ("prompt", "30 days"),
            ("multi-hop-loop", "marked incorrect"),
            ("parental", "not found"),
        ]:
            with pytest.raises(AssertionError, match=words):
                walk_through(blocks[block_id], visitor.block(block_id))


def test_a_visitor_notices_console_errors_and_other_servers(learner, tmp_path):
    page = learner.open("review/")
    with serving(tmp_path) as other:
        page.evaluate("url => fetch(url, {mode: 'no-cors'}).then(() => console.error('oops'))", other)
        page.evaluate("0")
    assert [fault.split(":")[0] for fault in learner.faults] == ["outside request", "console"]
    learner.faults.clear()
