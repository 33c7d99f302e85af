"""Give later documents their places among the topics that there are. No other document moves."""

from typing import NamedTuple

import numpy as np

from clustering.topics import MAX_SAMPLE, gather, name_topics
from clustering.topics.assigning import MIN_ALIKE
from searchui.derived.words import lead_of
from searchui.jobs.progress import Progress
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.models.rows import read_rows
from searchui.topics.finding import beside
from searchui.topics.grouping import NEW, Grouping, in_key_order, locate
from searchui.topics.sampling import BATCH, digests_of, draw, representatives

# Offers are sought among this many of the latest documents, beside three times as many others.
# Were they a larger share, any subject would have more ties among them than to the rest.
MOST_CANDIDATES = 2500
OTHERS_A_CANDIDATE = 3
# New documents on an old subject mix with the old ones, whose nearest are new about as often as
# their own are. Those on a subject of their own keep to themselves at least this much more.
APART, ALONE = 1.6, 0.8
NEAREST = MIN_ALIKE - 1


class Offer(NamedTuple):
    """New documents that are alike."""

    labels: list[str]
    keys: np.ndarray
    fits: np.ndarray


def unplaced(collection: Collection, grouping: Grouping, since: int) -> np.ndarray:
    """Return the keys of the documents that have come, or got another text, after a version."""
    written = collection.documents.filter(version__gt=since).values_list("key", flat=True)
    keys = np.sort(np.fromiter(written.iterator(10_000), np.int64))
    _, known = locate(grouping.places["key"], keys)
    rewritten, changed = keys[known], [keys[~known]]
    for start in range(0, len(rewritten), BATCH):
        wanted = rewritten[start : start + BATCH].tolist()
        read = read_rows(collection, wanted, "title", text_length=LEAD_LENGTH)
        places = grouping.places_of([row.key for row in read])
        digests = digests_of([lead_of(row.title, row.text) for row in read])
        changed.append(places["key"][places["digest"] != digests])
    return np.sort(np.concatenate(changed))


def extend(
    collection: Collection, known: np.ndarray, keys: np.ndarray, progress: Progress
) -> np.ndarray:
    """Return the places of the documents `keys`, beside the `known` places."""
    drawn = draw(collection, known["key"][representatives(known["topic"], MAX_SAMPLE)])
    theirs = known[locate(known["key"], drawn.keys)[0]]
    return in_key_order(*beside(drawn, theirs, keys, progress, strict=True))


def find_offers(collection: Collection, grouping: Grouping, latest: np.ndarray) -> list[Offer]:
    """Find new subjects: among the documents that fit nowhere, and among the `latest`.

    A new subject may lie so near an old one that each of its documents, taken alone, fits there.
    """
    keys, homes = grouping.places["key"], grouping.places["topic"]
    loose, is_latest = homes == NEW, np.isin(keys, latest) & ~grouping.holds(NEW)
    most = min(MOST_CANDIDATES, int(np.sum(~loose & ~is_latest)) // OTHERS_A_CANDIDATE)
    if np.count_nonzero(loose | is_latest) <= most:
        loose = loose | is_latest
    candidates = keys[loose][-MOST_CANDIDATES:]
    if len(candidates) < MIN_ALIKE or not np.isin(latest, candidates).any():
        return []
    others = _rivals(homes[~loose], homes[loose], MOST_CANDIDATES * OTHERS_A_CANDIDATE)
    drawn = draw(collection, np.concatenate([candidates, keys[~loose][others]]))
    sample = drawn.sample
    is_new = np.isin(drawn.keys, candidates)
    nearest = sample.neighbours.index[:, :NEAREST]
    groups = [_core(group, nearest, is_new) for group in gather(sample, np.flatnonzero(is_new))]
    groups = [group for group in groups if len(group) >= MIN_ALIKE]
    if not groups:
        return []
    _, fits = drawn.membership(groups)
    named = zip(name_topics(sample, groups, grouping.names_in_use()), groups, strict=True)
    return [Offer(list(labels), drawn.keys[group], fits[group]) for labels, group in named]


def _core(group: np.ndarray, nearest: np.ndarray, is_new: np.ndarray) -> np.ndarray:
    """Return a group without its hangers-on, or nothing if it is more of an old subject."""
    theirs = nearest[group]
    old = theirs[~is_new[theirs]]
    own_share = is_new[theirs].mean()
    # If hardly any of their nearest are old, those few are surrounded by them and tell nothing.
    if own_share < ALONE and own_share < APART * is_new[nearest[old]].mean():
        return group[:0]
    return group[np.isin(theirs, group).sum(axis=1) >= 2]


def _rivals(homes: np.ndarray, joined: np.ndarray, count: int) -> np.ndarray:
    """Draw rows of `homes`, half of them from the topics that the candidates have `joined`.

    A thin sample of an old topic would make its new documents look like a subject of their own.
    """
    _, topics = np.unique(np.concatenate([homes, joined]), return_inverse=True)
    theirs, size = topics[: len(homes)], topics.max() + 1
    newcomers = np.bincount(topics[len(homes) :], minlength=size)[theirs]
    weights = newcomers / np.bincount(theirs)[theirs] + len(joined) / max(len(homes), 1)
    return np.argsort(np.random.default_rng(0).exponential(1 / weights))[:count]
