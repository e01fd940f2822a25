"""The cells of a notebook lesson, in one namespace that is kept for as long as requests go on down the lesson."""

import ast
import contextvars
import linecache
import sys
import warnings
from contextlib import nullcontext
from functools import lru_cache
from types import CodeType
from typing import Any

from .dialogue import Script
from .execution import AWAIT, Execution
from .protocol import ANY_ERROR, CELL, Failure, Files, Given, Request, Result, Step, Verdict, Written
from .showing import display, provide_ipython, show_figures

VALUE = "__value__"  # where a cell's last expression is put, for a moment


class Notebook(Execution):
    """What it holds is always what running `done` from a clean start would leave."""

    def lay_out(self, files: Files) -> None:
        super().lay_out(files)
        self._basis = files, _basis_of(self.request)
        self._done: list[str] = []  # each cell's identity
        self._failures: dict[int, Failure] = {}  # by position
        self._failed_above: int | None = None
        self._context: contextvars.Context | None = None  # None until the program has loaded

    @property
    def can_be_kept(self) -> bool:
        """Checks and their setup may have changed anything, and a probe ends its cell early."""
        return self._context is not None and not (self.is_graded or self.given["setup"] or self.is_probe)

    @property
    def own_cell(self) -> str:
        return f"<cell {self.request['notebook']['id']}>"

    def leads_to(self, request: Request, given: Given | None, files: Files) -> bool:
        """Whether the cells that have run are the first of those above the request's."""
        if "notebook" not in request or (given and given["setup"]) or (files, _basis_of(request)) != self._basis:
            return False
        above = request["notebook"]["above"]
        needs_original = any("original" in check["code"] for check in request.get("checks", []))
        return not needs_original and self._done == [_identity(step) for step in above[: len(self._done)]]

    def announce(self) -> None:
        self.platform.emit({"type": "started", "continues": self._context is not None})

    def result(self, verdicts: list[Verdict]) -> Result:
        result = super().result(verdicts)
        return result if self._failed_above is None else result | {"failedAbove": self._failed_above}

    def written(self) -> Written:
        written = super().written()
        self.files = self.files | written["files"]  # the cells below have them, and did not write them
        return written

    @property
    def _ends_like_a_program(self) -> bool:
        return False

    def _open(self) -> None:
        if self._context is None:
            super()._open()

    async def _run_cell(self) -> BaseException | None:
        self.guard.armed = True
        try:
            self._resume()
            if await self._catch_up():
                return await self._run_own_cell()
        except BaseException as error:  # the program, or the setup
            return error
        finally:
            self.apply_program_settings = self.guard.program_settings()
            self.redo_patches = self.guard.patches()
            self.guard.undo_patches()
        return None

    def _resume(self) -> None:
        """Load the program or, if that has been done, bring back what the last cell had set."""
        if self._context is None:
            self._set_up()
            self.console.start_over(lambda event: None, lambda: None)
            with self.console.attached():
                self._load_program()
        else:
            self.apply_program_settings()
            self.redo_patches()
            for variable, value in self._context.items():
                variable.set(value)
        self._context = contextvars.copy_context()

    async def _catch_up(self) -> bool:
        """Run the cells above that have not run. Returns whether the cells below them may."""
        self._failed_above = None
        for position, step in enumerate(self.request["notebook"]["above"]):
            if position == len(self._done):
                self.platform.emit({"type": "started", "above": position})
                script = Script(step["stdin"], self.workspace.sources.__contains__)
                self.console.start_over(lambda event: None, script.read_line)
                self.console.capped = True  # so that nothing is collected, or drawn
                with self.console.attached():
                    await self._run(step["id"], step["code"], step["values"])
                    _close_figures()
                self._done.append(_identity(step))
            if position in self._failures and step["mayRaise"] not in (ANY_ERROR, self._failures[position]["type"]):
                self.console.start_over(self._emit, self._read_line)
                self.failure, self._failed_above = self._failures[position], position
                return False
        return True

    async def _run_own_cell(self) -> BaseException | None:
        super().announce()
        self.console.start_over(self._emit, self._read_line)
        cell_id, code, values = (
            self.request["notebook"]["id"],
            self.request.get("code", ""),
            self.request.get("values", {}),
        )
        try:
            with self.recorder.recording(), self.console.attached():
                value, error = await self._run(cell_id, code, values)
                try:
                    if error is None:
                        _show(value)  # an error in this is none for the cells below, which never show it
                finally:
                    _close_figures()
        finally:
            typed = [text[:-1] for stream, text in self.console.pieces if stream == "stdin"]
            self._done.append(
                _identity(Step(id=cell_id, code=code, values=values, stdin=self.given["stdin"] or typed, mayRaise=""))
            )
        return error

    async def _run(self, cell_id: str, code: str, values: dict[str, Any]) -> tuple[object, BaseException | None]:
        """Run the next cell. Returns its last expression's value, which is also kept as `_`, and its exception."""
        names, error = vars(self.module), None
        try:
            names.update(values)
            provide_ipython([code])
            with warnings.catch_warnings():
                pass  # resets which warnings were shown, as compiling does, so that the cache changes nothing
            self.workspace.remember(code, filename := f"<cell {cell_id}>")
            with self.traced(self.console) if filename == self.own_cell else nullcontext():
                await self.execute(_compile(code, filename), names)
        except BaseException as raised:
            error = raised
            if not isinstance(error, SystemExit) or error.code:
                self._failures[len(self._done)] = super()._describe(error)
        if (value := names.pop(VALUE, None)) is not None:
            names["_"] = value
        self._context = contextvars.copy_context()
        return value, error

    def _describe(self, error: BaseException) -> Failure:
        failure = super()._describe(error)
        if line := failure["lines"].get(self.own_cell):
            failure["lines"][CELL] = line
        return failure


@lru_cache(maxsize=1024)
def _compile(code: str, filename: str) -> CodeType:
    """A last expression is assigned to VALUE, unless a semicolon follows it."""
    with warnings.catch_warnings(action="ignore"):  # the two Pythons warn of different things
        tree = compile(code, filename, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)  # no frame of ast.parse
        assert isinstance(tree, ast.Module)
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            rest = linecache.getline(filename, last.end_lineno or 0).encode()[last.end_col_offset :]
            if not rest.lstrip().startswith(b";"):
                target = ast.copy_location(ast.Name(VALUE, ast.Store()), last)
                tree.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
        compiled: CodeType = compile(tree, filename, "exec", AWAIT, dont_inherit=True)
    return compiled


def _basis_of(request: Request) -> object:
    return request.get("example"), request.get("program"), request.get("edits", {}), request.get("packages")


def _identity(step: Step) -> str:
    """All that decides what a cell does. As text, because to Python `1 == 1.0 == True`."""
    return repr([step["id"], step["code"], step["values"], step["stdin"]])


def _show(value: object) -> None:
    """Show a last expression's value, and the figures that are open."""
    if value is not None and "matplotlib" in sys.modules:
        from .figures import is_drawing

        value = None if is_drawing(value) else value
    if value is not None:
        display(value)
    show_figures()


def _close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
