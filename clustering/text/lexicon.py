"""What is known of a language's common words, worked out once and looked up by hash."""

from functools import cache

import numpy as np
import stopwordsiso

from clustering.text.compiled import Arrays, kept
from clustering.text.folding import fold, fold_all
from clustering.text.grammar import grammar_of
from clustering.text.hashing import KeyTable
from clustering.text.languages import LANGUAGES, MAX_RARITY, Language, get_language
from clustering.text.tokens import Tokens, hash_words
from clustering.text.weak_labels import weak_labels
from clustering.text.word_classes import (
    FUNCTION,
    NOUN,
    TAGGERS,
    UNKNOWN,
    plural_nouns,
    usual_classes,
)

RARITY_STEPS = 60
# Bits that join those of Tokens.shape. A vague word may tie results, but labels none by itself.
# A hollow one adds nothing to a longer label either. A muted one stays in phrases, but ties and
# labels nothing by itself.
MUTED, VAGUE, PLURAL, HOLLOW = 32, 64, 256, 512

MEANING = np.dtype(
    [
        ("stem", "<u8"),
        ("rarity", "u1"),
        ("stop", "?"),
        ("kind", "u1"),
        ("second_kind", "u1"),
        ("marks", "u2"),
        ("foreign", "u8"),  # a bit for each of LANGUAGES in which this is a stop word
        ("telling", "u8"),  # those of the bits that it is evidence for
    ]
)
# Their stop words are often quoted, as in "Casa de las Flores".
_QUOTED = ("en", "de", "es", "fr", "it", "nl", "pt", "sv")
_RARE = 3.0


class Lexicon:
    """`meanings` has a row for each of `forms`, and a last one for every other word."""

    def __init__(self, language: Language) -> None:
        self.language = language
        tables = kept(f"lexicon-{language.code}", lambda: _tabulate(language))
        self.forms, self.meanings = KeyTable(tables["forms"]), tables["meanings"].view(MEANING)

    def describe(self, tokens: Tokens) -> np.ndarray:
        """Return the MEANING of each form."""
        rows = self.forms.rows(tokens.form_hashes)
        unknown = (rows < 0).nonzero()[0]
        if not len(unknown):
            return self.meanings.take(rows)
        written = tokens.forms(unknown)
        folded, letters = fold_all(written), "".join(written)
        if not letters.isascii() or "`" in letters:  # or else folding changed no hash
            rows[unknown] = self.forms.rows(hash_words(folded))
        meanings = self.meanings.take(rows)
        meanings["stem"][unknown] = hash_words(self.language.stems(folded))
        return meanings


lexicon_of = cache(Lexicon)


def _tabulate(language: Language) -> Arrays:
    classes = usual_classes(language)
    hollow = _hollow_words(language)
    vague = hollow | _with_plurals(grammar_of(language).vague.split())
    foreign = _foreign_stop_words(language)
    forms = [*dict.fromkeys([*language.frequencies, *language.rarities, *classes])]
    forms += foreign.keys() - forms
    folded = fold_all(forms)
    rarities, plurals = language.rarities, plural_nouns(language)
    default = (NOUN, NOUN) if language.code in TAGGERS else (UNKNOWN, UNKNOWN)
    quoted = set().union(*(get_language(code).stop_words for code in _QUOTED))
    for word in quoted - language.stop_words:
        if _is_rare(word, language):
            classes[word] = FUNCTION, FUNCTION

    stems = hash_words(language.stems(folded)).tolist()
    rows = [
        (
            stem,
            round(rarities.get(word, MAX_RARITY) * RARITY_STEPS),
            word in language.stop_words,
            *classes.get(word, default),
            VAGUE * (word in vague) | PLURAL * (word in plurals) | HOLLOW * (word in hollow),
            *foreign.get(word, (0, 0)),
        )
        for word, stem in zip(folded, stems, strict=True)
    ]
    unknown = (0, round(MAX_RARITY * RARITY_STEPS), False, *default, 0, 0, 0)
    return {"forms": hash_words(forms), "meanings": np.array([*rows, unknown], MEANING)}


def _hollow_words(language: Language) -> set[str]:
    words = weak_labels(language)
    if language.code not in TAGGERS:  # the long lists hold many verbs and adverbs
        words += stopwordsiso.stopwords(language.code)
    return _with_plurals(words)


def _with_plurals(words: list[str]) -> set[str]:
    return set(fold_all([word + ending for word in words for ending in ("", "s", "es")]))


def _foreign_stop_words(language: Language) -> dict[str, tuple[int, int]]:
    """Return `foreign` and `telling` for each word. In a long list, only a rare word tells."""
    bits: dict[str, tuple[int, int]] = {}
    for place, code in enumerate(LANGUAGES):
        short = code in _QUOTED
        words = get_language(code).stop_words if short else map(fold, stopwordsiso.stopwords(code))
        for word in words if code != language.code else ():
            foreign, telling = bits.get(word, (0, 0))
            bits[word] = (
                foreign | 1 << place,
                telling | (short or _is_rare(word, language)) << place,
            )
    return bits


def _is_rare(word: str, language: Language) -> bool:
    return language.rarities.get(word, MAX_RARITY) > _RARE and not word.isdigit()
