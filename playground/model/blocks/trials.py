"""What an exercise's checks are tried on, besides its starter and its solution. None of it reaches the page."""

from dataclasses import dataclass

from ...kernel.protocol import Verdict
from ..outcome import Outcome
from ..problems import Mistake
from ..scan import Node, markdown_of

Change = tuple[tuple[str, ...], tuple[str, ...]]  # the lines removed and the lines added, without their indentation


@dataclass
class Trial:
    """A `right` or a `wrong` solution."""

    part: Node
    changes: dict[str, str]  # by editor
    feedback: str = ""  # for a wrong one, words that the learner must be shown

    def __str__(self) -> str:
        return f"the {self.part.name} solution" + (f" “{self.part.title}”" if self.part.title else "")


@dataclass
class Equivalent:
    """A mutant that the author says is still a right solution."""

    change: Change
    line: int


def read_equivalents(part: Node) -> list[Equivalent]:
    """One for each `diff` fence of an `equivalent` part."""
    fences = [piece for piece in part.body if piece.info == "diff"]
    if not fences or not all(any(change_in(fence.code)) for fence in fences):
        fix = "copy the mutant's `-` and `+` lines from `playground check --mutants` into a ```diff fence"
        raise Mistake("this `equivalent` does not say which mutant", fix, part.line)
    if not part.title and not markdown_of([piece for piece in part.body if piece.info is None]):
        fix = "write `//// equivalent | <why the change makes no difference>`"
        raise Mistake("this `equivalent` gives no reason", fix, part.line)
    return [Equivalent(change_in(fence.code), fence.line) for fence in fences]


def change_in(diff: str) -> Change:
    """What a diff changes, whatever its context lines and however it was indented when it was pasted."""
    lines = [line.strip() for line in diff.split("\n")]
    removed, added = (tuple(line[1:].strip() for line in lines if line.startswith(sign)) for sign in "-+")
    return removed, added


def feedback_of(outcome: Outcome) -> str:
    """What a learner is told about a run that did not pass."""
    if failure := outcome.failure:
        return failure["traceback"] + failure["advice"]
    return "\n".join(_describe(verdict) for verdict in outcome.verdicts if not verdict["passed"])


def _describe(verdict: Verdict) -> str:
    lines = [f"{verdict['label']}: {verdict['message']}"]
    if exchange := verdict.get("exchange"):
        lines += [f"Input: {exchange['stdin']}", f"Printed: {exchange['printed']!r}"]
    return "\n".join(lines)
