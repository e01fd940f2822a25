"""A finished conversation, told as a list of events for a terminal or a timeline."""

import json
from typing import Literal, NamedTuple

from .loop import Outcome
from .tools import Json
from .wire import Exchange, ToolCall


class Event(NamedTuple):
    """One step of a conversation: who did what, and in which tone to draw it."""

    actor: str
    label: str
    detail: str
    tone: Literal["plain", "good", "bad", "accent", "muted"]


def events(outcome: Outcome) -> list[Event]:
    """The question, each reply and each tool result in order, and then how the loop ended."""
    told = [Event("User", "asks", outcome.messages[0]["content"], "plain")]
    exchanges = iter(outcome.exchanges)
    for step, reply in enumerate(outcome.replies, start=1):
        said = "\n".join(filter(None, [reply.text, *map(describe_call, reply.calls)]))
        told.append(Event("Model", f"reply {step} stops with {reply.reason}", said, "plain"))
        if reply.stop == "tools":
            # The calls of a last reply were never run, and so have no exchange.
            told += [_result(exchange) for _, exchange in zip(reply.calls, exchanges, strict=False)]
    return [*told, Event("Loop", outcome.stop, outcome.why, "good" if outcome.stop == "answered" else "bad")]


def describe_call(call: ToolCall) -> str:
    return f"{call.name} {call.arguments if call.broken else json.dumps(call.arguments, ensure_ascii=False)}"


def describe_result(result: Json) -> str:
    if result.get("ok") is False:
        retry = " (retryable)" if result.get("retryable") else ""
        return f"{result.get('error', 'failed')}{retry}: {result.get('detail', '')}"
    found = result.get("results")
    if isinstance(found, list) and all(isinstance(item, dict) and "id" in item for item in found):
        return ", ".join(str(item["id"]) for item in found) or "no results"
    return json.dumps(result, ensure_ascii=False)


def report(outcome: Outcome) -> str:
    """Each tool call with its result, then the answer or the reason that there is none."""
    lines = [f"{describe_call(call)}\n  -> {describe_result(result)}" for call, result in outcome.exchanges]
    ending = f"answer: {outcome.answer}" if outcome.stop == "answered" else f"no answer: {outcome.why}"
    return "\n".join([*lines, ending])


def _result(exchange: Exchange) -> Event:
    label = f"{exchange.call.id} {'fails' if exchange.failed else 'returns'}"
    return Event("Tool", label, describe_result(exchange.result), "bad" if exchange.failed else "plain")
