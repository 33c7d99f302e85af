"""Names for groups of a sample's documents, by the labellers of the categories."""

from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from clustering.labels.by_meaning import PARTS, Counted, MeaningLabeller, Pairing, Weights
from clustering.labels.choosing import PHRASES, Labeller
from clustering.labels.naming import Named, name_groups
from clustering.options import Options
from clustering.topics.breadth import measure_breadth
from clustering.topics.levels import find_cells
from clustering.topics.sample import Sample

# Readier than in a search, for no query lends a name its context.
PAIRING = Pairing(most=1, gain=0.01)
# A collection's centre is less worth leaving out of a name than a search's, which is its query.
WEIGHTS = Weights(family=0.3, share=0.1, second_word=0.02, padding=-0.01)
OPENING_WORDS = 4  # of a document, which name a topic that has no phrase
UNNAMED = "Other"


def name_topics(
    sample: Sample, groups: Sequence[np.ndarray], taken: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """Return a name and a few further phrases for each group of positions in the sample.

    No name repeats another, or one that is `taken`.
    """
    return name_levels(sample, [groups], taken)


def name_levels(
    sample: Sample, levels: Sequence[Sequence[np.ndarray]], taken: Sequence[str] = ()
) -> list[tuple[str, ...]]:
    """Name the groups of one level after another.

    A name is also shown without its parent's, so it must tell a group from its whole level.
    """
    options = Options(banned_labels=taken)
    labeller, meaning = Labeller(sample.content, sample.tree, options), _by_meaning(sample, options)
    above: list[Named] = []
    used, labels = {name.lower() for name in taken}, []
    for level in levels:
        family = [np.unique(sample.rows[group]) for group in level if len(group)]
        [named] = name_groups(labeller, meaning, [family], above, lenient=True)
        above += [each for each in named if each.labels]
        in_turn = iter(named)
        for group in level:
            phrases = _unpaired(next(in_turn).labels) if len(group) else []
            labels.append(_distinct(phrases or [_opening(sample, group)], used))
            used.add(labels[-1][0].lower())
    return labels


def _by_meaning(sample: Sample, options: Options) -> MeaningLabeller | None:
    """Return a labeller that prefers broad names for broad groups, if there is a model."""
    content, book = sample.content, sample.vocabulary.phrasebook
    if sample.vectors is None or not (book and book.texts):
        return None
    vectors = sample.values[content.positions]
    cells = np.unique(find_cells(sample)[content.positions], return_inverse=True)[1]
    rows = [np.flatnonzero(cells == cell) for cell in range(cells.max() + 1)]
    plain = MeaningLabeller(content, vectors, book, Options(), weights=WEIGHTS)
    labels = plain.choose([[cell] for cell in rows], [Counted((), ())] * len(rows))
    phrases = [PARTS.join(each).split(PARTS) for each in labels]
    gains = measure_breadth(content, book, cells, phrases).gains
    return MeaningLabeller(content, vectors, book, options, gains, PAIRING, WEIGHTS)


def _unpaired(phrases: Sequence[str]) -> Sequence[str]:
    """Part a name whose halves share a word: "graph visualization, network visualization"."""
    first, _, second = (phrases or [""])[0].partition(PARTS)
    if set(first.lower().split()).isdisjoint(second.lower().split()):
        return phrases
    return [first, second, *phrases[1:]][:PHRASES]


def _opening(sample: Sample, group: np.ndarray) -> str:
    words = sample.analysis.documents[group[0]].whole().split() if len(group) else []
    return " ".join(words[:OPENING_WORDS])[: 20 * OPENING_WORDS] or UNNAMED


def _distinct(phrases: Sequence[str], used: set[str]) -> tuple[str, ...]:
    """If the first phrase names another topic, join a further one to it, or else a number."""
    first, *further = phrases
    ways = chain(
        [(first, *further)],
        ((f"{first}{PARTS}{each}", *(p for p in further if p != each)) for each in further),
        ((f"{first} {number}", *further) for number in count(2)),
    )
    return next(way for way in ways if way[0].lower() not in used)
