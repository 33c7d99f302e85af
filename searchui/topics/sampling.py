"""Read stored documents as the method wants them: a sample at once, and the rest in batches."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.embeddings import Model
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
        model = self.sample.model
        for start in range(0, len(keys), BATCH):
            progress(doing, start, len(keys))
            batch = _read(self.collection, keys[start : start + BATCH], model is not None)
            if len(batch.keys):
                if model and batch.vectors is None:  # their stage failed or was left out
                    batch = batch._replace(vectors=model.encode(batch.analysis.documents))
                yield batch


def draw(collection: Collection, keys: np.ndarray) -> Drawn:
    """Make a sample of these documents, in this order."""
    batch = _read(collection, keys, with_vectors=True)
    model = None if batch.vectors is None else Model(collection.model)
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
