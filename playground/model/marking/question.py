"""What the marker is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Question:
    answer: str
    label: str | None = None
    exact: bool = False
    strict: bool = False
    wrong: list[str] = field(default_factory=list)
    form: str | None = None


@dataclass(frozen=True)
class MarkedLine:
    given: str | None
    expected: str | None
    right: bool
    declared: list[int]  # which of the question's wrong answers the line reads as, by their positions


@dataclass(frozen=True)
class Hint:
    kind: Literal["empty", "gap", "lines", "form", "number", "one_line", "numbering", "numbered", "name", "words", "of"]
    line: int = 0  # the line that it is about, from 1, or 0 for the whole answer
    shape: str = ""  # how that line is laid out, with no content in it


@dataclass(frozen=True)
class Mark:
    right: bool
    lines: list[MarkedLine]
    hint: Hint | None  # with a hint, a new answer is not marked and costs no try
