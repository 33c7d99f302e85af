"""Classes and lemmas of words, in the languages that HanTa's tagger knows."""

import re

import numpy as np

from clustering.text import fold
from clustering.text.grammar import Grammar
from clustering.text.word_classes import (
    ADJECTIVE,
    ADVERB,
    FUNCTION,
    FUNCTION_WORDS,
    NAME,
    NOUN,
    NUMBER,
    PARTICIPLE,
    UNKNOWN,
    VERB,
    class_of,
    tagger,
)
from hierarchy.text import Text, among, is_joined, shifted
from hierarchy.untagged import lemmatize_all

_GERUND = "VVG"
_GUESSED = (VERB, PARTICIPLE, ADJECTIVE, ADVERB)
_ENDING = re.compile(r"(?:[^s]s|ed)$")
# The tagger is slow on words that it does not know, and one with fewer uses is no term.
_MIN_TAGGED = 3
_SELDOM = 0.05  # of a word's uses


def tag_words(
    text: Text, grammar: Grammar, folded: list[str], usual: dict[int, str], form_kind: np.ndarray
) -> np.ndarray:
    """Return each word's class, where the analyzer has a tagger."""
    is_german = text.language.code == "de"
    if is_german:  # there all nouns have capitals
        is_name = np.bincount(text.form, text.kind == NAME) > np.bincount(text.form) / 2
        form_kind[np.isin(form_kind, (NOUN, NAME))] = NOUN
        form_kind[is_name] = NAME
    # The whole collection tells a name better than one capital does: "River Thames".
    open_class = np.isin(text.kind, (NOUN, NAME, UNKNOWN)) | (form_kind == NUMBER)[text.form]
    kind = np.where(open_class, form_kind[text.form], text.kind)
    # A capital does not make a noun of "Provides" or "Full".
    for each in _GUESSED:
        mostly = np.bincount(text.form, ~text.capital * np.where(kind == each, 1, -1)) > 0
        kind[(text.kind == NAME) & (kind == NOUN) & mostly[text.form] & (not is_german)] = each
    kind[np.isin(kind, FUNCTION_WORDS)] = FUNCTION
    if is_german:  # an unknown word without a capital can at most describe a noun
        kind[(kind == NOUN) & ~text.capital] = PARTICIPLE
    kind[(kind != ADJECTIVE) & (form_kind == NAME)[text.form]] = NAME

    # "Of maize." shows a noun, whatever its ending says.
    leads = among(text, folded, f"{grammar.definite} {grammar.of}") | (kind == ADJECTIVE)
    ends = ~shifted(np.isin(kind, (NOUN, NAME, ADJECTIVE)) & is_joined(text.gap), 1)
    as_noun = np.bincount(text.form, shifted(leads, -1) & is_joined(text.gap) & ends)
    model, nouns = tagger(text.language.code), np.bincount(text.form, kind == NOUN)
    guessed = np.full(len(folded), NOUN, np.uint8)
    for row, word in usual.items():
        is_doubtful = nouns[row] >= _MIN_TAGGED and as_noun[row] < _SELDOM * nouns[row]
        if is_doubtful and word not in model.cache and _may_inflect(text, word, folded[row]):
            tag = next((tag for tag, _ in model.tag_word(word.removesuffix("'s"))), _GERUND)
            if class_of(tag) in _GUESSED and tag != _GERUND:
                guessed[row] = class_of(tag)
    kind = np.where(kind == NOUN, guessed[text.form], kind)
    if text.language.code == "en":
        kind[_ends_compound(text, folded, kind)] = NOUN
    return kind


def _ends_compound(text: Text, folded: list[str], kind: np.ndarray) -> np.ndarray:
    """Find "pass" in "boarding pass": after a singular, a verb would have an ending."""
    has_ending = np.array([bool(_ENDING.search(word)) for word in folded], bool)[text.form]
    follows = shifted((kind == NOUN) & ~has_ending, -1) & is_joined(text.gap) & (kind == VERB)
    count, model = np.bincount(text.form, follows & ~has_ending), tagger("en")
    usual = (count >= _MIN_TAGGED) & (count > np.bincount(text.form) / 2)
    nouns = {
        folded[row] + ending
        for row in np.flatnonzero(usual)
        if any(class_of(tag) == NOUN for tag, _ in model.tag_word(folded[row]))
        for ending in ("", "s", "es")
    }
    return follows & np.array([word in nouns for word in folded], bool)[text.form]


def _may_inflect(text: Text, word: str, folded: str) -> bool:
    """The tagger finds an ending in any unknown word, but "networkx" has none."""
    is_known = folded in text.language.rarities
    return len(word) > 2 and (is_known or word.endswith(("s", "n", "e", "ed", "ly")))


def tagged_lemmas(
    text: Text, folded: list[str], usual: dict[int, str], kind: np.ndarray
) -> dict[int, str]:
    """Return the lemmas of the forms that are used as nouns or adjectives."""
    model, inflected = tagger(text.language.code), {}
    nouns, adjectives = (np.bincount(text.form, kind == each) for each in (NOUN, ADJECTIVE))
    for row, word in usual.items():
        uses = nouns[row] + adjectives[row]
        if not uses or not _may_inflect(text, word, folded[row]):
            continue
        if uses < _MIN_TAGGED and word not in model.cache:
            inflected[row] = word, word
            continue
        wanted = NOUN if nouns[row] >= adjectives[row] else ADJECTIVE
        if tag := next((tag for tag, _ in model.tag_word(word) if class_of(tag) == wanted), None):
            inflected[row] = word, model.analyze(word, tag)[0]
    # A lemma that the collection never uses may be the tagger's guess.
    others = set(folded)
    sure = {row: b for row, (a, b) in inflected.items() if a != b and fold(b) in others}
    unsure = {row: word for row, (word, _) in inflected.items() if row not in sure}
    # A noun is no form of an adjective.
    describing = np.bincount(text.form, np.where(kind == ADJECTIVE, 1, -1)) > 0
    taken = {folded[row] for row in np.flatnonzero(describing)}
    lemmas = (lemmatize_all(text, unsure) | sure).items()
    return {row: lemma for row, lemma in lemmas if describing[row] or lemma not in taken}
