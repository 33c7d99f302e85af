"""Read stored documents as the method wants them: a sample at once, and the rest in batches."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.embeddings import ModelError
from clustering.text import Analysis, Document
from clustering.topics import Sample, prepare
from clustering.topics.assigning import typicality
from searchui.derived import vectors, vocabulary, words
from searchui.jobs.progress import Progress
from searchui.models import Collection

BATCH = 5000
# A sample keeps this many of each topic, however small, or no later document could join it.
LEAST_OF_A_TOPIC = 30


class Surviving(NamedTuple):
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

    def batches(self, keys: np.ndarray, progress: Progress, doing: str) -> Iterator[Surviving]:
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

    def membership(self, groups: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Return each document's group, or -1, and how typical of that it is."""
        leaves = np.full(len(self.keys), -1)
        for number, group in enumerate(groups):
            leaves[group] = number
        return leaves, typicality(self.sample, leaves, self.sample.points, leaves)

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
    batch = _read(collection, keys, with_vectors=True)
    # One that is out of date may hold deleted phrases. The sample then learns its own.
    is_safe = not collection.needs_purge or vocabulary.is_current(collection)
    known = vocabulary.vocabulary_of(collection) if is_safe else None
    sample = prepare(batch.analysis, batch.vectors, vocabulary=known)
    return Drawn(collection, batch.keys, batch.digests, sample)


def representatives(homes: np.ndarray, count: int) -> np.ndarray:
    """Choose `count` rows at most: a few of each topic, and then evenly from all."""
    order = np.random.default_rng(0).permutation(len(homes))
    by_home = np.argsort(homes[order], kind="stable")
    ranks = np.empty(len(homes), np.int64)
    grouped = homes[order[by_home]]
    ranks[by_home] = np.arange(len(homes)) - np.searchsorted(grouped, grouped)
    return np.sort(order[np.argsort(ranks >= LEAST_OF_A_TOPIC, kind="stable")[:count]])


def digests_of(leads: Sequence[Document]) -> np.ndarray:
    return np.array([zlib.crc32(lead.whole().encode()) for lead in leads], np.uint32)


def _read(collection: Collection, keys: np.ndarray, with_vectors: bool) -> Surviving:
    rows, analysis = words.read(collection, keys.tolist())
    found = [row.key for row in rows]
    stored = vectors.of_documents(collection, found) if with_vectors else None
    digests = digests_of(analysis.documents)
    return Surviving(np.array(found, np.int64), digests, analysis, stored)
