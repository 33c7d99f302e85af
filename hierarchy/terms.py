"""Choose the terms: nouns, adjectives, fixed phrases, and the titles that documents define."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from clustering.text import Gap, fold
from clustering.text.tokens import number_distinct
from hierarchy.lexicon import Lexicon, Mentions
from hierarchy.text import form_keys, is_joined, shifted
from hierarchy.words import ADJECTIVE, FUNCTION, NAME, NOUN, PARTICIPLE, Words

MIN_DOCUMENTS = 3
MAX_SHARE = 0.6  # of the documents; a commoner word says nothing about any of them
MAX_COMMON_TERMS = 30_000
MAX_TITLES = 20_000
MAX_PHRASE = 3
MIN_COHESION = 0.05  # a phrase's share of the uses of its rarest word
_SPELLING_SAMPLES = 9
_IDENTIFIER = re.compile(r"\w[._/@:]\w\w")  # of code, or an address


@dataclass(frozen=True)
class Terms:
    """The terms, most widely used first, and where they stand."""

    names: list[str]
    lemmas: list[tuple[int, ...]]
    documents: np.ndarray  # (terms,) how many mention it
    kind: np.ndarray  # (terms,) NOUN, NAME or ADJECTIVE
    has_head: np.ndarray  # (terms,) whether it is a phrase such as "solar system"
    lexicon: Lexicon
    mentions: Mentions  # all, with "system" inside "solar system"
    outermost: np.ndarray  # (mentions,) true unless inside a longer term


def choose_terms(words: Words, titles: Iterable[tuple[int, int]] = ()) -> Terms:
    """Pick the terms of a text. `titles`, spans of its words, are wanted however rare they are."""
    common = _common_phrases(words)
    defined = (tuple(words.lemma[start:end].tolist()) for start, end in titles)
    candidates = list(dict.fromkeys([*common, *defined]))
    _, mentions = _find(words, candidates)
    spread = count_documents(mentions.term, words.text.document[mentions.start], len(candidates))
    order = np.argsort(-spread, kind="stable")
    order = order[(spread[order] > 0) & (spread[order] <= MAX_SHARE * len(words.text.wholes))]
    is_title = order >= len(common)
    order = order[
        np.where(
            is_title, is_title.cumsum() <= MAX_TITLES, (~is_title).cumsum() <= MAX_COMMON_TERMS
        )
    ]
    lemmas = [candidates[row] for row in order]
    names = _spell(words, *_find(words, lemmas)[1:], lemmas)
    # A name is a term's address, so of "e-mail" and "e mail" only one may stay.
    first = {fold(name): row for row, name in reversed(list(enumerate(names))) if _is_term(name)}
    kept = sorted(first.values())
    lemmas = [lemmas[row] for row in kept]
    lexicon, mentions = _find(words, lemmas)
    return Terms(
        [names[row] for row in kept],
        lemmas,
        spread[order[kept]],
        *_kinds(words, mentions, len(kept)),
        lexicon,
        mentions,
        _outermost(mentions, len(words.kind)),
    )


def _is_term(name: str) -> bool:
    return len(name) > 1 and not _IDENTIFIER.search(name)


def _find(words: Words, terms: list[tuple[int, ...]]) -> tuple[Lexicon, Mentions]:
    lexicon = Lexicon.of(terms, form_keys(words.text.forms), words.form_lemma)
    return lexicon, lexicon.find(words.lemma, words.text.gap)


def count_documents(item: np.ndarray, document: np.ndarray, size: int) -> np.ndarray:
    """Count the documents that each item occurs in."""
    _, first = number_distinct(item.astype(np.uint64) << np.uint64(32) | document.astype(np.uint64))
    return np.bincount(item[first], minlength=size)


def _common_phrases(words: Words) -> list[tuple[int, ...]]:
    """Return the lemmas of the words and noun phrases that several documents use."""
    kind, lemma = words.kind, words.lemma
    noun, joined = np.isin(kind, (NOUN, NAME)), is_joined(words.text.gap)
    telling = ~words.forms_of(words.grammar.fillers) & ~words.among(words.grammar.fillers)
    content = (noun | (kind == ADJECTIVE)) & telling
    modifier = content | (kind == PARTICIPLE) & telling
    begins, ends = ~words.glued, ~shifted(words.glued, 1)
    uses = np.bincount(lemma)
    # "Return" may be a noun now and then; a term is one as a rule.
    mostly_content = np.bincount(lemma, content) >= 0.5 * uses
    single = content & mostly_content[lemma] & begins & ends
    found = _frequent(words, np.flatnonzero(single), 1, uses)
    opens, closes = (modifier, noun) if words.grammar.head_last else (noun, content)
    if words.grammar.head_last and words.grammar.copulas:  # "Andes mountain" needs its "range"
        ends &= ~shifted((kind == NOUN) & joined, 1)
        opens = opens & (noun | shifted(telling, -1, True))  # "most populous city"
    inner = content if words.grammar.head_last else content | words.among(words.grammar.of)
    for length in range(2, MAX_PHRASE + 1):
        fits = opens & begins & shifted(closes & ends & joined, length - 1)
        for step in range(1, length - 1):
            fits &= shifted(inner & joined, step)
        found += _frequent(words, np.flatnonzero(fits), length, uses)
    return found


def _frequent(
    words: Words, starts: np.ndarray, length: int, uses: np.ndarray
) -> list[tuple[int, ...]]:
    """Of the phrases at `starts`, return those that are widespread and hold together."""
    key = np.zeros(len(starts), np.uint64)
    for step in range(length):
        key = key * np.uint64(len(uses)) + words.lemma[starts + step].astype(np.uint64)
    phrase, first = number_distinct(key)
    lemmas = words.lemma[starts[first, None] + np.arange(length)]
    spread = count_documents(phrase, words.text.document[starts], len(first))
    keep = spread >= MIN_DOCUMENTS
    if length > 1:
        count = np.bincount(phrase, minlength=len(first))
        keep &= (spread > MIN_DOCUMENTS) & (count >= MIN_COHESION * uses[lemmas].min(axis=1))
        # "York City" is no term, for it never stands without "New".
        for step, gap_at in ((-1, 0), (length, length)):
            beside = np.clip(starts + step, 0, len(words.lemma) - 1)
            bound = np.isin(words.kind[beside], (NOUN, NAME, ADJECTIVE))
            bound &= is_joined(shifted(words.text.gap, gap_at, Gap.STOP)[starts])
            pair = phrase[bound].astype(np.uint64) << np.uint64(32)
            company, seen = number_distinct(pair | words.lemma[beside[bound]].astype(np.uint64))
            owner = phrase[bound][seen]
            keep[owner[np.bincount(company, minlength=len(seen)) > 0.8 * count[owner]]] = False
    return list(map(tuple, lemmas[keep].tolist()))


def _spell(words: Words, mentions: Mentions, lemmas: list[tuple[int, ...]]) -> list[str]:
    """Return each term as it is usually written, in the singular if that is in use."""
    text = words.text
    opening = text.gap[mentions.start] == Gap.STOP
    is_base = np.array(
        [word == words.lemmas[n] for word, n in zip(words.folded, words.form_lemma, strict=True)]
    )
    head = mentions.start + (mentions.length - 1 if words.grammar.head_last else 0)
    inflected = ~is_base[text.form[head]]
    # "river" has its capital only in names such as "River Thames".
    borrowed = text.capital[head] & (mentions.length == 1) & (words.kind[head] == NOUN)
    inflected &= ~text.capital[head] | (mentions.length == 1)  # "Rocky Mountains"
    grade = 4 * inflected + 2 * opening + borrowed
    shuffled = np.random.default_rng(0).permutation(len(grade))
    order = np.lexsort((shuffled, grade, mentions.term))
    bounds = np.searchsorted(mentions.term[order], np.arange(len(lemmas) + 1))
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
    edges = np.searchsorted(mentions.term[sample], np.arange(len(lemmas) + 1)).tolist()
    return [Counter(written[a:b]).most_common(1)[0][0] for a, b in pairwise(edges)]


def _kinds(words: Words, mentions: Mentions, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the class of each term's head, and whether that head names what the term is."""
    head = mentions.start + (mentions.length - 1 if words.grammar.head_last else 0)
    kinds = np.array([NOUN, NAME, ADJECTIVE], np.uint8)
    votes = [np.bincount(mentions.term, words.kind[head] == kind, size) for kind in kinds]
    kind = kinds[np.argmax(votes, axis=0)]
    plain = (mentions.length > 1) & (words.kind[head] == NOUN)
    if words.grammar.head_last:  # not "history of art", nor "X-ray"
        plain &= (words.kind[head - 1] != FUNCTION) & (words.text.gap[head] == Gap.SPACE)
        plain &= words.kind[np.minimum(mentions.start + 1, head)] != FUNCTION
    return kind, np.bincount(mentions.term, plain, size) > np.bincount(mentions.term) / 2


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
