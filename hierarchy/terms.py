"""Choose the terms: nouns, adjectives, fixed phrases, and the titles that documents define."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from clustering.text import Gap, fold
from clustering.text.analysis import form_keys
from clustering.text.lexicon import RARITY_STEPS
from clustering.text.word_classes import ADJECTIVE, FUNCTION, NAME, NOUN
from hierarchy.correlation import count_pairs
from hierarchy.lexicon import Lexicon, Mentions
from hierarchy.phrases import common_phrases, count_spread
from hierarchy.text import is_joined, shifted
from hierarchy.variants import find_abbreviations, unite
from hierarchy.words import Lemmas, Words

MAX_SHARE = 0.6  # of the sections; a commoner word says nothing about any of them
MAX_COMMON = 30_000
MAX_TITLES = 20_000
# An abbreviation names its term if it is so many times as common as the words: "SQL".
_ABBREVIATION_ODDS = 4
# Shares of a term's mentions.
_MAX_BOUND, _MAX_BOUND_NAME = 0.88, 0.7  # "heart" mostly describes a noun, but "ventricular" always
_PLURAL_PHRASE = 0.75  # "visual analytics"
_SPELLING_SAMPLES = 9
_IDENTIFIER = re.compile(r"\w[._/@:]\w\w")  # of code, or an address


@dataclass(frozen=True)
class Terms:
    """The terms, most widely used first, and where they stand."""

    names: list[str]
    aliases: list[tuple[str, ...]]  # its abbreviation, and other ways to space it
    lemmas: list[Lemmas]  # of its name
    numbers: dict[Lemmas, int]  # of names and aliases
    sections: np.ndarray  # (terms,) how many mention it
    documents: np.ndarray  # (terms,)
    uses: np.ndarray  # (terms,) its sections, but no more than its different sentences
    kind: np.ndarray  # (terms,) NOUN, NAME or ADJECTIVE
    has_head: np.ndarray  # (terms,) whether it is a phrase such as "solar system"
    is_fragment: np.ndarray  # (terms,) whether it seldom stands by itself, as "San" or "Bessel"
    is_measure: np.ndarray  # (terms,) whether it mostly has a number, as "km" and "October" do
    lexicon: Lexicon
    plural: np.ndarray  # (terms,) the share of its mentions that are inflected
    rarity: np.ndarray  # (terms,) of its head in the language at large
    modifier: np.ndarray  # (terms,) the term that is its word furthest from the head, or -1
    stems: np.ndarray  # (terms,) an id that "cluster" and "clustering" share
    all_sections: int
    mentions: Mentions  # all, with "system" inside "solar system"
    outermost: np.ndarray  # (mentions,) true unless inside a longer term

    def holds(self, place: np.ndarray, places: int | None = None) -> sparse.csr_array:
        """Return which places mention which terms, given each word's section or document."""
        shape = places or self.all_sections, len(self.names)
        return count_pairs(place[self.mentions.start], self.mentions.term, shape).sign()


