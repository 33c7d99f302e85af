"""A map of a sample, on which alike documents lie together.

Neighbours attract and documents drawn at random repel, as in UMAP (McInnes, Healy and Melville,
2018). Its library would compile for longer in each new process than this takes to run.
"""

import numpy as np

from clustering.embeddings import unit
from clustering.graph.sparse_majorclust import membership
from clustering.text.hashing import MIX
from clustering.text.kernels import kernel
from clustering.topics.assigning import Located
from clustering.topics.sample import Sample

EPOCHS = 150
PULLING = 12  # of a document's nearest
REPELLING = 5  # documents drawn for each pull
ACROSS = 0.3  # the share of its pull that a neighbour in another topic keeps
GRAVITY = 0.002  # keeps islands, which nothing else attracts, from shrinking the rest of the map
START_WIDTH = 5.0
MAX_STEP = 4.0
BESIDE = 0.02  # of the map's width: neighbours farther apart than this do not share a document


def lay_out(sample: Sample, leaves: np.ndarray) -> np.ndarray:
    """Return (documents, 2) coordinates from 0 to 1. `leaves` are as for `assign`."""
    if len(sample) < 2:
        return np.full((len(sample), 2), 0.5, np.float32)
    groups = np.unique(leaves, return_inverse=True)[1]
    order = np.argsort(-sample.ties, axis=1, kind="stable")[:, :PULLING]
    index = np.take_along_axis(sample.neighbours.index, order, axis=1)
    pulls = (np.take_along_axis(sample.ties, order, axis=1) > 0) / np.sqrt(
        1 + np.arange(order.shape[1])
    )
    pulls *= np.where(groups[index] == groups[:, None], 1, ACROSS)
    places = _start(sample, groups)
    _descend(places, index, pulls.astype(np.float32))
    places -= (places.min(axis=0) + places.max(axis=0)) / 2
    return np.clip(0.5 + places / (2 * np.abs(places).max() + 1e-9), 0, 1)


def place(
    places: np.ndarray, leaves: np.ndarray, located: Located, chosen: np.ndarray
) -> np.ndarray:
    """Return the coordinates of located documents, each beside its nearest in its `chosen` topic.

    `places` and `leaves` are those of the sample's documents.
    """
    index = located.neighbours.index[:, :PULLING]
    if not index.shape[1]:
        return np.full((len(index), 2), 0.5, np.float32)
    everyone = located.neighbours.index
    first = (np.asarray(leaves)[everyone] == chosen[:, None]).argmax(axis=1)
    anchors = places[everyone[np.arange(len(index)), first]]
    # The mean of all neighbours could lie in the empty space between two islands.
    offsets = places[index] - anchors[:, None]
    weights = (np.linalg.norm(offsets, axis=2) < BESIDE) / (1 + np.arange(index.shape[1]))
    return anchors + np.einsum("ij,ijk->ik", weights, offsets) / (1 + weights.sum(axis=1))[:, None]


def _start(sample: Sample, groups: np.ndarray) -> np.ndarray:
    """Put each document near its topic's centre, on the centres' two principal components."""
    centres = unit(membership(groups) @ sample.points)
    places = np.zeros((len(centres), 2))
    left, lengths, _ = np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)
    places[:, : len(lengths)] = (left * lengths)[:, :2]
    places *= START_WIDTH / (np.abs(places).max() + 1e-3)
    jitter = np.random.default_rng(0).normal(0, 0.1, (len(sample), 2))
    return (places[groups] + jitter).astype(np.float32)


@kernel
def _descend(places: np.ndarray, index: np.ndarray, pulls: np.ndarray) -> None:
    """`pulls` is the share of the epochs in which each of `index` attracts."""
    state, count = np.uint64(1), np.uint64(len(places))
    for epoch in range(EPOCHS):
        rate = 1 - epoch / EPOCHS
        for node in range(len(places)):
            x, y = places[node, 0] * (1 - rate * GRAVITY), places[node, 1] * (1 - rate * GRAVITY)
            for rank, other in enumerate(index[node]):
                if int((epoch + 1) * pulls[node, rank]) == int(epoch * pulls[node, rank]):
                    continue
                dx, dy = x - places[other, 0], y - places[other, 1]
                force = rate / (1 + dx * dx + dy * dy)
                places[other, 0] += force * dx
                places[other, 1] += force * dy
                x, y, push_x, push_y = x - force * dx, y - force * dy, 0.0, 0.0
                for _ in range(REPELLING):
                    state = state * MIX + np.uint64(1)
                    drawn = (state >> np.uint64(32)) * count >> np.uint64(32)
                    dx, dy = x - places[drawn, 0], y - places[drawn, 1]
                    squared = dx * dx + dy * dy
                    force = 1 / ((0.001 + squared) * (1 + squared))
                    push_x += min(max(force * dx, -MAX_STEP), MAX_STEP)
                    push_y += min(max(force * dy, -MAX_STEP), MAX_STEP)
                x, y = x + rate * push_x, y + rate * push_y
            places[node, 0], places[node, 1] = x, y
