"""One run, from fresh files to a clean interpreter."""

import ast
import builtins
import json
import sys
from contextlib import ExitStack
from types import CodeType, CoroutineType, ModuleType
from typing import Any

from .assertions import WATCH, Watch
from .guard import Guard
from .host import host_module
from .protocol import CELL, Check, Failure, Files, Platform, Request, Verdict
from .recorder import Recorder, Run
from .streams import Console, silent_console
from .workspace import Workspace

# A private copy of the builtins, because a cell may return here with the real ones still patched.
globals()["__builtins__"] = dict(vars(builtins))

VIEWS, CHECK = "views.py", "<check>"
AWAIT = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT


class Kernel:
    """Runs one request after another in this interpreter. The examples' files go in the folder `root`."""

    def __init__(self, platform: Platform, root: str) -> None:
        sys.dont_write_bytecode = True
        self.platform = platform
        self.workspace = Workspace(root)
        self.guard = Guard(self.workspace)
        self.files: Files = {}

    async def run(self, request: Request) -> bool:
        """Emit the run's events. Returns whether this interpreter is fit for another run."""
        if not request.get("sameFiles"):
            self.files = request.get("files", {})
        if packages := request.get("packages"):
            self.guard.add_packages(packages["path"], packages["imports"])
        await _Execution(self, request).perform()
        self.guard.restore()
        return self.guard.reusable


class _Execution:
    def __init__(self, kernel: Kernel, request: Request) -> None:
        self.platform, self.workspace, self.guard = kernel.platform, kernel.workspace, kernel.guard
        self.request, self.files = request, kernel.files
        self.program = request.get("program", "agent.py")
        self.console = Console(self.platform.emit, self.platform.read_line)

    async def perform(self) -> None:
        files, example = self.files, self.request.get("example", "example")
        edits = self.request.get("edits", {})
        self.workspace.prepare(files, example)
        self.workspace.activate()
        self.platform.emit({"type": "started"})
        sys.modules["host"] = host_module(self.platform)
        original = self._load_original()
        edited_files = {f"{example}/{name}": text for name, text in edits.items() if not name.isidentifier()}
        self.workspace.prepare(files | edited_files, example)
        views = self._load_views()
        recorder = Recorder(getattr(views, "RECORD", ()), self.workspace.filenames.__contains__, self._current_line)
        self.module = self.workspace.new_module(self.program)

        error = await self._run_cell({name: text for name, text in edits.items() if name.isidentifier()}, recorder)
        checks = self.request.get("checks", [])
        exited = isinstance(error, SystemExit) and not error.code and not checks
        failure = None if error is None or exited else self._describe(error)
        verdicts = [] if failure else [await self._check(check, original) for check in checks]
        self.platform.emit({"type": "result", "failure": failure, "verdicts": verdicts, "exited": exited})
        if views is not None and not failure:
            self._draw(views, Run(recorder.calls, self.module, self.console.text))
        self.guard.armed = False

    def _current_line(self) -> int:
        return self.console.line

    def _load_original(self) -> ModuleType | None:
        if not any("original" in check["code"] for check in self.request.get("checks", [])):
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

    async def _run_cell(self, edits: dict[str, str], recorder: Recorder) -> BaseException | None:
        names = vars(self.module)
        sys.argv = [self.program, *self.request.get("argv", [])]
        sys.modules["__main__"] = self.module
        self.guard.armed = True
        with self.console.attached(), ExitStack() as recording:
            try:
                if "argv" in self.request:
                    names["__name__"] = "__main__"
                self.workspace.load(self.module, self.program, edits)
                names.update(self.request.get("values", {}), __name__="__main__")
                names.setdefault("host", sys.modules["host"])
                recording.enter_context(recorder.recording())
                await self._execute(self.workspace.compile(self.request.get("code", ""), CELL, AWAIT), names)
            except BaseException as error:
                return error
            finally:
                self.apply_program_settings = self.guard.program_settings()
                self.guard.undo_patches()  # before any more of the standard library runs
        return None

    async def _execute(self, code: CodeType, names: dict[str, Any]) -> None:
        pending = eval(code, names)
        if pending.__class__ is CoroutineType:
            await self.platform.wait(pending)

    async def _check(self, check: Check, original: ModuleType | None) -> Verdict:
        watch = Watch(check["code"])
        names = vars(self.module) | {"output": self.console.text, "original": original, WATCH: watch}
        self.apply_program_settings()
        with silent_console().attached():
            try:
                await self._execute(watch.compile(CHECK, AWAIT), names)
            except BaseException as error:
                return {"label": check["label"], "passed": False, "message": self._why_it_failed(error, watch)}
        return {"label": check["label"], "passed": True, "message": ""}

    def _why_it_failed(self, error: BaseException, watch: Watch) -> str:
        if isinstance(error, AssertionError) and error.args:
            return str(error)
        from .slips import find_slip

        call, slip = watch.unfinished_call(), find_slip(error, self.workspace.filenames)
        raised = f"Trying your code raised {type(error).__name__}: {error}".removesuffix(": ")
        return "\n".join(filter(None, [call and f"Called: {call}", raised, slip and slip.advice]))

    def _draw(self, views: ModuleType | Exception, run: Run) -> None:
        try:
            if isinstance(views, Exception):
                raise views
            with silent_console().attached():
                pictures = list(getattr(views, self.request["view"] or "")(run))
            json.dumps(pictures, allow_nan=False)
        except Exception as error:
            self.platform.emit({"type": "pictures", "pictures": [], "failure": self._describe(error)})
        else:
            self.platform.emit({"type": "pictures", "pictures": pictures, "failure": None})

    def _describe(self, error: BaseException) -> Failure:
        from .failures import describe  # traceback is slow to import, and most runs never need it

        return describe(error, self.workspace.filenames)
