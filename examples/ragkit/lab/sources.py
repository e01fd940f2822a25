"""Finds the documents that a test set's `source` column names."""

import heapq
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

from .testset import Row

NO_SOURCE = {"", "not found"}
MAX_EXPLAINED = 20  # finding the nearest name reads every name


class Case(NamedTuple):
    """A question and the documents that its answer needs: all of them, and none if it has no answer."""

    question: str
    sources: tuple[str, ...]
    kind: str = ""


class Matched(NamedTuple):
    """The rows whose sources were found, and what is wrong with the others."""

    cases: list[Case]
    unmatched: list[int]  # positions of the rows that are left out
    problems: list[str]


def match(rows: Iterable[Row], names: Collection[str]) -> Matched:
    """Find each row's sources among the documents' names. A row with an unknown or ambiguous one is left out."""
    finder = _Finder(names)
    matched = Matched([], [], [])
    for position, row in enumerate(rows):
        written = [row.source] if row.source in names else [part.strip() for part in row.source.split("|")]
        found = {part: finder.find(part) for part in written if " ".join(part.lower().split()) not in NO_SOURCE}
        doubtful = [part for part, candidates in found.items() if len(candidates) != 1]
        if not doubtful:
            sources = tuple(dict.fromkeys(candidates[0] for candidates in found.values()))
            matched.cases.append(Case(row.question, sources, row.kind))
            continue
        matched.unmatched.append(position)
        if len(matched.unmatched) <= MAX_EXPLAINED:
            matched.problems.extend(f"Question {position + 1}: {finder.explain(part)}" for part in doubtful)
    if len(matched.unmatched) > MAX_EXPLAINED:
        matched.problems.append(f"The same goes for {len(matched.unmatched) - MAX_EXPLAINED:,} more.")
    return matched


class _Finder:
    """Forgives letter case, the direction of slashes, and folders that only one side spells out."""

    def __init__(self, names: Collection[str]) -> None:
        self.names = names
        self.by_file: dict[str, list[str]] = {}
        for name in names:
            self.by_file.setdefault(_path(name)[-1], []).append(name)

    def find(self, written: str) -> list[str]:
        if written in self.names:
            return [written]
        path = _path(written)
        paths = {name: _path(name) for name in self.by_file.get(path[-1], [])}
        same = [name for name, other in paths.items() if other == path]
        return same or [name for name, other in paths.items() if other[-len(path) :] == path[-len(other) :]]

    def explain(self, written: str) -> str:
        if candidates := self.find(written):
            return f"“{written}” could be {' or '.join(sorted(candidates)[:3])}. Write its whole name."
        if not self.names:
            return f"“{written}” matches no document. Add the documents."
        return f"“{written}” matches no document. The nearest name is “{self._nearest(written)}”."

    def _nearest(self, written: str) -> str:
        from difflib import SequenceMatcher

        # SequenceMatcher is slow, so it sees only the names that share most pairs of letters.
        wanted = written.casefold()[-200:]
        pairs = {wanted[i : i + 2] for i in range(len(wanted))}
        likely = heapq.nlargest(
            50, sorted(self.names), key=lambda name: (sum(map(name.casefold().__contains__, pairs)), -len(name))
        )
        return max(likely, key=lambda name: SequenceMatcher(None, wanted, name.casefold()).ratio())


def _path(name: str) -> list[str]:
    # macOS stores an accent in a file name as a character of its own.
    folded = unicodedata.normalize("NFC", name).casefold().replace("\\", "/")
    return [part for part in folded.split("/") if part not in ("", ".")] or [""]
