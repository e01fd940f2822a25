"""The wire formats, from the agent's side: Anthropic Messages, OpenAI Chat Completions and OpenAI Responses.

A request is the JSON body without `model`, which whoever sends it adds. It sets no sampling parameter: the Messages
API no longer has any.
"""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from .tools import Json, openai_definition, responses_definition

CHARACTERS_PER_TOKEN = 4  # for an estimate, where no service has counted


class ToolCall(NamedTuple):
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: Any  # whatever the model sent, parsed; or its text, if that is `broken`
    broken: bool = False


class Exchange(NamedTuple):
    """A tool call with its result."""

    call: ToolCall
    result: Json

    @property
    def failed(self) -> bool:
        return self.result.get("ok") is False


class Reply(NamedTuple):
    """A model's response, in the same terms for every format."""

    message: Json  # to replay in the next request
    text: str
    calls: list[ToolCall]
    stop: str  # in our words, which are the same for every format
    reason: str | None  # in the service's words

    @property
    def added(self) -> list[Json]:
        """What it adds to the history. In the Responses format, `message` holds a list of items, as `output`."""
        if "output" in self.message:
            return list(self.message["output"])
        return [self.message] if self.calls or self.message.get("content") else []  # an empty one would be rejected


class Wire(Protocol):
    """A wire format: how a request is written, a response read, and tool results sent back."""

    name: str

    def request(self, system: str, messages: Sequence[Json], tools: Sequence[Json], max_tokens: int) -> Json: ...

    def read(self, response: Json) -> Reply: ...

    def results(self, exchanges: Sequence[Exchange]) -> list[Json]: ...


ANTHROPIC_STOPS = {
    "end_turn": "answered",
    "stop_sequence": "answered",
    "tool_use": "tools",
    "pause_turn": "paused",
    "max_tokens": "cut_off",
    "model_context_window_exceeded": "context_full",
    "refusal": "refused",
    "schema_enforcement_failed": "malformed",
}
OPENAI_STOPS = {
    "stop": "answered",
    "tool_calls": "tools",
    "length": "cut_off",
    "content_filter": "refused",
    "function_call": "malformed",  # the reply to `functions`, an older parameter that we never send
}
RESPONSES_STOPS = {  # its `status` or, if that is "incomplete", the reason that it gives
    "completed": "answered",
    "max_output_tokens": "cut_off",
    "content_filter": "refused",
}


class AnthropicWire:
    name = "anthropic"

    def request(self, system: str, messages: Sequence[Json], tools: Sequence[Json], max_tokens: int) -> Json:
        return _filled(max_tokens=max_tokens, system=system, tools=list(tools), messages=list(messages))

    def read(self, response: Json) -> Reply:
        blocks, reason = response["content"], response.get("stop_reason")
        text = "".join(block["text"] for block in blocks if block["type"] == "text")
        calls = [ToolCall(b["id"], b["name"], b["input"]) for b in blocks if b["type"] == "tool_use"]
        # Replayed whole: a block that we do not read, such as signed thinking, must go back unchanged.
        message = {"role": "assistant", "content": blocks}
        return Reply(message, text, calls, ANTHROPIC_STOPS.get(reason or "", "unknown"), reason)

    def results(self, exchanges: Sequence[Exchange]) -> list[Json]:
        blocks = []
        for exchange in exchanges:
            block = {"type": "tool_result", "tool_use_id": exchange.call.id, "content": encode(exchange.result)}
            blocks.append({**block, "is_error": True} if exchange.failed else block)
        return [{"role": "user", "content": blocks}]


