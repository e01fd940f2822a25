"""What the blocks that run code share."""

from collections.abc import Iterator
from functools import cached_property
from typing import Literal, TypedDict

from pydantic import Field

from ...kernel.protocol import CELL, Failure, Request
from ...kernel.run import VIEWS
from ..options import Texts
from ..outcome import Outcome
from ..page import Page, Seconds
from ..problems import Mistake
from ..proof import Proof, Steady
from ..stored_output import read_output
from ..text import diff, unix_lines
from .base import Block, WithId, take_code

IMPORT_FIX = "check its spelling, or list it in the front matter: under `packages`, or under `uses` if it is an example"


class CellOptions(WithId):
    step: str | None = None
    raises: str | None = None
    stdin: Texts = Field(default_factory=list)
    time_limit: Seconds | None = None
    services: Texts = Field(default_factory=list)
    view: str | None = None
    pictures: Literal["why", "open", "none"] = "why"


class CellSpec(TypedDict):
    code: str
    expected: str
    raises: str | None
    timeLimit: float
    services: list[str]
    view: str | None
    picturesOpen: bool


class Cell(Block):
    """A block that runs code, and has a stored output."""

    has_output = True
    needs_example = True
    options: CellOptions

    def read_code(self, required: bool = True) -> None:
        """Take the code, from a step or a fence, and find the view that draws its run."""
        example = self.page.example
        fence = None if self.options.step else take_code(self.body)
        if required and not self.options.step and fence is None:
            raise Mistake(f"{self} has no code", "add a ```python fence, or a `step` option")
        self.code = example.step(self.options.step) if self.options.step else fence.code if fence else ""
        self.code_line = fence.line if fence else 0
        self.time_limit = self.options.time_limit or self.page.meta.time_limit
        self.view: str | None = None
        if self.options.view:
            example.definition(self.options.view, VIEWS)
            self.view = self.options.view
        elif example.has(VIEWS) and "explain" in example.definitions(VIEWS):
            self.view = "explain"
        if self.options.pictures == "none":
            self.view = None

    @cached_property
    def expected(self) -> str:
        """The stored output."""
        return read_output(self.page.example.output_path(self.id))

    @property
    def output_name(self) -> str:
        return f"examples/{self.page.example.name}/outputs/{self.id}.txt"

    def request(self) -> Request:
        """The run whose output is verified."""
        return {"code": self.code, "view": self.view}

    def proofs(self) -> Iterator[Proof]:
        # A cell that calls a service may take another path in the browser, and Node has no services.
        steady = Steady.ON_CPYTHON if self.options.services else Steady.ON_BOTH_PYTHONS
        yield Proof(self.request(), self.judge, self.time_limit, self.options.stdin, steady, is_shown=True)
        if step := self.options.step:
            terminal: Request = {"argv": [step], "edits": self.request().get("edits", {})}
            yield Proof(terminal, self._judge_terminal, self.time_limit, self.options.stdin)

    def judge(self, outcome: Outcome) -> None:
        """Raise Mistake unless the run of `request` is fit to show."""
        self._check_ending(outcome)
        if outcome.capped:
            raise Mistake(f"{self} prints more than a page can show", "print less")
        if outcome.view_failure:
            fix = "mend the view, or give this block `pictures: none`"
            raise Mistake(f"{VIEWS} cannot draw {self}", fix, detail=outcome.view_failure["traceback"])

    def _check_ending(self, outcome: Outcome) -> None:
        failure, meant = outcome.failure, self.options.raises
        if failure is None and meant:
            raise Mistake(f"{self} should raise {meant}, but ends normally", "remove `raises`, or mend the code")
        if failure and failure["type"] != meant:
            blame_program(self.page, failure)
            line = self.code_line + failure["lines"][CELL] if self.code_line and CELL in failure["lines"] else 0
            fix = f"mend the code or, if that is the point, add `raises: {failure['type']}`"
            if failure["type"] == "EOFError":
                fix = "list what input() should receive, as in `stdin: [Ada]`"
            elif failure["type"] == "ModuleNotFoundError":
                fix = IMPORT_FIX
            elif failure["type"] == "SyntaxError":
                fix = failure["advice"]
            raise Mistake(f"{self} raises {failure['type']}", fix, line, failure["traceback"])

    def _judge_terminal(self, terminal: Outcome) -> None:
        if unix_lines(terminal.output) != self.expected:
            command = f"python3 {self.page.example.program} {self.options.step}"
            detail = diff(self.expected, terminal.output, "on the page", command)
            raise Mistake(f"`{command}` prints something else than {self}", "make it run just that step", 0, detail)

    def spec(self) -> CellSpec:
        return {
            "code": self.code,
            "expected": self.expected,
            "raises": self.options.raises,
            "timeLimit": self.time_limit,
            "services": self.options.services,
            "view": self.view,
            "picturesOpen": self.options.pictures == "open",
        }


def blame_program(page: Page[Block], failure: Failure) -> None:
    """If the program failed as it loaded, raise a Mistake at its own line, to be reported once for all cells."""
    program, lines = page.example.program, failure["lines"]
    if program in lines and not any(name.startswith("<") for name in lines):
        fix = IMPORT_FIX if failure["type"] == "ModuleNotFoundError" else "mend it: every cell loads this file first"
        message = f"{program} raises {failure['type']} as it loads"
        raise Mistake(message, fix, lines[program], failure["traceback"], page.example.path_of(program))
