"""One agent for an office guide, in three wire formats: Anthropic Messages, OpenAI Chat Completions and Responses.

Run `python3 agent.py` to list the steps. The model is a fake, so it needs no key and every run prints the same lines.
"""

import json
import sys
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))  # ragkit sits beside this folder

from ragkit import Index
from ragkit.command import main
from ragkit.fake_model import BadRequest, Call, Chat, FakeModel, Move, Searcher
from ragkit.loop import SYSTEM, Conversation, Outcome, converse, run, run_tool
from ragkit.side_by_side import Agent
from ragkit.tools import Json, Registry, as_claude_tool, as_openai_tool, search_tool
from ragkit.transcript import report
from ragkit.wire import ANTHROPIC, OPENAI, RESPONSES, Exchange, Wire

INDEX = Index()
INDEX.ingest(Path(__file__).parent / "docs", encoding="utf-8")
SEARCH = search_tool(INDEX)
TOOLBOX = Registry([SEARCH])

ONE_PART = "When is the canteen open?"
TWO_PARTS = "What does parking cost per day, and where is the bicycle shed?"
THREE_PARTS = "Where do visitors sign in? Where is the colour printer? Where is the bicycle shed?"
UNCOVERED = "Is there a rooftop swimming pool?"


# The agent, on ragkit's loop


def conversation(question: str, wire: Wire, max_steps: int = 5, max_tokens: int = 4096) -> Conversation:
    return converse(question, TOOLBOX, wire, max_steps=max_steps, max_tokens=max_tokens)


def fake(wire: Wire, decide: Callable[[Chat], Move] | None = None) -> FakeModel:
    return FakeModel(wire, decide, thinking=True)


def ask(question: str, wire: Wire, max_steps: int = 5, max_tokens: int = 4096) -> Outcome:
    return run(conversation(question, wire, max_steps, max_tokens), fake(wire))


def request(wire: Wire, messages: list[Json]) -> Json:
    return wire.request(SYSTEM, messages, TOOLBOX.definitions, max_tokens=4096)


AGENT = Agent([ONE_PART, TWO_PARTS, UNCOVERED], conversation, fake)


# The heart of ragkit's loop, short enough to read at a glance


def limited_loop(question: str, wire: Wire, max_steps: int) -> tuple[str, list[Exchange]]:
    """How the conversation ended, and each call that was run, with its result."""
    model, messages = fake(wire), [{"role": "user", "content": question}]
    searches: list[Exchange] = []
    for step in range(1, max_steps + 1):
        reply = wire.read(model(request(wire, messages)))
        if reply.stop != "tools":
            return reply.text if reply.stop == "answered" else f"No answer: {reply.reason}", searches
        if step < max_steps:
            turn = [Exchange(call, run_tool(TOOLBOX, call)) for call in reply.calls]
            messages += [*reply.added, *wire.results(turn)]
            searches += turn
    return "No answer within the step limit.", searches


# A first attempt at a loop. The lesson's exercise repairs it.


def first_attempt(question: str, wire: Wire, decide: Callable[[Chat], Move] | None = None) -> str:
    model, messages = fake(wire, decide), [{"role": "user", "content": question}]
    for _ in range(5):
        try:
            response = model(request(wire, messages))
        except BadRequest as error:
            return f"400 Bad Request: {error}"
        reply = wire.read(response)
        if not reply.calls:
            return reply.text
        messages += claude_turn(response) if wire is ANTHROPIC else openai_turn(response)
    return "No answer within the step limit."


def claude_turn(response: Json) -> list[Json]:
    """The messages to add to the history after a reply that calls tools."""
    call = response["content"][-1]
    result = TOOLBOX.call(call["name"], call["input"])
    block = {"type": "tool_result", "tool_use_id": call["id"], "content": json.dumps(result)}
    return [{"role": "assistant", "content": response["content"]}, {"role": "user", "content": [block]}]


def openai_turn(response: Json) -> list[Json]:
    """The messages to add to the history after a reply that calls tools."""
    message = response["choices"][0]["message"]
    call = message["tool_calls"][0]
    result = TOOLBOX.call(call["function"]["name"], json.loads(call["function"]["arguments"]))
    return [message, {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}]


def trim(messages: list[Json], keep: int) -> list[Json]:
    """The question, and at most `keep` of the newest messages after it."""
    question, *rest = messages
    return [question, *rest[max(0, len(rest) - keep) :]]


# Ways to stage trouble, and to look at it


def opening_with(*arguments: object) -> Callable[[Chat], Move]:
    """A model whose first reply makes a call with each of these arguments. From then on it decides as usual."""

    def decide(chat: Chat) -> Move:
        return Searcher()(chat) if chat.turns else Move(calls=[Call(SEARCH.name, given) for given in arguments])

    return decide


def verdict(wire: Wire, messages: list[Json]) -> str:
    """Send a history to the fake service."""
    try:
        fake(wire)(request(wire, messages))
    except BadRequest:
        return "rejected"
    return "accepted"


def reworded(message: Json, text: str) -> Json:
    """A copy of a question, or of a message of Anthropic results, that says `text` instead. Ids stay the same."""
    content = message["content"]
    return {**message, "content": text if isinstance(content, str) else [{**b, "content": text} for b in content]}


