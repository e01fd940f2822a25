"""What a learner may type into the two lessons: budgets and questions of their own."""

import re
import sys

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.runtime.runner import Runner
from tests.support import ROOT, command

SESSIONS, TRACED = "sessions-and-tenants", "traced-agent"


@pytest.fixture(scope="module")
def attempt():
    """Runs a block as the page would, with some of its request replaced."""
    blocks = {(block.page.id, block.id): block for block in load_course(open_config(ROOT)).blocks if block.interactive}
    with Runner() as runner:

        def run(lesson, block_id, **changes):
            block = blocks[lesson, block_id]
            example = block.page.example
            outcome = runner.run({"files": example.files, "example": example.name, **block.request(), **changes})
            assert outcome.view_failure is None
            return outcome

        yield run


@pytest.mark.parametrize(
    ("tokens", "said", "unsaid"),
    [(0, "could not search", "weeks"), (60, "26 weeks", "6 weeks if"), (130, "could not read the rest", "2 weeks")],
)
def test_a_short_budget_loses_part_of_the_answer_and_says_so(attempt, tokens, said, unsaid):
    answer = attempt(SESSIONS, "budget", values={"budget": tokens}).output.splitlines()[-1]
    assert said in answer
    assert unsaid not in answer


@pytest.mark.parametrize(
    ("tenant", "question", "said"),
    [
        ("globex", "What is the yearly bonus?", "frozen"),
        ("acme", "Is the bonus at Globex frozen until the merger?", "not found"),
        ("acme", "Compare adoption leave and maternity leave", "20 weeks"),
        ("globex", "Where do I book time off?", "staff portal"),
        ("acme", "?", "not found"),
        ("acme", " ", "Ask something"),
    ],
)
def test_the_session_lesson_takes_a_question_of_ones_own(attempt, tenant, question, said):
    assert said in attempt(SESSIONS, "ask", values={"tenant": tenant, "question": question}).output.splitlines()[-1]


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Where do I report a lost badge?", "reception"),
        ("Zebras?", "not found"),
        ("", "not found"),
        ("{0}", "not found"),
    ],
)
def test_the_traced_agent_takes_a_question_of_ones_own(attempt, question, said):
    assert said in attempt(TRACED, "ask", values={"question": question, "feedback": ""}).output.splitlines()[0]


def test_the_budget_picture_follows_the_run(attempt):
    [conversation] = attempt(SESSIONS, "budget", values={"budget": 90}).pictures
    filling = conversation["pictures"][0]
    assert [item["value"] for item in filling["items"]] == [56, 86, 86, 86]
    assert (filling["items"][-1]["tone"], filling["threshold"]["value"]) == ("bad", 90)


def test_the_batch_picture_shows_each_question_leaving_on_its_own_round(attempt):
    forwards, ir = attempt(TRACED, "batch").pictures
    assert [item["value"] for item in forwards["pictures"][0]["items"]] == [3, 3, 3, 2, 2, 1, 1, 1]
    assert ir["title"] == "The IR of agent(question: str)"


@pytest.mark.parametrize("lesson", [SESSIONS, TRACED])
def test_no_step_or_an_unknown_one_lists_the_steps(lesson):
    program = [sys.executable, "-S", ROOT / "examples" / lesson / "agent.py"]
    listed, unknown = command(ROOT, *program), command(ROOT, *program, "nonsense")
    assert (listed.returncode, unknown.returncode) == (0, 2)
    assert listed.stdout in unknown.stdout
    steps = re.findall(r"^    step: ([a-z_]+)", (ROOT / "lessons" / f"{lesson}.md").read_text("utf-8"), re.MULTILINE)
    assert sorted(re.findall(r"^  (\w+)", listed.stdout, re.MULTILINE)) == sorted(steps)


@pytest.mark.parametrize("page", ["sessions.md", "tracer.md"])
def test_the_example_in_the_docs_prints_what_its_comments_say(page):
    code = (ROOT / "docs" / page).read_text("utf-8").split("```python\n")[1].split("```")[0]
    result = command(ROOT / "examples", sys.executable, "-S", "-c", code)
    assert result.stdout.splitlines() == re.findall(r"  # (.*)", code)
