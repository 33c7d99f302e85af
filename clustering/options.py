"""What a caller may choose."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

SIMILARITIES = ("hybrid", "cos", "st", "stf", "stfidf")
ALGORITHMS = ("majorclust", "group-average")
GRANULARITIES = range(-2, 3)


class Vectors(NamedTuple):
    """A vector for each result, and their share (0 to 1) of the similarity.

    `values` has shape (results, k). A row of zeros stands for a result with no vector.
    Cosines are raised to `power`: the higher, the less distant results attract.
    """

    values: np.ndarray
    weight: float
    power: int = 3


@dataclass(frozen=True)
class Options:
    """Settings of `cluster`; docs/library.md describes each."""

    similarity: str = "hybrid"
    algorithm: str = "majorclust"
    paper: bool = False
    exact: bool = False
    hybrid_lambda: float = 0.5
    granularity: int = 0
    max_clusters: int | None = None
    min_size: int = 2
    stop_words: Collection[str] = ()
    banned_labels: Collection[str] = ()
    synonyms: Sequence[Sequence[str]] = ()
    reject_word: Callable[[str], bool] | None = None
    reject_label: Callable[[str], bool] | None = None

    def __post_init__(self) -> None:
        for name, choices in (
            ("similarity", SIMILARITIES),
            ("algorithm", ALGORITHMS),
            ("granularity", GRANULARITIES),
        ):
            if (value := getattr(self, name)) not in choices:
                listed = ", ".join(map(str, choices))
                raise ValueError(f"There is no {name} {value!r}. The choices are: {listed}.")
        if not 0 <= self.hybrid_lambda <= 1:
            raise ValueError("hybrid_lambda must be between 0 and 1.")
        if self.min_size < 1 or (self.max_clusters is not None and self.max_clusters < 1):
            raise ValueError("min_size and max_clusters must be at least 1.")
