"""Replies that the fake model never gives."""

import pytest

from ragkit.fake_model import BadRequest, FakeModel
from ragkit.loop import ModelError, converse, run
from ragkit.wire import ANTHROPIC, OPENAI, RESPONSES
from tests.office import ONE_ANSWER, ONE_PART, TOOLBOX


def scripted(wire, *responses):
    left = list(responses)
    return run(converse(ONE_PART, TOOLBOX, wire), lambda _: left.pop(0))


def said(text, phase="final_answer", kind="output_text"):
    return {
        "type": "message",
        "role": "assistant",
        "phase": phase,
        "content": [{"type": kind, "text": text, kind: text}],
    }


def completed(*items):
    return {"status": "completed", "error": None, "incomplete_details": None, "output": list(items)}


def test_commentary_is_replayed_and_is_no_part_of_the_answer():
    aside, last = said("Let me see.", "commentary"), [said("Nearly.", "commentary"), said("Four.")]
    outcome = scripted(RESPONSES, completed(aside), completed(*last))
    assert (outcome.answer, outcome.messages[1:]) == ("Four.", [aside, *last])


def test_a_call_that_was_cut_off_is_not_run():
    outcome = run(converse(ONE_PART, TOOLBOX, RESPONSES, max_tokens=2), FakeModel(RESPONSES))
    assert (outcome.stop, outcome.exchanges, len(outcome.messages)) == ("cut_off", [], 1)
    assert run(converse(ONE_PART, TOOLBOX, RESPONSES), FakeModel(RESPONSES, thinking=True)).answer == ONE_ANSWER


@pytest.mark.parametrize(
    ("wire", "response"),
    [
        (ANTHROPIC, {"content": [{"type": "text", "text": "Not that."}], "stop_reason": "refusal"}),
        (OPENAI, {"choices": [{"message": {"content": None, "refusal": "Not that."}, "finish_reason": "stop"}]}),
        (RESPONSES, completed(said("Not that.", kind="refusal"))),
    ],
)
def test_a_refusal_keeps_its_words(wire, response):
    outcome = scripted(wire, response)
    assert (outcome.stop, outcome.answer, outcome.why.endswith("It said: Not that.")) == ("refused", "", True)


def test_a_failed_response_gives_the_services_words():
    with pytest.raises(ModelError, match="with an error: It broke"):
        scripted(
            RESPONSES, {"status": "failed", "output": [], "error": {"code": "server_error", "message": "It broke"}}
        )


def test_an_empty_field_of_a_servers_own_is_replayed():
    message = {"role": "assistant", "content": "Four.", "reasoning_content": "", "refusal": ""}
    response = {"choices": [{"message": {**message, "tool_calls": [], "audio": None}, "finish_reason": "stop"}]}
    assert scripted(OPENAI, response).messages[1] == message


def test_the_fake_service_misses_a_calls_reasoning():
    model = FakeModel(RESPONSES, thinking=True)
    history = run(converse(ONE_PART, TOOLBOX, RESPONSES), model).messages[:-1]
    without = [item for item in history if item.get("type") != "reasoning"]
    with pytest.raises(BadRequest, match="reasoning item before this call is missing"):
        model(RESPONSES.request("", without, TOOLBOX.definitions, 99))
