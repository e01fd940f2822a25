"""all-MiniLM-L6-v2 on onnxruntime, for a terminal. It needs the `embeddings` extra.

minilm.json pins the model's files, for this module and for the browser alike.
"""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Literal

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from .embeddings import EmbeddingError

PINNED = json.loads(Path(__file__).with_name("minilm.json").read_text(encoding="utf-8"))


class MiniLM:
    """Turns a text into its vector when called. The browser runs `q8`; published scores are those of `fp32`."""

    def __init__(self, precision: Literal["q8", "fp32"] = "q8") -> None:
        self.tokenizer = Tokenizer.from_file(str(model_file("tokenizer")))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(PINNED["maxTokens"])
        self._session = onnxruntime.InferenceSession(model_file(precision), providers=["CPUExecutionProvider"])

    def __call__(self, text: str) -> list[float]:
        # One text at a time: q8 picks its rounding for a whole batch, so a vector would depend on its neighbours.
        ids = numpy.array([self.tokenizer.encode(_well_formed(text)).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        token_vectors = self._session.run(["last_hidden_state"], inputs)[0][0]
        mean = token_vectors.mean(axis=0)
        vector: list[float] = (mean / numpy.linalg.norm(mean)).tolist()
        return vector


@cache
def shared_model() -> MiniLM:
    """The one q8 model of this process, loaded on first use."""
    return MiniLM()


def model_file(name: str) -> Path:
    """A file of minilm.json, downloaded once into Hugging Face's cache, and checked against its hash."""
    pinned = PINNED["files"][name]
    try:
        path = Path(hf_hub_download(PINNED["name"], pinned["path"], revision=PINNED["revision"]))
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        raise EmbeddingError(
            f"Could not get {pinned['path']} of {PINNED['name']} from Hugging Face. "
            f"Check the connection, and try again. The client said: {error}"
        ) from None
    with path.open("rb") as file:
        if hashlib.file_digest(file, "sha256").hexdigest() != pinned["sha256"]:
            raise EmbeddingError(f"{path.resolve()} does not have the expected hash. Delete it, and try again.")
    return path


def _well_formed(text: str) -> str:
    """Drop lone surrogates, as from a badly decoded file name: the tokenizer would raise on them."""
    return text.encode(errors="ignore").decode()
