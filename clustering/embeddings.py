"""Vectors of meaning from a sentence-embedding model."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from clustering.meaning import minilm, model_files, pytorch
from clustering.meaning.minilm import is_downloaded
from clustering.meaning.model_files import ModelError
from clustering.options import Vectors
from clustering.text import Document

__all__ = ["DEFAULT_MODEL", "Model", "ModelError", "embed", "is_downloaded", "open_model", "unit"]

DEFAULT_MODEL = minilm.NAME
DOWNLOAD_NOTICE = f"Downloading the model {DEFAULT_MODEL}: 23 MB, once. No document is sent."
# The vectors' share of the similarity. Words keep enough to tie the jargon that models blur.
WEIGHT = 0.7
MAX_CHARACTERS = 8 * pytorch.MAX_TOKENS


class Model:
    """DEFAULT_MODEL, another Hugging Face name or a folder. Raises ModelError, here or when run.

    Models with the same `fingerprint` give vectors that can be compared. `progress` hears of a
    download, as (bytes done, bytes in all).
    """

    def __init__(self, name: str, progress: Callable[[int, int], object] = lambda *_: None) -> None:
        self.name = name
        if name == DEFAULT_MODEL:
            minilm.fetch(progress)
            self.fingerprint = minilm.WEIGHTS.sha256
            return
        pytorch.require_extra()
        self._folder = model_files.locate(name)
        with self._explaining():
            self.fingerprint = model_files.fingerprint(model_files.checked_files(self._folder))

    def encode(self, documents: Sequence[Document]) -> np.ndarray:
        """Return (documents, dimensions) unit vectors. A blank document gets zeros."""
        return self._encode([document.whole() for document in documents], batched=False)

    def encode_phrases(self, phrases: Sequence[str]) -> np.ndarray:
        """Like `encode`, but quicker for a few words each, and a little less exact."""
        return self._encode(phrases, batched=True)

    def _encode(self, given: Sequence[str], batched: bool) -> np.ndarray:
        texts = list(map(_readable, given))
        # A vector's last digits may depend on its batch, so batches must not depend on the order.
        rows = {text: row for row, text in enumerate(sorted(set(texts)))}
        with self._explaining():
            if self.name == DEFAULT_MODEL:
                found = minilm.encode(list(rows), batched)
            else:
                found = pytorch.encode(self._folder, self.fingerprint, list(rows) or [""])
        vectors = unit(found)[[rows[text] for text in texts]]
        vectors[[not text for text in texts]] = 0
        return vectors

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the loaders raise anything at files they do not expect
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ModelError(f"The model {self.name!r} cannot be used. {reason}") from error


def embed(documents: Sequence[Document], model: str) -> Vectors:
    """Return the documents' vectors as `cluster` takes them."""
    return Vectors(open_model(model).encode(documents), WEIGHT)


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. Rows of zeros stay as they are."""
    vectors = vectors.astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    vectors /= np.maximum(lengths, 1e-12)[:, None]  # `astype` made a copy
    return vectors


open_model = lru_cache(2)(Model)  # it checks the files once


def _readable(text: str) -> str:
    """The tokenizer refuses lone surrogates."""
    return text.strip()[:MAX_CHARACTERS].encode(errors="ignore").decode()