def choose_terms(words: Words, titles: Iterable[tuple[int, int]] = ()) -> Terms:
    """Pick the terms of a text. `titles`, spans of its words, are wanted however rare they are."""
    common = common_phrases(words)
    defined = (tuple(words.lemma[start:end].tolist()) for start, end in titles)
    abbreviations = find_abbreviations(words)
    common += [abbreviations[short] for short in common if short in abbreviations]
    common = list(dict.fromkeys(common))
    candidates = list(dict.fromkeys([*common, *defined]))
    keys = form_keys(words.text.forms)
    mentions = Lexicon.of(candidates, keys, words.form_lemma).find(words.lemma, words.text.gap)
    spread = count_spread(mentions.term, words.text.section[mentions.start], len(candidates))
    # A film may be called "Her" or "2012", but those words seldom mean the film.
    is_word = np.isin(words.kind[_heads(words, mentions)], (NOUN, NAME, ADJECTIVE))
    wanted = _share(mentions, is_word | (mentions.length > 1), len(candidates)) > 0.5
    wanted &= spread <= MAX_SHARE * words.text.sections

    order = np.argsort(-spread, kind="stable")
    order = order[wanted[order]]
    is_title = order >= len(common)
    fits = np.where(is_title, is_title.cumsum() <= MAX_TITLES, (~is_title).cumsum() <= MAX_COMMON)
    order = order[fits]
    mentions = mentions.renumbered(order, len(candidates))
    names = _spell(words, mentions, len(order))

    # A name is a term's address, so of two that fold alike only the first may stay.
    rows = reversed(range(len(names)))
    kept = sorted({fold(names[r]): r for r in rows if _is_term(names[r], words)}.values())
    mentions = mentions.renumbered(np.array(kept, int), len(order))
    lemmas = [candidates[row] for row in order[kept]]
    names, spread = [names[row] for row in kept], spread[order[kept]]
    kind = _kinds(words, mentions, len(kept))
    bound = _share(mentions, _is_bound(words, mentions), len(kept))
    is_fragment = bound > np.where(kind == NAME, _MAX_BOUND_NAME, _MAX_BOUND)
    is_fragment |= _is_short_form(lemmas, spread)
    head = words.text.form[_heads(words, mentions)]
    plural = _share(mentions, ~words.is_base[head], len(kept))
    rarity = _share(mentions, words.text.forms["rarity"][head], len(kept))
    has_head = _share(mentions, _has_head(words, mentions), len(kept)) > 0.5
    is_measure = _share(mentions, _has_number(words, mentions), len(kept)) > 0.6

    # So far each variant has been a term. Now the most used of each speaks for the others.
    same, text = unite(words, lemmas, abbreviations), words.text
    sections = count_spread(same[mentions.term], text.section[mentions.start], len(same))
    is_short = np.array([term in abbreviations for term in lemmas], bool)
    use = spread / np.where(is_short, _ABBREVIATION_ODDS, 1)
    variants: dict[int, list[int]] = {}
    for row in np.lexsort((-use, same, -sections[same])).tolist():
        variants.setdefault(same[row], []).append(row)
    chief = [rows[0] for rows in variants.values()]
    number = np.zeros(len(same), np.int32)
    number[list(variants)] = np.arange(len(chief))
    number = number[same]
    mentions = mentions._replace(term=number[mentions.term])
    numbers = dict(zip(lemmas, number.tolist(), strict=True))
    stem = dict(zip(words.form_lemma.tolist(), text.forms["stem"].tolist(), strict=True))
    chosen = [lemmas[row] for row in chief]
    outer = (term[:1] if words.grammar.head_last else term[-1:] for term in chosen)
    modifier = np.array([numbers.get(word, -1) for word in outer], int)
    sentences = count_spread(mentions.term, text.sentences()[mentions.start], len(chief))
    # Where all texts follow templates, a repeated sentence is no worse than another.
    variety = min(float(np.median(sentences / sections[same[chief]])), 1) if chief else 1
    return Terms(
        names=[names[row] for row in chief],
        aliases=[tuple(names[row] for row in rows[1:]) for rows in variants.values()],
        lemmas=chosen,
        numbers=numbers,
        plural=plural[chief],
        rarity=rarity[chief] / RARITY_STEPS,
        modifier=np.where(modifier == np.arange(len(chief)), -1, modifier),
        stems=np.array([hash(tuple(map(stem.get, term))) for term in chosen], np.int64),
        all_sections=text.sections,
        sections=sections[same[chief]],
        documents=count_spread(mentions.term, text.document[mentions.start], len(chief)),
        uses=np.minimum(sections[same[chief]], sentences / variety),
        kind=kind[chief],
        has_head=has_head[chief],
        is_fragment=is_fragment[chief],
        is_measure=is_measure[chief],
        lexicon=Lexicon.of(lemmas, keys, words.form_lemma, number),
        mentions=mentions,
        outermost=_outermost(mentions, len(words.kind)),
    )


def _is_term(name: str, words: Words) -> bool:
    """Refuse identifiers, and titles such as "The Age" that are mostly ordinary words."""
    first, *rest = name.split()
    is_ordinary = rest and name.islower() and fold(first) in words.text.language.stop_words
    return len(name) > 1 and not is_ordinary and not _IDENTIFIER.search(name)


def _heads(words: Words, mentions: Mentions) -> np.ndarray:
    return mentions.start + (mentions.length - 1 if words.grammar.head_last else 0)


def _share(mentions: Mentions, holds: np.ndarray, size: int) -> np.ndarray:
    """Return for each term the mean over its mentions, such as the share of which a thing holds."""
    uses = np.bincount(mentions.term, minlength=size)
    return np.bincount(mentions.term, holds, size) / np.maximum(uses, 1)


