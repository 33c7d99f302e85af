"""From the evidence for each link to the links in order, and the top terms."""

import numpy as np

from hierarchy.features import Features, swept
from hierarchy.links import without_cycles
from hierarchy.meanings import Meanings
from hierarchy.pruning import prune
from hierarchy.scores import MIN_SCORE, leave_out, score_links
from hierarchy.stability import Bootstrap
from hierarchy.statements import Reason
from hierarchy.subjects import MAX_SUBJECTS, choose_subjects
from hierarchy.terms import Terms

_RARE = 10  # sections; too few to tell how a word is used


def rank_links(
    links: np.ndarray, features: Features, terms: Terms, meanings: Meanings, rounds: Bootstrap
) -> tuple[np.ndarray, list[int]]:
    """Return the LINKs scored, best first and without cycles, and the subjects."""
    links = rounds.measure(links)
    possible = is_possible(links, terms, meanings) & ~rounds.is_undirected(links)
    links["score"] = score_links(features | swept(links, rounds.rounds > 0), possible)
    links = _best_first(links)
    sure = np.flatnonzero(links["score"] >= MIN_SCORE)
    subjects = choose_subjects(_acyclic(links[sure]), meanings)

    sure = sure[~np.isin(links["term"][sure], subjects)]
    sure = sure[without_cycles(links["term"][sure], links["concept"][sure])]
    kept = sure[prune(links[sure], subjects, terms)]
    scores = leave_out(links["score"])
    scores[kept] = links["score"][kept]
    links["score"] = scores
    # With nothing below it, only one of the most telling subjects is worth its place.
    heads = set(links["concept"][kept].tolist())
    subjects = [top for at, top in enumerate(subjects) if top in heads or at < MAX_SUBJECTS // 2]
    return _acyclic(_best_first(links)), subjects


def is_possible(links: np.ndarray, terms: Terms, meanings: Meanings) -> np.ndarray:
    """Tell which LINKs join two specific nouns that are different words.

    A title that its document defines may be too rare to seem specific.
    """
    term, concept = links["term"], links["concept"]
    is_specific = meanings.is_noun & ~meanings.is_vague
    is_defined = links["reasons"][:, Reason.TITLE] > 0
    is_defined &= (terms.sections[term] < _RARE) | meanings.is_noun[term]
    is_other = terms.stems[term] != terms.stems[concept]
    return is_specific[concept] & (is_specific[term] | is_defined) & is_other


def _best_first(links: np.ndarray) -> np.ndarray:
    return links[np.argsort(-links["score"], kind="stable")]


def _acyclic(links: np.ndarray) -> np.ndarray:
    return links[without_cycles(links["term"], links["concept"])]
