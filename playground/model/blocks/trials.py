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

    def judge_as_right(self, exercise: object, outcome: Outcome) -> None:
        if not outcome.passed:
            fix = "loosen the check or, if this is not right after all, make it a `wrong` part"
            raise Mistake(f"{self} of {exercise} fails", fix, self.part.line, feedback_of(outcome))

    def judge_as_wrong(self, exercise: object, outcome: Outcome) -> None:
        line, shown = self.part.line, feedback_of(outcome)
        if outcome.passed:
            raise Mistake(f"{self} of {exercise} passes", "add a check that it fails", line)
        if not self.feedback:
            fix = "below its code, write the words that the learner must see. Today they see the text above"
            raise Mistake(f"{self} of {exercise} does not say what feedback it should get", fix, line, shown)
        if self.feedback not in " ".join(shown.split()):
            fix = "the learner sees the text above: mend the check's message, or the words in this part"
            raise Mistake(f"{self} of {exercise} fails, but not with “{self.feedback}”", fix, line, shown)

    def judge_carried_on(self, later: object, earlier: object, outcome: Outcome) -> None:
        """`outcome` is that of the later stage's solution, on top of this answer to the earlier one."""
        if not outcome.passed:
            message = f"the solution of {later} fails for a learner who gave {self} to {earlier}"
            fix = "make this stage accept whatever passes the one before, or tighten that one"
            raise Mistake(message, fix, self.part.line, feedback_of(outcome))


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
