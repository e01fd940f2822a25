"""Run inside Pyodide by pyodide.mjs: answers a cell's request as kernel/cpython.py does, or byte-compiles a wheel."""

import json
import os
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from playground.child.witness import Witness, watch
from playground.kernel.browser import ROOT
from playground.kernel.cpython import STARTED, answer
from playground.kernel.run import Kernel


class Pyodide(Witness):
    async def wait(self, awaitable: Awaitable[Any]) -> None:
        await awaitable


class Server:
    """Answers one request at a time. `say` writes a line to the parent at once.

    With a `clock_shift`, even of 0, the clock and chance are watched. Without, this Python is just as the page has it.
    """

    def __init__(self, say: Callable[[str], None], clock_shift: float | None) -> None:
        if clock_shift is not None:
            watch(clock_shift)
        self._say = say
        self._kernel = Kernel(Pyodide(say), ROOT)

    async def answer(self, line: str) -> str:
        request = json.loads(line)
        if "compile" in request:
            self._say(STARTED)
            return json.dumps({"error": compile_wheel(**request["compile"])})
        return await answer(self._kernel, Pyodide(self._say), request)


def compile_wheel(tools: str, source: str, target: str) -> str | None:
    """Byte-compile the zip `source` into `target`. Returns what went wrong, if anything did."""
    if tools not in sys.path:
        sys.path.append(tools)
    os.environ["SOURCE_DATE_EPOCH"] = "946684800"  # the same bytecode from every build; a zip holds no date before 1980
    try:
        from pyodide_build._py_compile import _compile

        _compile(Path(source), Path(target), verbose=False, compression_level=0)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None
