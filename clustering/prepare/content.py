"""The words that count: those of each distinct result, in an order that is not the caller's."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustering.prepare.boilerplate import BOILERPLATE, CONTENT, find_roles
from clustering.prepare.copies import find_originals
from clustering.prepare.word_rules import stems_of
from clustering.text import Analysis, Gap
from clustering.text.hashing import find_slot, index_keys
from clustering.text.kernels import kernel
from clustering.text.lexicon import MUTED
from clustering.text.word_classes import NUMBER

# A word that nearly all results hold is as good as a word of the query.
UBIQUITY, UBIQUITY_RESULTS = 0.9, 10
STOCK_SHARE = 0.1  # of the results, for a word of their boilerplate to be muted in the others
# Why a word is muted. It stays in phrases, but ties and labels nothing by itself.
ASKED, EMPTY = 1, 2
SNIPPET_WORDS = 22


@dataclass(frozen=True)
class Content:
    """Row i is the result at `positions[i]`, and has the words `bounds[i]:bounds[i + 1]`."""

    analysis: Analysis
    positions: np.ndarray  # (rows,)
    originals: np.ndarray  # (results,) the position of the result that stands for each
    bounds: np.ndarray  # (rows + 1,)
    at: np.ndarray  # (words,) place in analysis.words
    term: np.ndarray  # (words,) the stem, numbered from 0
    opens: np.ndarray  # (words,) whether punctuation stands before it
    muted: np.ndarray  # (words,) 0, ASKED or EMPTY
    terms: int
    searched: bool  # whether most rows hold one word of the query, and so have meanings of it

    def __len__(self) -> int:
        return len(self.positions)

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
    stock = _count_stock(words, bounds, roles, slots, stems, term, len(first))
    muted, searched = _mute(words, row_bounds, at, term, stock, slots, stems, asked)
    return Content(
        analysis, positions, originals, row_bounds, at, term, opens, muted, len(first), searched
    )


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
def _count_stock(
    words: np.ndarray,
    bounds: np.ndarray,
    roles: np.ndarray,
    slots: np.ndarray,
    stems: np.ndarray,
    term: np.ndarray,
    terms: int,
) -> np.ndarray:
    """Return for each term the share of the results that have it in their boilerplate."""
    shares, last_holder = np.zeros(terms, np.float32), np.zeros(terms, np.int32)
    for result in range(len(bounds) - 1):
        for at in range(bounds[result], bounds[result + 1]):
            found = (
                slots[find_slot(slots, stems, words[at].stem)] if roles[at] == BOILERPLATE else 0
            )
            if found and last_holder[term[found - 1]] <= result:
                shares[term[found - 1]] += 1 / (len(bounds) - 1)
                last_holder[term[found - 1]] = result + 1
    return shares


@kernel
def _mute(
    words: np.ndarray,
    bounds: np.ndarray,
    at: np.ndarray,
    term: np.ndarray,
    stock: np.ndarray,
    slots: np.ndarray,
    stems: np.ndarray,
    asked: np.ndarray,
) -> tuple[np.ndarray, bool]:
    rows, terms = len(bounds) - 1, len(stock)
    holders, last_holder = np.zeros(terms, np.int32), np.zeros(terms, np.int32)
    for row in range(rows):
        for word in range(bounds[row], bounds[row + 1]):
            holders[term[word]] += last_holder[term[word]] <= row
            last_holder[term[word]] = row + 1
    most = max(int(UBIQUITY * rows), UBIQUITY_RESULTS)
    reason, searched = np.zeros(terms, np.uint8), False
    for each in range(terms):
        # A footer that runs on from a result's last sentence is not found there, but elsewhere.
        share = holders[each] / rows
        if stock[each] >= max(STOCK_SHARE, min(share, UBIQUITY - share)):
            reason[each] = EMPTY
        elif holders[each] >= most:
            reason[each] = ASKED
    for stem in asked:
        found = slots[find_slot(slots, stems, stem)]
        if found:
            searched |= 2 * holders[term[found - 1]] > rows
            reason[term[found - 1]] = ASKED

    muted = np.empty(len(term), np.uint8)
    for word in range(len(term)):
        empty = words[at[word]].marks & MUTED or words[at[word]].kind == NUMBER
        muted[word] = reason[term[word]] or (EMPTY if empty else 0)
    return muted, searched
