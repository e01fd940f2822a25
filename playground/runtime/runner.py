"""Runs cells in a child process that an author's code cannot take the build down with."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from ..child.keeper import end_process_tree
from ..kernel.cpython import STARTED
from ..kernel.protocol import Files, Given, Request
from ..model.example import Example, PackageSet
from ..model.outcome import Outcome
from ..model.problems import Mistake, SetupError
from ..model.text import fingerprint
from . import keeper
from .watchdog import Watchdog

# The folder that holds the engine is on sys.path only while it is imported: in the browser, a cell sees nothing there.
BOOTSTRAP = """
import json, sys
sys.path.insert(0, sys.argv[1])
from playground.child.witness import serve
del sys.path[0]
serve(*json.loads(sys.argv[2]))
"""
INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH")
PREPARE_SECONDS = 600  # to take in an example's files and import its packages
WATCHDOG = Watchdog()


@dataclass
class Job:
    """One run in an example, which can be repeated on any Python."""

    example: Example
    request: Request
    time_limit: float
    stdin: list[str] = field(default_factory=list)

    def key(self, question: str) -> str:
        """Where the cache files the answer to a question about this run."""
        return fingerprint(json.dumps([question, self.request, self.time_limit, self.stdin]), 32)

    def run_on(self, child: "Child", patience: float = 1) -> Outcome:
        """`patience` multiplies the time limit."""
        example = self.example
        whole: Request = {"files": example.files, "example": example.name, "program": example.program, **self.request}
        return child.run(whole, self.time_limit * patience, self.stdin, example.packages)


@dataclass(frozen=True)
class Conditions:
    """What a steady output must not depend on."""

    hash_seed: int = 0
    clock_shift: float = 0
    zone: str = "UTC0"  # three letters, and whole hours west of Greenwich
    as_browser: bool = False  # CPython poses as the browser's Python


class TimedOut(Mistake):
    """A run passed its time limit."""


class Child:
    """A Python that starts when it is first needed, and again after a run that left it unfit."""

    def __init__(self) -> None:
        self.environment = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self.packages: PackageSet | None = None
        self._folder = TemporaryDirectory(prefix="playground-", ignore_cleanup_errors=True)
        self.folder = Path(self._folder.name).resolve()
        self._process: subprocess.Popen[str] | None = None
        self._files: Files | None = None  # what the running process was last sent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._stop()
        self._folder.cleanup()
        keeper.release(self.folder)

    def command(self) -> list[str]:
        """What starts the process."""
        raise NotImplementedError

    def site_packages(self, packages: PackageSet) -> str:
        """The folder where this Python finds the packages."""
        raise NotImplementedError

    def cannot_start(self, errors: str) -> SetupError:
        return SetupError(f"A second Python process, which runs the cells, cannot start.\n{errors}")

    def run(
        self,
        request: Request,
        time_limit: float = 30,
        stdin: list[str] | None = None,
        packages: PackageSet | None = None,
    ) -> Outcome:
        """Do one run. Raises Mistake if it passes its time limit or ends the process."""
        if packages != self.packages:
            self._stop()  # an interpreter keeps the packages that it is first given
            self.packages = packages
        message: dict[str, Any] = {"given": Given(stdin=stdin or [], setup=""), **request}
        if packages:
            message["packages"] = {"path": self.site_packages(packages), "imports": packages.imports}
        files = request.get("files", {})
        if files == self._files:
            message |= {"files": {}, "sameFiles": True}
        reply = self.exchange(message, time_limit)
        self._files = files
        if not reply["reusable"]:
            self._stop()
        if reply["events"] == [{"type": "declined"}]:
            return self.run(request, time_limit, stdin, packages)
        return Outcome(reply["events"], reply.get("used", []))

    def exchange(self, request: object, time_limit: float) -> dict[str, Any]:
        """Send a request and return its reply. The time limit counts from each time that a run has started."""
        process = self._process or self._start()
        with suppress(BrokenPipeError):
            print(json.dumps(request), file=process.stdin, flush=True)
        line = self._read_line(process, PREPARE_SECONDS)
        while line == STARTED:
            line = self._read_line(process, time_limit)
        reply: dict[str, Any] = json.loads(line)
        return reply

    def _read_line(self, process: subprocess.Popen[str], seconds: float) -> str:
        assert process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            end_process_tree(process.pid)

        with WATCHDOG.limiting(seconds, give_up):
            line = process.stdout.readline()
        if line.endswith("\n") and not late.is_set():
            return line[:-1]
        errors = self._stop()
        if late.is_set():
            raise TimedOut(
                f"timed out after {seconds:g} s",
                "look for an endless loop, or raise `time_limit`. A `run` that is meant to loop takes `endless: true`",
            )
        raise Mistake("ended the Python process", "remove the call that exits or crashes", detail=errors[-2000:])

    def _start(self) -> subprocess.Popen[str]:
        with (self.folder / "stderr").open("wb") as errors:
            self._process = process = subprocess.Popen(
                self.command(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=self.environment,
                encoding="utf-8",
                start_new_session=True,  # so that whatever a cell starts can be ended with it
            )
        keeper.hold(self.folder, process.pid)
        assert process.stdout
        if not process.stdout.readline():  # it says when it is ready
            raise self.cannot_start(self._stop()[-2000:])
        return process

    def _stop(self) -> str:
        """End the process, if there is one, and return what it wrote to standard error."""
        if self._process is None:
            return ""
        with suppress(BrokenPipeError), self._process as process:
            end_process_tree(process.pid)
            keeper.hold(self.folder, None)
        self._process = self._files = None
        return (self.folder / "stderr").read_text(encoding="utf-8", errors="replace")


class Runner(Child):
    """CPython. The arguments are those of Conditions."""

    def __init__(self, hash_seed: int = 0, clock_shift: float = 0, zone: str = "UTC0", as_browser: bool = False):
        super().__init__()
        self.environment |= {"PYTHONHASHSEED": str(hash_seed), "TZ": zone}
        if as_browser:
            self.environment["PYTHONMALLOC"] = "malloc"  # other addresses, even where the system does not shuffle them
        self.environment["OPENBLAS_NUM_THREADS"] = "1"  # numpy's buffer for each core would use up the memory limit
        self._clock_shift, self._as_browser = clock_shift, as_browser

    def command(self) -> list[str]:
        packages = self.site_packages(self.packages) if self.packages else ""
        # No posing as the browser beside packages: a compiled one would take its own binary for a 32-bit one.
        arguments = [str(self.folder / "examples"), packages, self._clock_shift, self._as_browser and not packages]
        engine = str(Path(__file__).parents[2])
        return [sys.executable, "-P", "-S", "-X", "utf8", "-c", BOOTSTRAP, engine, json.dumps(arguments)]

    def site_packages(self, packages: PackageSet) -> str:
        return str(packages.for_cpython)
