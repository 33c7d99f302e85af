"""The evidence for a link, as named numbers. `weights.tsv` says how much each counts."""

from itertools import chain

import numpy as np

from clustering.text.word_classes import ADJECTIVE, NAME
from hierarchy.components import Components
from hierarchy.correlation import count_pairs
from hierarchy.meanings import Meanings, cosines
from hierarchy.statements import Reason
from hierarchy.terms import Terms

Features = dict[str, np.ndarray]

# Evidence stops growing at these counts.
_ENOUGH_MEETINGS, _ENOUGH_SECTIONS, _ENOUGH_MEMBERS = 20, 50, 20
_MAX_LOG_RATIO = 2
# Names that are nearer than this are as often synonyms or siblings as a term and its broader term.
_SYNONYMS = 0.55
_SPECIFICITIES = 0.1, 3
UNTESTED = 0.7  # the stability that a link is taken to have before the bootstrap


def describe(
    links: np.ndarray, terms: Terms, components: Components, meanings: Meanings
) -> Features:
    """Return each feature's value for each LINK, but for `swept`, which the bootstrap changes."""
    term, concept, reasons = links["term"], links["concept"], links["reasons"]
    sections, stated = terms.sections, reasons[:, : Reason.HEAD].sum(axis=1)
    members = np.bincount(concept[stated > 0], minlength=len(sections))
    is_class = _saturating(members, _ENOUGH_MEMBERS)
    proper = np.bincount(concept, (stated > 0) & (terms.usage.kind[term] == NAME), len(sections))
    of_names = proper / (members + 2)
    by_chance = sections[term] * sections[concept] / terms.all_sections
    beyond_chance = np.maximum(links["together"] - by_chance, 0)
    specificity = np.log(meanings.specificity.clip(*_SPECIFICITIES))
    is_empty = (terms.modifier >= 0) & (terms.usage.kind[terms.modifier] == ADJECTIVE)
    features = {
        "constant": np.ones(len(links)),
        # The cosine of the two terms on the leading principal axes.
        "agreement": cosines(components.subjects, term, components.subjects, concept),
        # What the text says: "X is a Y", above all of a title, or "solar system".
        "stated": np.log1p(stated),
        "defined": (reasons[:, Reason.TITLE] > 0) * is_class[concept],
        "title": reasons[:, Reason.TITLE] > 0,
        "head": reasons[:, Reason.HEAD] > 0,
        # "Flat plate" and "circular plate" are siblings.
        "shared_word": _shares_word(terms, term, concept),
        "both_proper": (terms.usage.kind[term] == NAME) & (terms.usage.kind[concept] == NAME),
        # P(concept | term) beyond chance, after Sanderson and Croft (SIGIR 1999).
        "subsumption": np.sqrt(beyond_chance / (sections[term] - by_chance + 2)),
        "meetings": _saturating(links["together"], _ENOUGH_MEETINGS),
        "commoner": np.log(sections[concept] / sections[term]).clip(
            -_MAX_LOG_RATIO, _MAX_LOG_RATIO
        ),
        # The broader term: others are said to be one, it has a plural, it is rare in the language.
        "class": is_class[concept],
        "countable": np.sqrt(terms.usage.plural[concept]),
        "use_concept": _saturating(terms.uses[concept], _ENOUGH_SECTIONS),
        # Quotations and furniture make terms seem to belong together.
        "repeated": 2 - (terms.uses / sections)[term] - (terms.uses / sections)[concept],
        "focus": specificity[concept],
        "rare_concept": terms.usage.rarity[concept],
        "proper_concept": terms.usage.kind[concept] == NAME,
        # The narrower term: how much it is used, how specific it is, and "great" in "great app".
        "use": _saturating(terms.uses[term], _ENOUGH_SECTIONS),
        "specificity": specificity[term] * (sections[term] > 2),
        "class_term": is_class[term],
        "proper_term": terms.usage.kind[term] == NAME,
        # Towns have names, so the town of Deal is not the noun "deal".
        "common_noun": of_names[concept] * (terms.usage.kind[term] != NAME),
        "empty_modifier": (is_empty * np.minimum(specificity[terms.modifier], 0))[term],
    }
    names, centroids = meanings.names, meanings.centroids
    if names is None:
        features["same_texts"] = cosines(centroids, term, centroids, concept)
        return features
    likeness = cosines(names, term, names, concept)
    return features | {
        "names": likeness.clip(0, _SYNONYMS),
        "synonyms": (likeness - _SYNONYMS).clip(0),
        # Whether the texts of one term are about what the other names. An idiom's texts are not
        # about what it seems to name itself.
        "about_concept": cosines(centroids, term, names, concept),
        "about_term": cosines(centroids, concept, names, term),
        "literal": np.einsum("ij,ij->i", centroids, names)[term],
    }


def swept(links: np.ndarray, is_tested: bool) -> Features:
    """Return the paper's own measures of each LINK, as one feature."""
    return {"swept": np.sqrt(links["coverage"]) * (links["stability"] if is_tested else UNTESTED)}


def _shares_word(terms: Terms, term: np.ndarray, concept: np.ndarray) -> np.ndarray:
    """Tell which concepts have a word of their term, and some other too."""
    sizes = np.array(list(map(len, terms.lemmas)))
    lemmas = np.fromiter(chain.from_iterable(terms.lemmas), int)
    words = count_pairs(
        np.repeat(np.arange(len(sizes)), sizes), lemmas, (len(sizes), lemmas.max() + 1)
    )
    shared = (words[term] * words[concept]).sum(axis=1)
    return (shared > 0) & (shared < sizes[concept])


def _saturating(counts: np.ndarray, enough: int) -> np.ndarray:
    return np.log1p(np.minimum(counts, enough)) / np.log1p(enough)