class OpenAIWire:
    name = "openai"

    def request(self, system: str, messages: Sequence[Json], tools: Sequence[Json], max_tokens: int) -> Json:
        preamble = [{"role": "system", "content": system}] if system else []
        definitions = [openai_definition(tool) for tool in tools]
        return _filled(max_completion_tokens=max_tokens, tools=definitions, messages=[*preamble, *messages])

    def read(self, response: Json) -> Reply:
        choice = response["choices"][0]
        # Replayed whole, since some servers insist on a field such as `reasoning_content` even when it is empty.
        message = {key: value for key, value in choice["message"].items() if value is not None}
        reason = choice.get("finish_reason")
        message.pop("annotations", None)  # a field of replies only
        if not message.get("tool_calls"):
            message.pop("tool_calls", None)  # an empty list would be rejected
        calls = [
            parse_call(call["id"], call["function"]["name"], call["function"].get("arguments"))
            for call in message.get("tool_calls", ())
        ]
        stop = "refused" if message.get("refusal") else OPENAI_STOPS.get(reason or "", "unknown")
        if calls and stop == "answered":
            stop = "tools"  # some compatible servers say "stop" after a tool call
        text = message.get("content") or message.get("refusal", "")
        if not isinstance(text, str):
            text = "".join(part["text"] for part in text if part["type"] == "text")
        return Reply(message, text, calls, stop, reason)

    def results(self, exchanges: Sequence[Exchange]) -> list[Json]:
        # There is no error flag in this format: the content itself must say that the call failed.
        return [{"role": "tool", "tool_call_id": call.id, "content": encode(result)} for call, result in exchanges]


class ResponsesWire:
    """Here the history is a flat list of items: a message, a piece of reasoning, a call or a call's output."""

    name = "responses"

    def request(self, system: str, messages: Sequence[Json], tools: Sequence[Json], max_tokens: int) -> Json:
        definitions = [responses_definition(tool) for tool in tools]
        body = _filled(max_output_tokens=max_tokens, instructions=system, tools=definitions, input=list(messages))
        return {**body, "store": False}  # or the service would keep the conversation, with the passages in it

    def read(self, response: Json) -> Reply:
        items = response["output"]
        reason = (response.get("incomplete_details") or {}).get("reason") or response.get("status")
        calls = [parse_call(i["call_id"], i["name"], i.get("arguments")) for i in items if i["type"] == "function_call"]
        said = [item for item in items if item["type"] == "message"]
        final = [item for item in said if item.get("phase") != "commentary"]
        contents = [item["content"] for item in (said if calls else final)]
        refusal = "".join(part["refusal"] for parts in contents for part in parts if part["type"] == "refusal")
        texts = ["".join(part["text"] for part in parts if part["type"] == "output_text") for parts in contents]
        text = refusal or "\n\n".join(texts)
        stop = "refused" if refusal else RESPONSES_STOPS.get(reason or "", "unknown")
        if stop == "answered" and (calls or (said and not final)):
            stop = "tools" if calls else "paused"  # no status says that it wants a tool, or has only thought aloud
        # Replayed whole: the encrypted reasoning, and each message's `phase`, must go back unchanged.
        return Reply({"output": items}, text, calls, stop, reason)

    def results(self, exchanges: Sequence[Exchange]) -> list[Json]:
        return [
            {"type": "function_call_output", "call_id": call.id, "output": encode(result)} for call, result in exchanges
        ]


ANTHROPIC: Wire = AnthropicWire()
OPENAI: Wire = OpenAIWire()
RESPONSES: Wire = ResponsesWire()
WIRES = {wire.name: wire for wire in (ANTHROPIC, OPENAI, RESPONSES)}


def parse_call(call_id: str, name: str, arguments: Any) -> ToolCall:
    """A call from OpenAI's `arguments`: text that the model wrote. If that is not JSON, the call is `broken`."""
    if arguments is None or arguments == "":
        return ToolCall(call_id, name, {})  # how some servers call a tool that takes nothing
    if not isinstance(arguments, str):
        return ToolCall(call_id, name, arguments)
    try:
        return ToolCall(call_id, name, json.loads(arguments, parse_constant=_not_json))
    except (ValueError, RecursionError):
        return ToolCall(call_id, name, arguments, broken=True)


def encode(result: Json) -> str:
    """A tool's result as the JSON text that the model reads."""
    # Keep letters outside ASCII as they are: an escape would cost the model several tokens for each.
    return json.dumps(result, ensure_ascii=False, allow_nan=False)


def _not_json(word: str) -> None:
    raise ValueError(f"{word} is not JSON")


def _filled(**fields: Any) -> Json:
    """The fields that hold something. The services refuse an empty list where they would accept none."""
    return {key: value for key, value in fields.items() if value not in (None, "", [])}
