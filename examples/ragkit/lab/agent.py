"""The agent that is measured: it searches, reads, and then answers or refuses.

No model is called. In its place, the agent answers if a passage that it read is close enough to the question.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..documents import SearchResult
from ..follow_up import follow_up_search
from ..index import Index, Mode, Where
from ..text import keywords
from ..vectors import cosine_similarity
from .limits import Refused
from .protocol import Search as Search

# Simplest first: recommendations follow this order.
MODES: dict[Search, Mode] = {"keyword": "keywords", "bm25": "bm25", "embedding": "vector", "hybrid": "hybrid"}
DEPTH = 10  # how far down MRR and nDCG look, and the largest top_k
MIN_CHUNK = 5


@dataclass(frozen=True)
class Config:
    """One way to set the agent up. A value out of range raises Refused."""

    search: Search = "bm25"
    loop: bool = False
    top_k: int = 4  # passages read in all, with the loop or without
    threshold: float = 0.5
    chunk_size: int | None = 200  # words

    def __post_init__(self) -> None:
        if self.search not in MODES:
            raise Refused(f"There is no search {self.search!r}. Choose one of: {', '.join(MODES)}.")
        if not isinstance(self.top_k, int) or not 1 <= self.top_k <= DEPTH:
            raise Refused(f"Top k is a whole number from 1 to {DEPTH}. Got {self.top_k!r}.")
        if not 0 <= self.threshold <= 1:
            raise Refused(f"The threshold is a number from 0 to 1. Got {self.threshold!r}.")
        if self.chunk_size is not None and self.chunk_size < MIN_CHUNK:
            raise Refused(f"A chunk has at least {MIN_CHUNK} words. Got {self.chunk_size!r}.")

    @property
    def name(self) -> str:
        return f"{'BM25' if self.search == 'bm25' else self.search.title()}, {'loop' if self.loop else 'basic'}"

    @property
    def needs_vectors(self) -> bool:
        return self.search in ("embedding", "hybrid")


class Lookup(NamedTuple):
    """One search that the agent made, with its results."""

    query: str
    results: list[SearchResult]


class LoggedIndex(Index):
    """Keeps the searches made for the current question, so that they can be counted and shown."""

    log: tuple[Lookup, ...] = ()
    _last: tuple[tuple[object, ...], list[SearchResult]] = ((), [])

    def search(
        self,
        query: str,
        top_k: int = 5,
        tenant_id: str | None = None,
        *,
        mode: Mode | None = None,
        where: Where | None = None,
    ) -> list[SearchResult]:
        if self.log or where is not None:
            results = super().search(query, top_k, tenant_id, mode=mode, where=where)
        else:
            # The basic agent and the loop open with the same search, so a comparison makes it once.
            key = (query, max(top_k, DEPTH), tenant_id, mode, len(self))
            if self._last[0] != key:
                self._last = key, super().search(query, max(top_k, DEPTH), tenant_id, mode=mode)
            results = self._last[1]
        self.log += (Lookup(query, results),)
        return results[:top_k]


class Reading(NamedTuple):
    """What the agent did for one question."""

    lookups: tuple[Lookup, ...]  # the first has DEPTH results, however few were read
    passages: list[SearchResult]
    closeness: list[float]  # of each passage to the question

    @property
    def confidence(self) -> float:
        """The closeness of the closest passage."""
        return max(self.closeness, default=0.0)

    @property
    def model_calls(self) -> int:
        """What a real model would cost: one call to answer, and one before it to write any follow-up searches."""
        return 1 if len(self.lookups) == 1 else 2


def build_index(documents: dict[str, str], config: Config) -> LoggedIndex:
    embed = None
    if config.needs_vectors:
        from ..embeddings import Embeddings

        embed = Embeddings()
    index = LoggedIndex(config.chunk_size, embed=embed)
    for name, text in documents.items():
        index.add(text, name)
    return index


def read(index: LoggedIndex, question: str, config: Config) -> Reading:
    """Search for a question as `config` says, and rate how close each passage found is to it."""
    mode = MODES[config.search]
    index.log = ()
    if config.loop:
        passages = follow_up_search(index, question, config.top_k, mode=mode)
    else:
        passages = index.search(question, config.top_k, mode=mode)
    closeness = [keyword_share(question, passage.text) for passage in passages]
    if config.needs_vectors and index.embed and passages:
        # Take the cosine where it is higher, or the agent would refuse every paraphrase that the vectors found.
        asked = index.embed(question)
        cosines = [cosine_similarity(asked, index.embed(passage.text)) for passage in passages]
        closeness = list(map(max, closeness, cosines))
    return Reading(index.log, passages, closeness)


def keyword_share(question: str, passage: str) -> float:
    """The share of the question's keywords that the passage has."""
    wanted = _keyword_set(question)
    return len(wanted & _keyword_set(passage)) / len(wanted) if wanted else 0.0


def answers(confidence: float, threshold: float) -> bool:
    """Whether the agent answers at this confidence. If not, it refuses."""
    return confidence > 0 and confidence >= threshold


@lru_cache(maxsize=256)
def _keyword_set(text: str) -> frozenset[str]:
    return frozenset(keywords(text))
