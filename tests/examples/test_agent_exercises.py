"""The exercises of tool-contract and on-the-wire: a near miss fails, and is told about that very mistake."""

import pytest

from playground.model.config import open_config
from playground.model.course import load_course
from playground.runtime.runner import Job, Runner
from tests.support import ROOT


@pytest.fixture(scope="module")
def attempt():
    """Checks an exercise's solution with one piece of it replaced."""
    blocks = [block for block in load_course(open_config(ROOT)).blocks if hasattr(block, "solution")]
    exercises = {block.id: block for block in blocks if block.page.example.name in ("tool-contract", "on-the-wire")}

    def check(block_id, old, new):
        block = exercises[block_id]
        edits = {name: text.replace(old, new) for name, text in block.solution.items()}
        assert edits != block.solution
        outcome = Job(block.page.example, block.request() | {"edits": edits}, 60).run_on(runner)
        assert (outcome.failure, outcome.view_failure) == (None, None)
        return " ".join(verdict["message"] for verdict in outcome.verdicts if not verdict["passed"])

    with Runner() as runner:
        yield check


@pytest.mark.parametrize(
    ("block_id", "old", "new", "message"),
    [
        ("definition", '"additionalProperties": False,', "", "Acme sent customer=globex and got: tickets/201"),
        ("definition", '"required": ["query"],', "", "Which of them must be there?"),
        ("definition", "Do not use it for", "Also good for", "still searches the tickets"),
        ("definition", "policies or product limits", "policies or a restore", "Does the description warn it off?"),
        ("function", "query.strip()", "query", "The query '  ' gave"),
        ("function", "max(top_k, 1)", "top_k", "asked for [10, 3, -1]"),
        ("function", "[:MAX_TEXT]", "", "came back with 5,000"),
        ("function", ", retryable=True", "", "may work in a moment"),
        ("claude-turn", 'not result["ok"]', "False", "is_error set to True"),
        ("claude-turn", 'not result["ok"]', 'not result.get("results")', "found nothing has still worked"),
        ("claude-turn", '"content": response["content"]', '"content": response["content"][1:]', "thinking block"),
        ("claude-turn", "json.dumps(result)", "result", "content must be text"),
        ("openai-turn", "except ValueError", "except KeyError", "make your function raise"),
        ("openai-turn", "added = [message]", "added = []", "answers no open call"),
        ("trim", "while kept", "if kept", "Rejected at keep=3"),
        ("trim", "[question, *kept]", "[question]", "should remain"),
    ],
)
def test_a_near_miss_is_named(attempt, block_id, old, new, message):
    assert message in attempt(block_id, old, new)


@pytest.mark.parametrize(
    ("block_id", "old", "new"),
    [
        ("definition", "Do not use it for policies or product limits", "Never for refunds"),
        ("function", "str(error)", '"The store is down."'),
        ("claude-turn", "blocks.append(", "blocks.insert(0, "),
        ("openai-turn", "json.dumps(result)", "str(result) if not result['ok'] else json.dumps(result)"),
    ],
)
def test_another_right_answer_passes(attempt, block_id, old, new):
    assert attempt(block_id, old, new) == ""
