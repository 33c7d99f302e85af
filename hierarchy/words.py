"""The lemma and the class of every word.

HanTa gives the classes of English, German and Dutch, and the lemmas of the last two. Elsewhere
simplemma or the stemmer gives the lemma, and the class is told from the company that a word keeps.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustering.text import Gap, fold
from clustering.text.grammar import Grammar, grammar_of
from clustering.text.lexicon import MUTED
from clustering.text.tokens import ALL_CAPITALS
from clustering.text.word_classes import (
    FUNCTION,
    FUNCTION_WORDS,
    NAME,
    NOUN,
    NUMBER,
    TAGGERS,
)
from hierarchy.tagging import tag_words, tagged_lemmas
from hierarchy.text import Text, among, shifted
from hierarchy.untagged import guess

MAX_LOOKED_UP = 60_000  # a rarer form is its own lemma
MAX_WORD_LENGTH = 40
_MAX_ACRONYM = 8  # letters; a longer word in capitals is only loud
_USUAL_PLURAL = 0.05  # of the singular's uses
# A name has a capital so many times as often as not. Less will do for it to be no common plural.
_NAME_ODDS, _OWN_LEMMA_ODDS = 4, 2

Lemmas = tuple[int, ...]  # of a term's words


@dataclass(frozen=True)
class Words:
    """What grammar adds to a Text."""

    text: Text
    grammar: Grammar
    kind: np.ndarray  # (words,) a class
    lemma: np.ndarray  # (words,) a row of `lemmas`
    lemmas: list[str]  # folded
    form_lemma: np.ndarray  # (forms,)
    folded: list[str]  # (forms,)
    is_base: np.ndarray  # (forms,) whether it is uninflected
    is_acronym: np.ndarray  # (forms,) whether it is written in capitals, as "AIDS" is

    @cached_property
    def glued(self) -> np.ndarray:
        """Tell which words hang on the one before by a mark, as in "two-sided" and "os.path"."""
        text = self.text
        has_mark = text.start > shifted(text.start + text.length, -1)
        return (text.gap == Gap.JOINED) & has_mark & (shifted(self.kind, -1) != FUNCTION)

    @cached_property
    def possessive(self) -> np.ndarray:
        return np.array([word.endswith("'s") for word in self.folded], bool)[self.text.form]

    def among(self, cues: str) -> np.ndarray:
        """Tell which words belong to one of a Grammar's cues."""
        return among(self.text, self.folded, cues)

    def forms_of(self, cues: str) -> np.ndarray:
        """Tell which words are a form of one of a Grammar's nouns."""
        return among(self.text, [self.lemmas[row] for row in self.form_lemma.tolist()], cues)


def read_words(text: Text) -> Words:
    """Lemmatise each distinct form once, and refine the classes by the whole collection."""
    grammar = grammar_of(text.language)
    written = text.written(text.first, text.first)
    folded = list(map(fold, written))
    count = np.bincount(text.form, minlength=len(written))
    # A capital at the start of a sentence says nothing.
    inside = text.gap < Gap.STOP
    capitals = np.bincount(text.form[inside & text.capital], minlength=len(written))
    lower = count - np.bincount(text.form[text.capital], minlength=len(written))
    is_name = capitals > _NAME_ODDS * lower
    is_acronym = np.bincount(text.form, np.where(text.marks & ALL_CAPITALS, 1, -_NAME_ODDS)) > 0
    is_acronym &= text.forms["length"] <= _MAX_ACRONYM
    usual = [w if high else w.lower() for w, high in zip(written, lower == 0, strict=True)]

    form_kind = np.where(is_name, NAME, NOUN).astype(np.uint8)
    form_kind[[not word[:1].isalpha() or len(word) > MAX_WORD_LENGTH for word in folded]] = NUMBER
    form_kind[np.bincount(text.form, np.isin(text.kind, FUNCTION_WORDS)) > count / 2] = FUNCTION
    rows = np.flatnonzero(np.isin(form_kind, (NOUN, NAME)))
    rows = rows[np.argsort(-count[rows], kind="stable")[:MAX_LOOKED_UP]]
    is_tagged = text.language.code in TAGGERS
    common = {row: usual[row] for row in rows.tolist()}
    if is_tagged:
        kind = tag_words(text, grammar, folded, common, form_kind)
    else:
        kind, found = guess(text, grammar, folded, common, form_kind)
    if text.language.respells:  # a word is then just what it is to a search
        found = dict(enumerate(text.language.lemmas(folded)))
    elif is_tagged:
        found = tagged_lemmas(text, folded, common, kind)
    kind[text.marks & MUTED > 0] = FUNCTION  # as in an address

    # "Romans" is a form of "Roman", but "Ceres" is none of "cere", nor "AIDS" of "aid".
    is_proper = (capitals > _OWN_LEMMA_ODDS * lower) & (text.language.code != "de")
    is_proper |= form_kind == NAME
    names = {folded[row] for row in np.flatnonzero(is_proper)}
    bases = [word.removesuffix("'s") for word in folded]
    is_apart = np.zeros(len(folded), bool)
    for row, base in found.items():
        is_plural = base != folded[row] and folded[row].endswith("s")
        if is_plural and (is_acronym[row] or (is_proper[row] and fold(base) not in names)):
            is_apart[row] = True
        else:
            bases[row] = fold(base)
    kind[is_apart[text.form] & (kind == NOUN)] = NAME
    # The lemma of "colour" is "color", but "colours" shows that it is not inflected.
    uses: Counter[str] = Counter()
    for word, times in zip(folded, count.tolist(), strict=True):
        uses[word] += times
    has_plural = np.array([uses[f"{word}s"] for word in folded]) > _USUAL_PLURAL * count
    is_base = np.array([a == b for a, b in zip(bases, folded, strict=True)]) | has_plural
    numbers: dict[str, int] = {}
    form_lemma = np.array([numbers.setdefault(name, len(numbers)) for name in bases], np.int32)
    lemma = form_lemma[text.form]
    return Words(text, grammar, kind, lemma, list(numbers), form_lemma, folded, is_base, is_acronym)
