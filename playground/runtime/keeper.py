"""Tells child/keeper.py what to clear away if this process is killed."""

import json
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir

from ..child import keeper

_held: dict[str, int | None] = {}


def hold(folder: Path, pid: int | None) -> None:
    """Have this folder removed, and the process at work in it ended, unless they are released first."""
    _held[str(folder)] = pid
    _tell()


def release(folder: Path) -> None:
    if str(folder) in _held:
        del _held[str(folder)]
        _tell()


def _tell() -> None:
    with suppress(BrokenPipeError):  # without its keeper, a build still clears up when it ends in the ordinary way
        print(json.dumps(_held), file=_keeper().stdin, flush=True)


@cache
def _keeper() -> "subprocess.Popen[str]":
    return subprocess.Popen(
        [sys.executable, "-I", "-S", keeper.__file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=gettempdir(),
        encoding="utf-8",
        start_new_session=True,  # out of reach of the signals that end the build
    )
