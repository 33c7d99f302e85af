"""The stretches of text that could be labels, and how well each reads where it stands."""

from typing import Any, NamedTuple

import numpy as np

from clustering.content import ASKED, EMPTY, Content
from clustering.suffix_tree import PHRASE_WORDS, SuffixTree
from clustering.text import Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.grammar import grammar_of
from clustering.text.kernels import kernel
from clustering.text.lexicon import PLURAL, VAGUE
from clustering.text.tokens import AFTER_DASH, CAPITAL, NUMERIC
from clustering.text.word_classes import (
    ADJECTIVE,
    ADVERB,
    AND,
    ARTICLE,
    COPULA,
    FUNCTION_WORDS,
    NAME,
    NOUN,
    NUMBER,
    OF,
    PARTICIPLE,
    TAGGERS,
    UNKNOWN,
    VERB,
)

# A plain noun has the merit 1. These multiply it.
FURTHER_WORD = 1.25
FILLER_WORD = 0.7
NAME_HEAD = 0.8  # a kind tells a reader more than a name
NAME_OF_QUERY = 1.25  # but "Monty Python" is what a meaning of "python" is called
UNSURE_HEAD = 0.4  # where no tagger says that it is a noun
MODIFIER = 0.6  # "programming" before "language", in texts that have the whole often enough
POOR = 0.3  # a vague noun, an adjective such as "Greek", the tail of a name, a pile of nouns
CUT_NAME = 0.1  # "Elton" before "John"
# How many results a word counts as, where it says what kind of thing one of them or the query is.
DEFINES, DEFINES_QUERY = 1.0, 1.5
BESIDE_QUERY = 0.3  # "banks of the river"
FEW_RESULTS = 300

PHRASE = np.dtype([("word", "i4"), ("size", "i4"), ("edge", "i4"), ("merit", "f4")])


class Phrases(NamedTuple):
    """Row i has `places[bounds[i]:bounds[i + 1]]`, each a PHRASE of `size` words from `word` on.

    Places with the same `edge` hold the same stems. A merit of 0 rules a place out as a label.
    """

    bounds: np.ndarray
    places: np.ndarray
    edges: int
    kinds: np.ndarray  # (words,) how surely a word says what kind of thing its result is about


def find_phrases(content: Content, tree: SuffixTree) -> Phrases:
    """List every repeated phrase and, in a few snippets that a tagger can read, lone ones."""
    words, at, muted = content.analysis.words, content.at, content.muted
    language = content.analysis.language
    places = np.empty(tree.paths.size, PHRASE)
    bounds, edges = _list(
        places,
        tree.paths,
        tree.edges.edges,
        tree.reach,
        content.bounds,
        words,
        at,
        muted,
        grammar_of(language).head_last,
        language.code in TAGGERS and content.snippets and len(content) <= FEW_RESULTS,
        1.0 if content.snippets else MODIFIER,
    )
    return Phrases(
        bounds, places[: bounds[-1]], edges, _find_kinds(words, at, muted, content.opens)
    )


@kernel
def _list(
    places: np.ndarray,
    paths: np.ndarray,
    edges: int,
    reach: np.ndarray,
    bounds: np.ndarray,
    words: np.ndarray,
    at: np.ndarray,
    muted: np.ndarray,
    head_last: bool,
    lone: bool,
    modifier: float,
) -> tuple[np.ndarray, int]:
    """Fill `places`. A phrase that stands only once gets a new edge, and must be flawless."""
    row_bounds, count = np.zeros(len(bounds), np.int64), 0
    uses = np.zeros(edges, np.int32)
    for word in range(len(paths)):
        uses[paths[word, 0]] += 1 + (muted[word] > 0)
    for row in range(len(bounds) - 1):
        for word in range(bounds[row], bounds[row + 1]):
            first, before = words[at[word]], words[at[word] - 1]
            merit, says = _opening(before, first), False
            opens = first.gap > Gap.SPACE or before.kind in FUNCTION_WORDS
            may_be_lone = lone and opens and not first.marks & IN_TITLE
            for level in range(min(reach[word], PHRASE_WORDS)):
                last, edge = at[word + level], paths[word, level]
                may_be_lone &= uses[paths[word + level, 0]] > 1
                if edge < 0 and not (may_be_lone and merit):
                    break
                if level:
                    left = at[word + level - 1]
                    links = words[left + 1].kind, words[last - 1].kind, last - left - 1
                    merit *= _joint(first, words[left], words[last], links, head_last)
                    for earlier in range(word, word + level):  # "dog dogs puppy puppies"
                        merit *= paths[earlier, 0] != paths[word + level, 0]
                if not muted[word + level]:
                    merit, says = merit * (FURTHER_WORD if says else 1), True
                elif muted[word + level] == EMPTY:
                    merit *= FILLER_WORD
                if not says:
                    continue
                after = words[last + 1 if last + 1 < len(words) else 0]  # word 0 follows a STOP
                closing = _closing(words[last], after)
                whole = merit * closing * _head(first, words[last], level == 0, head_last)
                if muted[word + level] == ASKED and words[last].kind == NAME:
                    whole *= NAME_OF_QUERY
                goes_on = after.gap == Gap.SPACE and after.kind in (NOUN, NAME)
                whole *= modifier if goes_on else 1.0
                if edge < 0:
                    if goes_on or closing < 1 or not whole:
                        continue
                    edge, edges = edges, edges + 1
                place = places[count]
                place.word, place.size, place.edge, place.merit = word, level + 1, edge, whole
                count += 1
        row_bounds[row + 1] = count
    return row_bounds, edges


