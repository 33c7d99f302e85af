"""The stretches of text that could be labels, and how well each reads where it stands."""

from typing import Any, NamedTuple

import numpy as np

from clustering.graph.suffix_tree import SuffixTree
from clustering.prepare.content import ASKED, EMPTY, Content, ContentWords
from clustering.text import Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.grammar import grammar_of
from clustering.text.kernels import kernel
from clustering.text.lexicon import HOLLOW, PLURAL, VAGUE
from clustering.text.tokens import CAPITAL, NUMERIC
from clustering.text.word_classes import (
    ADJECTIVE,
    ADVERB,
    AND,
    ARTICLE,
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
LONE = 0.7  # a phrase that stands only once
LINKED = 0.85  # by "of" or "and"
FILLER_WORD = 0.7  # a word that adds nothing
NAME_HEAD = 0.8  # a kind tells a reader more than a name
UNSURE_HEAD = 0.4  # where no tagger says that it is a noun
MODIFIER = 0.6  # "programming" before "language", in texts that have the whole often enough
POOR = 0.3  # a vague noun, an adjective such as "Greek", the tail of a name, a pile of nouns
CUT_NAME = 0.1  # "Elton" before "John"
FEW_RESULTS = 300  # more have enough repeated phrases

PHRASE = np.dtype(
    [("word", "i4"), ("size", "i4"), ("edge", "i4"), ("merit", "f4"), ("asked", "i4")]
)


class Phrases(NamedTuple):
    """Row i has `places[bounds[i]:bounds[i + 1]]`, each a PHRASE of `size` words from `word` on.

    Places with the same `edge` hold the same stems, and `asked` ones a word of the query. A merit
    of 0 rules a place out as a label.
    """

    bounds: np.ndarray
    places: np.ndarray
    edges: int


class _Style(NamedTuple):
    head_last: bool  # "solar system", against "sistema solar"
    lone: bool  # whether a phrase that stands only once is listed
    modifier: float  # the merit of a phrase that stops short of its noun


def find_phrases(content: Content, tree: SuffixTree) -> Phrases:
    """List every repeated phrase and, in a few snippets that a tagger can read, lone ones."""
    language = content.analysis.language
    style = _Style(
        grammar_of(language).head_last,
        language.code in TAGGERS and content.snippets and len(content) <= FEW_RESULTS,
        1.0 if content.snippets else MODIFIER,
    )
    return _list(tree.paths, tree.edges.edges, tree.reach, content.words, style)


@kernel
def _list(
    paths: np.ndarray, edges: int, reach: np.ndarray, content: ContentWords, style: _Style
) -> Phrases:
    """A phrase that stands only once gets a new edge, and must end where its noun phrase does."""
    words, bounds, at, _, muted = content
    head_last, lone, modifier = style
    places, row_bounds, count = np.empty(paths.size, PHRASE), np.zeros(len(bounds), np.int64), 0
    uses = np.zeros(edges, np.int32)
    cuts_query = np.zeros(len(paths) + 1, np.bool_)  # a cut before the word: "Medal of | Honor"
    for word in range(len(paths)):
        uses[paths[word, 0]] += 1 + (muted[word] > 0)
        cuts_query[word + 1] = muted[word] == ASKED and reach[word] > 1 and muted[word + 1] == ASKED
    for row in range(len(bounds) - 1):
        for word in range(bounds[row], bounds[row + 1]):
            first, before = words[at[word]], words[at[word] - 1]
            merit = _opening(before, first) * (CUT_NAME if cuts_query[word] else 1.0)
            opens = first.gap > Gap.SPACE or before.kind in FUNCTION_WORDS
            may_be_lone = lone and opens and not first.marks & IN_TITLE
            says = asked = False
            for end in range(word, word + reach[word]):
                last, edge = at[end], paths[word, end - word]
                may_be_lone &= uses[paths[end, 0]] > 1
                if not merit or (edge < 0 and not may_be_lone):
                    break
                if end > word:
                    left = at[end - 1]
                    links = words[left + 1].kind, words[last - 1].kind, last - left - 1
                    merit *= _joint(first, words[left], words[last], links, head_last)
                    for earlier in range(word, end):  # "dog dogs puppy puppies"
                        merit *= paths[earlier, 0] != paths[end, 0]
                if muted[end] == EMPTY or (end > word and words[last].marks & HOLLOW):
                    merit *= FILLER_WORD
                says, asked = says or not muted[end], asked or muted[end] == ASKED
                after = words[last + 1 if last + 1 < len(words) else 0]  # word 0 follows a STOP
                closing = CUT_NAME if cuts_query[end + 1] else _closing(words[last], after)
                goes_on = _goes_on(after, head_last)
                if not says or (edge < 0 and (goes_on or closing < 1)):
                    continue
                head_asked = muted[end if head_last else word] == ASKED
                whole = _head(first, words[last], end == word, head_last, head_asked)
                whole *= merit * closing * (modifier if goes_on else 1.0)
                if edge < 0:
                    edge, edges, whole = edges, edges + 1, whole * LONE
                place = places[count]
                place.word, place.size, place.edge = word, end - word + 1, edge
                place.merit, place.asked = whole, asked
                count += whole > 0
        row_bounds[row + 1] = count
    return Phrases(row_bounds, places[:count], edges)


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
        return LINKED * (between == 1 and named and NAME in (left.kind, right.kind))
    if not between and right.gap == Gap.JOINED:
        return 1.0
    if right.kind in (VERB, ADVERB):
        return 0.0
    if between:  # "Bank of England", "Battle of the Somme"
        fits = first_link == OF and (between == 1 or (between == 2 and last_link == ARTICLE))
        return LINKED * (fits and (left.kind in (NOUN, NAME, UNKNOWN) or not head_last))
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
    if goes_on and last.kind == NAME and after.marks & NUMERIC:  # "Apollo" before "11"
        return POOR
    return CUT_NAME if goes_on and _one_name(last, after) else 1.0


@kernel
def _goes_on(after: Any, head_last: bool) -> bool:
    """Tell whether the word after a phrase may be the noun that it only describes."""
    noun = after.kind in (NOUN, NAME) or (after.kind == UNKNOWN and head_last)
    return noun and after.gap == Gap.SPACE


@kernel
def _head(first: Any, last: Any, alone: bool, head_last: bool, asked: bool) -> float:
    """Rate a phrase by the word that says what it is. If that was `asked`, it is likely a noun."""
    if last.kind == NUMBER:  # "Apollo 11"
        return NAME_HEAD * (first.marks & CAPITAL > 0 and last.marks & (NUMERIC | CAPITAL) > 0)
    if last.marks & VAGUE and last.kind == UNKNOWN:  # most likely a verb or an adverb
        return 0.0
    kind = last.kind if head_last else first.kind
    merit = POOR if alone and last.marks & VAGUE else 1.0
    if kind == NOUN or (kind == UNKNOWN and asked):
        return merit
    if kind == NAME:
        return merit * NAME_HEAD
    if kind == UNKNOWN:
        return UNSURE_HEAD
    return POOR * (alone and kind == ADJECTIVE and first.marks & CAPITAL > 0)
