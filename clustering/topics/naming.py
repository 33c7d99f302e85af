"""Names for groups of a sample's documents."""

from collections.abc import Sequence

import numpy as np

from clustering.labels.choosing import Labeller
from clustering.options import Options
from clustering.topics.sample import Sample


def name_topics(
    sample: Sample, groups: Sequence[np.ndarray], taken: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """Return a name and a few further phrases for each group of positions in the sample.

    No name repeats another, or one that is `taken`.
    """
    content = sample.content
    labeller = Labeller(content, sample.tree, Options(banned_labels=taken))
    rows = [np.unique(sample.rows[g]) for g in groups]
    chosen = labeller.choose(rows, lenient=True) if rows else []
    names, used = [], set()
    for places in chosen:
        texts = labeller.texts(places) or ["…"]
        if texts[0].lower() in used:
            texts = [", ".join(texts[:2]), *texts[2:]]
        used.add(texts[0].lower())
        names.append(tuple(texts))
    return names
