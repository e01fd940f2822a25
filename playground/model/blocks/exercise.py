"""`exercise`: write a program, or edit names or files of the example, until the checks pass."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypedDict

from ...kernel.protocol import Check, Given, Request
from ..options import Options, Texts
from ..outcome import Outcome
from ..problems import Mistake, suggest
from ..proof import Proof, Varying
from ..scan import Node, markdown_of
from .base import options_of
from .cell import Cell, CellOptions, CellSpec, blame_program, fix_for
from .checks import read_check, shown_run
from .editors import PROGRAM, is_definition, original_text, take_edits
from .trials import Trial, feedback_of, read_equivalents

TELLING_LENGTH = 40  # a shorter solution may stand in a file by chance
KEEP_IT_OUT = "learners can read the whole example: keep the solution in the `solution` part alone"


class ExerciseOptions(CellOptions):
    edit: Texts | None = None
    after: str | None = None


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
    wholeProgram: bool
    after: str | None


class Exercise(Cell):
    """Code to write. Its starter and its `wrong` solutions must fail the checks, and the other solutions must pass."""

    kind = "exercise"
    parts = ("hint", "check", "starter", "solution", "explain", "right", "wrong", "equivalent")
    checkpoint = True
    options: ExerciseOptions

    def read(self) -> None:
        self.options = self.read_options(ExerciseOptions)
        # Beside a `starter`, a whole program's fence is an illustration.
        is_illustration = self.options.edit is None and self.single_part("starter") is not None
        self.read_code(required=False, from_body=not is_illustration)
        self.previous = self._previous_stage()
        self.is_whole_program: bool = self.previous.is_whole_program if self.previous else self.options.edit is None
        # This stage starts from `untouched` if the one before was left alone, and from `starters` if it was solved.
        self.untouched: dict[str, str] = dict(self.previous.untouched) if self.previous else {}
        self.own_starters: dict[str, str] = {}
        if self.is_whole_program:
            self._open_program()
        else:
            self._open_editors()
        if starter := self.single_part("starter"):
            self.own_starters |= take_edits(list(starter.body), self.untouched, self.page.example)
        self.untouched |= self.own_starters
        self.starters: dict[str, str] = self.untouched | (self.previous.solution if self.previous else {})
        self.starters |= self.own_starters
        self.checks = [read_check(part, self.options.stdin) for part in self.node.parts_named("check")]
        if not self.checks:
            raise Mistake(f"{self} has no `check`", "add one, between `//// check | <label>` and `////`")
        self.given = shown_run(self.checks, self.options.stdin)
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

    def _open_program(self) -> None:
        """One editor, which starts with the block's code."""
        if self.options.edit:
            raise Mistake(f"{self} has `edit`, but comes after a whole program", "remove `edit`, or `after`")
        self.untouched.setdefault(PROGRAM, "")
        if self.code:
            self.own_starters[PROGRAM] = self.code + "\n"
        self.code = ""
        self.view = self.options.view and self.view  # the usual view is about the example's own program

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
        if self.is_whole_program:
            return self.untouched[PROGRAM]
        example = self.page.example
        pieces = [
            text
            if name.isidentifier()
            else f"# Edit {name} in {example.program}."
            if is_definition(name, example)
            else f"# Edit {name}."
            for name, text in self.untouched.items()
        ]
        return "\n\n\n".join(filter(None, [*pieces, self.code]))

    def request(self) -> Request:
        return self.attempt(self.solution) | {"view": self.view}

    def attempt(self, edits: dict[str, str]) -> Request:
        """The run that a learner's Check makes, with these texts in the editors."""
        request: Request = {"code": self.code, "edits": edits, "checks": self.checks, "given": self.given}
        return request | {"program": PROGRAM, "wholeProgram": True} if self.is_whole_program else request

    def proofs(self) -> Iterator[Proof]:
        def trying(edits: dict[str, str], judge: Callable[[Outcome], None], trial: Trial | None = None) -> Proof:
            about = (f"{trial} of {self}", trial.part.line) if trial else None
            return Proof(self.attempt(edits), judge, self.time_limit, about=about, may_loop=True)

        for starter in [self.starters] if self.starters == self.untouched else [self.starters, self.untouched]:
            yield trying(starter, self._judge_starter)
        yield from [self.main_proof()] if self.is_whole_program else super().proofs()
        if self.page.hides_solutions and (
            self.page.example.has(PROGRAM) if self.is_whole_program else self.own_starters
        ):
            yield trying({}, self._judge_example)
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

    def _judge_example(self, outcome: Outcome) -> None:
        if outcome.passed:
            raise Mistake(f"solutions are hidden, but the example as it stands passes {self}", KEEP_IT_OUT)

    def validate(self) -> None:
        if not self.page.hides_solutions:
            return
        for name, text in self.changes.items():
            if len(solution := text.strip()) >= TELLING_LENGTH and solution not in self.starters[name]:
                for path, content in self.page.example.files.items():
                    if isinstance(content, str) and solution in content:
                        raise Mistake(f"solutions are hidden, but examples/{path} holds that of {self}", KEEP_IT_OUT)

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
            raise Mistake(f"the solution of {self} fails", self._fix_for(outcome), line, feedback_of(outcome))
        super().judge(outcome)

    def _fix_for(self, outcome: Outcome) -> str:
        failure, example = outcome.failure, self.page.example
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
            "editors": editors,
            "checks": self.checks,
            "given": self.given,
            "wholeProgram": self.is_whole_program,
            "after": self.options.after,
        }

    def graded(self) -> object:
        return [self.starters, self.checks, *([self.options.stdin] if self.options.stdin else [])]
