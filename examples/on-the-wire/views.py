"""Pictures of a run of agent.py. A learner may edit anything, so nothing here assumes that a call finished."""

import json
from collections.abc import Iterator
from itertools import groupby, zip_longest
from typing import Any

from playground.kernel.pictures import Picture, Tone, bars, note, section, table, text, timeline
from playground.kernel.recorder import Call, Run
from ragkit.transcript import events

RECORD = ["run", "first_attempt", "limited_loop", "verdict", "FakeModel.__call__"]

MODEL = "FakeModel.__call__"
STAGES = ["The question", "The model calls a tool", "The result goes back", "The answer"]


def explain(run: Run) -> list[Picture]:
    """Each conversation of ragkit's loop as a timeline, and each history that was sent some other way."""
    sent = [call for call in run.calls if call.name in ("first_attempt", "limited_loop", "verdict")]
    if sent:
        return [_history(run, call, n) for n, call in enumerate(sent, start=1) if call.find(MODEL)]
    finished = _finished(run)
    pictures = [
        section(_title(call), [timeline("The conversation", events(call.result)), _cost(call)], open=len(finished) == 1)
        for call in finished
    ]
    return pictures or [note("This run finished no conversation, so there is nothing to show.", "muted")]


def side_by_side(run: Run) -> list[Picture]:
    """The fields of each message, one format beside the other."""
    finished = _finished(run)
    names = [_wire(call) for call in finished]
    # In the OpenAI format each result is a message of its own, so a stage is a run of messages with one role.
    columns = [
        [list(group) for _, group in groupby(call.result.messages, lambda m: m.get("role"))] for call in finished
    ]
    pictures = []
    for n, stage in enumerate(zip(*columns, strict=False)):
        title = STAGES[n] if len(columns[0]) == len(STAGES) else f"Turn {n + 1}"
        fields = [[field for message in messages for field in _fields(message)] for messages in stage]
        whole = [text(name, ["\n".join(map(_json, messages))]) for name, messages in zip(names, stage, strict=True)]
        drawn = [table("Fields", names, zip_longest(*fields, fillvalue="")), section("As JSON", whole)]
        pictures.append(section(title, drawn, open=True))
    return pictures or explain(run)


def cost(run: Run) -> list[Picture]:
    """The size of each request, above the conversation."""
    return [
        picture
        for call in _finished(run)
        for picture in (_cost(call), section(_title(call), [timeline("The conversation", events(call.result))]))
    ]


def last_requests(run: Run) -> list[Picture]:
    """The messages of each conversation's last request."""
    return [
        section(_title(call), [_messages(run, call.find(MODEL)[-1].args["request"])], [n], open=True)
        for n, call in enumerate(_finished(run))
    ]


def _history(run: Run, call: Call, n: int) -> Picture:
    last = call.find(MODEL)[-1]
    request = last.args["request"]
    refusal = _refusal(run, last)
    pictures = [
        _messages(run, request),
        note(f"400 Bad Request: {refusal}", "bad") if refusal else note("The service accepts it.", "good"),
        section("As JSON", [text(_field(request), [_json(request[_field(request)])])]),
    ]
    return section(f"{n}. {call.args.get('question', 'The history')}", pictures, lines=[call.next_line])


def _field(request: Any) -> str:
    """The one that holds the history."""
    return "input" if "input" in request else "messages"


def _refusal(run: Run, call: Call) -> str:
    # The record holds no exceptions, so ask again: the fake keeps nothing between requests.
    try:
        call.args["self"](call.args["request"])
    except run.example.BadRequest as error:
        return str(error)
    return ""


def _messages(run: Run, request: Any) -> Picture:
    rows: list[tuple[str, str, str, Tone]] = []
    for n, message in enumerate(request[_field(request)]):
        try:
            role, _, parts = run.example.outline(message).partition(": ")
            rows.append((role, f"{_field(request)}.{n}", parts, "plain"))
        except (LookupError, TypeError, AttributeError):
            rows.append(("?", f"{_field(request)}.{n}", "not in the shape of a message", "bad"))
    return timeline("The last request", rows)


def _cost(call: Call) -> Picture:
    usages = [step.result["usage"] for step in call.find(MODEL)]
    read = [usage.get("input_tokens") or usage["prompt_tokens"] for usage in usages]
    items = [(f"request {n}", tokens) for n, tokens in enumerate(read, start=1)]
    return bars(f"Tokens sent, as the fake estimates them: {sum(read)} in all", items)


def _finished(run: Run) -> list[Call]:
    return [call for call in run.find("run") if call.result is not None and call.find(MODEL)]


def _wire(call: Call) -> str:
    return str(call.find(MODEL)[0].args["self"].wire.name)


def _title(call: Call) -> str:
    return f"{call.result.messages[0]['content']} ({_wire(call)})"


def _fields(value: object, path: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _fields(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for n, item in enumerate(value):
            yield from _fields(item, f"{path}[{n}]")
    else:
        yield f"{path}: {_json(value)}"


def _json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False, default=repr)
