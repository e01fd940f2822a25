"""A stand-in for a model service. It takes a request in any of the formats, checks it, and responds in the same format.

What it says comes from `decide`, a function of the conversation so far. It keeps nothing between requests, and nor
does a real service.
"""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from .fake_reader import Call, Move, Searcher
from .history import BadRequest, Chat, read_anthropic, read_openai, read_responses, thinking_block
from .tools import Json
from .wire import ANTHROPIC, CHARACTERS_PER_TOKEN, Wire

__all__ = ["BadRequest", "Call", "Chat", "FakeModel", "Move", "Searcher"]


class _Draft(NamedTuple):
    text: str
    calls: Sequence[tuple[int, Call]]
    cut_off: bool


class FakeModel:
    """A model service as a function from a request to a response.

    With `thinking`, an Anthropic reply that calls tools starts with a signed block, which must be replayed. A
    Responses reply starts with a reasoning item, which must be too.
    """

    def __init__(self, wire: Wire = ANTHROPIC, decide: Callable[[Chat], Move] | None = None, thinking: bool = False):
        self.wire, self.decide, self.thinking = wire, decide or Searcher(), thinking

    def __call__(self, request: Json) -> Json:
        readers: dict[str, Callable[[Json], Chat]] = {
            "anthropic": lambda request: read_anthropic(request, self.thinking),
            "responses": lambda request: read_responses(request, self.thinking),
        }
        try:
            request = json.loads(json.dumps(request))  # a round trip, so that only what HTTP could carry gets in
            chat = readers.get(self.wire.name, read_openai)(request)
        except KeyError as missing:
            raise BadRequest(f"a message lacks the field {missing}") from None
        except (TypeError, AttributeError):
            raise BadRequest("a message or a tool is not a JSON object of the right shape") from None

        move = self.decide(chat)
        draft = _draft(move, request)
        read, written = _tokens(request), _tokens([draft.text, draft.calls])
        envelope = {"id": f"fake_{len(_history(request))}", "model": request.get("model", "fake")}
        if self.wire.name == "responses":
            usage = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
            return {**envelope, **self._responses(draft, move.stop, len(_history(request))), "usage": usage}
        if self.wire.name == "anthropic":
            usage = {"input_tokens": read, "output_tokens": written}
            return {**envelope, **self._anthropic(draft, move.stop, request), "usage": usage}
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        return {**envelope, **self._openai(draft, move.stop), "usage": usage}

    def _anthropic(self, draft: _Draft, stop: str | None, request: Json) -> Json:
        # This service parses the arguments itself, so they are always an object.
        uses: list[Json] = [
            {"type": "tool_use", "id": f"toolu_{n}", "name": name, "input": given if isinstance(given, dict) else {}}
            for n, (name, given) in draft.calls
        ]
        thought = [thinking_block(request, len(request["messages"]))] if self.thinking and uses else []
        said = [{"type": "text", "text": draft.text}] if draft.text else []
        reason = stop or ("max_tokens" if draft.cut_off else "tool_use" if uses else "end_turn")
        return {"type": "message", "role": "assistant", "content": [*thought, *said, *uses], "stop_reason": reason}

    def _openai(self, draft: _Draft, stop: str | None) -> Json:
        message: Json = {"role": "assistant", "content": draft.text or None}
        for n, (name, given) in draft.calls:
            function = {"name": name, "arguments": _written(given)}
            message.setdefault("tool_calls", []).append({"id": f"call_{n}", "type": "function", "function": function})
        reason = stop or ("length" if draft.cut_off else "tool_calls" if draft.calls else "stop")
        choice = {"index": 0, "message": message, "finish_reason": reason}
        return {"object": "chat.completion", "created": 0, "choices": [choice]}

    def _responses(self, draft: _Draft, stop: str | None, position: int) -> Json:
        items: list[Json] = []
        if self.thinking and draft.calls:
            items.append({"type": "reasoning", "id": f"rs_{position}", "summary": [], "encrypted_content": "c2VhbGVk"})
        if draft.text:
            part = {"type": "output_text", "text": draft.text, "annotations": []}
            message = {"type": "message", "id": f"msg_{position}", "role": "assistant", "status": "completed"}
            items.append({**message, "phase": "commentary" if draft.calls else "final_answer", "content": [part]})
        for n, (name, given) in draft.calls:
            call = {"type": "function_call", "id": f"fc_{n}", "call_id": f"call_{n}"}
            items.append({**call, "name": name, "arguments": _written(given)})
        reason = stop or ("max_output_tokens" if draft.cut_off else "completed")
        cut_short = {} if reason == "completed" else {"status": "incomplete", "incomplete_details": {"reason": reason}}
        return {"object": "response", "created_at": 0, "status": "completed", **cut_short, "output": items}


def _history(request: Json) -> list[Json]:
    entries = request.get("messages") or request["input"]
    return entries if isinstance(entries, list) else [{"role": "user", "content": entries}]


def _draft(move: Move, request: Json) -> _Draft:
    """Number the calls on from those in the history, and stop writing where the request's tokens run out."""
    earlier = sum(_calls_in(message) for message in _history(request))
    calls = list(enumerate(move.calls, start=earlier + 1))
    limit = request.get("max_completion_tokens") or request.get("max_tokens") or request.get("max_output_tokens")
    if limit is None:
        return _Draft(move.text, calls, cut_off=False)
    room = limit * CHARACTERS_PER_TOKEN - len(move.text)
    if room < 0:
        return _Draft(move.text[:room], [], cut_off=True)
    for position, (n, (name, given)) in enumerate(calls):
        if len(_written(given)) > room:
            return _Draft(move.text, [*calls[:position], (n, Call(name, _written(given)[:room]))], cut_off=True)
        room -= len(_written(given))
    return _Draft(move.text, calls, cut_off=False)


def _calls_in(message: Json) -> int:
    blocks = message["content"] if isinstance(message.get("content"), list) else []
    uses = sum(block.get("type") in ("tool_use", "function_call") for block in [message, *blocks])
    return uses + len(message.get("tool_calls") or ())


def _written(arguments: Any) -> str:
    return arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)


def _tokens(value: object) -> int:
    return -(-len(json.dumps(value, ensure_ascii=False)) // CHARACTERS_PER_TOKEN)
