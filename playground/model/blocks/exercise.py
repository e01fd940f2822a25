"""`exercise`: edit names or files of the example until the checks pass."""

import re
from collections.abc import Iterator
from typing import TypedDict

from ...kernel.definitions import defined_names
from ...kernel.protocol import Check, Request
from ..options import Options, Texts
from ..outcome import Outcome
from ..problems import Mistake, suggest
from ..proof import Proof
from ..scan import Piece, markdown_of
from .assertions import parse, take_assertions
from .base import options_of
from .cell import Cell, CellOptions, CellSpec, blame_program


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
    """Code to write. Its starter must fail the checks, and its solution must pass them."""

    kind = "exercise"
    parts = ("hint", "check", "starter", "solution", "explain")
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
        part = self.required_part("solution")
        options_of(part, Options)
        pieces = list(part.body)
        self.changes = self._take_edits(pieces)
        if not self.changes:
            raise Mistake("this `solution` has no code", "add a fence for each editor that changes", part.line)
        self.solution: dict[str, str] = self.starters | self.changes
        self.solution_prose = markdown_of(pieces)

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

    def proofs(self) -> Iterator[Proof]:
        for starter in [self.starters] if self.starters == self.untouched else [self.starters, self.untouched]:
            request: Request = {"code": self.code, "edits": starter, "checks": self.checks}
            yield Proof(request, self._judge_starter, self.time_limit, self.options.stdin)
        yield from super().proofs()

    def _judge_starter(self, outcome: Outcome) -> None:
        if outcome.passed:
            raise Mistake(f"the starter of {self} already passes", "add a check that only a solution meets")

    def judge(self, outcome: Outcome) -> None:
        if outcome.failure and all(name.isidentifier() for name in self.solution):
            blame_program(self.page, outcome.failure)
        if not outcome.passed:
            reasons = [f"{v['label']}: {v['message']}" for v in outcome.verdicts if not v["passed"]]
            detail = outcome.failure["traceback"] if outcome.failure else "\n".join(reasons)
            line = self.required_part("solution").line
            raise Mistake(f"the solution of {self} fails", "mend the solution, or the check", line, detail)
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
