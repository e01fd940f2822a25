"""A block's verified output, as a file under its example's outputs/."""

import codecs
from pathlib import Path

from .text import read_text


def read_output(path: Path) -> str:
    """With Unix line ends, since those of a stored file are an editor's or git's choice."""
    return read_text(path, allow_nul=True)


def encode_output(output: str) -> bytes:
    """The bytes that `read_output` reads back as this output."""
    # Reading drops one byte-order mark, so an output that starts with that character needs another before it.
    return (codecs.BOM_UTF8 if output.startswith("\ufeff") else b"") + output.encode()


def visible(output: str) -> str:
    """The output as a page holds it. HTML cannot carry a NUL, so its Unicode picture stands in."""
    return output.replace("\0", "\N{SYMBOL FOR NULL}")
