"""Find a collection's topics in a sample, and sort the other documents into them."""

from collections.abc import Iterator

import numpy as np

from clustering.topics import MAX_SAMPLE, MIN_FIT, assign, find_topics, lay_out, locate, place
from searchui.derived.words import shuffled_keys
from searchui.jobs.progress import Progress
from searchui.models import Collection
from searchui.topics.grouping import NEW, NOWHERE, PLACE, Grouping, Node, in_key_order, points_of
from searchui.topics.sampling import Drawn, draw

# At MIN_FIT itself, 3% of ordinary documents would go to NEW. `extending` finds near subjects.
UNFIT = 0.85 * MIN_FIT
SORTING = "Sorting documents into topics"


def find(collection: Collection, progress: Progress) -> Grouping:
    """Return topics with ids from 1. Memory goes with the sample, but for 28 bytes a document."""
    progress("Finding topics", 0, 0)
    keys = shuffled_keys(collection)
    drawn = draw(collection, keys[:MAX_SAMPLE])
    found = find_topics(drawn.sample)
    nodes = Grouping.empty().nodes
    for id_, topic in enumerate(found.topics, 1):
        nodes[id_] = Node(id_, topic.parent + 1 or None, list(topic.labels))

    progress("Drawing the map", 0, 0)
    homes = np.where(found.leaves < 0, NOWHERE, found.leaves + 1)
    points = np.zeros((len(homes), 2))
    if found.topics:
        points = lay_out(drawn.sample, found.leaves, found.topics)
    known = _places(drawn.keys, drawn.digests, homes, found.typical, points)
    rest = beside(drawn, known, np.sort(keys[MAX_SAMPLE:]), progress, strict=False)
    return Grouping(nodes, in_key_order(known, *rest))


def beside(
    drawn: Drawn, known: np.ndarray, keys: np.ndarray, progress: Progress, *, strict: bool
) -> Iterator[np.ndarray]:
    """Yield the places of documents beside their nearest in a sample, whose places are `known`.

    If `strict`, one that is unlike its nearest goes to NEW.
    """
    leaves, points = known["topic"], points_of(known)
    for batch in drawn.batches(keys, progress, SORTING):
        located = locate(drawn.sample, batch.analysis, batch.vectors)
        homes, typical, fit = assign(drawn.sample, leaves, located)
        spots = place(points, leaves, located, homes)
        if strict:
            # One that lacks its vector was placed by its words, and seems unlike any.
            judged = True if batch.vectors is None else batch.vectors.any(axis=1)
            homes = np.where((homes == NOWHERE) | (judged & (fit < UNFIT)), NEW, homes)
        yield _places(batch.keys, batch.digests, homes, typical, spots)


def _places(
    keys: np.ndarray, digests: np.ndarray, homes: np.ndarray, fits: np.ndarray, points: np.ndarray
) -> np.ndarray:
    places = np.empty(len(keys), PLACE)
    places["key"], places["digest"], places["topic"], places["fit"] = keys, digests, homes, fits
    places["x"], places["y"] = points.clip(0, 1).T
    return places
