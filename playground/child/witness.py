"""Notes when a cell on CPython reads the clock, draws an unseeded number, or looks outside its example.

It can also move the clock and pose as a 32-bit Python, so that output which depends on either gives itself away.
"""

import builtins
import datetime
import gc
import os
import random
import sys
import time
from collections import namedtuple
from collections.abc import Callable
from importlib.machinery import PathFinder
from typing import Any

from ..kernel import cpython
from ..kernel.protocol import MAX_MEMORY, NEED_A_SCREEN, RunEvent
from .outside import watch_outside

# A private copy of the builtins, because these functions run while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

SOURCES = CLOCK, CHANCE, OUTSIDE = "clock", "chance", "outside"
_used = bytearray(len(SOURCES))  # a flag for each; unlike a set, it is not rolled back by the kernel
_Version = namedtuple("_Version", "major minor micro releaselevel serial")


def serve(root: str, packages: str, clock_shift: float, as_browser: bool) -> None:
    """Answer the parent's requests. The examples' files go in `root`, and `packages` is a site-packages folder."""
    _limit_memory()
    watch(clock_shift)
    sys.meta_path.insert(0, _NoScreen())
    engine = os.path.dirname(os.path.dirname(__file__))
    watch_outside([root, packages, engine, os.devnull, *sys.path], lambda: _note(OUTSIDE), _Builtin)
    if as_browser:
        _pose_as_browser()
    cpython.serve(root, Witness)


def watch(clock_shift: float) -> None:
    """Start noting the use of the clock and of chance. It works on both Pythons."""
    _watch_clock(clock_shift)
    _watch_chance()


class Witness(cpython.Process):
    """Adds to the reply what was noted between a request's first event and its last.

    In a notebook, it is what was noted since its first cell, on which the later ones depend.
    """

    _noted = b""

    def emit(self, event: RunEvent) -> None:
        if not self._noted and not event.get("continues"):
            _used[:] = bytes(len(SOURCES))
        self._noted = bytes(_used)
        super().emit(event)

    def reply(self) -> dict[str, Any]:
        return super().reply() | {"used": [source for source, used in zip(SOURCES, self._noted, strict=True) if used]}


class _NoScreen:
    """Hides the standard modules that need a screen, as the browser does. An example's own `turtle.py` is found."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        spec = PathFinder.find_spec(name) if name in NEED_A_SCREEN else None
        if spec and (spec.origin or "").startswith(os.path.dirname(os.__file__)):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)


def _limit_memory() -> None:
    """Only Linux enforces such a limit. Elsewhere, the run on Pyodide finds a cell that needs too much."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MAX_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, hard))


def _note(source: str) -> None:
    _used[SOURCES.index(source)] = True


class _Builtin:
    """Wraps a stand-in for a builtin. A plain function would become a method when a class holds it."""

    def __init__(self, function: Callable[..., Any], source: str | None = None) -> None:
        self._function, self._source = function, source

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if self._source:
            _note(self._source)
        return self._function(*arguments, **options)


def _watch_clock(shift: float) -> None:
    seconds, nanoseconds = time.time, time.time_ns
    now = _Builtin(lambda: seconds() + shift, CLOCK)

    def given_now(function: Callable[..., Any], position: int, present: Callable[[], Any]) -> _Builtin:
        def call(*given: Any) -> Any:
            is_now = len(given) == position or given[position:] == (None,)
            return function(*given[:position], present()) if is_now else function(*given)

        return _Builtin(call)

    names = vars(time)
    names.update(time=now, time_ns=_Builtin(lambda: nanoseconds() + int(shift * 10**9), CLOCK))
    names.update({name: given_now(names[name], 0, now) for name in ("localtime", "gmtime", "ctime")})
    names.update(asctime=given_now(time.asctime, 0, time.localtime))
    names.update(strftime=given_now(time.strftime, 1, time.localtime))
    # Patch date and datetime in place, since they read the clock in C and a subclass would show in a repr.
    # Their `vars` are read-only views; the garbage collector knows the real dictionaries behind them.
    [of_date], [of_datetime] = gc.get_referents(vars(datetime.date)), gc.get_referents(vars(datetime.datetime))
    of_date["today"] = classmethod(lambda kind: kind.fromtimestamp(now()))
    of_datetime["now"] = classmethod(lambda kind, tz=None: kind.fromtimestamp(now(), tz))
    of_datetime["utcnow"] = classmethod(lambda kind: kind.now(datetime.UTC).replace(tzinfo=None))
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()


def _watch_chance() -> None:
    class Random(random.Random):
        __module__, __qualname__ = "random", "Random"
        _seeded = False

        def seed(self, a: Any = None, version: int = 2) -> None:
            self._seeded = a is not None
            super().seed(a, version)

        def random(self) -> float:
            if not self._seeded:
                _note(CHANCE)
            return super().random()

        def getrandbits(self, k: int, /) -> int:
            if not self._seeded:
                _note(CHANCE)
            return super().getrandbits(k)

    names, shared = vars(random), Random()
    names.update({name: getattr(shared, name) for name in random.__all__ if hasattr(shared, name)}, Random=Random)
    names["_urandom"] = vars(os)["urandom"] = _Builtin(os.urandom, CHANCE)


def _pose_as_browser() -> None:
    """Changes what these values print. Code that picks a branch by version or system takes the same one as before."""

    class Platform(str):
        def __str__(self) -> str:
            return "emscripten"

        def __repr__(self) -> str:
            return repr(str(self))

    import sysconfig

    sysconfig.get_config_vars()  # help() and zoneinfo need them, and they are in a module named after the real platform
    size = sys.getsizeof
    version = _Version(*sys.version_info)
    vars(sys).update(
        maxsize=2**31 - 1,
        getsizeof=_Builtin(lambda *given: size(*given) // 2),
        platform=Platform(sys.platform),
        version=sys.version.replace(sys.version.split()[0], "3.0.0"),
        version_info=version._replace(micro=version.micro + 1),
    )
