"""The wire formats, from the service's side: read a request, and reject a history that breaks the rules.

The SDKs send any list of messages that they are given. It is the service that answers 400, and so does the fake model.
The rules are the services'; the wording is ours.
"""

import json
import re
from binascii import crc32
from typing import Any, NamedTuple

from .tools import Json
from .wire import Exchange, ToolCall, parse_call


class BadRequest(Exception):
    """What a real service would answer with status 400."""


class Chat(NamedTuple):
    """What a model is given, whichever format it came in."""

    system: str
    question: str  # the latest thing that the user asked
    tools: list[Json]  # definitions, each with name, description and input_schema
    turns: list[list[Exchange]]  # since the question: the tool calls of each reply, with their results

    @property
    def exchanges(self) -> list[Exchange]:
        return [exchange for turn in self.turns for exchange in turn]


def thinking_block(request: Json, position: int) -> Json:
    """The block that opens the message at `position`. Like a real one, it is signed over all that came before it."""
    before = json.dumps([request.get("system"), request.get("tools"), request["messages"][:position]], sort_keys=True)
    return {"type": "thinking", "thinking": "The documents may say.", "signature": f"{crc32(before.encode()):08x}"}


def read_anthropic(request: Json, thinking: bool = False) -> Chat:
    """Read a Messages request, or raise BadRequest. With `thinking`, the signed blocks must be intact."""
    _require(isinstance(request.get("max_tokens"), int), "max_tokens is required")
    for name in ("temperature", "top_p", "top_k", "max_completion_tokens"):
        _require(name not in request, f"{name} is not a parameter of the Messages API")
    tools = [_tool(tool, "input_schema", n) for n, tool in enumerate(request.get("tools", ()))]
    question, turns = "", list[list[Exchange]]()
    waiting: dict[str, ToolCall] = {}
    seen: set[str] = set()

    for position, role, blocks in _anthropic_turns(_messages(request)):
        at = f"messages.{position}"
        results = [block for block in blocks if block["type"] == "tool_result"]
        uses = [block for block in blocks if block["type"] == "tool_use"]
        _require(not results or role == "user", f"{at}: tool_result blocks belong in a user message")
        _require(not uses or role == "assistant", f"{at}: tool_use blocks belong in an assistant message")
        _require(blocks[: len(results)] == results, f"{at}: tool_result blocks must come before any text")
        turn = [_answer(waiting, block, "tool_use_id", at) for block in results]
        _require(not waiting, f"{at}: no tool_result for {', '.join(waiting)}")
        if turn:
            turns.append(turn)
        elif role == "user":
            question, turns = _text(blocks, at), []
        for use in uses:
            _require(isinstance(use.get("input"), dict), f"{at}: the input of a tool_use must be an object")
            _require(use["id"] not in seen, f"{at}: the tool_use id {use['id']} is used twice")
            seen.add(use["id"])
            waiting[use["id"]] = ToolCall(use["id"], use["name"], use["input"])
        if thinking and uses:
            intact = blocks[0] == thinking_block(request, position)
            _require(intact, f"{at}: the thinking block, and all before it, must be sent back unchanged")
    _require(not waiting, f"the last message has no tool_result after it for {', '.join(waiting)}")
    return Chat(_text(request.get("system", ""), "system"), question, tools, turns)


def read_openai(request: Json) -> Chat:
    """Read a Chat Completions request, or raise BadRequest."""
    _require("system" not in request, "system is not a parameter: send a message with the role system")
    _require(request.get("tools") != [], "tools must not be empty")
    tools = []
    for n, tool in enumerate(request.get("tools", ())):
        _require(tool.get("type") == "function" and "function" in tool, f"tools.{n} needs type and function")
        tools.append(_tool({"parameters": {"type": "object"}, **tool["function"]}, "parameters", n))
    system, question, turns = "", "", list[list[Exchange]]()
    waiting: dict[str, ToolCall] = {}

    for n, message in enumerate(_messages(request)):
        at, role = f"messages.{n}", message.get("role")
        if role == "tool":
            _require("content" in message, f"{at}: content is required")
            exchange = _answer(waiting, message, "tool_call_id", at)
            turns[-1].append(exchange)
            continue
        _require(not waiting, f"{at}: no tool message for {', '.join(waiting)}")
        if role == "assistant":
            waiting = _openai_calls(message, at)
            turns += [[]] if waiting else []
        elif role == "user":
            question, turns = _text(message.get("content"), at), []
        else:
            _require(role in ("system", "developer"), f"{at}: there is no role {role}")
            system += _text(message.get("content"), at)
    _require(not waiting, f"the history ends with no tool message for {', '.join(waiting)}")
    return Chat(system, question, tools, turns)


