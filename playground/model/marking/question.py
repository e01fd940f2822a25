"""What the marker is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Question:
    answer: str  # what is printed
    label: str | None = None
    exact: bool = False
    strict: bool = False
    wrong: list[str] = field(default_factory=list)
    form: str | None = None
    others: list[str] = field(default_factory=list)  # other right ways to write that, as with a dialogue's prompts
    error: str | None = None  # the exception that follows it
    needs_error: bool = False  # or else what is printed will do, as it did in version 0.1.0
    any_order: bool = False  # it is a value, so the items of a set or a dictionary may come in any order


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
