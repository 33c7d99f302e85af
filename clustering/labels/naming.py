"""Turn groups of rows into labelled categories."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustering.category import Category
from clustering.labels.by_meaning import Counted, MeaningLabeller
from clustering.labels.choosing import Labeller
from clustering.prepare.content import Content


class Named(NamedTuple):
    """A group, its phrases, and the place of the first by counts, if it has one."""

    rows: np.ndarray
    labels: Sequence[str]
    places: Sequence[int]


def name_groups(
    labeller: Labeller,
    meaning: MeaningLabeller | None,
    families: Sequence[Sequence[np.ndarray]],
    above: Sequence[Named] = (),
    lenient: bool = False,
) -> list[list[Named]]:
    """Label each family of siblings, with no label of those `above`. A group may get none.

    If `lenient`, as for groups that vectors hold together, the words of one row will do.
    """
    taken = [place for each in above for place in each.places[:1]]
    chosen = [row for family in families for row in _by_counts(labeller, family, taken, lenient)]
    written = iter(labeller.texts([place for places in chosen for place in places]))
    labels = [[next(written) for _ in places] for places in chosen]
    if meaning:
        terms = [labeller.terms(places[0]) if places else [] for places in chosen]
        counted = list(map(Counted, labels, terms))
        labels = meaning.choose(families, counted, [each.labels[0] for each in above])
    named = zip(labels, chosen, strict=True)
    return [[Named(rows, *next(named)) for rows in family] for family in families]


def categories_of(
    content: Content,
    tops: Sequence[Named],
    parts: Sequence[Sequence[Named]],
) -> list[Category]:
    """Return the categories, largest first, each with those of its parts that have a label."""
    positions, copies = content.positions, content.copies

    def category(group: Named, below: Sequence[Named] = ()) -> Category:
        documents = positions[group.rows].tolist()
        documents += [copy for at in documents if at in copies for copy in copies[at]]
        labelled = [category(part) for part in below if part.labels]
        clusters = _largest_first(labelled) if len(labelled) > 1 else []
        size = float(len(group.rows))
        return Category(tuple(group.labels), tuple(documents), tuple(clusters), size)

    return _largest_first(list(map(category, tops, parts)))


def _by_counts(
    labeller: Labeller, groups: Sequence[np.ndarray], taken: Sequence[int], lenient: bool
) -> list[list[int]]:
    chosen = labeller.choose(groups, taken) if groups else []
    if lenient and not all(chosen):
        labels = [*taken, *(places[0] for places in chosen if places)]
        fallbacks = labeller.choose(groups, labels, lenient=True)
        chosen = [places or fallback for places, fallback in zip(chosen, fallbacks, strict=True)]
    return chosen


def _largest_first(categories: list[Category]) -> list[Category]:
    return sorted(categories, key=lambda category: -len(category.documents))