def read_responses(request: Json, thinking: bool = False) -> Chat:
    """Read a Responses request, or raise BadRequest. Nothing is stored. With `thinking`, calls need their reasoning."""
    for name in ("messages", "system", "max_tokens", "max_completion_tokens"):
        _require(name not in request, f"{name} is not a parameter of the Responses API")
    tools = []
    for n, tool in enumerate(request.get("tools", ())):
        _require(tool.get("type") == "function" and "function" not in tool, f"tools.{n} needs type, and name beside it")
        tools.append(_tool(tool, "parameters", n))
    items: Any = request.get("input")
    items = [{"role": "user", "content": items}] if isinstance(items, str) else items
    _require(isinstance(items, list) and items, "input must be text, or a list with at least one item")
    question, turns = "", list[list[Exchange]]()
    waiting: dict[str, ToolCall] = {}
    has_reasoned = False

    for n, item in enumerate(items):
        at, kind = f"input.{n}", item.get("type", "message")
        if kind == "function_call_output":
            _require(item["call_id"] in waiting, f"{at}: no function_call before it has the call_id {item['call_id']}")
            has_reasoned = False
            exchange = _answer(waiting, {**item, "content": item["output"]}, "call_id", at)
            turns[-1].append(exchange)
        elif kind == "function_call":
            _require(isinstance(item.get("arguments"), str), f"{at}: arguments must be a string")
            _require(item["call_id"] not in waiting, f"{at}: the call id {item['call_id']} is used twice")
            _require(has_reasoned or waiting or not thinking, f"{at}: the reasoning item before this call is missing")
            turns += [] if waiting else [[]]
            waiting[item["call_id"]] = parse_call(item["call_id"], item["name"], item["arguments"])
        elif kind == "reasoning":
            has_reasoned = True
            _require(
                item.get("encrypted_content"), f"{at}: nothing is stored, so reasoning needs its encrypted_content"
            )
        else:
            _require(kind == "message", f"{at}: there is no item type {kind}")
            _require(item["role"] in ("user", "assistant", "system", "developer"), f"{at}: no role {item['role']}")
            _require("tool_calls" not in item, f"{at}: each call is an item of its own")
            if item["role"] == "user":
                _require(not waiting, f"{at}: no tool output for {', '.join(waiting)}")
                question, turns = _text(item["content"], at), []
    _require(not waiting, f"the input ends with no tool output for {', '.join(waiting)}")
    return Chat(request.get("instructions") or "", question, tools, turns)


def _anthropic_turns(messages: list[Json]) -> list[tuple[int, str, list[Json]]]:
    """Neighbouring messages of one role are joined into one turn, as the service joins them."""
    turns: list[tuple[int, str, list[Json]]] = []
    for n, message in enumerate(messages):
        at, role, content = f"messages.{n}", message.get("role", ""), message.get("content")
        _require(role in ("user", "assistant", "system"), f"{at}: there is no role {role}")
        blocks: Any = [{"type": "text", "text": content}] if isinstance(content, str) else content
        _require(isinstance(blocks, list) and blocks, f"{at}: content must be text or a list of blocks")
        _require(all(b["type"] != "text" or b["text"].strip() for b in blocks), f"{at}: text must not be empty")
        if turns and turns[-1][1] == role:
            turns[-1][2].extend(blocks)
        else:
            turns.append((n, role, list(blocks)))
    return turns


def _openai_calls(message: Json, at: str) -> dict[str, ToolCall]:
    _require(message.get("tool_calls") != [], f"{at}: tool_calls must not be empty")
    if not message.get("tool_calls"):
        _text(message.get("content"), at)
    calls: dict[str, ToolCall] = {}
    for call in message.get("tool_calls") or ():
        function = call["function"]
        _require(isinstance(function.get("arguments"), str), f"{at}: arguments must be a string")
        _require(call["id"] not in calls, f"{at}: the tool call id {call['id']} is used twice")
        calls[call["id"]] = parse_call(call["id"], function["name"], function["arguments"])
    return calls


def _answer(waiting: dict[str, ToolCall], message: Json, id_field: str, at: str) -> Exchange:
    """Pair a result with its call, which then waits no longer."""
    _require(id_field in message, f"{at}: {id_field} is required")
    _require(message[id_field] in waiting, f"{at}: {message[id_field]} answers no open call of the message before")
    text = _text(message.get("content", ""), at)
    try:
        result = json.loads(text)
    except ValueError:
        result = None
    if not isinstance(result, dict):
        result = {"text": text}  # a tool may return any text
    return Exchange(waiting.pop(message[id_field]), {**result, "ok": False} if message.get("is_error") else result)


def _messages(request: Json) -> list[Json]:
    messages: list[Json] = request.get("messages", [])
    _require(isinstance(messages, list) and messages, "messages must be a list with at least one message")
    return messages


def _tool(tool: Json, schema_field: str, n: int) -> Json:
    _require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", tool.get("name", "")), f"tools.{n} needs a name of a-z, 0-9, _ or -")
    _require(tool.get(schema_field, {}).get("type") == "object", f"tools.{n}: {schema_field} must have type object")
    return {"name": tool["name"], "description": tool.get("description", ""), "input_schema": tool[schema_field]}


def _text(content: Any, at: str) -> str:
    if isinstance(content, str):
        return content
    _require(isinstance(content, list), f"{at}: content must be text or a list of blocks")
    return "".join(block["text"] for block in content if block["type"] in ("text", "input_text"))


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise BadRequest(rule)
