"""Give further documents the topics of their nearest in a sample."""

from typing import NamedTuple

import numpy as np

from clustering.embeddings import unit
from clustering.graph.neighbours import Neighbours
from clustering.graph.sparse_majorclust import membership, sparse_majorclust
from clustering.text import Analysis
from clustering.topics.levels import part_of
from clustering.topics.sample import SHARPNESS, Sample

MIN_FIT = 1.0  # the closeness that all but STRAYS of the sample's own documents reach
STRAYS = 0.03
CLOSE_ENOUGH = 0.75  # of the median closeness; this rules where documents are nearly copies
VOTERS = 10  # of a document's nearest
MIN_ALIKE = 8  # documents that make a new topic
MIN_COHESION = 0.35  # the share of their nearest that must be among them


class Located(NamedTuple):
    """Documents' points, and their nearest in a sample."""

    points: np.ndarray
    neighbours: Neighbours


class Assignment(NamedTuple):
    """For each document: its topic (-1 if nothing is like it), and two measures."""

    leaves: np.ndarray
    typical: np.ndarray  # as in Topics
    fit: np.ndarray  # below MIN_FIT, its subject is one that the sample lacks


def locate(sample: Sample, analysis: Analysis, vectors: np.ndarray | None = None) -> Located:
    """Find documents' nearest in the sample. Give `vectors` if the sample had them."""
    points = sample.project(analysis, vectors)
    return Located(points, sample.nearest_to(analysis, points))


def assign(sample: Sample, leaves: np.ndarray, located: Located) -> Assignment:
    """Let each located document join the topic that attracts it most, as MajorClust would.

    `leaves` has any number from 0 for the topic of each of the sample's documents, or -1.
    A document's result does not depend on the others that were located with it.
    """
    index, similarity = (each[:, :VOTERS] for each in located.neighbours)
    if not index.size:
        return Assignment(np.full(len(index), -1), np.zeros(len(index)), np.zeros(len(index)))
    theirs = np.asarray(leaves)[index]
    ties = np.maximum(similarity, 0) ** SHARPNESS * (theirs >= 0)
    votes = np.einsum("ijk,ik->ij", theirs[:, :, None] == theirs[:, None, :], ties)
    chosen = np.where(ties.any(axis=1), theirs[np.arange(len(index)), votes.argmax(axis=1)], -1)
    low, median = np.quantile(_closeness(sample.neighbours), [STRAYS, 0.5])
    fit = _closeness(located.neighbours) / max(min(low, CLOSE_ENOUGH * median), 1e-3)
    return Assignment(chosen, typicality(sample, leaves, located.points, chosen), fit)


def typicality(
    sample: Sample, leaves: np.ndarray, points: np.ndarray, chosen: np.ndarray
) -> np.ndarray:
    """Return the cosine of each point with the centre of its `chosen` topic, or 0 for -1."""
    numbers, groups = np.unique(np.append(leaves, -1), return_inverse=True)
    centres = unit(membership(groups[:-1], len(numbers)) @ sample.points)
    return np.einsum("ij,ij->i", points, centres[numbers.searchsorted(chosen)]) * (chosen >= 0)


def gather(sample: Sample, positions: np.ndarray) -> list[np.ndarray]:
    """Return the groups among some documents that are alike enough to be topics, largest first.

    The rest of the sample shows what is ordinary.
    """
    positions = np.asarray(positions, np.int64)
    if len(positions) < MIN_ALIKE:
        return []
    graph = part_of(sample, positions).graph
    groups = sparse_majorclust(graph, graph.sum() / max(sample.graph.sum(), 1e-9))
    index, similarity = (each[:, : MIN_ALIKE - 1] for each in sample.neighbours)

    def cohesion(members: np.ndarray) -> float:
        return (np.isin(index[members], members) & (similarity[members] > 0)).mean()

    found = [positions[groups == g] for g in np.flatnonzero(np.bincount(groups) >= MIN_ALIKE)]
    return sorted((each for each in found if cohesion(each) >= MIN_COHESION), key=len, reverse=True)


def _closeness(neighbours: Neighbours) -> np.ndarray:
    similarity = np.maximum(neighbours.similarity[:, :VOTERS], 0)
    return similarity.sum(axis=1) / max(similarity.shape[1], 1)
