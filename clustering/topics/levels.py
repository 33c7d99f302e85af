"""Part a sample into groups, and those into smaller ones, by MajorClust on its graph."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from clustering.embeddings import unit
from clustering.graph.majorclust import renumber
from clustering.graph.sparse_majorclust import between, membership, sparse_majorclust
from clustering.topics.sample import Sample

MIN_TOP, MAX_TOP = 8, 24
SURPLUS = 1.25  # times as many groups are found as the top level keeps
MIN_SIZE = 5  # documents
CRUMB = 0.2  # of the mean size that a level aims at
CATCH_ALL = 0.2  # of the documents, in one top topic
BRANCHING = 4, 3  # how many times more topics the second level has, and then the third
SMALL_LEAF = 15  # no level aims at a smaller mean size
NEAR_ENOUGH = 1.1  # times the number of groups aimed at
CHANCE_TIES = 0.02  # the share of a group's ties that any other may have
_TRIES = 6
_GROWTH = 0.7  # the number of groups grows about as this power of the resolution
_GROUPS_AT_ONE = 17  # about so many are found at a resolution of 1


class Subgraph(NamedTuple):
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
    levels = [_top_level(sample, part_of(sample, tied))]
    count = float(len(levels[0]))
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


def _top_level(sample: Sample, whole: Subgraph) -> list[np.ndarray]:
    """Find somewhat too many groups, and merge the nearest.

    A lower resolution would instead join small groups for being small, whatever their subjects.
    """
    documents = len(whole.positions)
    # A reader takes in a few more topics of a larger collection: 12 of 1,000, 24 of 8,000.
    wanted = min(max(1.2 * documents ** (1 / 3), MIN_TOP), MAX_TOP)
    least, most = max(MIN_SIZE, CRUMB * documents / wanted), CATCH_ALL * documents
    natural = _absorb_crumbs(whole, sparse_majorclust(whole.graph), least).max() + 1
    [groups] = _divide([whole], max(natural, SURPLUS * wanted), least)
    while len(groups[0]) > most:
        [parts] = _divide([part_of(sample, groups[0])], 2, least)
        if len(parts) == 1:
            break
        groups = sorted(groups[1:] + parts, key=len, reverse=True)
    return _merge_nearest(sample, groups, round(min(max(wanted, natural), MAX_TOP)), most)


def find_cells(sample: Sample) -> np.ndarray:
    """Return for each document the number of a group that is small enough to have one subject."""
    size = max(len(sample) ** 0.5 / 2, MIN_SIZE)  # about as many as a document has neighbours
    whole = part_of(sample, np.arange(len(sample)))
    groups = sparse_majorclust(whole.graph, _resolution_for(len(sample) / size))
    return _absorb_crumbs(whole, groups, MIN_SIZE)


def _resolution_for(count: float) -> float:
    return max((count / _GROUPS_AT_ONE) ** (1 / _GROWTH), 0.6)


def part_of(sample: Sample, positions: np.ndarray) -> Subgraph:
    """Return what is needed to divide some documents."""
    rows = sample.graph[positions]
    inner = rows[:, positions]
    loops = diags_array(np.maximum(rows.sum(axis=1) - inner.sum(axis=1), 0))
    return Subgraph(positions, csr_array(inner + loops), sample.points[positions])


def _divide(parts: list[Subgraph], count: float, least: float) -> list[list[np.ndarray]]:
    """Return each part's groups, largest first, at the one resolution that gives about `count`."""
    volumes = np.array([part.graph.sum() + 1e-9 for part in parts])
    resolution, low, high, tried = _resolution_for(count), 0.0, math.inf, []
    for _ in range(_TRIES):
        shares = zip(parts, resolution * volumes / volumes.sum(), strict=True)
        raw = [sparse_majorclust(part.graph, share) for part, share in shares]
        found = [_absorb_crumbs(*pair, least) for pair in zip(parts, raw, strict=True)]
        ratio = count / sum(groups.max() + 1 for groups in found)
        sizes = np.concatenate([np.bincount(groups) for groups in raw])
        crumbled = sizes[sizes < least].sum() / sizes.sum()
        # Groups that are pieced together from crumbs are chance, however right their number.
        miss = abs(math.log(ratio)) + 2 * max(crumbled - CRUMB, 0)
        tried.append((miss, found))
        if miss <= math.log(NEAR_ENOUGH):
            break
        finer = ratio > 1 and crumbled < 0.5
        low, high = (resolution, high) if finer else (low, resolution)
        step = min(max(ratio, 1 / ratio, 1.2) ** (1 / _GROWTH), 3)
        resolution = resolution * step if finer else resolution / step
        if not low < resolution < high:
            resolution = math.sqrt(low * high)
    _, best = min(tried, key=lambda each: each[0])
    return list(map(_listed, parts, best))


def _listed(part: Subgraph, groups: np.ndarray) -> list[np.ndarray]:
    return sorted((part.positions[groups == g] for g in np.unique(groups)), key=len, reverse=True)


def _merge_nearest(
    sample: Sample, groups: list[np.ndarray], count: int, most: float
) -> list[np.ndarray]:
    """Merge two groups at a time: of near centres, with many ties, and small ones sooner."""
    homes = np.full(len(sample), -1)
    for number, group in enumerate(groups):
        homes[group] = number
    members = membership(homes)
    sums, sizes = members @ sample.points, members.sum(axis=1)
    ties = (members @ sample.graph @ members.T).toarray()
    while len(sizes) > count:
        volumes = ties.sum(axis=1)
        shared = ties / np.minimum.outer(volumes, volumes) + CHANCE_TIES
        costs = (1 - unit(sums) @ unit(sums).T) * np.cbrt(np.minimum.outer(sizes, sizes))
        costs = costs / np.sqrt(shared) + sizes.sum() * (np.add.outer(sizes, sizes) > most)
        costs[np.tril_indices(len(costs))] = np.inf
        kept, gone = divmod(int(costs.argmin()), len(costs))
        numbers = np.insert(np.arange(len(sizes) - 1), gone, kept)
        step, homes = membership(numbers), np.append(numbers, -1)[homes]
        sums, sizes, ties = step @ sums, step @ sizes, step @ (step @ ties).T
    return sorted((np.flatnonzero(homes == g) for g in range(len(sizes))), key=len, reverse=True)


def _absorb_crumbs(part: Subgraph, groups: np.ndarray, least: float) -> np.ndarray:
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
