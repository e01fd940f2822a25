"""Keeps one run from changing the next: undoes what it can, and notices what it cannot."""

import builtins
import gc
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from os.path import abspath
from sys import get_int_max_str_digits as _get_digit_limit
from sys import getrecursionlimit as _get_recursion_limit
from types import ModuleType
from typing import Any

from .baseline import Baseline
from .streams import silent_console
from .workspace import Workspace

# A private copy of the builtins, because the audit hook runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
FILE_EVENTS = {"shutil.rmtree", "sqlite3.connect"} | {
    f"os.{name}" for name in ("chmod", "link", "mkdir", "remove", "rename", "rmdir", "symlink", "truncate", "utime")
}
LASTING_EVENTS = {"sys.addaudithook", "_thread.start_new_thread", "subprocess.Popen"} | {
    f"os.{name}" for name in ("fork", "posix_spawn", "spawn", "system")
}
# Through these, or in their C state, a cell can change what no Python-level copy shows.
LASTING_IMPORTS = {"js", "pyodide_js", "ctypes", "_ctypes", "tracemalloc", "faulthandler"}
CSV_FIELD_LIMIT = 131_072
LASTING_MODULES = sys.stdlib_module_names - {"this", "antigravity"}  # importing those two does something
MATPLOTLIB_BACKEND = f"module://{__package__}.matplotlib_backend"


class Guard:
    """While `armed`, it clears `reusable` when a cell does something that cannot be undone."""

    def __init__(self, workspace: Workspace) -> None:
        self.reusable = True
        self.armed = False
        self._workspace = workspace
        self._packages: str | None = None
        self._settings: list[tuple[Any, tuple[Any, ...]]] = [
            (sys.settrace, (None,)),
            (sys.setprofile, (None,)),
            (sys.setrecursionlimit, (sys.getrecursionlimit(),)),
            (sys.set_int_max_str_digits, (sys.get_int_max_str_digits(),)),
            (gc.set_threshold, gc.get_threshold()),
            (gc.set_debug, (0,)),
            (gc.enable, ()),
        ]
        self.accept()
        sys.addaudithook(self._audit)

    def accept(self) -> None:
        """Take the interpreter as it is now for the clean state."""
        self._baseline = Baseline()
        gc.freeze()  # collections then visit only what runs create

    def add_packages(self, path: str, imports: list[str]) -> None:
        """Make a lesson's packages importable for this run. They are never part of the clean state."""
        if path not in sys.path:
            sys.path.append(path)
            libraries = os.pathsep.join(filter(None, [os.environ.get("LD_LIBRARY_PATH"), path]))
            settings = os.path.join(os.path.dirname(self._workspace.root), "matplotlib")
            os.environ.update(LD_LIBRARY_PATH=libraries, MPLBACKEND=MATPLOTLIB_BACKEND, MPLCONFIGDIR=settings)
            warnings.filterwarnings("ignore", "tqdm:disabling monitor")  # the browser has no threads, and needs none
        self._packages = path
        self._import(imports)

    @property
    def has_extensions(self) -> bool:
        """Whether a package's compiled code is loaded. That can be neither unloaded nor put back as it was."""
        if self._packages is None:
            return False
        files = (vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is ModuleType)
        return any(
            type(file) is str and file.endswith((".so", ".pyd")) and file.startswith(self._packages) for file in files
        )

    def program_settings(self) -> Callable[[], None]:
        """Note the limits that the program has set. Returns a function that sets them again, for its checks."""
        depth, digits = _get_recursion_limit(), _get_digit_limit()

        def apply() -> None:
            sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))  # the checks themselves need some room
            sys.set_int_max_str_digits(digits)

        return apply

    def patches(self) -> Callable[[], None]:
        """Note how the standard library is patched now. Returns a function that patches it so again."""
        return self._baseline.replacements()

    def undo_patches(self) -> None:
        """Make the standard library work again. The run's own modules stay, for its checks."""
        for apply, arguments in self._settings:
            apply(*arguments)
        self._baseline.undo_replacements()

    def restore(self) -> None:
        """Go back to the clean state."""
        self.undo_patches()
        if self.has_extensions:
            self.reusable = False
            self._workspace.forget_modules()  # the most that can be done for the checks that are still to run
            return
        imported = [name for name in sys.modules if name not in self._baseline.module_names]
        self._baseline.undo_additions()
        gc.collect()
        if random := sys.modules.get("random"):
            random.seed()
        if csv := sys.modules.get("_csv"):
            csv.field_size_limit(CSV_FIELD_LIMIT)
        # Import afresh the libraries that the run imported, so that later runs do not wait for them.
        wanted = [name for name in imported if name.partition(".")[0] in LASTING_MODULES]
        if wanted and self.reusable:
            self._import(wanted)
            self.accept()

    def _import(self, names: list[str]) -> None:
        with silent_console().attached():
            for name in names:
                # If a cell needs the module, its own import will fail the same way, with a traceback.
                with suppress(Exception):
                    import_module(name)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.armed:
            return
        if event in FILE_EVENTS or (event == "open" and arguments[2] & WRITE_FLAGS):
            self._workspace.dirty = True
            paths = arguments[:2] if event in ("os.rename", "os.link", "os.symlink") else arguments[:1]
            lasting = not all(self._is_inside(path) for path in paths)
        elif event == "import":
            lasting = arguments[0].partition(".")[0] in LASTING_IMPORTS
        elif event == "object.__setattr__":
            lasting = id(arguments[0]) in self._baseline.function_ids
        else:
            lasting = event in LASTING_EVENTS
        if lasting:
            self.reusable = False

    def _is_inside(self, path: Any) -> bool:
        try:
            return isinstance(path, int) or path == os.devnull or str(abspath(path)).startswith(self._workspace.root)
        except Exception:
            return False  # the cell removed its own folder, or patched os.path
