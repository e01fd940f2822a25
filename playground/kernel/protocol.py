"""What a run is asked, and the events that it answers with. The page's validators are generated from these."""

from collections.abc import Awaitable
from typing import Any, Literal, Protocol, TypedDict

CELL = "<cell>"  # the file name of a cell's own code, in tracebacks
MAX_MEMORY = 2**30  # bytes, on both Pythons
PACKAGES_PATH = "/lib/packages"  # where Pyodide gets a lesson's packages


class Binary(TypedDict):
    base64: str


Files = dict[str, str | Binary]  # by path under examples/


class Check(TypedDict):
    label: str
    code: str


class Packages(TypedDict):
    path: str  # a site-packages folder
    imports: list[str]


class Request(TypedDict, total=False):
    """One run."""

    code: str
    files: Files
    sameFiles: bool  # in place of `files`: those of this interpreter's last run
    example: str
    program: str
    edits: dict[str, str]  # a top-level name of the program, or a file of the example, to its new text
    values: dict[str, Any]  # names that controls set before the cell runs
    checks: list[Check]
    view: str | None
    packages: Packages  # an interpreter keeps those that it is first given
    argv: list[str]  # run the program as a terminal would, in place of a cell


class Failure(TypedDict):
    """An exception that ended the learner's code."""

    type: str
    message: str
    traceback: str
    advice: str
    lines: dict[str, int]  # the innermost line reached in each of the learner's files


class Verdict(TypedDict):
    """How one check went."""

    label: str
    passed: bool
    message: str


Stream = Literal["stdout", "stderr", "stdin"]


class Started(TypedDict):
    """The files and packages are in place. The time limit counts from here."""

    type: Literal["started"]


class Output(TypedDict):
    """Text that was printed or, on `stdin`, typed."""

    type: Literal["output"]
    stream: Stream
    text: str


class Capped(TypedDict):
    """The run has printed all that a page can show. The rest is dropped."""

    type: Literal["capped"]


class Result(TypedDict):
    """The code has ended, and the checks have run. Only pictures can follow."""

    type: Literal["result"]
    failure: Failure | None
    verdicts: list[Verdict]
    exited: bool


class Pictures(TypedDict):
    """What the example's view drew, or why it could not. Learners can edit the view, so expect anything."""

    type: Literal["pictures"]
    pictures: list[Any]
    failure: Failure | None


RunEvent = Started | Output | Capped | Result | Pictures


class Platform(Protocol):
    """The few things that differ between the two Pythons."""

    def emit(self, event: RunEvent) -> None:
        """Pass an event on. `Output` and `Capped` come while the cell may have patched the standard library."""

    def read_line(self) -> str | None:
        """A line for input(), or None at the end of input."""

    async def wait(self, awaitable: Awaitable[Any]) -> None:
        """Drive code that uses top-level await."""

    async def call(self, name: str, payload: str) -> str:
        """Ask a host service. The reply is JSON: {"value": ...} or {"error": "..."}."""
