"""One run of the learner's code, from fresh files to its checks and its pictures."""

import ast
import builtins
import json
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from types import CodeType, CoroutineType, ModuleType
from typing import Any

from .assertions import WATCH, Watch
from .definitions import replace_members
from .dialogue import Script, without_typing
from .guard import Guard
from .host import host_module
from .protocol import (
    CELL,
    Check,
    Failure,
    Files,
    Given,
    Pictures,
    Platform,
    Request,
    Result,
    RunEvent,
    Started,
    Verdict,
    Written,
)
from .recorder import Recorder, Run
from .streams import silent_console, without_progress
from .workspace import Workspace
from .written import flush_open_files, written_files

# A private copy of the builtins, because a cell may return here with the real ones still patched.
globals()["__builtins__"] = dict(vars(builtins))

VIEWS, CHECK, SETUP = "views.py", "<check>", "<setup>"
AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
SHOWN_WITH_A_VERDICT = 2_000  # characters of output


class Execution:
    """Call `lay_out`, `announce` and `perform`, and then the others. One that is not shown emits nothing."""

    def __init__(
        self,
        platform: Platform,
        workspace: Workspace,
        guard: Guard,
        request: Request,
        given: Given | None,
        is_shown: bool,
    ) -> None:
        self.platform, self.workspace, self.guard = platform, workspace, guard
        self.example, self.program = request.get("example", "example"), request.get("program", "agent.py")
        self.is_whole_program = request.get("wholeProgram", False)
        self.console = silent_console()
        self._member_lines: dict[str, range] = {}
        self._setup_names: dict[str, Any] = {"__builtins__": vars(builtins)}
        self._redo_patches: Callable[[], None] = lambda: None
        self.take(request, given, is_shown)

    def take(self, request: Request, given: Given | None, is_shown: bool) -> None:
        self.request, self.given = request, given or Given(stdin=[], setup="")
        self._read_line = self._script().read_line if given else self.platform.read_line
        self._emit = _described(self.platform.emit, request.get("alt", [])) if is_shown else lambda event: None
        self.console.start_over(self._emit, self._read_line)
        self.failure: Failure | None = None
        self.exited = False
        self.exit_code = 0

    def announce(self) -> None:
        """Start the clock."""
        started = Started(type="started")
        if self.given["stdin"]:
            started["stdin"] = self.given["stdin"]
        self.platform.emit(started)

    def lay_out(self, files: Files) -> None:
        """Put the example on disk, as the author wrote it."""
        self.files = files
        self.workspace.prepare(files, self.example)
        self.workspace.activate()

    async def perform(self) -> None:
        """Run the code with its edits. Afterwards `failure` says how it ended."""
        self._open()
        self.views = self._load_views()
        wanted = getattr(self.views, "RECORD", ())
        self.recorder = Recorder(wanted, self.workspace.filenames.__contains__, lambda: self.console.line)
        error = await self._run_cell()
        if isinstance(error, SystemExit) and self.is_whole_program:
            self._exit_with(error.code)
        elif isinstance(error, SystemExit) and not error.code and not self.is_graded:
            self.exited = True
        elif error:
            self.failure = self._describe(error)
        if self.workspace.dirty and (self.is_whole_program or not self.is_graded):
            flush_open_files()

    @property
    def is_graded(self) -> bool:
        return bool(self.request.get("checks") or self.request.get("tests"))

    def result(self, verdicts: list[Verdict]) -> Result:
        result = Result(type="result", failure=self.failure, verdicts=verdicts, exited=self.exited)
        if "\r" in (text := self.console.text) and (settled := without_progress(text)) != text:
            result["transcript"] = settled
        return result

    def run_tests(self) -> list[Verdict]:
        """Those of the request's test files."""
        if not self.request.get("tests"):
            return []
        self.apply_program_settings()
        try:
            with silent_console().attached():
                from .grading import run_tests

                return run_tests(self.request["tests"])
        except BaseException as error:
            return [Verdict(label="", passed=False, message=f"The tests stopped with {type(error).__name__}: {error}")]
        finally:
            self.guard.undo_patches()

    def written(self) -> Written:
        return written_files(self.workspace.root, self.files)

    async def check(self, check: Check) -> Verdict:
        """Try one check on what the run has left."""
        dialogue = without_typing(self.console.pieces)
        # Version 0.1.0 put what was typed into `output`, and checks that were written for it may expect that.
        output = dialogue.prompted if self.is_whole_program or "given" in check else self.console.text
        names = vars(self.module) | self._setup_names | {"output": output, "original": self.original}
        if self.is_whole_program or "notebook" in self.request:
            names |= {"printed": dialogue.printed, "exit_code": self.exit_code}
        complaint = _ended_by(self.failure, self.program) if self.failure else await self._try(check["code"], names)
        verdict = Verdict(label=check["label"], passed=complaint is None, message=complaint or "")
        if complaint is not None and (self.is_whole_program or self.given["stdin"]):
            verdict["exchange"] = {"stdin": self.given["stdin"], "printed": _shortened(output)}
        return verdict

    def pictures(self) -> Pictures:
        """What the example's view draws of the run."""
        try:
            if isinstance(self.views, Exception):
                raise self.views
            view = getattr(self.views, self.request["view"] or "")
            with silent_console().attached():
                pictures = list(view(Run(self.recorder.calls, self.module, self.console.text)))
            json.dumps(pictures, allow_nan=False)
        except Exception as error:
            return {"type": "pictures", "pictures": [], "failure": self._describe(error)}
        return {"type": "pictures", "pictures": pictures, "failure": None}

    def _script(self) -> Script:
        return Script(self.given["stdin"], self.workspace.filenames.__contains__)

    def _open(self) -> None:
        """Get ready to load the program."""
        sys.modules["host"] = host_module(self.platform)
        self.original = self._load_original()
        self._write_edits()
        self.module = self.workspace.new_module(self.program)
        sys.modules["__main__"] = self.module
        sys.argv = [self.program, *self.request.get("argv", [])]
        if not self.is_whole_program:
            vars(builtins)["display"] = _display

    def _load_original(self) -> ModuleType | None:
        if self.is_whole_program or not any("original" in check["code"] for check in self.request.get("checks", [])):
            return None
        original = self.workspace.new_module(self.program)
        try:
            with silent_console().attached():
                self.workspace.load(original, self.program, {})
        except BaseException as error:
            # A starter may well be broken. That matters only to a check that asks for a name it never defined.
            reason = f"the unedited program raises {type(error).__name__} as it loads"

            def missing(name: str) -> None:
                raise AttributeError(f"`original` has no `{name}`: {reason}")

            vars(original)["__getattr__"] = missing
        self.workspace.forget_modules()
        return original

    def _write_edits(self) -> None:
        """Put edited files and members on disk. An edit of a top-level name waits until the program loads."""
        edits = {name: text for name, text in self.request.get("edits", {}).items() if not name.isidentifier()}
        program = f"{self.example}/{self.program}"
        members = {name: text for name, text in edits.items() if f"{self.example}/{name}" not in self.files}
        source = edits.get(self.program, self.files.get(program))
        if members and isinstance(source, str) and not self.is_whole_program:
            with suppress(SyntaxError):  # loading the program will report it
                edits[self.program], self._member_lines = replace_members(source, members)
        files = {name: text for name, text in edits.items() if name not in self._member_lines}
        self.files = self.files | {f"{self.example}/{name}": text for name, text in files.items()}
        self.workspace.prepare(self.files, self.example)

    def _load_views(self) -> ModuleType | Exception | None:
        if not self.request.get("view"):
            return None
        views = self.workspace.new_module(VIEWS)
        try:
            with silent_console().attached():
                self.workspace.load(views, VIEWS, {})
        except Exception as error:
            return error  # reported in place of the pictures; the cell itself may still work
        return views

    async def _run_cell(self) -> BaseException | None:
        self.guard.armed = True
        with ExitStack() as stack:
            try:
                self._set_up()  # before the console is attached, which would count as one of its patches
                stack.enter_context(self.console.attached())
                code = self.request.get("code", "")
                provide_ipython([code, *self.request.get("edits", {}).values()])
                if self.is_whole_program or "argv" in self.request:
                    self.module.__name__ = "__main__"
                    stack.enter_context(self.recorder.recording())
                    self._load_program()
                else:
                    self._load_program()
                    vars(self.module).update(self.request.get("values", {}))
                    stack.enter_context(self.recorder.recording())
                    await self._execute(self.workspace.compile(code, CELL, AWAIT), vars(self.module))
                show_figures()
            except BaseException as error:
                return error
            finally:
                self.apply_program_settings = self.guard.program_settings()
                self.guard.undo_patches()  # before any more of the standard library runs
        return None

    def _load_program(self) -> None:
        edits = {name: text for name, text in self.request.get("edits", {}).items() if name.isidentifier()}
        self.workspace.load(self.module, self.program, edits)
        if not self.is_whole_program:
            vars(self.module).update(__name__="__main__")
            vars(self.module).setdefault("host", sys.modules["host"])

    def _set_up(self) -> None:
        """Run the author's setup. Its checks get its names, and its patches with whatever those have recorded."""
        if self.given["setup"]:
            exec(compile(self.given["setup"], SETUP, "exec", dont_inherit=True), self._setup_names)
            self._redo_patches = self.guard.patches()

    def _exit_with(self, code: object) -> None:
        """As the `python` command does, print anything but a number."""
        if code is None or isinstance(code, int):
            self.exit_code = code or 0
        else:
            self.exit_code = 1
            self.console.write("stderr", f"{code}\n")
            self.console.flush()

    async def _execute(self, code: CodeType, names: dict[str, Any]) -> None:
        pending = eval(code, names)
        if pending.__class__ is CoroutineType:
            await self.platform.wait(pending)

    async def _try(self, code: str, names: dict[str, Any]) -> str | None:
        """Run a check's code, which reads the input from its start. Returns why it failed, if it did."""
        watch = Watch(code)
        self.apply_program_settings()
        self._redo_patches()
        with silent_console(self._script().read_line).attached():
            try:
                await self._execute(watch.compile(CHECK, AWAIT), names | {WATCH: watch})
            except BaseException as error:
                return self._why_it_failed(error, watch)
            finally:
                self.guard.undo_patches()  # what one check patches must not decide the next
        return None

    def _why_it_failed(self, error: BaseException, watch: Watch) -> str:
        if isinstance(error, AssertionError) and error.args:
            return str(error)
        from .slips import find_slip

        call, slip = watch.unfinished_call(), find_slip(error, self.workspace.filenames)
        raised = f"Trying your code raised {type(error).__name__}: {error}".removesuffix(": ")
        return "\n".join(filter(None, [call and f"Called: {call}", raised, slip and slip.advice]))

    def _describe(self, error: BaseException) -> Failure:
        from .failures import describe  # traceback is slow to import, and most runs never need it

        failure = describe(error, self.workspace.filenames)
        for name, lines in self._member_lines.items():
            _count_from_editor(failure, self.program, f"<{name}>", lines)
        return failure


