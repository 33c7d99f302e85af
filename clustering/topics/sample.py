"""The documents that topics are found in, as points and as a graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from clustering.embeddings import Model, unit
from clustering.graph.neighbours import Neighbours, nearest
from clustering.graph.similarity import directions
from clustering.text import Analysis

MAX_SAMPLE = 20_000
MIN_DOCUMENTS = 40  # fewer have no topics
NEIGHBOURS = 20


@dataclass(frozen=True)
class Sample:
    """Documents and their `points`, unit vectors of the shape (documents, dimensions)."""

    analysis: Analysis
    points: np.ndarray
    mean: np.ndarray
    model: Model | None

    def __len__(self) -> int:
        return len(self.analysis)

    def project(self, analysis: Analysis, vectors: np.ndarray | None = None) -> np.ndarray:
        """Return the points of other documents. One that shares nothing gets zeros."""
        values = _hashed(analysis) if vectors is None else vectors
        return unit((values - self.mean) * values.any(axis=1)[:, None])

    @cached_property
    def neighbours(self) -> Neighbours:
        """Each document's nearest."""
        return nearest(self.points, NEIGHBOURS)

    @cached_property
    def graph(self) -> csr_array:
        """The symmetric nearest-neighbour graph."""
        index, similarity = self.neighbours
        bounds = np.arange(len(self) + 1) * index.shape[1]
        weights = np.maximum(similarity, 0).ravel() ** 2
        graph = csr_array((weights, index.ravel().copy(), bounds), (len(self), len(self)))
        return csr_array(graph + graph.T)


def prepare(
    analysis: Analysis, vectors: np.ndarray | None = None, model: Model | None = None
) -> Sample:
    """Make a sample. `vectors` are the documents' by `model`, which also helps to name topics."""
    values = _hashed(analysis) if vectors is None else np.asarray(vectors, np.float32)
    return Sample(analysis, directions(values), values.sum(axis=0) / max(len(values), 1), model)


def _hashed(analysis: Analysis) -> np.ndarray:
    words, values = analysis.words, np.zeros((len(analysis), 512), np.float32)
    rows = np.repeat(np.arange(len(analysis)), np.diff(analysis.bounds))
    np.add.at(values, (rows, words["stem"] % 512), words["rarity"] * ~words["stop"])
    return unit(values)
