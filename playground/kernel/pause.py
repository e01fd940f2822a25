"""The step that an author has chosen: finds it, and for the build, reads a value there and ends the run."""

import builtins
from types import FrameType

from .protocol import CELL, Probed, Tracing
from .statements import Statement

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
        if self._expression is None:
            return
        from .display import plain_text

        self.probed = Probed(visits=self.visits, value="", error="", wasCut=False)
        try:
            self.probed["value"] = plain_text(eval(self._expression, frame.f_globals | dict(frame.f_locals)))
        except Exception as error:
            self.probed["error"] = f"{type(error).__name__}: {error}"
        raise Reached

    def give_up(self) -> None:
        """The trace has met a limit."""
        if self._expression is not None:
            self.probed = self.probed or self.missed() | {"wasCut": True}
            raise Reached

    def missed(self) -> Probed:
        return Probed(visits=self.visits, value="", error="", wasCut=False)