def _display(*values: object, **options: Any) -> None:
    """Show each value as a notebook does."""
    from .display import display  # most runs never need it

    display(*values, **options)


def show_figures() -> None:
    """Those that the code has left open."""
    if "matplotlib.pyplot" in sys.modules:
        from .figures import show_open_figures

        show_open_figures()


def provide_ipython(sources: list[str]) -> None:
    if any("IPython" in source for source in sources):
        from .ipython_display import install

        install()


def _described(emit: Callable[[RunEvent], None], descriptions: list[str]) -> Callable[[RunEvent], None]:
    """`emit`, with the author's alternative text on each image in turn."""
    left = list(descriptions)

    def emit_described(event: RunEvent) -> None:
        if left and event["type"] == "display" and event["kind"] not in ("html", "markdown"):
            event["alt"] = left.pop(0)
        emit(event)

    return emit_described


def _count_from_editor(failure: Failure, program: str, editor: str, lines: range) -> None:
    """An edited method ran as these lines of the program. The learner knows them by their numbers in the editor."""

    def renumbered(found: re.Match[str]) -> str:
        if int(found["line"]) not in lines:
            return found[0]
        return f"{found['before'].replace(program, editor)}{lines.index(int(found['line'])) + 1}"

    places = (
        rf'(?P<before>File "{re.escape(program)}", line |^\w*(Syntax|Indentation)Error: .* (on|at) line )(?P<line>\d+)'
    )
    failure["traceback"] = re.sub(places, renumbered, failure["traceback"], flags=re.MULTILINE)
    if (line := failure["lines"].get(program, 0)) in lines:
        failure["lines"][editor] = lines.index(line) + 1


def _ended_by(failure: Failure, program: str) -> str:
    """The message of a check whose own run raised an exception."""
    lines = [line for name, line in failure["lines"].items() if name.startswith("<") and not name.startswith("<cell")]
    line = lines[-1] if lines else failure["lines"].get(program) or failure["lines"].get(CELL)
    raised = f"Your code raised {failure['type']}{f' on line {line}' if line else ''}: {failure['message']}"
    return "\n".join(filter(None, [raised.removesuffix(": "), failure["advice"]]))


def _shortened(text: str) -> str:
    half = SHOWN_WITH_A_VERDICT // 2
    return text if len(text) <= SHOWN_WITH_A_VERDICT else f"{text[:half]}\n...\n{text[-half:]}"
