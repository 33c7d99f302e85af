"""A sample in, a tree of named topics out."""

from typing import NamedTuple

import numpy as np

from clustering.topics.assigning import typicality
from clustering.topics.levels import find_levels
from clustering.topics.naming import name_levels
from clustering.topics.sample import MIN_DOCUMENTS, Sample


class Topic(NamedTuple):
    """`labels` has the name and further phrases. `parent` is a topic's number, or -1."""

    labels: tuple[str, ...]
    parent: int


class Topics(NamedTuple):
    """A topic's number is its place in `topics`: after its parent, and after larger siblings."""

    topics: list[Topic]
    leaves: np.ndarray  # (documents,) the number of a topic that has no children, or -1
    typical: np.ndarray  # (documents,) the cosine with that topic's centre


def find_topics(sample: Sample) -> Topics:
    """Sort a sample into topics of up to three levels. Under MIN_DOCUMENTS there are none."""
    leaves = np.full(len(sample), -1)
    levels = find_levels(sample) if len(sample) >= MIN_DOCUMENTS else []
    groups, parents = [group for level in levels for group in level], []
    if not groups:
        return Topics([], leaves, np.zeros(len(sample), np.float32))
    for number, positions in enumerate(groups):
        parents.append(int(leaves[positions[0]]))
        leaves[positions] = number
    topics = list(map(Topic, name_levels(sample, levels), parents))
    return Topics(topics, leaves, typicality(sample, leaves, sample.points, leaves))