def _spell(words: Words, mentions: Mentions, size: int) -> list[str]:
    """Return each term as it is usually written, in the singular if that is in use."""
    text = words.text
    opening = text.gap[mentions.start] == Gap.STOP
    head, end = _heads(words, mentions), mentions.start + mentions.length - 1
    # "side effect" has its capitals only in headings, but "Roman Empire" nearly always.
    is_common = _share(mentions, ~text.capital[head], size) > 0.2
    is_word = (mentions.length == 1) & (words.kind[head] == NOUN)
    borrowed = text.capital[head] & (is_word | is_common[mentions.term])
    inflected = ~words.is_base[text.form[head]]
    is_plural = _share(mentions, inflected, size) > _PLURAL_PHRASE
    inflected &= ~is_plural[mentions.term] | (mentions.length == 1)
    inflected &= ~text.capital[head] | (mentions.length == 1) | borrowed  # "Rocky Mountains"
    inflected |= words.possessive[head]
    # "leading edge" has its hyphen only before a noun.
    describes = shifted((words.kind == NOUN) & is_joined(text.gap), 1)[end] & words.glued[end]
    grade = 8 * inflected + 4 * borrowed + 2 * describes + opening
    draw = np.random.default_rng(0).integers(2**20, size=len(grade))
    order = np.argsort(mentions.term.astype(np.int64) << 24 | grade << 20 | draw, kind="stable")
    bounds = np.searchsorted(mentions.term[order], np.arange(size + 1))
    grade = grade[order]
    best = np.repeat(bounds[:-1], np.diff(bounds))
    sample = order[(grade == grade[best]) & (np.arange(len(order)) - best < _SPELLING_SAMPLES)]
    start = mentions.start[sample]
    written = text.written(start, start + mentions.length[sample] - 1)
    seen_small = np.bincount(words.lemma, ~text.capital) > 0
    lower = opening[sample] & (words.kind[start] != NAME) & seen_small[words.lemma[start]]
    lower &= text.language.code != "de"
    written = [
        name.lower() if low and name[1:].islower() else name
        for name, low in zip(written, lower.tolist(), strict=True)
    ]
    edges = np.searchsorted(mentions.term[sample], np.arange(size + 1)).tolist()
    return [Counter(written[a:b]).most_common(1)[0][0] for a, b in pairwise(edges)]


def _kinds(words: Words, mentions: Mentions, size: int) -> np.ndarray:
    kinds, seen = np.array([NOUN, NAME, ADJECTIVE], np.uint8), words.kind[_heads(words, mentions)]
    return kinds[np.argmax([_share(mentions, seen == kind, size) for kind in kinds], axis=0)]


def _has_head(words: Words, mentions: Mentions) -> np.ndarray:
    head = _heads(words, mentions)
    plain = (mentions.length > 1) & (words.kind[head] == NOUN)
    if words.grammar.head_last:  # not "history of art", nor "X-ray"
        plain &= (words.kind[head - 1] != FUNCTION) & (words.text.gap[head] == Gap.SPACE)
        plain &= words.kind[np.minimum(mentions.start + 1, head)] != FUNCTION
    return plain


def _is_bound(words: Words, mentions: Mentions) -> np.ndarray:
    """Tell which mentions only describe a noun, or are part of a name or an identifier."""
    kind, joined = words.kind, is_joined(words.text.gap)
    first, last = mentions.start, mentions.start + mentions.length - 1
    capital = words.text.capital & (kind != FUNCTION)
    in_name = (kind == NAME) & (shifted(capital, -1) & joined | shifted(capital & joined, 1))
    describes = (
        shifted(np.isin(kind, (NOUN, NAME, ADJECTIVE)) & joined, 1) & words.grammar.head_last
    )
    is_glued = words.glued[first] | shifted(words.glued, 1)[last]
    return is_glued | describes[last] | in_name[first] & (mentions.length == 1)


def _has_number(words: Words, mentions: Mentions) -> np.ndarray:
    digit, joined = np.strings.isdigit(words.text.initial), is_joined(words.text.gap)
    before, after = shifted(digit, -1) & joined, shifted(digit & joined, 1)
    return before[mentions.start] | after[mentions.start + mentions.length - 1]


def _is_short_form(lemmas: list[tuple[int, ...]], spread: np.ndarray) -> np.ndarray:
    """Tell which words are nearly always in a text with one phrase: "Agassi", "Andre Agassi"."""
    widest: dict[tuple[int, ...], int] = {}
    for phrase, sections in zip(lemmas, spread.tolist(), strict=True):
        for word in phrase if len(phrase) > 1 else ():
            widest.setdefault((word,), sections)  # the most widely used come first
    return np.array([widest.get(term, 0) for term in lemmas]) > 0.7 * spread


def _outermost(mentions: Mentions, size: int) -> np.ndarray:
    covered = np.zeros(size, bool)
    outermost = np.zeros(len(mentions.term), bool)
    for length in np.unique(mentions.length)[::-1]:
        rows = np.flatnonzero(mentions.length == length)
        places = mentions.start[rows, None] + np.arange(length)
        free = ~covered[places].all(axis=1)
        outermost[rows[free]] = True
        covered[places] = True
    return outermost
