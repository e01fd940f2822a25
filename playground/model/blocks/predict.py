"""`predict`: say what the code will print, then run it."""

from collections.abc import Iterator

from ..problems import Mistake
from .base import Block
from .cell import Cell, CellOptions, CellSpec
from .giveaway import find_giveaway


class PredictOptions(CellOptions):
    line: str | None = None
    exact: bool = False
    warnings: bool = True


class PredictSpec(CellSpec):
    answer: str
    label: str | None
    outputLines: list[int]
    exact: bool
    wrong: list[str]


class Predict(Cell):
    """Code whose output the learner gives before it runs."""

    kind = "predict"
    parts = ("hint", "wrong", "explain")
    checkpoint = True
    options: PredictOptions

    def read(self) -> None:
        self.options = self.read_options(PredictOptions)
        self.read_code()
        self.wrong: list[tuple[str, str]] = []
        for part in self.node.parts_named("wrong"):
            if not part.title:
                raise Mistake("`wrong` does not say which answer", "write `//// wrong | <the answer>`", part.line)
            self.wrong.append((part.title, self.prose_of(part)))

    @property
    def asked_lines(self) -> list[int]:
        """The numbers, from 0, of the lines of output that the learner is asked for."""
        lines, label = self.expected.split("\n"), (self.options.line or "").strip()
        return [number for number, line in enumerate(lines) if line.strip() and line.lstrip().startswith(label)]

    @property
    def labelled_line(self) -> str | None:
        """The whole of the line that the option `line` picks out."""
        return self.expected.split("\n")[self.asked_lines[0]] if self.options.line else None

    @property
    def answer(self) -> str:
        if self.labelled_line is None:
            return self.expected.rstrip()
        return self.labelled_line.strip().removeprefix((self.options.line or "").strip()).strip()

    def validate(self) -> None:
        if self.options.line and len(self.asked_lines) != 1:
            message = f"{len(self.asked_lines)} lines of the output start with {self.options.line!r}"
            raise Mistake(message, "give `line` the start of exactly one line", detail=self.expected)
        if not self.answer:
            raise Mistake(f"{self} prints nothing to predict", "print the value that the learner should find")
        right = [_plain(line, self.options.exact) for line in self.answer.split("\n")]
        for part in self.node.parts_named("wrong"):
            if _plain(part.title.removeprefix(self.options.line or ""), self.options.exact) in right:
                raise Mistake(f"{part.title!r} is listed as wrong, but the code prints it", "remove it", part.line)

    def weaknesses(self, above: list[Block]) -> Iterator[Mistake]:
        if self.options.warnings and (line := find_giveaway(self, above)):
            fix = "move that below the prediction, or ask about another case"
            yield Mistake(f"the answer to {self} stands on the page above it, at line {line}", fix)

    def spec(self) -> PredictSpec:
        return {
            **super().spec(),
            "answer": self.answer,
            "label": self.options.line,
            "outputLines": self.asked_lines,
            "exact": self.options.exact,
            "wrong": [answer for answer, _ in self.wrong],
        }

    def graded(self) -> object:
        return [self.code, self.answer, self.options.exact]


def _plain(text: str, exact: bool) -> str:
    return text.strip() if exact else " ".join(text.lower().split())
