"""The step that an author has chosen: finds it, and for the build, reads a value there and ends the run."""

import builtins
from types import FrameType
from typing import Any

from .protocol import CELL, Probed, Tracing
from .statements import Statement
from .streams import silent_console

# A private copy of the builtins, because this runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))


class Reached(BaseException):
    """Ends a run that was only to reach the pause."""


class Pauser:
    """`sources` are the learner's files by name, and `own_cell` names that of the block itself."""

    def __init__(self, tracing: Tracing, sources: dict[str, str], own_cell: str) -> None:
        self.probed: Probed | None = None
        self.visits = 0
        self._pause, self._expression, self._sources = tracing.get("pause"), tracing.get("probe"), sources
        self._file = self._pause and (own_cell if self._pause["file"] == CELL else self._pause["file"])
        self._line: int | None = None

    def is_met(self, file: str, statement: Statement) -> bool:
        """Call it at each statement that is about to run."""
        if file != self._file or not self._pause:
            return False
        if self._line is None:
            # The learner may have edited the code, so go by the line's text, and only then by its number.
            text, number = self._pause["text"], self._pause["line"]
            alike = [n for n, line in enumerate(self._sources[file].split("\n"), 1) if line.strip() == text]
            self._line = min(alike, key=lambda n: abs(n - number), default=0)
        if not statement.first <= self._line <= statement.last:
            return False
        self.visits += 1
        return self.visits == self._pause["visit"]

    def probe(self, frame: FrameType) -> None:
        """The pause has been met."""
        if self._expression is not None:
            self.probed = self._evaluate(frame.f_globals | dict(frame.f_locals))
            raise Reached

    def give_up(self) -> None:
        """No more statements will be followed."""
        if self._expression is not None and self._pause:
            self.probed = self.probed or Probed(visits=self.visits, value="", error="", wasCut=True)
            raise Reached

    def outcome(self, names: dict[str, Any], was_cut: bool) -> Probed:
        """Call it when the run has ended, leaving these names."""
        if not self._pause:
            return self._evaluate(names)
        return self.probed or Probed(visits=self.visits, value="", error="", wasCut=was_cut)

    def _evaluate(self, names: dict[str, Any]) -> Probed:
        from .display import plain_text

        probed = Probed(visits=self.visits, value="", error="", wasCut=False)
        try:
            with silent_console().attached():
                probed["value"] = plain_text(eval(self._expression or "", names))
        except Exception as error:
            probed["error"] = f"{type(error).__name__}: {error}"
        return probed
