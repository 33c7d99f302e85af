"""Which links survive when the documents are drawn again, with replacement."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from hierarchy.components import Components
from hierarchy.correlation import count_pairs, values_at

_MIN_AXES = 128
_DECIDED, _MARGIN = 0.95, 1.1  # the share of terms that are valid within a guide, and spare axes


@dataclass(frozen=True)
class Bootstrap:
    """`held[a, c]` counts the rounds in which c was a concept of a."""

    rounds: int
    held: sparse.csr_array

    @classmethod
    def empty(cls, terms: int) -> Self:
        return cls(0, sparse.csr_array((terms, terms), dtype=np.float32))

    def related(self) -> np.ndarray:
        """Return the pairs, of shape (n, 2), that most rounds link, but in either direction."""
        return np.column_stack(sparse.triu(self._related).nonzero())

    def is_undirected(self, links: np.ndarray) -> np.ndarray:
        """Tell which LINKs join a related pair, with no statement to say which is the broader."""
        is_related = values_at(self._related, links["term"], links["concept"]) > 0
        return is_related & ~links["reasons"].any(axis=1)

    def measure(self, links: np.ndarray) -> np.ndarray:
        """Return LINKs with their stability."""
        links = links.copy()
        held = values_at(self.held, links["term"], links["concept"])
        links["stability"] = held / max(self.rounds, 1)
        return links

    @cached_property
    def _related(self) -> sparse.csr_array:
        both_ways = self.held.minimum(self.held.T) > 0
        return (self.held + self.held.T) * both_ways > self.rounds / 2


def bootstrap(
    components: Components,
    pairs: np.ndarray,
    rounds: int,
    guide: np.ndarray | None = None,
    tick: Callable[[int], None] = lambda done: None,
) -> Bootstrap:
    """Test rows of (term, concept) in each round, both ways. A `guide` truncates the rounds."""
    pairs = np.unique(np.vstack((pairs, pairs[:, ::-1])), axis=0)
    held = Bootstrap.empty(len(components.leading)).held
    for done in range(rounds):
        tick(done)
        drawn = components.passages.resample(seed=done)
        term, concept = pairs[Components(drawn, components.similarity, guide).holds(pairs)].T
        held += count_pairs(term, concept, held.shape)
    return Bootstrap(rounds, held)


def choose_guide(components: Components) -> np.ndarray | None:
    """Return the axes on which nearly every link is decided, if they are few enough to pay."""
    size, depth = components.coordinates.shape
    axes = min(max(int(_MARGIN * np.quantile(components.ranks, _DECIDED)), _MIN_AXES), size // 4)
    return components.coordinates[:, :axes].copy() if _MIN_AXES <= axes < depth else None
