"""The words that count: those of each distinct result, in an order that is not the caller's."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustering.prepare.boilerplate import BOILERPLATE, CONTENT, find_roles
from clustering.prepare.copies import find_originals
from clustering.prepare.holders import count_holders
from clustering.prepare.word_rules import stems_of
from clustering.text import Analysis, Gap
from clustering.text.analysis import IN_TITLE
from clustering.text.hashing import find_slot, index_keys
from clustering.text.kernels import kernel
from clustering.text.lexicon import MUTED
from clustering.text.tokens import CAPITAL
from clustering.text.word_classes import ARTICLE, COPULA, NAME, NUMBER

# A word that nearly all results hold is as good as a word of the query.
UBIQUITY, UBIQUITY_RESULTS = 0.9, 10
STOCK_SHARE = 0.1  # of the results, for a word of their boilerplate to be muted in the others
# Why a word is muted. It stays in phrases, but ties and labels nothing by itself.
ASKED, EMPTY = 1, 2
SNIPPET_WORDS = 22  # of content: a web snippet has about so many
NAMED_SHARE = 0.3  # an ambiguous name mostly has over 0.4, and a common noun under 0.2


class Numbering(NamedTuple):
    """The content words' stems, the `term` of each from 0 to `terms`, and a table to find them."""

    slots: np.ndarray
    stems: np.ndarray
    term: np.ndarray
    terms: int


class ContentWords(NamedTuple):
    """The arrays of a Content as kernels take them, with the words of its analysis."""

    analysed: np.ndarray
    bounds: np.ndarray
    at: np.ndarray
    term: np.ndarray
    muted: np.ndarray


@dataclass(frozen=True)
class Content:
    """Row i is the result at `positions[i]`, and has the words `bounds[i]:bounds[i + 1]`."""

    analysis: Analysis
    positions: np.ndarray  # (rows,)
    originals: np.ndarray  # (results,) the position of the result that stands for each
    bounds: np.ndarray  # (rows + 1,)
    at: np.ndarray  # (words,) place in analysis.words
    numbering: Numbering
    opens: np.ndarray  # (words,) whether punctuation stands before it
    muted: np.ndarray  # (words,) 0, ASKED or EMPTY
    searched: bool  # whether most rows hold one word of the query

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def term(self) -> np.ndarray:
        """Each word's stem, numbered from 0."""
        return self.numbering.term

    @property
    def terms(self) -> int:
        """How many stems there are."""
        return self.numbering.terms

    @cached_property
    def words(self) -> ContentWords:
        """The arrays, for a kernel."""
        return ContentWords(self.analysis.words, self.bounds, self.at, self.term, self.muted)

    @property
    def query_is_name(self) -> bool:
        """Whether the results treat the query as the name of something."""
        return _named_share(self.words, self.analysis.language.code != "de") > NAMED_SHARE

    @property
    def brevity(self) -> float:
        """1 for snippets, falling towards 0 for texts long enough to repeat whole phrases."""
        return min(1.0, SNIPPET_WORDS * len(self) / max(len(self.term), 1)) ** 2

    @property
    def snippets(self) -> bool:
        """Whether the results are short."""
        return self.brevity > 0.5

    @cached_property
    def copies(self) -> dict[int, list[int]]:
        """The positions of the near copies of each result that has any."""
        found: dict[int, list[int]] = {}
        for position in np.flatnonzero(self.originals != np.arange(len(self.originals))).tolist():
            found.setdefault(int(self.originals[position]), []).append(position)
        return found


def select_content(analysis: Analysis, query: str) -> Content:
    """Drop function words, boilerplate and copies, and mute the query's words."""
    asked = stems_of([query], analysis.language)[0] if query else np.empty(0, np.uint64)
    words, bounds = analysis.words, analysis.bounds
    order = np.array(sorted(range(len(analysis)), key=analysis.documents.__getitem__), np.int64)
    roles = find_roles(words, bounds)
    originals = find_originals(words, bounds, roles, order)
    positions = order[originals[order] == order]
    row_bounds, at, stems, opens = _gather(words, bounds, roles, positions)
    slots, term, first = index_keys(stems)
    numbering = Numbering(slots, stems, term, len(first))
    holders = count_holders(row_bounds, term, len(first))
    stock = _stock_shares(words, bounds, roles, numbering)
    reasons, searched = _reasons(holders, len(positions), stock, terms_of(numbering, asked))
    muted = _mute(words, at, term, reasons)
    return Content(
        analysis, positions, originals, row_bounds, at, numbering, opens, muted, searched
    )


