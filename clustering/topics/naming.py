"""Names for groups of a sample's documents."""

from collections.abc import Sequence

import numpy as np

from clustering.graph.suffix_tree import suffix_tree
from clustering.labels.choosing import Labeller
from clustering.options import Options
from clustering.prepare.content import select_content
from clustering.topics.sample import Sample


def name_topics(
    sample: Sample, groups: Sequence[np.ndarray], taken: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """Return a name and a few further phrases for each group of positions in the sample.

    No name repeats another, or one that is `taken`.
    """
    content = select_content(sample.analysis, "")
    labeller = Labeller(content, suffix_tree(content), Options(banned_labels=taken))
    rows = [np.flatnonzero(np.isin(content.positions, content.originals[g])) for g in groups]
    chosen = labeller.choose(rows, lenient=True) if rows else []
    return [tuple(labeller.texts(places)) or ("…",) for places in chosen]
