"""Which variables the stepper shows: a call's own, and those globals that the code it has entered names."""

import builtins
from collections.abc import Callable
from itertools import repeat
from operator import is_not
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from .values import Contents, Reader, is_routine, name_of

# A private copy of the builtins, because this runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

MAX_VARIABLES = 200
MISSING = object()


class Globals:
    """A module's variables. It leaves out what `import`, `def` and `class` bind, but for a class that has data."""

    def __init__(self, namespace: dict[str, Any], has_data: Callable[[type], bool]) -> None:
        self._namespace, self._has_data = namespace, has_data
        self._names: dict[str, None] = {}
        self._values: list[Any] = []
        self._contents: Contents = [], [], 0

    def add_names_of(self, code: CodeType) -> None:
        self._names |= {name: None for name in code.co_names if name[:2] != "__"}
        for inner in code.co_consts:
            if type(inner) is CodeType and is_comprehension(inner):
                self.add_names_of(inner)

    def read(self) -> Contents:
        values = list(map(self._namespace.get, self._names, repeat(MISSING)))
        if len(values) != len(self._values) or any(map(is_not, values, self._values)):
            shown = {
                name: value for name, value in zip(self._names, values, strict=True) if self._is_shown(name, value)
            }
            self._values, self._contents = values, _contents(shown)
        return self._contents

    def forget(self) -> None:
        self._values, self._contents = [], ([], [], 0)

    def _is_shown(self, name: str, value: Any) -> bool:
        kind = type(value)
        if issubclass(kind, type):
            return name_of(value) != name or self._has_data(value)
        if is_routine(value):
            return kind in (FunctionType, BuiltinFunctionType) and value.__name__ != name
        return value is not MISSING and kind is not ModuleType


def is_comprehension(code: CodeType) -> bool:
    return code.co_name in ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")


def _contents(variables: Any) -> Contents:
    return list(variables)[:MAX_VARIABLES], list(variables.values())[:MAX_VARIABLES], len(variables)


def _locals_of(frame: FrameType) -> Contents:
    variables = frame.f_locals
    if "__class__" in variables:  # Python adds it for super()
        variables = {name: value for name, value in variables.items() if name != "__class__"}
    return _contents(variables)


GLOBALS = Reader("", "scope", Globals.read)
LOCALS = Reader("", "scope", _locals_of)
RESULT = Reader("", "scope", lambda value: ([""], [value], 1))
