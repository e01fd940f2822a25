"""One agent on the same questions, with the fake model and with a live one. This is what the page's panel runs."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any, NamedTuple

from .loop import Conversation, Outcome, run, run_async
from .tools import Json
from .transcript import events
from .wire import WIRES, Wire


class Agent(NamedTuple):
    """A lesson's agent: its questions, how it starts a conversation, and its fake model for a wire format."""

    questions: Sequence[str]
    conversation: Callable[[str, Wire], Conversation]
    fake: Callable[[Wire], Callable[[Json], Json]]

    def ask_fake(self, question: str, wire: Wire) -> Outcome:
        return run(self.conversation(question, wire), self.fake(wire))


async def in_page(agent: Agent, call: Callable[[str, Json], Awaitable[Any]], wire_name: str, own_question: str) -> None:
    """Put each question to the fake model and to the live one, and have the page show both outcomes.

    `call` is the page's `host.call`. The page knows the address, the model and the key, and Python never does.
    """
    wire = WIRES[wire_name]
    for row, question in enumerate([own_question] if own_question else agent.questions):
        await call("show", {"row": row, "side": "fake", **_shown(question, agent.ask_fake(question, wire))})
        live = await run_async(agent.conversation(question, wire), lambda request: call("model", request))
        await call("show", {"row": row, "side": "live", **_shown(question, live)})


def _shown(question: str, outcome: Outcome) -> Json:
    return {
        "question": question,
        "answered": outcome.stop == "answered",
        "text": outcome.answer or outcome.why,
        "modelCalls": outcome.steps,
        "toolCalls": len(outcome.exchanges),
        "events": [event._asdict() for event in events(outcome)],
    }