@kernel
def _one_name(left: Any, right: Any) -> bool:
    return left.marks & right.marks & CAPITAL > 0 and NAME in (left.kind, right.kind)


@kernel
def _opening(before: Any, first: Any) -> float:
    """Rate the start of a phrase, which should be no verb and cut no word or name."""
    if first.kind == VERB or first.marks & NUMERIC:
        return 0.0
    if first.kind in (ADVERB, NUMBER) and not first.marks & CAPITAL:
        return 0.0
    if first.kind == PARTICIPLE and not first.marks & CAPITAL:
        # "an animated film", but not "he played football"
        return 1.0 * (first.gap == Gap.SPACE and before.kind in (ARTICLE, ADJECTIVE, OF))
    if first.gap > Gap.SPACE or before.kind in FUNCTION_WORDS:
        return 1.0
    if first.gap == Gap.JOINED:
        return 0.0
    is_unit = before.marks & NUMERIC and not first.marks & CAPITAL
    return POOR if is_unit or _one_name(before, first) else 1.0


@kernel
def _joint(first: Any, left: Any, right: Any, links: tuple, head_last: bool) -> float:
    """Rate two words as neighbours. `links` has the outer classes and number of words between."""
    named = first.marks & left.marks & right.marks & CAPITAL > 0
    first_link, last_link, between = links
    if between and first_link == AND:  # "Adam and Eve"
        return 1.0 * (between == 1 and named and NAME in (left.kind, right.kind))
    if not between and right.gap == Gap.JOINED:
        return 1.0
    if right.kind in (VERB, ADVERB):
        return 0.0
    if between:  # "Bank of England", "Battle of the Somme"
        fits = first_link == OF and (between == 1 or (between == 2 and last_link == ARTICLE))
        return 1.0 * (fits and (left.kind in (NOUN, NAME, UNKNOWN) or not head_last))
    if right.kind == PARTICIPLE and head_last:
        return 0.0
    if left.marks & NUMERIC and left.gap != Gap.JOINED and not right.marks & CAPITAL:
        return 0.0  # "length of 4093 km"
    if left.kind == NAME and right.kind == UNKNOWN and not head_last:
        return POOR  # more often a verb than an adjective
    # A plural ends its phrase, and so does a noun before a name: "the band Queen".
    ended = left.marks & PLURAL or (left.kind == NOUN and right.kind in (ADJECTIVE, NAME))
    return POOR if ended and head_last and not named else 1.0


@kernel
def _closing(last: Any, after: Any) -> float:
    """Rate the end of a phrase, which should cut no word or name."""
    if after.gap == Gap.JOINED:
        return 0.0
    goes_on = after.gap == Gap.SPACE and after.kind not in FUNCTION_WORDS
    return CUT_NAME if goes_on and _one_name(last, after) else 1.0


@kernel
def _head(first: Any, last: Any, alone: bool, head_last: bool) -> float:
    """Rate a phrase by the word that says what it is."""
    if last.kind == NUMBER:  # "Apollo 11"
        return NAME_HEAD * (first.marks & CAPITAL > 0 and last.marks & (NUMERIC | CAPITAL) > 0)
    if last.marks & VAGUE and last.kind == UNKNOWN:  # most likely a verb or an adverb
        return 0.0
    kind = last.kind if head_last else first.kind
    merit = POOR if alone and last.marks & VAGUE else 1.0
    if kind == NOUN:
        return merit
    if kind == NAME:
        return merit * NAME_HEAD
    if kind == UNKNOWN:
        return UNSURE_HEAD
    return POOR * (alone and kind == ADJECTIVE and first.marks & CAPITAL > 0)


@kernel
def _find_kinds(
    words: np.ndarray, at: np.ndarray, muted: np.ndarray, opens: np.ndarray
) -> np.ndarray:
    """Weigh the words of "X is a rock band", and more so where X is the query.

    For the query, "X, a rock band" and the title "X (rock band)" count too. Any other word
    beside the query counts a little.
    """
    kinds = np.zeros(len(at), np.float32)
    for word in range(1, len(at)):
        here, behind = words[at[word]], at[word] - at[word - 1]
        of_query = muted[word - 1] == ASKED and 0 < behind <= 3
        if here.gap > Gap.SPACE:
            in_title = here.marks & (IN_TITLE | CAPITAL | AFTER_DASH) == IN_TITLE
            kinds[word] = DEFINES_QUERY * (of_query and in_title and here.gap == Gap.PAUSE)
        elif behind == 1:
            kinds[word] = kinds[word - 1] * (here.kind not in (VERB, ADVERB, PARTICIPLE))
        elif words[at[word] - 1].kind == ARTICLE:
            article = words[at[word] - 1]
            if article.gap == Gap.SPACE and words[at[word] - 2].kind == COPULA:
                kinds[word] = DEFINES_QUERY if of_query else DEFINES
            elif article.gap == Gap.PAUSE and of_query and not article.marks & CAPITAL:
                kinds[word] = DEFINES_QUERY
    for word in range(1, len(at)):
        if not opens[word]:
            kinds[word] += BESIDE_QUERY * (muted[word - 1] == ASKED)
            kinds[word - 1] += BESIDE_QUERY * (muted[word] == ASKED)
    return kinds
