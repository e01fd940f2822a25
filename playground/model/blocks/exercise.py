"""`exercise`: edit names or files of the example until the checks pass."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypedDict

from ...kernel.definitions import defined_names
from ...kernel.protocol import Check, Request
from ..options import Options, Texts
from ..outcome import Outcome
from ..problems import Mistake, suggest
from ..proof import Proof
from ..scan import Node, Piece, markdown_of
from .assertions import parse, take_assertions
from .base import options_of
from .cell import Cell, CellOptions, CellSpec, blame_program
from .trials import Trial, feedback_of, read_equivalents


class ExerciseOptions(CellOptions):
    edit: Texts
    after: str | None = None


class Editor(TypedDict):
    name: str
    starter: str
    solution: str
    carried: bool  # it starts from the learner's work in the stage before


class ExerciseSpec(CellSpec):
    editors: list[Editor]
    checks: list[Check]
    after: str | None


class Exercise(Cell):
    """Code to write. Its starter and its `wrong` solutions must fail the checks, and the other solutions must pass."""

    kind = "exercise"
    parts = ("hint", "check", "starter", "solution", "explain", "right", "wrong", "equivalent")
    checkpoint = True
    options: ExerciseOptions

    def read(self) -> None:
        self.options = self.read_options(ExerciseOptions)
        self.read_code(required=False)
        self.previous = self._previous_stage()
        # This stage starts from `untouched` if the one before was left alone, and from `starters` if it was solved.
        self.untouched: dict[str, str] = dict(self.previous.untouched) if self.previous else {}
        for name in self.options.edit:
            self.untouched.setdefault(name, self._original(name))
        starter = self.single_part("starter")
        self.own_starters = self._take_edits(list(starter.body)) if starter else {}
        self.untouched |= self.own_starters
        self.starters: dict[str, str] = self.untouched | (self.previous.solution if self.previous else {})
        self.starters |= self.own_starters
        self.checks = self._read_checks()
        self._read_solution()
        self.right = [self._read_trial(part) for part in self.node.parts_named("right")]
        self.wrong = [self._read_trial(part) for part in self.node.parts_named("wrong")]
        self.equivalents = [found for part in self.node.parts_named("equivalent") for found in read_equivalents(part)]

    def _previous_stage(self) -> "Exercise | None":
        if self.options.after is None:
            return None
        earlier = {block.id: block for block in self.page.blocks if isinstance(block, Exercise)}
        if self.options.after not in earlier:
            raise Mistake(f"no exercise above has the id `{self.options.after}`", suggest(self.options.after, earlier))
        return earlier[self.options.after]

    def _original(self, name: str) -> str:
        example = self.page.example
        if name.isidentifier():
            return example.definition(name, example.program)
        text = example.text(name)
        if not example.has(name):
            raise Mistake(f"{name} is outside examples/{example.name}", "edit only the example's own files")
        return text

    def _read_checks(self) -> list[Check]:
        checks: list[Check] = []
        for part in self.node.parts_named("check"):
            options_of(part, Options)
            checks.append({"label": part.title, "code": take_assertions(list(part.body), "check", part.line).code})
        if not checks:
            raise Mistake(f"{self} has no `check`", "add one, between `//// check | <label>` and `////`")
        return checks

    def _read_solution(self) -> None:
        self.changes, self.solution_prose = self._edits_and_prose(self.required_part("solution"))
        self.solution: dict[str, str] = self.starters | self.changes

    def _read_trial(self, part: Node) -> Trial:
        changes, prose = self._edits_and_prose(part)
        return Trial(part, changes, " ".join(prose.split()))

    def _edits_and_prose(self, part: Node) -> tuple[dict[str, str], str]:
        options_of(part, Options)
        pieces = list(part.body)
        if not (changes := self._take_edits(pieces)):
            raise Mistake(f"this `{part.name}` has no code", "add a fence for each editor that changes", part.line)
        return changes, markdown_of(pieces)

    def _take_edits(self, pieces: list[Piece]) -> dict[str, str]:
        edits = {}
        for fence in [piece for piece in pieces if piece.is_python or "title=" in (piece.info or "")]:
            name = self._editor_of(fence)
            if name in edits:
                raise Mistake(f"a second fence for `{name}`", "join them into one", fence.line)
            edits[name] = fence.code if name.isidentifier() else fence.code + "\n"
            pieces.remove(fence)
        return edits

    def _editor_of(self, fence: Piece) -> str:
        if title := re.search(r"""title=["'](.+?)["']""", fence.info or ""):
            candidates = [title[1]]
        elif len(self.untouched) == 1:
            candidates = list(self.untouched)
        else:
            candidates = [name for statement in parse(fence).body for name in defined_names(statement)]
        names = {name for name in candidates if name in self.untouched}
        if len(names) != 1:
            fix = f'define exactly one of {", ".join(self.untouched)} in it, or name one with title="..."'
            raise Mistake("it is not clear which editor this fence is for", fix, fence.line)
        return names.pop()

    def request(self) -> Request:
        return super().request() | {"edits": self.solution, "checks": self.checks}

    def attempt(self, edits: dict[str, str]) -> Request:
        """The run that a learner's Check makes, with these texts in the editors."""
        return {"code": self.code, "edits": edits, "checks": self.checks}

    def proofs(self) -> Iterator[Proof]:
        def trying(edits: dict[str, str], judge: Callable[[Outcome], None], trial: Trial | None = None) -> Proof:
            about = (f"{trial} of {self}", trial.part.line) if trial else None
            return Proof(self.attempt(edits), judge, self.time_limit, self.options.stdin, about=about)

        for starter in [self.starters] if self.starters == self.untouched else [self.starters, self.untouched]:
            yield trying(starter, self._judge_starter)
        yield from super().proofs()
        for trial in self.right:
            yield trying(self.starters | trial.changes, partial(self._judge_right, trial), trial)
        for trial in self.wrong:
            yield trying(self.starters | trial.changes, partial(self._judge_wrong, trial), trial)
        for trial in self.previous.right if self.previous else ():
            carried = self.starters | trial.changes | self.own_starters | self.changes
            if carried != self.solution:
                yield trying(carried, partial(self._judge_carried, trial), trial)

    def _judge_starter(self, outcome: Outcome) -> None:
        if outcome.passed:
            raise Mistake(f"the starter of {self} already passes", "add a check that only a solution meets")

    def _judge_right(self, trial: Trial, outcome: Outcome) -> None:
        if not outcome.passed:
            fix = "loosen the check or, if this is not right after all, make it a `wrong` part"
            raise Mistake(f"{trial} of {self} fails", fix, trial.part.line, feedback_of(outcome))

    def _judge_wrong(self, trial: Trial, outcome: Outcome) -> None:
        line, shown = trial.part.line, feedback_of(outcome)
        if outcome.passed:
            raise Mistake(f"{trial} of {self} passes", "add a check that it fails", line)
        if not trial.feedback:
            fix = "below its code, write the words that the learner must see. Today they see the text above"
            raise Mistake(f"{trial} of {self} does not say what feedback it should get", fix, line, shown)
        if trial.feedback not in " ".join(shown.split()):
            fix = "the learner sees the text above: mend the check's message, or the words in this part"
            raise Mistake(f"{trial} of {self} fails, but not with “{trial.feedback}”", fix, line, shown)

    def _judge_carried(self, trial: Trial, outcome: Outcome) -> None:
        if not outcome.passed:
            message = f"the solution of {self} fails for a learner who gave {trial} to {self.previous}"
            fix = "make this stage accept whatever passes the one before, or tighten that one"
            raise Mistake(message, fix, trial.part.line, feedback_of(outcome))

    def judge(self, outcome: Outcome) -> None:
        if outcome.failure and all(name.isidentifier() for name in self.solution):
            blame_program(self.page, outcome.failure)
        if not outcome.passed:
            line = self.required_part("solution").line
            raise Mistake(
                f"the solution of {self} fails", "mend the solution, or the check", line, feedback_of(outcome)
            )
        super().judge(outcome)

    def spec(self) -> ExerciseSpec:
        carried = self.previous.starters.keys() - self.own_starters.keys() if self.previous else set()
        editors = [
            Editor(name=name, starter=starter, solution=self.solution[name], carried=name in carried)
            for name, starter in self.starters.items()
        ]
        return {**super().spec(), "editors": editors, "checks": self.checks, "after": self.options.after}

    def graded(self) -> object:
        return [self.starters, self.checks]
