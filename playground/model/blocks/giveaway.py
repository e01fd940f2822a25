"""Looks for a prediction's answer in what the learner has seen by then.

A lesson is indexed once, so the time for all of its predictions grows with its length and no faster.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Protocol
from weakref import WeakKeyDictionary

from ..page import Page
from .base import Block
from .run import Run

TELLING_LENGTH = 12  # a shorter text, such as `3` or `True`, stands on most pages by chance
ANNOUNCEMENTS = ("prints", "output is", "answer is")


class Prediction(Protocol):
    page: Page[Block]
    line: int

    @property
    def answer(self) -> str: ...

    @property
    def labelled_line(self) -> str | None: ...


def find_giveaway(prediction: Prediction, above: list[Block]) -> int | None:
    """The number of a line that shows the answer. `above` are the sound blocks before the prediction."""
    if prediction.page not in _SEEN:
        _SEEN[prediction.page] = _Seen(prediction.page)
    seen = _SEEN[prediction.page]
    seen.add_runs(above)
    answer = _plain(prediction.answer)
    asked = _plain(prediction.labelled_line or answer)
    is_telling = prediction.labelled_line is not None or len(asked) >= TELLING_LENGTH

    in_outputs = [seen.whole_outputs.get(asked)]
    if is_telling:
        in_outputs.append(seen.output_lines.get(asked))
    if is_telling and "\n" in prediction.answer:
        in_outputs.append(seen.outputs.first_with(asked, re.escape(asked)))
    ending = r"(?![.,]?\w)"
    in_prose = [
        seen.prose.first_with(f"{words} {answer}", rf"{words} [`*\"']*{re.escape(answer)}{ending}")
        for words in ANNOUNCEMENTS
    ]
    if is_telling:
        in_prose.append(seen.prose.first_with(asked, rf"(?<!\w){re.escape(asked)}{ending}"))

    def earliest(found: list[tuple[int, int] | None]) -> int | None:
        return min((line for start, line in filter(None, found) if start <= prediction.line), default=None)

    return earliest(in_outputs) or earliest(in_prose)


Place = tuple[int, int]  # the first line of the block that holds a text, and the text's own line


class _Index:
    """Texts in the page's order, found by their words and pairs of words."""

    def __init__(self) -> None:
        self._all: list[tuple[Place, str]] = []
        self._by_term: dict[str, list[tuple[Place, str]]] = {}

    def add(self, place: Place, text: str) -> None:
        entry = place, _plain(text)
        self._all.append(entry)
        for term in _terms(entry[1]):
            self._by_term.setdefault(term, []).append(entry)

    def first_with(self, phrase: str, pattern: str) -> Place | None:
        """The first text that matches `pattern`, among those that have the rarest term of `phrase`."""
        likely = min((self._by_term.get(term, []) for term in _terms(phrase)), key=len, default=self._all)
        return next((place for place, text in likely if re.search(pattern, text)), None)


class _Seen:
    """What a lesson shows a learner who has answered nothing."""

    def __init__(self, page: Page[Block]) -> None:
        self.prose, self.outputs = _Index(), _Index()
        self.whole_outputs: dict[str, Place] = {}
        self.output_lines: dict[str, Place] = {}
        self._blocks_added = 0
        for place, text in sorted(_prose(page)):
            self.prose.add(place, text)

    def add_runs(self, above: list[Block]) -> None:
        for run in above[self._blocks_added :]:
            if isinstance(run, Run):
                place = run.line, run.line
                self.outputs.add(place, run.expected)
                self.whole_outputs.setdefault(_plain(run.expected), place)
                for line in run.expected.split("\n"):
                    self.output_lines.setdefault(_plain(line), place)
        self._blocks_added = max(self._blocks_added, len(above))


_SEEN: WeakKeyDictionary[Page[Block], _Seen] = WeakKeyDictionary()


def _prose(page: Page[Block]) -> Iterator[tuple[Place, str]]:
    inside = {number for block in page.blocks for number in range(block.line, block.node.end + 1)}
    yield from (((number, number), text) for number, text in enumerate(page.lines, 1) if number not in inside)
    for block in page.blocks:
        if block.interactive:
            yield (block.line, block.line), block.title
            yield from (((block.line, piece.line), piece.text) for piece in block.body if not piece.is_python)


def _terms(text: str) -> set[str]:
    words = re.findall(r"\w+", text)
    return {*words, *map(" ".join, pairwise(words))}


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
