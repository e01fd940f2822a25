"""`exercise`: write a program, or edit names or files of the example, until the checks pass."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap
from typing import ClassVar, TypedDict

from pydantic import Field

from ...kernel.protocol import CELL, Check, Given, Request
from ..options import Options, Texts
from ..outcome import Outcome
from ..problems import Mistake, suggest
from ..proof import Proof, Varying
from ..scan import Node, markdown_of
from .base import options_of
from .cell import Cell, CellOptions, CellSpec, blame_program, fix_for
from .checks import read_check, shown_run
from .editors import OWN_CELL, PROGRAM, is_definition, original_text, take_edits
from .leaks import KEEP_IT_OUT, file_holding
from .trials import Trial, feedback_of, read_equivalents

PYTEST = "pytest>=9,<10"  # from 9 on, it reports unittest's subtests


class ExerciseOptions(CellOptions):
    edit: Texts | None = None
    after: str | None = None
    tests: Texts = Field(default_factory=list)


class Editor(TypedDict):
    name: str
    python: bool
    starter: str
    solution: str | None  # for a learner who skips the stage; None if solutions are hidden
    carried: bool  # it starts from the learner's work in the stage before


class ExerciseSpec(CellSpec):
    editors: list[Editor]
    checks: list[Check]
    given: Given
    tests: list[str]
    wholeProgram: bool
    writesCell: bool  # in a notebook lesson, its one editor is the cell
    after: str | None
    hiddenStages: list[str]  # if solutions are hidden, the ids of the stages before, nearest first


class Exercise(Cell):
    """Code to write. Its starter and its `wrong` solutions must fail the checks, and the other solutions must pass."""

    kind = "exercise"
    parts: ClassVar[tuple[str, ...]] = (
        "hint",
        "check",
        "starter",
        "solution",
        "explain",
        "right",
        "wrong",
        "equivalent",
    )
    checkpoint = True
    options: ExerciseOptions

    def read(self) -> None:
        self.options = self.read_options(ExerciseOptions)
        self.read_task(starts_from_fence=self.single_part("starter") is None)

    def read_task(self, starts_from_fence: bool) -> None:
        """Read all but the options. A whole program's fence is where the learner starts, or else an illustration."""
        is_illustration = self.options.edit is None and not starts_from_fence
        self.read_code(required=False, from_body=not is_illustration)
        self.previous = self._previous_stage()
        self.earlier_ids: list[str] = [self.previous.id, *self.previous.earlier_ids] if self.previous else []
        has_no_edit = self.previous.has_no_edit if self.previous else self.options.edit is None
        self.has_no_edit: bool = has_no_edit
        self.writes_cell = has_no_edit and self.page.meta.notebook
        self.is_whole_program = has_no_edit and not self.writes_cell
        # This stage starts from `untouched` if the one before was left alone, and from `starters` if it was solved.
        self.untouched: dict[str, str] = dict(self.previous.untouched) if self.previous else {}
        self.own_starters: dict[str, str] = {}
        if has_no_edit:
            self._open_program()
        else:
            self._open_editors()
        if starter := self.single_part("starter"):
            self.own_starters |= take_edits(list(starter.body), self.untouched, self.page.example)
        self.untouched |= self.own_starters
        self.starters: dict[str, str] = self.untouched | (self.previous.solution if self.previous else {})
        self.starters |= self.own_starters
        self.checks = [read_check(part, self.options.stdin) for part in self.node.parts_named("check")]
        self.test_files = {name: self._test_file(name) for name in self.options.tests}
        if not self.checks and not self.test_files:
            fix = "add one, between `//// check | <label>` and `////`, or name a file of `tests`"
            raise Mistake(f"{self} has no `check`", fix)
        self.given = shown_run(self.checks, self.options.stdin)
        self._read_solution()
        self.right = [self._read_trial(part) for part in self.node.parts_named("right")]
        self.wrong = [self._read_trial(part) for part in self.node.parts_named("wrong")]
        self.equivalents = [found for part in self.node.parts_named("equivalent") for found in read_equivalents(part)]

    def _previous_stage(self) -> "Exercise | None":
        if self.options.after is None:
            return None
        earlier = {block.id: block for block in self.page.blocks if type(block) is Exercise}
        if self.options.after not in earlier:
            raise Mistake(f"no exercise above has the id `{self.options.after}`", suggest(self.options.after, earlier))
        return earlier[self.options.after]

    def _open_program(self) -> None:
        """One editor, which starts with the block's code."""
        if self.options.edit:
            raise Mistake(f"{self} has `edit`, but comes after a whole program", "remove `edit`, or `after`")
        editor = OWN_CELL if self.writes_cell else PROGRAM
        self.untouched.setdefault(editor, "")
        if self.code:
            self.own_starters[editor] = self.code + "\n" * self.is_whole_program
        self.code = ""
        if self.is_whole_program and not self.options.view:
            self.view = None  # the usual view is about the example's own program

    def _test_file(self, name: str) -> str:
        example = self.page.example
        if not name.endswith(".py") or name in self.untouched or (example.text(name) and not example.has(name)):
            raise Mistake(
                f"{name} cannot be the tests of {self}", "name a .py file of the example that is not in `edit`"
            )
        example.definitions(name)  # a syntax error is reported at its own line
        return example.text(name)

    @property
    def requirements(self) -> list[str]:
        return [PYTEST] if self.test_files else []

    @property
    def lasting_edits(self) -> dict[str, str]:
        return {} if self.writes_cell else self.solution

    def _open_editors(self) -> None:
        for name in self.options.edit or ():
            self.untouched.setdefault(name, original_text(name, self.page.example))
        for name in self.untouched:
            if "." in name and is_definition(name, self.page.example) and name.partition(".")[0] in self.untouched:
                raise Mistake(f"`{name}` would be edited twice: by itself and with its class", "list only one of them")

    def _read_solution(self) -> None:
        self.changes, self.solution_prose = self._edits_and_prose(self.required_part("solution"))
        self.solution: dict[str, str] = self.starters | self.changes

    def _read_trial(self, part: Node) -> Trial:
        changes, prose = self._edits_and_prose(part)
        return Trial(part, changes, " ".join(prose.split()))

    def _edits_and_prose(self, part: Node) -> tuple[dict[str, str], str]:
        options_of(part, Options)
        pieces = list(part.body)
        if not (changes := take_edits(pieces, self.untouched, self.page.example)):
            raise Mistake(f"this `{part.name}` has no code", "add a fence for each editor that changes", part.line)
        return changes, markdown_of(pieces)

    def is_python(self, editor: str) -> bool:
        return editor.endswith(".py") or is_definition(editor, self.page.example)

    @property
    def shows_answer(self) -> bool:
        return not self.page.hides_solutions

    @property
    def varying(self) -> Varying | None:
        return Varying() if self.options.varies else None

    @property
    def published_starters(self) -> dict[str, str]:
        """A later stage starts from the solution of the one before, unless that is hidden."""
        return self.untouched if self.page.hides_solutions else self.starters

    @property
    def lines_to_write(self) -> int:
        """On paper: more than the solution takes, and too round a number to tell its length."""
        lines = sum(text.count("\n") + 1 for text in self.changes.values())
        return min(6 * (lines // 5 + 1), 30)

    @property
    def script(self) -> str:
        if self.has_no_edit:
            return "".join(self.untouched.values())
        example = self.page.example

        def piece(name: str, text: str) -> str:
            place = f" in {example.program}" if is_definition(name, example) else ""
            return text if name.isidentifier() else f"# Edit {name}{place}."

        return "\n\n\n".join(filter(None, [*starmap(piece, self.untouched.items()), self.code]))

    def request(self) -> Request:
        return self.attempt(self.solution) | {"view": self.view, "alt": self.options.alt}

    def attempt(self, edits: dict[str, str]) -> Request:
        """The run that a learner's Check makes, with these texts in the editors."""
        request: Request = {"code": self.code, "edits": edits, "checks": self.checks, "given": self.given}
        if self.test_files:
            request["tests"] = self.options.tests
        if self.writes_cell:
            return request | {"code": edits[OWN_CELL], "edits": {}}
        return request | {"program": PROGRAM, "wholeProgram": True} if self.is_whole_program else request

    @property
    def shown_code(self) -> dict[str, str]:
        def file_of(editor: str) -> str:
            return CELL if self.writes_cell else f"<{editor}>" if editor.isidentifier() else editor

        is_member = partial(is_definition, example=self.page.example)  # it runs as part of the program's own file
        editors = {name: text for name, text in self.untouched.items() if name.isidentifier() or not is_member(name)}
        own = {file_of(name): text for name, text in editors.items() if self.is_python(name)}
        return own | ({CELL: self.code} if self.code else {})

    def stepped_request(self) -> Request:
        """Where no code of the block calls the learner's, the checks do."""
        request = self.attempt(self.untouched)
        if self.code:
            return request | {"checks": [], "tests": []}
        checks = [check for check in self.checks if check.get("given", self.given) == self.given]
        shown = [Check(label=check["label"], code=check["code"]) for check in checks]
        return request | {"checks": shown, "tests": [] if shown else self.options.tests}

    def trying(
        self, edits: dict[str, str], judge: Callable[[Outcome], None], about: tuple[str, int] | None = None
    ) -> Proof:
        """That of a learner's Check, with these texts in the editors."""
        return Proof(self.attempt(edits), judge, self.time_limit, about=about, may_loop=True)

    def proofs(self) -> Iterator[Proof]:
        def trying(edits: dict[str, str], judge: Callable[[Outcome], None], trial: Trial | None = None) -> Proof:
            return self.trying(edits, judge, (f"{trial} of {self}", trial.part.line) if trial else None)

        for starter in [self.starters] if self.starters == self.untouched else [self.starters, self.untouched]:
            yield trying(starter, self._judge_starter)
        yield from [self.main_proof(), *self.pause_proofs()] if self.has_no_edit else super().proofs()
        differs_from_example = self.page.example.has(PROGRAM) if self.is_whole_program else bool(self.own_starters)
        if self.page.hides_solutions and differs_from_example and not self.writes_cell:
            yield trying({}, self._judge_example)
        for trial in self.right:
            yield trying(self.starters | trial.changes, partial(trial.judge_as_right, self), trial)
        for trial in self.wrong:
            yield trying(self.starters | trial.changes, partial(trial.judge_as_wrong, self), trial)
        for trial in self.previous.right if self.previous else ():
            carried = self.starters | trial.changes | self.own_starters | self.changes
            if carried != self.solution:
                yield trying(carried, partial(trial.judge_carried_on, self, self.previous), trial)

    def _judge_starter(self, outcome: Outcome) -> None:
        if outcome.passed:
            raise Mistake(f"the starter of {self} already passes", "add a check that only a solution meets")

    def _judge_example(self, outcome: Outcome) -> None:
        if outcome.passed:
            raise Mistake(f"solutions are hidden, but the example as it stands passes {self}", KEEP_IT_OUT)

    def validate(self) -> None:
        for name, text in self.changes.items() if self.page.hides_solutions else ():
            if path := file_holding(text, self.starters[name], self.page.example):
                raise Mistake(f"solutions are hidden, but examples/{path} holds that of {self}", KEEP_IT_OUT)

    def judge(self, outcome: Outcome) -> None:
        if outcome.failure and all(name.isidentifier() for name in self.solution):
            blame_program(self.page, outcome.failure)
        if not outcome.passed:
            line = self.required_part("solution").line
            raise Mistake(f"the solution of {self} fails", self._fix_for(outcome), line, feedback_of(outcome))
        super().judge(outcome)

    def _fix_for(self, outcome: Outcome) -> str:
        failure, example = outcome.failure, self.page.example
        if self.previous and self.is_whole_program and "NameError" in feedback_of(outcome):
            return "a later stage's solution is the whole program again: include what the stage before wrote"
        if (
            failure
            and self.is_whole_program
            and failure["type"] in ("NameError", "ImportError")
            and example.folder.files
        ):
            return f"a whole program is itself {PROGRAM}, with no names given: import another file, or add `edit`"
        if failure and failure["type"] == "EOFError" and self.options.varies:
            return "give each check its `stdin`, and a `setup` that seeds or patches `random`"
        return (failure and failure["type"] != "SyntaxError" and fix_for(failure)) or "mend the solution, or the check"

    def spec(self) -> ExerciseSpec:
        is_hidden = self.page.hides_solutions
        carried = self.previous.starters.keys() - self.own_starters.keys() if self.previous else set()
        editors = [
            Editor(
                name=name,
                python=self.is_python(name),
                starter=starter,
                solution=None if is_hidden else self.solution[name],
                carried=name in carried,
            )
            for name, starter in self.published_starters.items()
        ]
        return {
            **super().spec(),
            "expected": "",  # the solution's, which the page has no use for
            "shown": None,
            "tests": self.options.tests,
            "writesCell": self.writes_cell,
            "editors": editors,
            "checks": self.checks,
            "given": self.given,
            "wholeProgram": self.is_whole_program,
            "after": self.options.after,
            "hiddenStages": self.earlier_ids if is_hidden else [],
        }

    def graded(self) -> object:
        return [self.starters, self.checks, *filter(None, [self.options.stdin, self.test_files])]