@kernel
def terms_of(numbering: Numbering, stems: np.ndarray) -> np.ndarray:
    """Return the term of each stem, or -1."""
    terms = np.empty(len(stems), np.int32)
    for place, stem in enumerate(stems):
        found = numbering.slots[find_slot(numbering.slots, numbering.stems, stem)]
        terms[place] = numbering.term[found - 1] if found else -1
    return terms


@kernel
def _gather(
    words: np.ndarray, bounds: np.ndarray, roles: np.ndarray, positions: np.ndarray
) -> tuple[np.ndarray, ...]:
    row_bounds = np.zeros(len(positions) + 1, np.int64)
    places, stems = np.empty(len(words), np.int32), np.empty(len(words), np.uint64)
    opens = np.empty(len(words), np.uint8)
    count, paused = 0, True
    for row in range(len(positions)):
        for at in range(bounds[positions[row]], bounds[positions[row] + 1]):
            paused |= words[at].gap >= Gap.PAUSE
            places[count], stems[count], opens[count] = at, words[at].stem, paused
            count += roles[at] == CONTENT
            paused &= roles[at] != CONTENT
        row_bounds[row + 1] = count
    return row_bounds, places[:count], stems[:count], opens[:count]


@kernel
def _stock_shares(
    words: np.ndarray, bounds: np.ndarray, roles: np.ndarray, numbering: Numbering
) -> np.ndarray:
    """Return for each term the share of the results that have it in their boilerplate."""
    places = np.flatnonzero(roles == BOILERPLATE)
    stems = np.empty(len(places), np.uint64)
    for number, at in enumerate(places):
        stems[number] = words[at].stem
    terms = terms_of(numbering, stems)
    return count_holders(np.searchsorted(places, bounds), terms, numbering.terms) / (
        len(bounds) - 1
    )


@kernel
def _reasons(
    holders: np.ndarray, rows: int, stock: np.ndarray, asked: np.ndarray
) -> tuple[np.ndarray, bool]:
    """Return why each term is muted, if it is, and whether most rows hold one that was asked."""
    most = max(int(UBIQUITY * rows), UBIQUITY_RESULTS)
    reasons, searched = np.zeros(len(holders), np.uint8), False
    for term in range(len(holders)):
        # A footer that runs on from a result's last sentence is not found there, but elsewhere.
        share = holders[term] / rows
        if stock[term] >= max(STOCK_SHARE, min(share, UBIQUITY - share)):
            reasons[term] = EMPTY
        elif holders[term] >= most:
            reasons[term] = ASKED
    for term in asked:
        if term >= 0:
            searched |= 2 * holders[term] > rows
            reasons[term] = ASKED
    return reasons, searched


@kernel
def _mute(words: np.ndarray, at: np.ndarray, term: np.ndarray, reasons: np.ndarray) -> np.ndarray:
    muted = np.empty(len(term), np.uint8)
    for word in range(len(term)):
        empty = words[at[word]].marks & MUTED or words[at[word]].kind == NUMBER
        muted[word] = reasons[term[word]] or (EMPTY if empty else 0)
    return muted


@kernel
def _named_share(content: ContentWords, capitals_mark_names: bool) -> float:
    """Return the share of the query's uses in running text that name something, or define it."""
    words, named, uses = content.analysed, 0, 0
    for word in np.flatnonzero(content.muted == ASKED):
        at = content.at[word]
        defined = at + 2 < len(words) and words[at + 1].kind == COPULA
        defined = defined and words[at + 2].kind == ARTICLE
        # Titles and the starts of sentences have capitals anyway.
        if defined or not (words[at].marks & IN_TITLE or words[at].gap == Gap.STOP):
            capital = words[at].marks & CAPITAL > 0 and capitals_mark_names
            named, uses = named + (defined or capital or words[at].kind == NAME), uses + 1
    return named / max(uses, 1)
