"""The official packages, against the fake model on loopback. A release that changes a rule fails here."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from typing import get_args

import anthropic
import openai
import pytest
from anthropic.types import Message, StopReason, ToolParam
from anthropic.types.message_create_params import MessageCreateParamsNonStreaming
from openai.types.chat import ChatCompletion, ChatCompletionFunctionToolParam
from openai.types.chat.chat_completion import Choice
from openai.types.chat.completion_create_params import CompletionCreateParamsNonStreaming
from openai.types.responses import ResponseOutputItem
from openai.types.responses.response_create_params import ResponseCreateParamsNonStreaming
from pydantic import TypeAdapter, ValidationError

from ragkit import as_claude_tool, as_claude_tool_suite, as_openai_tool
from ragkit.live import LiveModel
from ragkit.loop import converse, run
from ragkit.providers import PROVIDERS, Endpoint
from ragkit.wire import ANTHROPIC_STOPS, OPENAI_STOPS, RESPONSES_STOPS, WIRES
from tests.model_server import KEY, model_server
from tests.office import INDEX, TOOLBOX, TWO_ANSWERS, TWO_PARTS, opening_with
from tests.support import ROOT, command

each = pytest.mark.parametrize("name", WIRES)


@pytest.fixture
def server(monkeypatch):
    for variable in list(os.environ):
        if re.match(r"ANTHROPIC_|OPENAI_|(?i:.*_proxy$)", variable):
            monkeypatch.delenv(variable)
    with model_server() as server:
        yield server


def sdk(name, server):
    if name == "anthropic":
        return anthropic.Anthropic(api_key=KEY, base_url=server.base_url(name), max_retries=0).messages.create
    client = openai.OpenAI(api_key=KEY, base_url=server.base_url(name), max_retries=0)
    return client.responses.create if name == "responses" else client.chat.completions.create


def plain(value):
    """pydantic checks an Iterable only as it is read."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | Iterator) else value


def conforms(value, kind):
    # Validation drops a field that the type lacks, so equality also shows that there is none.
    adapter = TypeAdapter(kind)
    return plain(adapter.validate_python(value)) == value


@each
def test_a_whole_conversation_passes_through_the_sdk_and_its_types(name, server):
    server.decide = opening_with({"query": "parking cost day"}, {"query": 7}, '{"query":', text="One moment.")
    create, responses = sdk(name, server), []

    def model(request):
        responses.append(create(model="some-model", **request).to_dict())
        return responses[-1]

    outcome = run(converse(TWO_PARTS, TOOLBOX, WIRES[name]), model)
    assert [exchange.failed for exchange in outcome.exchanges[:3]] == [False, True, True]
    assert outcome.answer == TWO_ANSWERS
    assert len(server.seen) == 3
    for seen, response in zip(server.seen, responses, strict=True):
        if name == "anthropic":
            assert conforms(seen.body, MessageCreateParamsNonStreaming)
            assert Message.model_validate(response).role == "assistant"
        elif name == "responses":
            assert conforms(seen.body, ResponseCreateParamsNonStreaming)
            assert TypeAdapter(list[ResponseOutputItem]).validate_python(response["output"])
        else:
            assert conforms(seen.body, CompletionCreateParamsNonStreaming)
            assert ChatCompletion.model_validate(response).choices


def test_the_definitions_have_the_sdks_types():
    assert conforms([as_claude_tool(INDEX), *as_claude_tool_suite(INDEX)], list[ToolParam])
    assert conforms(as_openai_tool(INDEX), ChatCompletionFunctionToolParam)
    assert not conforms({**as_claude_tool(INDEX), "parameters": {}}, ToolParam)
    with pytest.raises(ValidationError):
        conforms(as_openai_tool(INDEX), ToolParam)


@each
def test_the_sdk_sends_an_illegal_history_and_the_service_rejects_it(name, server):
    wire, create = WIRES[name], sdk(name, server)
    question = {"role": "user", "content": TWO_PARTS}
    reply = wire.read(create(model="m", **wire.request("", [question], TOOLBOX.definitions, 99)).to_dict())
    with pytest.raises((anthropic.BadRequestError, openai.BadRequestError), match="no tool"):
        create(model="m", **wire.request("", [question, *reply.added, question], TOOLBOX.definitions, 99))


@each
def test_our_client_sends_what_the_sdk_sends(name, server):
    request = next(converse(TWO_PARTS, TOOLBOX, WIRES[name]))
    sdk(name, server)(model="m", **request)
    LiveModel(Endpoint(PROVIDERS[name], server.base_url(name), "m", KEY))(request)
    theirs, ours = server.seen
    assert (ours.path, ours.body) == (theirs.path, theirs.body)
    for header in ("authorization", "x-api-key", "anthropic-version", "content-type"):
        assert ours.headers.get(header) == theirs.headers.get(header)


def test_every_stop_reason_is_handled_and_taught():
    assert set(ANTHROPIC_STOPS) == set(get_args(StopReason))
    assert set(OPENAI_STOPS) == set(get_args(Choice.model_fields["finish_reason"].annotation))
    lesson = (ROOT / "lessons/on-the-wire.md").read_text(encoding="utf-8")
    assert [reason for reason in ANTHROPIC_STOPS | OPENAI_STOPS | RESPONSES_STOPS if f"`{reason}`" not in lesson] == []


@each
def test_the_lessons_snippet_works_as_printed(name, server, tmp_path):
    lesson = (ROOT / "lessons/on-the-wire.md").read_text(encoding="utf-8")
    for folder in ("on-the-wire", "ragkit"):
        shutil.copytree(ROOT / "examples" / folder, tmp_path / folder)
    snippet = re.search(rf'```python title="with_{name}.py"\n(.*?)```', lesson, re.S)[1]
    (tmp_path / "on-the-wire/snippet.py").write_text(snippet, encoding="utf-8")
    result = command(tmp_path / "on-the-wire", sys.executable, "snippet.py", env=server.environment(name))
    assert "answer: Parking costs 4 euros per day. [parking.txt#1] The bicycle shed" in result.stdout
    assert len(server.seen) == 2
