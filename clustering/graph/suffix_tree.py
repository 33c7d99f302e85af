"""The suffix tree document model (Meyer zu Eißen, Stein and Potthast, 2005), without pointers.

Each edge of the tree carries one word, so an edge is a distinct sequence of words, and n(e) is
how often a document holds that sequence. An edge that the whole list uses once can add only to
the size of its document's tree, so it gets no number and is not followed further.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustering.prepare.content import ASKED, Content, ContentWords
from clustering.text.analysis import IN_TITLE
from clustering.text.hashing import index_keys
from clustering.text.kernels import kernel
from clustering.text.lexicon import HOLLOW, RARITY_STEPS

PHRASE_WORDS = 4
PAPER_SHARED_WORDS = 32  # only copies share longer runs, and copies count once
HOLLOW_RARITY = 0.5  # "review" and "page" are far commoner among results than in the language
RARITY_CAP = 3.5  # a misspelling or a name is rarer still, and says no more


class Edges(NamedTuple):
    """How often each row uses each edge: row i has the entries `bounds[i]:bounds[i + 1]`."""

    bounds: np.ndarray  # (rows + 1,)
    edge: np.ndarray  # (entries,) numbered from 0 to `edges`
    uses: np.ndarray  # (entries,) n(e)
    weight: np.ndarray  # (entries,) for an edge from the root, the word's weight; else 0
    rarity: np.ndarray  # (entries,) likewise, the word's rarity in the language
    size: np.ndarray  # (rows,) all edges in the row's own tree, listed or not
    edges: int

    def take(self, rows: np.ndarray) -> "Edges":
        """Return some rows, with their edges numbered afresh."""
        return _take(self, rows)


@dataclass(frozen=True)
class SuffixTree:
    """`paths[w, d]` is the edge that the suffix at word w takes at depth d, or -1 if only it does.

    Edges from the root are always numbered, as their terms are.
    """

    paths: np.ndarray
    reach: np.ndarray  # (words,) the length of each suffix
    edges: Edges


def suffix_tree(content: Content) -> SuffixTree:
    """Build the tree of all rows.

    Suffixes stop at punctuation or after PHRASE_WORDS words, and a path of muted words alone is
    not counted.
    """
    reach = _reach(content.bounds, content.opens, PHRASE_WORDS)
    return _grow(content, reach, PHRASE_WORDS, content.muted)


def paper_edges(content: Content) -> Edges:
    """Count the paper's own tree: suffixes run to a row's end, and a word weighs its uses."""
    nowhere = np.zeros_like(content.opens)
    reach = _reach(content.bounds, nowhere, len(nowhere))
    edges = _grow(content, reach, PAPER_SHARED_WORDS, nowhere).edges
    return edges._replace(weight=edges.uses * (edges.weight > 0))


def _grow(content: Content, reach: np.ndarray, depth: int, muted: np.ndarray) -> SuffixTree:
    paths, count = _number_paths(content.term, content.terms, reach, depth)
    words = content.words._replace(muted=muted)
    return SuffixTree(paths, reach, _count(paths, count, reach, words))


@kernel
def _reach(bounds: np.ndarray, opens: np.ndarray, longest: int) -> np.ndarray:
    """Return the length of the suffix at each word."""
    reach = np.empty(len(opens), np.int32)
    for row in range(len(bounds) - 1):
        length = 0
        for word in range(bounds[row + 1] - 1, bounds[row] - 1, -1):
            reach[word] = length = min(length + 1, longest)
            length *= not opens[word]
    return reach


@kernel
def _number_paths(
    term: np.ndarray, terms: int, reach: np.ndarray, depth: int
) -> tuple[np.ndarray, int]:
    paths = np.empty((len(term), depth), np.int32)
    paths[:] = -1
    alive, keys = np.empty(len(term), np.int32), np.empty(len(term), np.uint64)
    uses = np.zeros(terms, np.int32)
    for word in range(len(term)):
        alive[word], paths[word, 0] = word, term[word]
        uses[term[word]] += 1

    edges, living = terms, len(term)
    for level in range(1, depth):
        count = 0
        for word in alive[:living]:
            # A sequence can repeat only if it does so without its first and without its last word.
            second, last = min(word + 1, len(term) - 1), min(word + level, len(term) - 1)
            parts_repeat = min(paths[word, level - 1], paths[second, level - 1]) >= 0
            ends_repeat = min(uses[term[word]], uses[term[last]]) > 1
            alive[count], keys[count] = word, np.int64(paths[word, level - 1]) * terms + term[last]
            count += (reach[word] > level) & parts_repeat & ends_repeat
        living = count
        _, number, first = index_keys(keys[:count])
        for place in range(count):
            original = alive[first[number[place]]]
            if original != alive[place]:
                if paths[original, level] < 0:
                    paths[original, level] = edges
                    edges += 1
                paths[alive[place], level] = paths[original, level]
    return paths, edges


@kernel
def _count(paths: np.ndarray, edges: int, reach: np.ndarray, content: ContentWords) -> Edges:
    words, bounds, at, muted = content.analysed, content.bounds, content.at, content.muted
    row_bounds, size = np.zeros(len(bounds), np.int64), np.zeros(len(bounds) - 1, np.float32)
    edge, count = np.empty(paths.size, np.int32), np.empty(paths.size, np.float32)
    weight, rarity = np.empty(paths.size, np.float32), np.empty(paths.size, np.float32)
    after_entry = np.zeros(edges, np.int32)  # 1 + the latest entry for each edge
    entries = 0
    for row in range(len(size)):
        own = 0
        for word in range(bounds[row], bounds[row + 1]):
            silent = 0
            while silent < reach[word] and muted[word + silent]:
                silent += 1
            own += reach[word] - silent
            for level in range(silent, paths.shape[1]):
                path = paths[word, level]
                if path < 0:
                    break
                if after_entry[path] <= row_bounds[row]:
                    edge[entries], count[entries], weight[entries], rarity[entries] = path, 0, 0, 0
                    after_entry[path] = entries = entries + 1
                else:
                    own -= 1
                entry = after_entry[path] - 1
                count[entry] += 1
                if level == 0:
                    # What stands in the title or beside the query says most about its meaning.
                    beside = (reach[word] > 1 and muted[word + 1] == ASKED) or (
                        word > 0 and reach[word - 1] > 1 and muted[word - 1] == ASKED
                    )
                    weight[entry] += 1 + beside + (words[at[word]].marks & IN_TITLE > 0)
                    rarity[entry] = words[at[word]].rarity / RARITY_STEPS
                    rarity[entry] *= HOLLOW_RARITY if words[at[word]].marks & HOLLOW else 1.0
        for entry in range(row_bounds[row], entries):
            if weight[entry]:
                often = 1 + np.log(weight[entry]) if weight[entry] > 1 else 1
                weight[entry] = often * min(rarity[entry], RARITY_CAP)
        row_bounds[row + 1], size[row] = entries, own
    listed = edge[:entries], count[:entries], weight[:entries], rarity[:entries]
    return Edges(row_bounds, *listed, size, edges)


@kernel
def _take(whole: Edges, rows: np.ndarray) -> Edges:
    bounds, edge, count, weight, rarity, size, edges = whole
    new_bounds, new_size = np.zeros(len(rows) + 1, np.int64), np.empty(len(rows), np.float32)
    for place, row in enumerate(rows):
        new_bounds[place + 1] = new_bounds[place] + bounds[row + 1] - bounds[row]
        new_size[place] = size[row]
    entries = new_bounds[-1]
    new_edge, new_count = np.empty(entries, np.int32), np.empty(entries, np.float32)
    new_weight, new_rarity = np.empty(entries, np.float32), np.empty(entries, np.float32)
    renumbered, new_edges, to = np.zeros(edges, np.int32), 0, 0
    for row in rows:
        for entry in range(bounds[row], bounds[row + 1]):
            known = renumbered[edge[entry]]
            new_edges += known == 0
            renumbered[edge[entry]] = number = known + (known == 0) * new_edges
            new_edge[to], new_count[to] = number - 1, count[entry]
            new_weight[to], new_rarity[to] = weight[entry], rarity[entry]
            to += 1
    return Edges(new_bounds, new_edge, new_count, new_weight, new_rarity, new_size, new_edges)