def outline(message: Json) -> str:
    """A message on one line: its role, and the kind and id of each thing in it."""
    content = message.get("content")
    if "role" not in message:  # in the Responses format, any item but a message
        ids = [f"{name} {message[name]}" for name in ("id", "call_id") if name in message]
        return f"{message['type']}: {', '.join(ids)}"
    if message["role"] == "tool":
        return f"tool: result for {message['tool_call_id']}"
    blocks = content if isinstance(content, list) else [{"type": "text"}] if content else []
    parts = [f"{block['type']} {block.get('id') or block.get('tool_use_id', '')}".strip() for block in blocks]
    parts += [f"tool call {call['id']}" for call in message.get("tool_calls", ())]
    parts += [f"phase {message['phase']}"] if "phase" in message else []
    return f"{message['role']}: {', '.join(parts)}"


# The steps


def step_first_attempt() -> None:
    """Ask a loop that was written from one example for one thing, then for two."""
    for question in (ONE_PART, TWO_PARTS):
        print(question)
        print("   ", first_attempt(question, ANTHROPIC))


def step_definitions() -> None:
    """Print the tool's definition in both formats."""
    claude, openai = as_claude_tool(INDEX), as_openai_tool(INDEX)
    print("anthropic:", list(claude))
    print("openai:", list(openai), "and in function:", list(openai["function"]))
    print("the same schema:", claude["input_schema"] == openai["function"]["parameters"])
    print(json.dumps(claude["input_schema"], indent=2))


def step_conversation() -> None:
    """Hold one conversation in both formats."""
    for wire in (ANTHROPIC, OPENAI):
        outcome = ask(ONE_PART, wire)
        print(wire.name)
        for message in request(wire, outcome.messages)["messages"]:
            print("   ", outline(message))


def step_parallel() -> None:
    """Count the messages in the request that follows three calls in one reply."""
    for wire in (ANTHROPIC, OPENAI):
        *before_the_answer, _ = ask(THREE_PARTS, wire).messages
        print(f"{wire.name}:", len(request(wire, before_the_answer)["messages"]))


def step_responses() -> None:
    """Hold a conversation in the Responses format."""
    sent = request(RESPONSES, ask(ONE_PART, RESPONSES).messages)
    print("fields:", list(sent), "and store is", sent["store"])
    for item in sent["input"]:
        print("   ", outline(item))


def step_wrong_id() -> None:
    """Answer a call in the Responses format in four ways, and send each."""
    question, reasoning, remark, call, output, _ = ask(ONE_PART, RESPONSES).messages
    histories = [
        [question, reasoning, remark, call, output],
        [question, reasoning, remark, call, {**output, "call_id": call["id"]}],
        [question, output],
        [question, {**reasoning, "encrypted_content": None}, remark, call, output],
    ]
    for n, history in enumerate(histories, start=1):
        print(f"{n}.", verdict(RESPONSES, history))


def step_histories() -> None:
    """Change a legal history in five ways, and send each."""
    question, reply, results, _ = ask(TWO_PARTS, ANTHROPIC).messages
    first, second = results["content"]
    reminder = {"type": "text", "text": "Keep it short."}
    edited = deepcopy(reply)
    edited["content"][0]["thinking"] = "Shortened, to save tokens."
    histories = [
        (reply, [second, first]),
        (reply, [reminder, first, second]),
        (reply, [first, second, reminder]),
        (reply, [first, first]),
        (edited, [first, second]),
    ]
    for n, (assistant, content) in enumerate(histories, start=1):
        print(f"{n}.", verdict(ANTHROPIC, [question, assistant, {"role": "user", "content": content}]))


def step_edits() -> None:
    """Edit what was said earlier in a conversation, and send it again."""
    question, reply_1, result_1, reply_2, result_2, *_ = ask(UNCOVERED, ANTHROPIC).messages
    histories = [
        [question, reply_1, result_1, reply_2, reworded(result_2, "The pool is on the roof.")],
        [question, reply_1, reworded(result_1, "Nothing."), reply_2, result_2],
        [reworded(question, "Is there a rooftop swimming pool, please?"), reply_1, result_1, reply_2, result_2],
        [question, reply_1, result_1],
    ]
    for n, history in enumerate(histories, start=1):
        print(f"{n}.", verdict(ANTHROPIC, history))


def step_one_fails() -> None:
    """Make two calls in one reply, of which one raises."""

    def patchy_search(query: str, top_k: int = 5) -> Json:
        if "parking" in query:
            raise TimeoutError("no reply in 5 s")
        return SEARCH.function(query, top_k)

    toolbox = Registry([SEARCH._replace(function=patchy_search)])
    outcome = run(converse(TWO_PARTS, toolbox, ANTHROPIC), fake(ANTHROPIC))
    for block in outcome.messages[2]["content"]:
        print(block["tool_use_id"], "is_error:", block.get("is_error", False))
    print(report(outcome))


def step_broken_arguments() -> None:
    """Send arguments that are empty, cut short, or not an object."""
    for arguments in ("", '{"query":', "[]"):
        model = fake(OPENAI, opening_with(arguments))
        print(f"arguments = {arguments!r}")
        print(report(run(conversation(ONE_PART, OPENAI), model)), end="\n\n")


def step_limit() -> None:
    """Ask what no document covers."""
    ending, searches = limited_loop(UNCOVERED, ANTHROPIC, max_steps=4)
    print(ending)
    print("searches run:", len(searches))


STEPS = {
    "first_attempt": step_first_attempt,
    "definitions": step_definitions,
    "conversation": step_conversation,
    "parallel": step_parallel,
    "responses": step_responses,
    "wrong_id": step_wrong_id,
    "histories": step_histories,
    "edits": step_edits,
    "one_fails": step_one_fails,
    "broken_arguments": step_broken_arguments,
    "limit": step_limit,
}

if __name__ == "__main__":
    sys.exit(main(STEPS, AGENT))
