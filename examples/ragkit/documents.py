"""What an index holds and returns, and how each piece is named."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, slots=True)
class Document:
    """A text as it was added: the parent of its chunks. Without a tenant, everyone may read it."""

    id: str
    text: str
    source: str
    tenant_id: str | None
    metadata: dict[str, Any] = field(hash=False)  # a dictionary has no hash, and documents go into sets


@dataclass(frozen=True, slots=True)
class Chunk:
    """The piece of a document that is ranked: `parent.text[start:end]`."""

    id: str
    parent: Document = field(repr=False)
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.parent.text[self.start : self.end]

    @property
    def source(self) -> str:
        return self.parent.source

    @property
    def metadata(self) -> dict[str, Any]:
        return self.parent.metadata


@dataclass(frozen=True, slots=True)
class SearchResult:
    """A chunk that a search found. Scores compare only within one search."""

    id: str
    text: str
    source: str
    score: float
    metadata: dict[str, Any] = field(default_factory=dict, hash=False)


# Escapes the marks that ids are built with, so that a name with one in it cannot pass for another tenant's.
_ESCAPES = str.maketrans({"%": "%25", ":": "%3A", "~": "%7E", "#": "%23"})


def document_id(source: str, tenant_id: str | None, copy: int = 1) -> str:
    """A document's id: `leave.txt`, a tenant's `acme:leave.txt`, or `leave.txt~2` for the second from one source."""
    owner = "" if tenant_id is None else tenant_id.translate(_ESCAPES) + ":"
    return owner + source.translate(_ESCAPES) + (f"~{copy}" if copy > 1 else "")
