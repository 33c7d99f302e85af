"""Choose the terms: nouns, adjectives, fixed phrases, and the titles that documents define."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.text import fold
from clustering.text.word_classes import ADJECTIVE, NAME, NOUN
from hierarchy.correlation import count_pairs
from hierarchy.lexicon import LemmaTrie, Mentions
from hierarchy.phrases import common_phrases, count_spread
from hierarchy.spelling import spell
from hierarchy.text import cased_keys
from hierarchy.usage import Usage, find_usage, heads, share
from hierarchy.variants import find_abbreviations, in_order, unite
from hierarchy.words import Lemmas, Words

MAX_SHARE = 0.6  # of the sections; a commoner word says nothing about any of them
MAX_COMMON = 30_000
MAX_TITLES = 20_000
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
    usage: Usage
    lexicon: LemmaTrie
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
    keys = cased_keys(words.text.forms)
    mentions = LemmaTrie.of(candidates, keys, words.form_lemma).find(words.lemma, words.text.gap)
    spread = count_spread(mentions.term, words.text.section[mentions.start], len(candidates))
    # A film may be called "Her" or "2012", but those words seldom mean the film.
    is_word = np.isin(words.kind[heads(words, mentions)], (NOUN, NAME, ADJECTIVE))
    wanted = share(mentions, is_word | (mentions.length > 1), len(candidates)) > 0.5
    wanted &= spread <= MAX_SHARE * words.text.sections

    order = np.argsort(-spread, kind="stable")
    order = order[wanted[order]]
    is_title = order >= len(common)
    fits = np.where(is_title, is_title.cumsum() <= MAX_TITLES, (~is_title).cumsum() <= MAX_COMMON)
    order = order[fits]
    mentions = mentions.renumbered(order, len(candidates))
    names = spell(words, mentions, len(order))

    # A name is a term's address, so of two that fold alike only the first may stay.
    rows = reversed(range(len(names)))
    kept = sorted({fold(names[r]): r for r in rows if _is_term(names[r], words)}.values())
    mentions = mentions.renumbered(np.array(kept, int), len(order))
    lemmas = [candidates[row] for row in order[kept]]
    names, spread = [names[row] for row in kept], spread[order[kept]]
    usage = find_usage(words, mentions, lemmas, spread)

    # So far each variant has been a term. Now the most used of each speaks for the others.
    same, text = unite(words, lemmas, abbreviations), words.text
    sections = count_spread(same[mentions.term], text.section[mentions.start], len(same))
    variants = in_order(same, sections, spread, [term in abbreviations for term in lemmas])
    chief, number = [rows[0] for rows in variants], np.zeros(len(same), np.int32)
    number[same[chief]] = np.arange(len(chief))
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
        aliases=[tuple(names[row] for row in rows[1:]) for rows in variants],
        lemmas=chosen,
        numbers=numbers,
        modifier=np.where(modifier == np.arange(len(chief)), -1, modifier),
        stems=np.array([hash(tuple(map(stem.get, term))) for term in chosen], np.int64),
        all_sections=text.sections,
        sections=sections[same[chief]],
        documents=count_spread(mentions.term, text.document[mentions.start], len(chief)),
        uses=np.minimum(sections[same[chief]], sentences / variety),
        lexicon=LemmaTrie.of(lemmas, keys, words.form_lemma, number),
        mentions=mentions,
        outermost=_outermost(mentions, len(words.kind)),
        usage=Usage(*(column[chief] for column in usage)),
    )


def _is_term(name: str, words: Words) -> bool:
    """Refuse identifiers, and titles such as "The Age" that are mostly ordinary words."""
    first, *rest = name.split()
    is_ordinary = rest and name.islower() and fold(first) in words.text.language.stop_words
    return len(name) > 1 and not is_ordinary and not _IDENTIFIER.search(name)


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
