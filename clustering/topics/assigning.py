"""Give further documents the topics of their nearest in a sample."""

from typing import NamedTuple

import numpy as np

from clustering.embeddings import unit
from clustering.graph.neighbours import Neighbours, nearest
from clustering.graph.sparse_majorclust import membership, sparse_majorclust
from clustering.text import Analysis
from clustering.topics.sample import NEIGHBOURS, Sample

MIN_FIT = 0.6  # below it, a document is on a subject that the sample lacks
MIN_ALIKE = 8  # documents that make a new topic


class Located(NamedTuple):
    """Documents' points, and their nearest in a sample."""

    points: np.ndarray
    neighbours: Neighbours


class Assignment(NamedTuple):
    """For each document: its topic (-1 if nothing is like it), and two measures."""

    leaves: np.ndarray
    typical: np.ndarray  # as in Topics
    fit: np.ndarray  # about 1 if it is as near to its neighbours as they are to theirs


def locate(sample: Sample, analysis: Analysis, vectors: np.ndarray | None = None) -> Located:
    """Find documents' nearest in the sample. Give `vectors` if the sample had them."""
    points = sample.project(analysis, vectors)
    return Located(points, nearest(points, NEIGHBOURS, sample.points))


def assign(sample: Sample, leaves: np.ndarray, located: Located) -> Assignment:
    """Let each located document join the topic that attracts it most.

    `leaves` has any number from 0 for the topic of each of the sample's documents, or -1.
    """
    index, similarity = located.neighbours
    theirs = np.asarray(leaves)[index]
    ties = np.maximum(similarity, 0) ** 4 * (theirs >= 0)
    votes = np.einsum("ijk,ik->ij", theirs[:, :, None] == theirs[:, None, :], ties)
    chosen = np.where(ties.any(axis=1), theirs[np.arange(len(index)), votes.argmax(axis=1)], -1)
    usual = sample.neighbours.similarity.mean(axis=1)[index].mean(axis=1)
    fit = np.maximum(similarity.mean(axis=1), 0) / np.maximum(usual, 1e-6)
    return Assignment(chosen, typicality(sample, leaves, located.points, chosen), fit)


def typicality(
    sample: Sample, leaves: np.ndarray, points: np.ndarray, chosen: np.ndarray
) -> np.ndarray:
    """Return the cosine of each point with the centre of its `chosen` topic, or 0 for -1."""
    numbers, groups = np.unique(np.append(leaves, -1), return_inverse=True)
    centres = unit(membership(groups[:-1], len(numbers)) @ sample.points)
    return np.einsum("ij,ij->i", points, centres[numbers.searchsorted(chosen)]) * (chosen >= 0)


def gather(sample: Sample, positions: np.ndarray) -> list[np.ndarray]:
    """Return the groups among some documents that are more like each other than like the rest."""
    positions = np.asarray(positions, np.int64)
    groups = sparse_majorclust(sample.graph[positions][:, positions])
    found = [positions[groups == group] for group in np.unique(groups)]
    found = [rows for rows in found if len(rows) >= MIN_ALIKE]
    graph = sample.graph
    found = [rows for rows in found if 2 * graph[rows][:, rows].sum() > graph[rows].sum()]
    return sorted(found, key=len, reverse=True)
