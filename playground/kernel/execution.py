"""One run of the learner's code, from fresh files to its checks and its pictures."""

import ast
import builtins
import json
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
from .protocol import CELL, Check, Failure, Files, Given, Pictures, Platform, Request, Verdict, Written
from .recorder import Recorder, Run
from .streams import Console, silent_console
from .workspace import Workspace
from .written import flush_open_files, written_files

# A private copy of the builtins, because a cell may return here with the real ones still patched.
globals()["__builtins__"] = dict(vars(builtins))

VIEWS, CHECK, SETUP = "views.py", "<check>", "<setup>"
AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
SHOWN_WITH_A_VERDICT = 2_000  # characters of output


class Execution:
    """Call `lay_out`, then `perform`, and then the others. One that is not shown emits nothing."""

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
        self.request, self.given = request, given or Given(stdin=[], setup="")
        self.example, self.program = request.get("example", "example"), request.get("program", "agent.py")
        self.is_whole_program = request.get("wholeProgram", False)
        read_line = self._script().read_line if given else platform.read_line
        self.console = Console(platform.emit, read_line) if is_shown else silent_console(read_line)
        self.failure: Failure | None = None
        self.exited = False
        self.exit_code = 0
        self._member_lines: dict[str, range] = {}
        self._setup_names: dict[str, Any] = {"__builtins__": vars(builtins)}
        self._redo_setup: Callable[[], None] = lambda: None

    def lay_out(self, files: Files) -> None:
        """Put the example on disk, as the author wrote it."""
        self.files = files
        self.workspace.prepare(files, self.example)
        self.workspace.activate()

    async def perform(self) -> None:
        """Run the code with its edits. Afterwards `failure` says how it ended."""
        sys.modules["host"] = host_module(self.platform)
        self.original = self._load_original()
        self._write_edits()
        self.views = self._load_views()
        wanted = getattr(self.views, "RECORD", ())
        self.recorder = Recorder(wanted, self.workspace.filenames.__contains__, lambda: self.console.line)
        self.module = self.workspace.new_module(self.program)
        error = await self._run_cell()
        if isinstance(error, SystemExit) and self.is_whole_program:
            self._exit_with(error.code)
        elif isinstance(error, SystemExit) and not error.code and not self.request.get("checks"):
            self.exited = True
        elif error:
            self.failure = self._describe(error)
        if self.workspace.dirty and (self.is_whole_program or not self.request.get("checks")):
            flush_open_files()

    def written(self) -> Written:
        return written_files(self.workspace.root, self.files)

    async def check(self, check: Check) -> Verdict:
        """Try one check on what the run has left."""
        dialogue = without_typing(self.console.pieces)
        # Version 0.1.0 put what was typed into `output`, and checks that were written for it may expect that.
        output = dialogue.prompted if self.is_whole_program or "given" in check else self.console.text
        names = vars(self.module) | self._setup_names | {"output": output, "original": self.original}
        if self.is_whole_program:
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
        names = vars(self.module)
        edits = {name: text for name, text in self.request.get("edits", {}).items() if name.isidentifier()}
        sys.argv = [self.program, *self.request.get("argv", [])]
        sys.modules["__main__"] = self.module
        self.guard.armed = True
        with ExitStack() as stack:
            try:
                self._set_up()  # before the console is attached, which would count as one of its patches
                stack.enter_context(self.console.attached())
                if self.is_whole_program or "argv" in self.request:
                    names["__name__"] = "__main__"
                    stack.enter_context(self.recorder.recording())
                    self.workspace.load(self.module, self.program, edits)
                else:
                    self.workspace.load(self.module, self.program, edits)
                    names.update(self.request.get("values", {}), __name__="__main__")
                    names.setdefault("host", sys.modules["host"])
                    stack.enter_context(self.recorder.recording())
                    await self._execute(self.workspace.compile(self.request.get("code", ""), CELL, AWAIT), names)
            except BaseException as error:
                return error
            finally:
                self.apply_program_settings = self.guard.program_settings()
                self.guard.undo_patches()  # before any more of the standard library runs
        return None

    def _set_up(self) -> None:
        """Run the author's setup. Its checks get its names, and its patches with whatever those have recorded."""
        if self.given["setup"]:
            exec(compile(self.given["setup"], SETUP, "exec", dont_inherit=True), self._setup_names)
            self._redo_setup = self.guard.patches()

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
        self._redo_setup()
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
            if (line := failure["lines"].get(self.program, 0)) in lines:
                failure["lines"][f"<{name}>"] = lines.index(line) + 1
        return failure


def _ended_by(failure: Failure, program: str) -> str:
    """The message of a check whose own run raised an exception."""
    lines = [line for name, line in failure["lines"].items() if name.startswith("<") and name != CELL]
    line = lines[-1] if lines else failure["lines"].get(program)
    raised = f"Your code raised {failure['type']}{f' on line {line}' if line else ''}: {failure['message']}"
    return "\n".join(filter(None, [raised.removesuffix(": "), failure["advice"]]))


def _shortened(text: str) -> str:
    half = SHOWN_WITH_A_VERDICT // 2
    return text if len(text) <= SHOWN_WITH_A_VERDICT else f"{text[:half]}\n...\n{text[-half:]}"
