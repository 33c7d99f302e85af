"""Propose broader terms that neither the sweep nor a statement has, from what terms are about."""

from collections.abc import Iterator

import numpy as np

from hierarchy.meanings import Meanings
from hierarchy.terms import Terms

MAX_HEADINGS = 2000  # the commonest specific nouns, which alone are proposed
_MIN_SECTIONS = 4  # of a term, for its company to be more than chance
_PROPOSED = 3  # for each term, by each measure
_ROWS = 256  # terms at a time, each with several arrays as long as the headings


def propose(terms: Terms, meanings: Meanings) -> np.ndarray:
    """Return rows of (term, concept). They are only for the scores to judge, so rough will do."""
    usable = meanings.is_noun & ~meanings.is_vague & (terms.sections >= _MIN_SECTIONS)
    rows = np.flatnonzero(usable)
    headings, found = rows[:MAX_HEADINGS], [np.zeros((0, 2), int)]
    if len(headings) <= _PROPOSED:
        return found[0]
    by_term = meanings.holds.T.tocsr()
    above, spread = by_term[headings].T.tocsr(), np.diff(by_term.indptr)
    # Of two that are as near, the commoner is likelier to be the broader.
    commonness = np.log(spread[headings]) / np.log(spread[headings].max() + 1) / 3
    for some in np.array_split(rows, len(rows) // _ROWS + 1):
        shares = (by_term[some] @ above).toarray() / (spread[some, None] + 2)
        is_commoner = headings < some[:, None]
        for nearness in _nearness(meanings, some, headings):
            fit = np.where(is_commoner, nearness + shares / 2 + commonness, -np.inf)
            best = np.argpartition(-fit, _PROPOSED, axis=1)[:, :_PROPOSED]
            pairs = np.dstack(np.broadcast_arrays(some[:, None], headings[best]))
            found.append(pairs[np.take_along_axis(is_commoner, best, axis=1)])
    return np.vstack(found)


def _nearness(meanings: Meanings, terms: np.ndarray, headings: np.ndarray) -> Iterator[np.ndarray]:
    names, centroids = meanings.names, meanings.centroids
    if names is None:
        yield centroids[terms] @ centroids[headings].T / 2
    else:
        yield 1.5 * names[terms] @ names[headings].T
        yield (names[terms] + centroids[terms]) @ names[headings].T / 1.5
