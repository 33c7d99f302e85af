"""A map of a sample, on which alike documents lie together.

Neighbours attract and documents drawn at random repel, as in UMAP (McInnes, Healy and Melville,
2018). Its library would compile for longer in each new process than this takes to run.
"""

from collections.abc import Sequence

import numpy as np

from clustering.embeddings import unit
from clustering.graph.sparse_majorclust import membership
from clustering.text.hashing import MIX
from clustering.text.kernels import kernel
from clustering.topics.assigning import Located
from clustering.topics.finding import Topic
from clustering.topics.sample import Sample

EPOCHS = 150
PULLING = 12  # of a document's nearest
REPELLING = 5  # documents drawn for each pull
ACROSS = 0.3  # the share of its pull that a neighbour in another topic keeps
GRAVITY = 0.004  # keeps islands, which nothing else attracts, from shrinking the rest of the map
COHESION = 0.03  # of the way to the centre of its top topic, which a document goes in an epoch
REPULSION = 2.0  # twice UMAP's, so that a topic's documents can be told apart
START_WIDTH = 5.0
MAX_STEP = 4.0
BESIDE = 0.02  # of the map's width: neighbours farther apart than this do not share a document


def lay_out(sample: Sample, leaves: np.ndarray, topics: Sequence[Topic] = ()) -> np.ndarray:
    """Return (documents, 2) coordinates from 0 to 1. `leaves` are as for `assign`.

    With the `topics` that they number, each top topic keeps to one region.
    """
    if len(sample) < 2:
        return np.full((len(sample), 2), 0.5, np.float32)
    groups = np.unique(leaves, return_inverse=True)[1]
    order = np.argsort(-sample.ties, axis=1, kind="stable")[:, :PULLING]
    index = np.take_along_axis(sample.neighbours.index, order, axis=1)
    pulls = (np.take_along_axis(sample.ties, order, axis=1) > 0) / np.sqrt(
        1 + np.arange(order.shape[1])
    )
    pulls *= np.where(groups[index] == groups[:, None], 1, ACROSS)
    regions = np.unique(_tops(leaves, topics), return_inverse=True)[1]
    places = _start(sample, groups) / 3 + _start(sample, regions)
    _descend(places, index, pulls.astype(np.float32), regions)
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


def _tops(leaves: np.ndarray, topics: Sequence[Topic]) -> np.ndarray:
    tops: list[int] = []
    for number, topic in enumerate(topics):
        tops.append(number if topic.parent < 0 else tops[topic.parent])
    return np.array([*tops, -1])[leaves] if topics else leaves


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
def _descend(places: np.ndarray, index: np.ndarray, pulls: np.ndarray, regions: np.ndarray) -> None:
    """`pulls` is the share of the epochs in which each of `index` attracts."""
    state, count = np.uint64(1), np.uint64(len(places))
    sizes = np.bincount(regions)
    for epoch in range(EPOCHS):
        rate = 1 - epoch / EPOCHS
        centres = np.zeros((len(sizes), 2))
        for node, region in enumerate(regions):
            centres[region, 0] += places[node, 0] / sizes[region]
            centres[region, 1] += places[node, 1] / sizes[region]
        for node, region in enumerate(regions):
            x, y = places[node, 0], places[node, 1]
            x += rate * (COHESION * (centres[region, 0] - x) - GRAVITY * x)
            y += rate * (COHESION * (centres[region, 1] - y) - GRAVITY * y)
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
                    force = REPULSION / ((0.001 + squared) * (1 + squared))
                    push_x += min(max(force * dx, -MAX_STEP), MAX_STEP)
                    push_y += min(max(force * dy, -MAX_STEP), MAX_STEP)
                x, y = x + rate * push_x, y + rate * push_y
            places[node, 0], places[node, 1] = x, y
