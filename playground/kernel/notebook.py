"""The cells of a notebook lesson, in one namespace that is kept for as long as requests go on down the lesson."""

import ast
import contextvars
import linecache
import sys
import warnings
from functools import lru_cache
from types import CodeType
from typing import Any

from .dialogue import Script
from .execution import AWAIT, Execution, provide_ipython, show_figures
from .protocol import CELL, Failure, Files, Given, Request, Result, Step, Verdict, Written

VALUE = "__value__"  # where a cell's last expression is put, for a moment
Done = tuple[str, str, dict[str, Any], list[str]]  # a cell's id, code, values and the lines that it read


class Notebook(Execution):
    """What it holds is always what running `done` from a clean start would leave."""

    def lay_out(self, files: Files) -> None:
        super().lay_out(files)
        self._basis = files, _basis_of(self.request)
        self._done: list[Done] = []
        self._failures: dict[int, Failure] = {}  # by position
        self._failed_above: int | None = None
        self._context: contextvars.Context | None = None  # None until the program has loaded

    @property
    def can_be_kept(self) -> bool:
        """Checks and their setup may have changed anything."""
        return self._context is not None and not self.is_graded and not self.given["setup"]

    def leads_to(self, request: Request, given: Given | None, files: Files) -> bool:
        """Whether the cells that have run are the first of those above the request's."""
        if "notebook" not in request or (given and given["setup"]) or (files, _basis_of(request)) != self._basis:
            return False
        above = request["notebook"]["above"]
        needs_original = any("original" in check["code"] for check in request.get("checks", []))
        return len(self._done) <= len(above) and not needs_original and all(map(_is_same, self._done, above))

    def announce(self) -> None:
        self.platform.emit({"type": "started", "continues": self._context is not None})

    def result(self, verdicts: list[Verdict]) -> Result:
        result = super().result(verdicts)
        return result if self._failed_above is None else result | {"failedAbove": self._failed_above}

    def written(self) -> Written:
        written = super().written()
        self.files = self.files | written["files"]  # the cells below have them, and did not write them
        return written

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
            self._redo_patches = self.guard.patches()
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
            self._redo_patches()
            for variable, value in self._context.items():
                variable.set(value)
        self._context = contextvars.copy_context()

    async def _catch_up(self) -> bool:
        """Run the cells above that have not run. Returns whether the cells below them may."""
        self._failed_above = None
        for position, step in enumerate(self.request["notebook"]["above"]):
            if position == len(self._done):
                self.platform.emit({"type": "started", "above": position})
                self.console.start_over(
                    lambda event: None, Script(step["stdin"], self.workspace.filenames.__contains__).read_line
                )
                await self._run_step(step["id"], step["code"], step["values"], is_seen=False)
            if position in self._failures and not step["mayFail"]:
                self.console.start_over(self._emit, self._read_line)
                self.failure, self._failed_above = self._failures[position], position
                return False
        return True

    async def _run_own_cell(self) -> BaseException | None:
        super().announce()
        self.console.start_over(self._emit, self._read_line)
        with self.recorder.recording():
            request = self.request
            return await self._run_step(
                request["notebook"]["id"], request.get("code", ""), request.get("values", {}), is_seen=True
            )

    async def _run_step(self, cell_id: str, code: str, values: dict[str, Any], is_seen: bool) -> BaseException | None:
        names, error = vars(self.module), None
        with self.console.attached():
            try:
                names.update(values)
                provide_ipython([code])
                with warnings.catch_warnings():
                    pass  # resets which warnings were shown, as compiling does, so that the cache changes nothing
                self.workspace.remember(code, filename := f"<cell {cell_id}>")
                await self._execute(_compile(code, filename), names)
                _show(names, is_seen)
                if is_seen:  # drawing is slow
                    show_figures()
            except BaseException as raised:
                error = raised
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close("all")
        if error is not None and not (isinstance(error, SystemExit) and not error.code):
            self._failures[len(self._done)] = super()._describe(error)
        typed = [text[:-1] for stream, text in self.console.pieces if stream == "stdin"]
        self._done.append((cell_id, code, values, typed))
        self._context = contextvars.copy_context()
        return error

    def _describe(self, error: BaseException) -> Failure:
        failure = super()._describe(error)
        if line := failure["lines"].get(f"<cell {self.request['notebook']['id']}>"):
            failure["lines"][CELL] = line
        return failure


@lru_cache(maxsize=1024)
def _compile(code: str, filename: str) -> CodeType:
    """A last expression is assigned to VALUE, unless a semicolon follows it."""
    with warnings.catch_warnings(action="ignore"):  # the two Pythons warn of different things
        tree = ast.parse(code, filename)
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            rest = linecache.getline(filename, last.end_lineno or 0).encode()[last.end_col_offset :]
            if not rest.lstrip().startswith(b";"):
                target = ast.copy_location(ast.Name(VALUE, ast.Store()), last)
                tree.body[-1] = ast.copy_location(ast.Assign([target], last.value), last)
        compiled: CodeType = compile(tree, filename, "exec", AWAIT, dont_inherit=True)
    return compiled


def _basis_of(request: Request) -> object:
    return request.get("example"), request.get("program"), request.get("edits", {}), request.get("packages")


def _is_same(done: Done, step: Step) -> bool:
    """A cell that read fewer lines than it is now given would read the same again. To Python, `1 == 1.0 == True`."""
    cell_id, code, values, typed = done
    is_same_code = (cell_id, code, repr(values)) == (step["id"], step["code"], repr(step["values"]))
    return is_same_code and typed == step["stdin"][: len(typed)]


def _show(names: dict[str, Any], is_seen: bool) -> None:
    """Show the last expression's value, and keep it as `_`."""
    if (value := names.pop(VALUE, None)) is None:
        return
    names["_"] = value
    if is_seen:
        from .display import display

        if "matplotlib" in sys.modules:
            from .figures import is_drawing

            if is_drawing(value):
                return
        display(value)
