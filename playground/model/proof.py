"""How a block says what must be proved. playground/verify does the proving."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

from ..kernel.protocol import Output, Request, RunEvent
from .outcome import Outcome

ENDLESS_SECONDS = 3  # code that is said never to end has to be running still after so long


class Steady(Enum):
    """Where a run has to give the same result again."""

    NOWHERE = auto()
    IF_IN_DOUBT = auto()  # on CPython, if it read the clock, drew a random number or looked outside its example
    ON_CPYTHON = auto()
    ON_BOTH_PYTHONS = auto()


@dataclass(frozen=True)
class Varying:
    """What may differ from run to run: all that is shown, unless one of the first three fields says less."""

    except_line: str | None = None  # the lines that start so stay the same
    only_addresses: bool = False
    except_probed: bool = False  # the value that a probe finds stays the same, and stands for the output
    input_may_end: bool = False  # a game of chance may ask for more than the author has listed

    def steady_part(self, outcome: Outcome) -> Outcome:
        """The outcome, less what may differ."""
        label = self.except_line and self.except_line.strip()
        kept = [line + "\n" for line in outcome.output.split("\n") if label and line.lstrip().startswith(label)]
        value = outcome.probed["value"] if self.except_probed and outcome.probed else ""
        if value:
            kept = [value + "\n"]
        events: list[RunEvent] = [Output(type="output", stream="stdout", text="".join(kept))]
        for event in outcome.events:
            if event["type"] == "result":
                ran_out = self.input_may_end and event["failure"] and event["failure"]["type"] == "EOFError"
                events.append(event | {"transcript": "", "failure": None if ran_out or value else event["failure"]})
            elif event["type"] != "output" and event["type"] != "display":
                events.append(event)
            elif self.only_addresses:
                events.append(event | {"text": without_addresses(event["text"])})
        return Outcome(events, outcome.used)


def without_addresses(text: str) -> str:
    """With one spelling for each "at 0x7f3a2c", and for an author's "at 0x..."."""
    return re.sub(r"\bat 0x[0-9a-fA-F.…]+", "at 0x...", text)


@dataclass
class Proof:
    """One run in the lesson's example, and what must be true of it."""

    request: Request
    judge: Callable[[Outcome], None]  # raises Mistake
    time_limit: float | None = None  # the lesson's, if None
    stdin: list[str] = field(default_factory=list)
    steady: Steady = Steady.NOWHERE
    is_shown: bool = False  # its output is the block's stored output, which the page shows
    # For one of many like trials: its name and line. If it fails, it is reported and the rest are still tried.
    about: tuple[str, int] | None = None
    varying: Varying | None = None  # the judge and the stored output get only the rest
    if_unsteady: str = ""  # what else the author can do, if repeats of the run differ
    may_loop: bool = False  # reaching the time limit is one more way to fail, and no mistake

    def steady_part(self, outcome: Outcome) -> Outcome:
        return self.varying.steady_part(outcome) if self.varying else outcome


class RunsCode(Protocol):
    """What `Block.verify` is given."""

    def run(self, block: Any, request: Request, time_limit: float, stdin: list[str] | None = None) -> Outcome:
        """Run code in the block's example, on CPython."""
