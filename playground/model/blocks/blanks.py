"""`blanks`: fill the gaps in some code, until the checks pass."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import ClassVar

from ..marking import GAP
from ..outcome import Outcome
from ..problems import Mistake
from ..proof import Proof
from .base import Block
from .exercise import ExerciseSpec
from .puzzle import Puzzle

COMMENT = re.compile(r"""\s+#[^'"]*$""")  # with a quote after it, it may be inside a text


class BlanksSpec(ExerciseSpec):
    pieces: list[str]  # the text around the gaps
    mayBeEmpty: bool


class Blanks(Puzzle):
    """An exercise whose starter has `___` wherever the learner may type."""

    kind = "blanks"
    strings: ClassVar[Mapping[str, str]] = {
        "kind_blanks": "Fill in",
        "blank_label": "Gap {number}, in line {line}",
        "blank_may_be_empty": "A gap may stay empty.",
        "blank_word": "gap",
        "blank_empty": "Gap {number} is still empty. That did not count as a try.",
    }

    def read(self) -> None:
        super().read()
        self.template = self.starters[self.editor].rstrip("\n")
        self.pieces = GAP.split(self.template)
        if len(self.pieces) < 2:
            if GAP.search(self.code):
                message = f"the gaps of {self} are in the code that Run prints, since it has `edit`"
                raise Mistake(message, "move that fence between `//// starter` and `////`")
            place = "in a `starter` part" if self.options.edit else "in the block's code"
            raise Mistake(f"{self} has no gap", f"write `___` for each thing that the learner types, {place}")
        if reason := self.why_not_allowed(self.solution[self.editor]):
            raise Mistake(f"the solution of {self} does not fit its gaps", reason, self.required_part("solution").line)
        self.fillings = self._fillings_of(self.solution[self.editor])
        self.refuse_impossible_trials()
        self._idle_gaps: list[int] = []  # known once it has run

    def why_not_allowed(self, text: str) -> str:
        shapes, lines = _lines(self.template), _lines(text)
        if len(shapes) != len(lines):
            return f"it has {len(lines)} lines of code, and that with gaps {len(shapes)}: a gap is within one line"
        for shape, line in zip(shapes, lines, strict=True):
            if _fillings_in(line, shape) is None:
                return f"make `{line.strip()}` the same as `{shape.strip()}` outside the gaps, indentation too"
        return ""

    def _fillings_of(self, text: str) -> list[str]:
        pairs = zip(_lines(text), _lines(self.template), strict=True)
        return [filling for line, shape in pairs for filling in _fillings_in(line, shape) or ()]

    def _filled(self, fillings: list[str]) -> str:
        return "".join(piece + filling for piece, filling in zip(self.pieces, [*fillings, ""], strict=True))

    def proofs(self) -> Iterator[Proof]:
        yield from super().proofs()
        self._idle_gaps.clear()
        for gap in range(len(self.fillings) if len(self.fillings) > 1 else 0):
            fillings = [*self.fillings[:gap], "___", *self.fillings[gap + 1 :]]
            yield self.trying({self.editor: self._filled(fillings)}, partial(self._note_if_idle, gap))

    def _note_if_idle(self, gap: int, outcome: Outcome) -> None:
        if outcome.passed:
            self._idle_gaps.append(gap)

    def weaknesses(self, above: list[Block]) -> Iterator[Mistake]:
        yield from super().weaknesses(above)
        for gap in self._idle_gaps:
            message = f"the checks of {self} pass without gap {gap + 1}, `{self.fillings[gap]}`"
            yield Mistake(message, "add a check that needs it, or fill it in for the learner")

    def spec(self) -> BlanksSpec:
        return {**super().spec(), "pieces": self.pieces, "mayBeEmpty": not all(self.fillings)}


def _lines(text: str) -> list[str]:
    """Blank lines and lines of comment need not agree."""
    return [line.rstrip() for line in text.split("\n") if line.lstrip()[:1] not in ("", "#") or GAP.search(line)]


def _fillings_in(line: str, shape: str) -> list[str] | None:
    """What stands in each gap of `shape`, if the line fits it. Nor need a comment at the end of the two agree."""
    pairs = [(line, shape)]
    if len(GAP.findall(bare := COMMENT.sub("", shape))) == len(GAP.findall(shape)):
        pairs.insert(0, (COMMENT.sub("", line), bare))
    ways = (_split(*pair, shortest) for shortest in (1, 0) for pair in pairs)
    return next((fillings for fillings in ways if fillings is not None), None)


def _split(line: str, shape: str, shortest: int) -> list[str] | None:
    """Each filling has at least `shortest` characters, and none can change the line's indentation."""
    first, *others = GAP.split(shape)
    if not line.startswith(first) or (not first.strip() and re.match(r"\s", line[len(first) :])):
        return None
    fillings, at = [], len(first)
    for number, piece in enumerate(others, 1):
        end = len(line) - len(piece) if number == len(others) else line.find(piece, at + shortest)
        if end < at + shortest or not line.startswith(piece, end):
            return None
        fillings.append(line[at:end])
        at = end + len(piece)
    return fillings if at == len(line) else None
