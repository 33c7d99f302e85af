"""Read stored documents as the method wants them: a sample at once, and the rest in batches."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.embeddings import ModelError, open_model
from clustering.text import Analysis, Document
from clustering.topics import Sample, prepare
from searchui.derived import vectors, words
from searchui.jobs.progress import Progress
from searchui.models import Collection

BATCH = 5000
# A sample keeps this many of each topic, however small, or no later document could join it.
LEAST_OF_A_TOPIC = 30


class Batch(NamedTuple):
    """Documents that were still there when they were read."""

    keys: np.ndarray
    digests: np.ndarray
    analysis: Analysis
    vectors: np.ndarray | None


@dataclass(frozen=True)
class Drawn:
    """A sample with the keys of its documents."""

    collection: Collection
    keys: np.ndarray
    digests: np.ndarray
    sample: Sample

    def batches(self, keys: np.ndarray, progress: Progress, doing: str) -> Iterator[Batch]:
        """Read further documents, with vectors if the sample has them."""
        for start in range(0, len(keys), BATCH):
            progress(doing, start, len(keys))
            batch = _read(self.collection, keys[start : start + BATCH], self.has_vectors)
            if len(batch.keys):
                is_whole = batch.vectors is not None and batch.vectors.any(axis=1).all()
                yield batch if is_whole else batch._replace(vectors=self.embed(batch.analysis))

    @property
    def has_vectors(self) -> bool:
        return self.sample.vectors is not None

    def embed(self, analysis: Analysis) -> np.ndarray | None:
        """Return vectors to go with the sample's: zeros, if its model is out of reach."""
        if self.sample.vectors is None:
            return None
        with suppress(ModelError):
            if (found := vectors.of_texts(self.collection, analysis)) is not None:
                return found
        return np.zeros((len(analysis), self.sample.vectors.shape[1]), np.float32)


def draw(collection: Collection, keys: np.ndarray) -> Drawn:
    """Make a sample of these documents, in this order."""
    batch, model = _read(collection, keys, with_vectors=True), None
    if batch.vectors is not None:
        with suppress(ModelError):  # a restored site may have the vectors and no network
            model = open_model(collection.model)
    sample = prepare(batch.analysis, batch.vectors, model)
    return Drawn(collection, batch.keys, batch.digests, sample)


def representatives(homes: np.ndarray, count: int) -> np.ndarray:
    """Choose `count` rows at most: a few of each topic, and then evenly from all."""
    order = np.random.default_rng(0).permutation(len(homes))
    by_home = np.argsort(homes[order], kind="stable")
    ranks = np.empty(len(homes), np.int64)
    ranks[by_home] = np.arange(len(homes)) - np.searchsorted(*[homes[order][by_home]] * 2)
    return np.sort(order[np.argsort(ranks >= LEAST_OF_A_TOPIC, kind="stable")[:count]])


def digests_of(leads: Sequence[Document]) -> np.ndarray:
    return np.array([zlib.crc32(lead.whole().encode()) for lead in leads], np.uint32)


def _read(collection: Collection, keys: np.ndarray, with_vectors: bool) -> Batch:
    rows, analysis = words.read(collection, keys.tolist())
    found = [row.key for row in rows]
    stored = vectors.of_documents(collection, found) if with_vectors else None
    digests = digests_of(analysis.documents)
    return Batch(np.array(found, np.int64), digests, analysis, stored)
