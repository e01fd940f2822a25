"""Real embeddings, from all-MiniLM-L6-v2.

A lesson ships the vectors of its own texts, so it runs at once and with nothing installed. Any other text needs the
model itself: the page runs it in a browser, and onnxruntime does in a terminal.

    embed = Embeddings.load("vectors.json")
    await embed.fetch([question])  # does nothing for a text that is already known
    embed(question)                # 384 numbers, as a vector of length 1
"""

import binascii
import json
import math
import os
import struct
import sys
from collections.abc import Iterable, Sequence

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
FILE_VERSION = 1
MAKE = "`python -m ragkit.prepare vectors <example>`, in the folder that holds ragkit"
REMAKE = f"Delete it, and run {MAKE}."
INSTALL = 'pip install huggingface-hub numpy onnxruntime "tokenizers<1"'


class EmbeddingError(Exception):
    """A vector could not be had. The message says why, and what to do."""


class Embeddings:
    """Turns a text into its vector when called, and so fits `Index(embed=...)`."""

    def __init__(self) -> None:
        self._packed: dict[str, str] = {}

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Embeddings":
        """Read the vectors that `save` wrote."""
        try:
            with open(path, encoding="utf-8-sig") as file:
                saved = json.load(file)
            version, model, vectors = saved["version"], saved["model"], saved["vectors"]
        except OSError as error:
            raise EmbeddingError(f"Cannot read {path}: {error.strerror}. To make it, run {MAKE}.") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise EmbeddingError(f"{path} is not a vectors file. {REMAKE}") from None
        if (version, model) != (FILE_VERSION, MODEL):
            raise EmbeddingError(f"{path} is not version {FILE_VERSION} of the vectors of {MODEL}. {REMAKE}")
        if not isinstance(vectors, dict) or not all(map(_is_packed, vectors.values())):
            raise EmbeddingError(f"{path} holds a damaged vector. {REMAKE}")
        embeddings = cls()
        embeddings._packed = vectors
        return embeddings

    def save(self, path: str | os.PathLike[str]) -> None:
        # Sorted, and a line for each text, so that a change reads as a diff.
        saved = {"version": FILE_VERSION, "model": MODEL, "vectors": dict(sorted(self._packed.items()))}
        with open(path, "w", encoding="utf-8", newline="\n") as file:
            file.write(json.dumps(saved, indent=2) + "\n")

    @property
    def texts(self) -> list[str]:
        return list(self._packed)

    def add(self, text: str, vector: Sequence[float]) -> None:
        self._packed[text] = _pack(vector)

    def __contains__(self, text: str) -> bool:
        return text in self._packed

    def __call__(self, text: str) -> list[float]:
        if text not in self:
            if sys.platform == "emscripten":
                # A browser cannot pause Python in an ordinary call while the model works.
                raise EmbeddingError(f"{_quote(text)} has no vector yet. Call `await embed.fetch([text])` first.")
            self.add(text, _embed_in_terminal(text))
        return _unpack(self._packed[text])

    async def fetch(self, texts: Iterable[str]) -> None:
        """Get the vectors of those texts that have none yet."""
        if isinstance(texts, str):
            texts = [texts]
        missing = [text for text in dict.fromkeys(texts) if text not in self]
        if not missing:
            return
        if sys.platform == "emscripten":
            vectors = await _embed_in_browser(missing)
        else:
            vectors = [_embed_in_terminal(text) for text in missing]
        for text, vector in zip(missing, vectors, strict=True):
            self.add(text, vector)


async def _embed_in_browser(texts: list[str]) -> list[list[float]]:
    import host

    try:
        vectors: list[list[float]] = await host.call("embed", {"texts": texts})
    except host.HostError as error:
        raise EmbeddingError(str(error)) from None
    return vectors


def _embed_in_terminal(text: str) -> list[float]:
    try:
        from .minilm import shared_model
    except ImportError:
        raise EmbeddingError(f"{_quote(text)} has no shipped vector. To run the model: {INSTALL}") from None
    return shared_model()(text)


def _pack(vector: Sequence[float]) -> str:
    """Keep one signed byte for each number. Only the direction matters, so the scale need not be stored."""
    if len(vector) != DIMENSIONS or not any(vector) or not all(map(math.isfinite, vector)):
        raise EmbeddingError(f"A vector must be {DIMENSIONS} finite numbers, and not all zero.")
    largest = max(map(abs, vector))
    data = struct.pack(f"{DIMENSIONS}b", *(round(value / largest * 127) for value in vector))
    return binascii.b2a_base64(data, newline=False).decode()


def _unpack(packed: str) -> list[float]:
    values = struct.unpack(f"{DIMENSIONS}b", binascii.a2b_base64(packed))
    length = math.sqrt(sum(value * value for value in values))
    return [value / length for value in values]


def _is_packed(packed: str) -> bool:
    try:
        data = binascii.a2b_base64(packed)
    except (TypeError, ValueError):
        return False
    return len(data) == DIMENSIONS and any(data)


def _quote(text: str) -> str:
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
