"""Compile what a search needs, before any reader asks."""

import numpy as np

import clustering
from clustering.text import Document, analyze, get_language
from hierarchy.lexicon import LemmaTrie


def warm_up() -> None:
    """Like `clustering.warm_up`, and for the kernels that find terms too."""
    clustering.warm_up()
    analysis = analyze([Document("pet")], get_language("en"))
    ids = np.zeros(1, np.uint64)
    LemmaTrie.of([(0,)], ids, np.zeros(1, np.int32)).scan(analysis)
