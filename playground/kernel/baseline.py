"""A copy of the interpreter's shared Python state, to put back whatever a cell changes."""

import builtins
import sys
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

# A private copy of the builtins, because undoing has to work while the real ones are still patched.
globals()["__builtins__"] = dict(vars(builtins))

DEPTH = 3
IMMUTABLE_TYPE = 1 << 8
# Their objects track live tasks, locks and references, which must not be rolled back. Their names are still watched.
LIVE_STATE = (
    "asyncio",
    "threading",
    "weakref",
    "_weakrefset",
    "importlib",
    "_frozen_importlib",
    "pyodide",
    "_pyodide",
    "playground",
)


class Baseline:
    """The names of every loaded module and class, and the containers and objects that they hold, as they are now."""

    def __init__(self) -> None:
        self.function_ids: set[int] = set()
        self.module_names = frozenset(sys.modules)
        self._dicts: list[tuple[dict[Any, Any], dict[Any, Any]]] = []
        self._classes: list[tuple[type, Any, dict[str, Any]]] = []
        self._collections: list[tuple[Any, Any]] = []
        self._seen: set[int] = set()
        modules = {name: module for name, module in sys.modules.items() if isinstance(module, ModuleType)}
        self._seen.update(id(vars(module)) for module in modules.values())
        for name, module in modules.items():
            self._watch_dict(vars(module), 0 if name.startswith(LIVE_STATE) else DEPTH)
        self._seen.clear()

    def undo_replacements(self) -> None:
        """Put back what was replaced or deleted. Additions stay, since the run's own modules are among them."""
        for live, copy in self._dicts:
            if _differs(live, copy):
                live.update(copy)
        for owner, live, copy in self._classes:
            if _differs(live, copy):
                for name, value in copy.items():
                    if name not in live or live[name] is not value:
                        type.__setattr__(owner, name, value)

    def replacements(self) -> Callable[[], None]:
        """Note what has been replaced by now. Returns a function that replaces it again, once that has been undone."""
        in_dicts = [(live, live.copy()) for live, copy in self._dicts if _differs(live, copy)]
        in_classes = [(owner, copy, live.copy()) for owner, live, copy in self._classes if _differs(live, copy)]

        def redo() -> None:
            for live, changed in in_dicts:
                live.update(changed)
            for owner, copy, changed in in_classes:
                for name, value in changed.items():
                    if copy.get(name) is not value:
                        type.__setattr__(owner, name, value)

        return redo

    def undo_additions(self) -> None:
        """Remove what was added, once the replacements are undone."""
        for live, copy in self._dicts:
            if len(live) != len(copy):
                for key in live.keys() - copy.keys():
                    del live[key]
        for owner, live, copy in self._classes:
            if len(live) != len(copy):
                for name in live.keys() - copy.keys():
                    type.__delattr__(owner, name)
        for live, copy in self._collections:
            if _differs(live, copy):
                live.clear()
                (live.extend if type(live) is list else live.update)(copy)

    def _watch_dict(self, live: dict[Any, Any], depth: int) -> None:
        copy = live.copy()
        self._dicts.append((live, copy))
        self._watch_values(copy.values(), depth)

    def _watch_values(self, values: Any, depth: int) -> None:
        for value in values:
            kind = type(value)
            if kind is FunctionType:
                self.function_ids.add(id(value))
            elif kind is not str and kind is not int and id(value) not in self._seen:
                if issubclass(kind, type):
                    self._watch_class(value, depth)
                elif depth:
                    self._watch_object(value, kind, depth - 1)

    def _watch_class(self, owner: type, depth: int) -> None:
        self._seen.add(id(owner))
        if not owner.__flags__ & IMMUTABLE_TYPE:
            live = vars(owner)
            copy = live.copy()
            self._classes.append((owner, live, copy))
            self._watch_values(copy.values(), min(depth, 2))

    def _watch_object(self, value: Any, kind: type, depth: int) -> None:
        if kind is dict:
            self._seen.add(id(value))
            self._watch_dict(value, 0)
        elif kind is list or kind is set:
            self._seen.add(id(value))
            self._collections.append((value, value.copy()))
        elif kind.__dictoffset__ and not kind.__flags__ & IMMUTABLE_TYPE and not kind.__module__.startswith(LIVE_STATE):
            self._seen.add(id(value))
            attributes = object.__getattribute__(value, "__dict__")
            if type(attributes) is dict and id(attributes) not in self._seen:
                self._watch_dict(attributes, depth)


def _differs(live: Any, copy: Any) -> bool:
    # Containers compare items by identity first, so an unchanged one is settled at C speed.
    try:
        return bool(live != copy)
    except Exception:
        return True
