"""Notices when a cell on CPython depends on anything outside its example: a file, a process or a connection."""

import builtins
import os
import sys
from collections.abc import Callable
from os.path import abspath
from typing import Any

# A private copy of the builtins, because the audit hook runs while a cell may have patched the real ones.
globals()["__builtins__"] = dict(vars(builtins))

READING_EVENTS = {"open", "os.listdir", "os.scandir", "os.getxattr", "os.listxattr"}
# What these go on to read happens in C or in another process, where no hook sees it.
OPAQUE_EVENTS = {
    *("sqlite3.connect", "ctypes.dlopen", "socket.connect", "socket.sendto", "socket.getaddrinfo"),
    *("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.symlink", "os.link"),
}
OPAQUE_MODULES = {"_dbm", "_gdbm"}
# These look at a path and raise no audit event. On Linux and macOS, those of os.path call those of os.
SILENT_IN_OS = ("stat", "lstat", "access", "readlink", "statvfs")
SILENT_IN_OS_PATH = ("exists", "lexists", "isfile", "isdir", "islink") if os.name == "nt" else ()


def watch_outside(folders: list[str], note: Callable[[], None], wrap: Callable[[Any], Any]) -> None:
    """Call `note` for each use of something beyond these folders. `wrap` makes a function act like a builtin."""
    known = tuple(os.path.join(folder, "") for folder in folders if folder)

    def is_inside(path: Any, or_above: bool = False) -> bool:
        if path is None or isinstance(path, int):
            return True
        try:
            whole = os.path.join(abspath(os.fsdecode(path)), "")
        except Exception:
            return False  # the cell removed its own folder, or patched os.path
        return whole.startswith(known) or (or_above and any(folder.startswith(whole) for folder in known))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in READING_EVENTS:
            if not is_inside(arguments[0]):
                note()
        elif event in OPAQUE_EVENTS or (event == "import" and arguments[0] in OPAQUE_MODULES):
            note()

    def watched(function: Callable[..., Any]) -> Any:
        def look(path: Any, *arguments: Any, **options: Any) -> Any:
            if not is_inside(path, or_above=True):  # resolving a path looks at each folder above it
                note()
            return function(path, *arguments, **options)

        stand_in = wrap(look)
        for abilities in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if function in abilities:
                abilities.add(stand_in)
        return stand_in

    sys.addaudithook(audit)
    for names, silent in ((vars(os), SILENT_IN_OS), (vars(os.path), SILENT_IN_OS_PATH)):
        names.update({name: watched(names[name]) for name in silent if name in names})
