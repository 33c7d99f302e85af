"""Vectors of meaning from a sentence-embedding model. PyTorch is imported only to run one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from importlib.util import find_spec
from statistics import median
from typing import Any

import numpy as np

from clustering import model_files
from clustering.model_files import ModelError
from clustering.options import Vectors
from clustering.text import Document

__all__ = ["Model", "ModelError", "embed", "unit", "weight_for"]

# The vectors' share of the similarity for texts of so many characters. Long texts on one subject
# share enough words to need less help.
WEIGHTS = {250: 0.7, 700: 0.2}
# A text's opening tells its subject, and attention costs the square of the length.
MAX_TOKENS = 256
MAX_CHARACTERS = 8 * MAX_TOKENS
# On a CPU, larger batches only add padding.
_BATCH = 16


class Model:
    """A Hugging Face name or a folder. Raises ModelError, here or when first run.

    Models with the same `fingerprint` give vectors that can be compared.
    """

    def __init__(self, name: str) -> None:
        if not find_spec("sentence_transformers"):
            raise ModelError(
                "A model needs Termgrove's embeddings extra, which is not installed. "
                "In Termgrove's source folder, run: pip install '.[embeddings]'"
            )
        self.name, self._folder = name, model_files.locate(name)
        with self._explaining():
            self.fingerprint = model_files.fingerprint(model_files.checked_files(self._folder))

    def encode(self, documents: Sequence[Document]) -> np.ndarray:
        """Return (documents, dimensions) unit vectors. A blank document gets zeros."""
        texts = list(map(_text, documents))
        # A vector's last digits depend on its batch, so batches must not depend on the order.
        rows = {text: row for row, text in enumerate(sorted(set(texts)))}
        with self._explaining():
            found = self._network.encode(
                list(rows) or [""], batch_size=_BATCH, show_progress_bar=False
            )
        vectors = unit(np.nan_to_num(found))[[rows[text] for text in texts]]
        vectors[[not text for text in texts]] = 0
        return vectors

    @cached_property
    def _network(self) -> Any:
        return _load(str(self._folder), self.fingerprint)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # the loaders raise anything at files they do not expect
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise ModelError(f"The model {self.name!r} cannot be used. {reason}") from error


def embed(documents: Sequence[Document], model: str) -> Vectors:
    """Return the documents' vectors as `cluster` takes them. The model stays loaded."""
    lengths = [len(document.whole()) for document in documents]
    return Vectors(_opened(model).encode(documents), weight_for(lengths))


def weight_for(lengths: Sequence[int]) -> float:
    """Return the vectors' share of the similarity among texts of these lengths."""
    return float(np.interp(median(lengths or [0]), list(WEIGHTS), list(WEIGHTS.values())))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scale each row to length 1. Rows of zeros stay as they are."""
    vectors = vectors.astype(np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-12)[:, None]


_opened = lru_cache(1)(Model)


def _text(document: Document) -> str:
    """The tokenizer refuses lone surrogates."""
    return document.whole().strip()[:MAX_CHARACTERS].encode(errors="ignore").decode()


@lru_cache(1)
def _load(folder: str, fingerprint: str) -> Any:
    """`fingerprint` keys the cache, for a folder may come to hold another model."""
    import torch
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    network = SentenceTransformer(
        folder,
        device="cpu",
        local_files_only=True,
        trust_remote_code=False,
        model_kwargs={"use_safetensors": True, "dtype": torch.float32},
    )
    if MAX_TOKENS < (network.max_seq_length or 0) < np.inf:  # a static model has no limit to set
        network.max_seq_length = MAX_TOKENS
    # Half precision is much faster where the processor has it, and much slower elsewhere.
    halves = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16")))
    return network.to(torch.bfloat16) if halves else network
