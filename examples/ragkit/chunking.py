"""Cut a document into pieces that are small enough to rank well and cheap enough to show a model."""

import re

from .text import UNSPACED


def check_sizes(size: int | None, overlap: int) -> None:
    """Raise ValueError unless these are a usable chunk size and overlap."""
    if size is not None and (not isinstance(size, int) or size < 1):
        raise ValueError(f"chunk_size is a number of words, 1 or more, or None for whole documents. Got {size!r}.")
    if not isinstance(overlap, int) or overlap < 0:
        raise ValueError(f"overlap is a number of words, 0 or more. Got {overlap!r}.")
    if size is not None and overlap >= size:
        raise ValueError(f"overlap ({overlap}) must be less than chunk_size ({size}), or no chunk would move on.")


def chunk_spans(text: str, size: int | None, overlap: int = 0) -> list[tuple[int, int]]:
    """Where each chunk starts and ends: `size` words, of which the first `overlap` repeat the chunk before."""
    check_sizes(size, overlap)
    if not text.strip():
        return []
    if size is None:
        return [(len(text) - len(text.lstrip()), len(text.rstrip()))]

    word = r"\S+" if text.isascii() else rf"[{UNSPACED}]|[^\s{UNSPACED}]+"
    places = [match.span() for match in re.finditer(word, text)]
    spans = []
    # Stop `overlap` words early: a chunk that began later would hold nothing new.
    for first in range(0, max(len(places) - overlap, 1), size - overlap):
        window = places[first : first + size]
        spans.append((window[0][0], window[-1][1]))
    return spans
