"""Part a sample into groups, and those into smaller ones, by MajorClust on its graph."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from clustering.embeddings import unit
from clustering.graph.majorclust import renumber
from clustering.graph.sparse_majorclust import between, membership, sparse_majorclust
from clustering.topics.sample import Sample

MIN_TOP, MAX_TOP = 8, 25
MIN_SIZE = 5  # documents
CRUMB = 0.2  # of the mean size that a level aims at
CATCH_ALL = 0.2  # of the documents, in one top topic
BRANCHING = 4, 3  # how many times more topics the second level has, and then the third
SMALL_LEAF = 15  # no level aims at a smaller mean size
NEAR_ENOUGH = 1.1  # times the number of groups aimed at
_TRIES = 6
_GROWTH = 0.7  # the number of groups grows about as this power of the resolution
_GROUPS_AT_ONE = 17  # about so many are found at a resolution of 1


class Part(NamedTuple):
    """Some documents' graph. Their ties to the rest stay as loops, and so keep their degrees."""

    positions: np.ndarray
    graph: csr_array
    points: np.ndarray


def find_levels(sample: Sample) -> list[list[np.ndarray]]:
    """Return up to three levels of groups, each of which lies within one of the level above.

    A group that holds together is on no further level. A document with no tie is in no group.
    """
    tied = np.flatnonzero(sample.graph.sum(axis=1))
    if len(tied) < 2 * MIN_SIZE:
        return []
    # A reader takes in a few more topics of a larger collection: 10 of 1,000, 22 of 10,000.
    count = min(max(len(tied) ** (1 / 3), MIN_TOP + 1), MAX_TOP / NEAR_ENOUGH)
    least = max(MIN_SIZE, CRUMB * len(tied) / count)
    [tops] = _divide([part_of(sample, tied)], count, least)
    while len(tops) < MAX_TOP and len(tops[0]) > CATCH_ALL * len(tied):
        [parts] = _divide([part_of(sample, tops[0])], 2, least)
        if not 1 < len(parts) <= MAX_TOP + 1 - len(tops):
            break
        tops = sorted(tops[1:] + parts, key=len, reverse=True)
    levels = [tops]
    for branching in BRANCHING:
        documents = sum(map(len, levels[-1]))
        count = min(branching * count, documents / SMALL_LEAF)
        if count < 1.5 * len(levels[-1]) or not documents:
            break
        parts_above = [part_of(sample, positions) for positions in levels[-1]]
        families = _divide(parts_above, count, max(MIN_SIZE, CRUMB * documents / count))
        levels.append([group for family in families if len(family) > 1 for group in family])
    return levels


def split_topic(sample: Sample, positions: np.ndarray) -> list[np.ndarray]:
    """Part some documents into a few groups, largest first. One group means that they hold."""
    positions = np.asarray(positions, np.int64)
    if len(positions) < 4:
        return [positions]
    least = max(2, CRUMB * len(positions) / BRANCHING[-1])
    return _divide([part_of(sample, positions)], BRANCHING[-1], least)[0]


def part_of(sample: Sample, positions: np.ndarray) -> Part:
    """Return what is needed to divide some documents."""
    rows = sample.graph[positions]
    inner = rows[:, positions]
    loops = diags_array(np.maximum(rows.sum(axis=1) - inner.sum(axis=1), 0))
    return Part(positions, csr_array(inner + loops), sample.points[positions])


def _divide(parts: list[Part], count: float, least: float) -> list[list[np.ndarray]]:
    """Return each part's groups, largest first, at the one resolution that gives about `count`."""
    volumes = np.array([part.graph.sum() + 1e-9 for part in parts])
    resolution = max((count / _GROUPS_AT_ONE) ** (1 / _GROWTH), 0.6)
    low, high, tried = 0.0, math.inf, []
    for _ in range(_TRIES):
        shares = zip(parts, resolution * volumes / volumes.sum(), strict=True)
        raw = [sparse_majorclust(part.graph, share) for part, share in shares]
        found = [_absorb_crumbs(*pair, least) for pair in zip(parts, raw, strict=True)]
        ratio = count / sum(groups.max() + 1 for groups in found)
        sizes = np.concatenate([np.bincount(groups) for groups in raw])
        crumbled = sizes[sizes < least].sum() / sizes.sum()
        # Groups that are pieced together from crumbs are chance, however right their number.
        miss = abs(math.log(ratio)) + 2 * max(crumbled - CRUMB, 0)
        tried.append((miss + (len(parts) == 1 and count / ratio > MAX_TOP), found))
        if miss <= math.log(NEAR_ENOUGH):
            break
        finer = ratio > 1 and crumbled < 0.5
        low, high = (resolution, high) if finer else (low, resolution)
        step = min(max(ratio, 1 / ratio, 1.2) ** (1 / _GROWTH), 3)
        resolution = resolution * step if finer else resolution / step
        if not low < resolution < high:
            resolution = math.sqrt(low * high)
    _, best = min(tried, key=lambda each: each[0])
    return [
        sorted((part.positions[groups == g] for g in np.unique(groups)), key=len, reverse=True)
        for part, groups in zip(parts, best, strict=True)
    ]


def _absorb_crumbs(part: Part, groups: np.ndarray, least: float) -> np.ndarray:
    """Join each small group to the large one that attracts it most, or else to the nearest."""
    sizes = np.bincount(groups)
    large = np.flatnonzero(sizes >= min(least, sizes.max()))
    if len(large) == len(sizes):
        return groups
    if sizes.max() < least:
        return np.zeros_like(groups)
    ties = between(part.graph, groups)
    centres = unit(membership(groups) @ part.points)
    attraction = ties[:, large].toarray() / np.sqrt(ties.sum(axis=1)[large] + 1e-9)
    homes = large[(attraction + 1e-6 * centres @ centres[large].T).argmax(axis=1)]
    homes[large] = large
    return renumber(homes[groups])
