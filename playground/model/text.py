"""Text files as editors on any system save them, and a few things to do with their contents."""

import codecs
import difflib
import hashlib
import io
import shutil
import zipfile
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from .problems import Mistake


def decode(data: bytes, keep_line_ends: bool = False, allow_nul: bool = False) -> str:
    """Text with Unix line ends and no byte-order mark. Raises UnicodeDecodeError for anything but UTF-8 or UTF-16."""
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    text = data.decode(encoding)
    if "\0" in text and not allow_nul:
        raise UnicodeDecodeError(encoding, data, data.index(0), len(data), "not text")
    return text if keep_line_ends else unix_lines(text)


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, keep_line_ends: bool = False, allow_nul: bool = False) -> str:
    """As `decode`, but raises a Mistake at the line that cannot be read."""
    data = path.read_bytes()
    try:
        return decode(data, keep_line_ends, allow_nul)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Mistake(f"{path.name} is not UTF-8 text", "save it again as UTF-8", line, file=path) from None


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that a failure, or a reader at the same moment, finds all of the old one or all of the new."""
    target = path.resolve()  # a link stays a link
    partial = target.with_name(f".{uuid4().hex}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(data)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def fingerprint(content: str | bytes, length: int = 12) -> str:
    """A short name for some content."""
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()[:length]


def zipped(files: dict[str, bytes], after: bytes = b"") -> bytes:
    """A zip of these files. `after` is a zip to add them to, whose own files are not compressed again."""
    buffer = io.BytesIO(after)
    with zipfile.ZipFile(buffer, "a") as archive:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)  # undated, so that a rebuild gives the same bytes
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def diff(before: str, after: str, before_name: str, after_name: str) -> str:
    """A unified diff, which is empty if the two are the same."""
    lines = difflib.unified_diff(before.splitlines(True), after.splitlines(True), before_name, after_name)
    return "".join(line if line.endswith("\n") else line + "\n\\ No newline at the end\n" for line in lines)
