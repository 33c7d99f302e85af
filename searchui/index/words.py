"""The words of many texts as terms: the stems that are searched, and what tells them apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering.text import Gap, Language, Tokens
from clustering.text.tokens import ALL_CAPITALS
from searchui.index.aliases import Aliases, find_aliases
from searchui.index.compounds import Compounds, find_compounds
from searchui.index.fields import SEPARATOR, forms_and_stems, forms_of, lemma_term
from searchui.index.sentences import sentence_breaks
from searchui.index.stream import Stream

# An extent is where a word stands in its text: its length, and below that the last bits of its
# offset. Those are enough for anyone who knows the offset of its passage.
EXTENT_BITS = 16
EXTENT_MASK = 2**EXTENT_BITS - 1


@dataclass(frozen=True)
class IndexedWords:
    """Each stream has a row for each text."""

    tokens: Tokens
    forms: Stream
    lemmas: Stream
    stems: Stream  # with a separator between sentences, and a sentence's aliases at its end
    extents: Stream  # of no terms: in place of each id of `stems`, its extent
    inserted: np.ndarray  # rising: for each of those, the token before which it stands
    marks: Stream  # the `lemma_term` of each alias, and of each word whose form is not its lemma
    compounds: Stream  # whole

    def places(self, words: np.ndarray) -> np.ndarray:
        """Return where some tokens stand in `stems.ids`."""
        return words + self.inserted.searchsorted(words, "right")


def read_words(texts: Sequence[str], language: Language) -> IndexedWords:
    tokens = language.scan(texts)
    compounds = find_compounds(tokens)
    aliases = find_aliases(tokens, compounds, language)
    spelt = forms_and_stems(tokens.forms(), language)
    forms, stems = (Stream(terms, tokens.form, tokens.bounds) for terms in spelt)
    lemmas, marks = stems, _at([], tokens.form[:0], tokens.form[:0], tokens)
    if language.respells:
        lemmas = _lemmas(forms, tokens, language)
        marks = _marks(lemmas, forms, aliases, tokens, language)
    searched = _with_breaks_and_aliases(stems, aliases, tokens, language)
    return IndexedWords(tokens, forms, lemmas, *searched, marks, _wholes(compounds, tokens))


def _at(terms: Sequence[str], ids: np.ndarray, words: np.ndarray, tokens: Tokens) -> Stream:
    """Make a stream of terms that stand at some words, in rising order."""
    return Stream(terms, ids, words.searchsorted(tokens.bounds))


def _wholes(compounds: Compounds, tokens: Tokens) -> Stream:
    numbers: dict[str, int] = {}
    ids = np.array([numbers.setdefault(text, len(numbers)) for text in compounds.written], np.intp)
    return _at(forms_of(list(numbers)), ids, compounds.firsts, tokens)


def _lemmas(forms: Stream, tokens: Tokens, language: Language) -> Stream:
    """A word in capitals may be an acronym, unless its neighbour shouts too."""
    is_loud = (tokens.shape & ALL_CAPITALS > 0) & (tokens.end - tokens.start > 1)
    is_pair = np.append(False, is_loud[1:] & is_loud[:-1])[: len(is_loud)]
    is_pair &= tokens.gap == Gap.SPACE.value
    words = np.flatnonzero(is_loud & ~is_pair & ~np.roll(is_pair, -1))
    loud, numbers = np.unique(tokens.form[words], return_inverse=True)
    ids = tokens.form.copy()
    ids[words] = len(forms.terms) + numbers
    capitals = [forms.terms[form].upper() for form in loud.tolist()]
    return Stream(language.lemmas([*forms.terms, *capitals]), ids, tokens.bounds)


def _marks(
    lemmas: Stream, forms: Stream, aliases: Aliases, tokens: Tokens, language: Language
) -> Stream:
    differs = np.ones(len(lemmas.terms), bool)
    differs[: len(forms.terms)] = list(map(str.__ne__, forms.terms, lemmas.terms))
    words = np.flatnonzero(differs[lemmas.ids])
    marked = [lemmas.terms[row] for row in np.flatnonzero(differs).tolist()]
    ids = np.concatenate([differs.cumsum()[lemmas.ids[words]] - 1, len(marked) + aliases.ids])
    words = np.concatenate([words, aliases.firsts])
    order = words.argsort(kind="stable")
    marked += language.lemmas(forms_of(aliases.spellings))
    return _at(list(map(lemma_term, marked)), ids[order], words[order], tokens)


def _with_breaks_and_aliases(
    stems: Stream, aliases: Aliases, tokens: Tokens, language: Language
) -> tuple[Stream, Stream, np.ndarray]:
    """An alias stands between separators, where it parts no phrase and yet is near its word."""
    breaks, separator = sentence_breaks(tokens), len(stems.terms)
    ends = np.sort(np.concatenate([breaks, tokens.bounds]))
    before = np.concatenate([ends[ends.searchsorted(aliases.lasts, "right")].repeat(2), breaks])
    added = np.full(len(before), separator)
    added[1 : 2 * len(aliases.ids) : 2] = separator + 1 + aliases.ids
    terms = [*stems.terms, SEPARATOR, *forms_and_stems(aliases.spellings, language)[1]]
    extents = np.zeros(len(before), np.uint32)
    extents[1 : 2 * len(aliases.ids) : 2] = _extents(
        tokens.start[aliases.firsts], tokens.end[aliases.lasts]
    )
    order = before.argsort(kind="stable")
    before = before[order]
    bounds = tokens.bounds + before.searchsorted(tokens.bounds, "right")
    ids = np.insert(stems.ids, before, added[order])
    extents = np.insert(_extents(tokens.start, tokens.end), before, extents[order])
    return Stream(terms, ids, bounds), Stream([], extents, bounds), before


def _extents(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    return ((ends - starts) << EXTENT_BITS | starts & EXTENT_MASK).view(np.uint32)
