"""The files that a run has left in its example, for the page to show."""

import gc
import io
import os
from collections.abc import Iterator
from contextlib import suppress

from .binary import as_base64, as_bytes
from .protocol import Binary, Files, Written

MAX_FILES, MAX_BYTES = 100, 5_000_000  # the second is for all of them together


def flush_open_files() -> None:
    """Write out the files that the code never closed, as the end of a program does."""
    for value in gc.get_objects():  # only what this run made: the guard has frozen the rest
        if type(value) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with suppress(Exception):
                value.flush()


def written_files(root: str, before: Files) -> Written:
    """The files under `root` that are not as `before` has them."""
    event = Written(type="written", files={}, leftOut=[])
    room = MAX_BYTES
    for name, path in _walk(root):
        with suppress(OSError), open(path, "rb") as file:
            old = as_bytes(before[name]) if name in before else None
            data = file.read(max(room, len(old or b"")) + 1)
            if data == old:
                continue
            if len(data) <= room and len(event["files"]) < MAX_FILES:
                event["files"][name] = _content(data)
                room -= len(data)
            elif len(event["leftOut"]) < MAX_FILES:
                event["leftOut"].append(name)
    return event


def _walk(root: str) -> Iterator[tuple[str, str]]:
    """Each file's name under `root` and its whole path, less the temporary ones."""
    for folder, folders, names in os.walk(root):
        folders[:] = sorted(name for name in folders if (folder, name) != (root, ".tmp"))
        for path in (os.path.join(folder, name) for name in sorted(names)):
            if os.path.isfile(path):
                yield os.path.relpath(path, root).replace(os.sep, "/"), path


def _content(data: bytes) -> str | Binary:
    with suppress(UnicodeDecodeError):
        if b"\0" not in data:
            return data.decode()
    return {"base64": as_base64(data)}
