"""How a block says what must be proved. playground/verify does the proving."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol

from ..kernel.protocol import Request
from .outcome import Outcome


class Steady(Enum):
    """Where a run has to give the same result again."""

    NOWHERE = auto()
    IF_IN_DOUBT = auto()  # on CPython, if it read the clock, drew a random number or looked outside its example
    ON_CPYTHON = auto()
    ON_BOTH_PYTHONS = auto()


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


class RunsCode(Protocol):
    """What `Block.verify` is given."""

    def run(self, block: Any, request: Request, time_limit: float, stdin: list[str] | None = None) -> Outcome:
        """Run code in the block's example, on CPython."""
