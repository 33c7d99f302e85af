"""How likely a link is to be right, and to join a kind to its class.

A link is right if the term is a kind of the other ("cello", "instrument") or belongs to it as to a
subject ("Oscar", "film"). Each chance is a logistic function of the link's features. The benchmark
`term_weights` fits the weights, once with a model's features and once without.
"""

import csv
from functools import cache
from importlib.resources import files

import numpy as np
from scipy.special import expit

from hierarchy.features import Features

# A score says what a link is good for. It is in the tree from MIN_SCORE, and higher the likelier it
# is a kind. From SURE it is as likely to be right, but the tree has no room for it.
SURE, MIN_SCORE, MAX_SCORE = 0.45, 0.5, 0.9999
# The chance of being right from which a link is sure. It was fitted to doubtful links, so far more
# of the sure ones are right. A collection with few such links makes do with a little less.
_SURE_CHANCE = {"model": 0.68, "words": 0.62}
_FEW_LINKS, _MOST_LENIENCE = 300, 0.06
# Where the weights find next to nothing, as in few or formulaic texts, the principal components
# decide alone. Two in three of their firm links to a far commoner term are right.
_HARDLY_ANY, _FIRM = 10, 0.35
_OBSCURITY = 0.3  # of two links that are as good, that of the more used term comes first
_IMPOSSIBLE = 0.1  # such links are still listed, last


def score_links(features: Features, is_possible: np.ndarray) -> np.ndarray:
    """Return a score for each link: MIN_SCORE or more if it is sure, and else less than SURE."""
    evidence = "model" if "names" in features else "words"
    right, kind = (_chance(features, evidence, column) for column in ("right", "kind"))
    right[~is_possible] *= _IMPOSSIBLE
    bar = _SURE_CHANCE[evidence]
    bar = np.clip(np.sort(right)[-_FEW_LINKS:].min(initial=1), bar - _MOST_LENIENCE, bar)
    is_unstated = (features["stated"] == 0) & ~features["head"]
    if np.count_nonzero(is_unstated & (right >= bar)) < _HARDLY_ANY:
        is_firm = features["swept"] * features["subsumption"] >= _FIRM
        right[is_firm & is_possible & (features["commoner"] > 1) & (right < bar)] = bar
    merit = right * np.sqrt(kind) * (1 - _OBSCURITY * (1 - features["use"]))
    return np.where(right >= bar, MIN_SCORE + (MAX_SCORE - MIN_SCORE) * merit, SURE * right / bar)


def leave_out(scores: np.ndarray) -> np.ndarray:
    """Bring the scores of sure links under MIN_SCORE, in the same order."""
    lowered = np.interp(scores, (MIN_SCORE, 1.01), (SURE, MIN_SCORE))
    return np.where(scores >= MIN_SCORE, lowered, scores)


def _chance(features: Features, evidence: str, column: str) -> np.ndarray:
    rows = (row for row in _weights() if row["evidence"] == evidence)
    return expit(sum(float(row[column]) * features[row["feature"]] for row in rows))


@cache
def _weights() -> list[dict[str, str]]:
    lines = (files("hierarchy") / "weights.tsv").read_text().splitlines()
    return list(csv.DictReader(lines, delimiter="\t"))
