"""Topics as readers see them, with every document's topic in arrays."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from searchui.errors import UserError
from searchui.topics.grouping import NEW, NOWHERE, locate, points_of
from searchui.topics.replay import Edited

HUES = 25  # the colours in static/topics.css
SHORT_NAME = 18  # characters

Keys = Sequence[int] | np.ndarray


@dataclass(eq=False)
class Topic:
    id: int
    labels: list[str]  # the name, then a few phrases
    size: int  # with its subtopics' documents
    parent: "Topic | None" = field(default=None, repr=False)
    children: list["Topic"] = field(default_factory=list)  # largest first
    hue: int | str = "new"  # sets it apart from its parent and its siblings

    @property
    def name(self) -> str:
        return self.labels[0]

    @property
    def short_name(self) -> str:
        """For the map, the first of the phrases that a long name joins."""
        return self.name.partition(", ")[0] if len(self.name) > SHORT_NAME else self.name

    @property
    def phrases(self) -> list[str]:
        return self.labels[1:]

    @property
    def path(self) -> list["Topic"]:
        """The topics from the top down to this one."""
        return [*(self.parent.path if self.parent else ()), self]

    @property
    def top(self) -> "Topic":
        return self.path[0]

    @property
    def is_new(self) -> bool:
        return self.id == NEW

    @property
    def is_offered(self) -> bool:
        """Whether these are new documents that are alike, which staff may take up as a topic."""
        return self.parent is not None and self.parent.is_new

    def branch(self) -> Iterator["Topic"]:
        yield self
        for child in self.children:
            yield from child.branch()


@dataclass(eq=False)
class Topics:
    """`keys` rise, which is load order. `homes` has each one's finest topic, or NOWHERE."""

    top: list[Topic]  # largest first, and "New" last
    keys: np.ndarray
    homes: np.ndarray
    fits: np.ndarray
    points: np.ndarray  # (documents, 2), from 0 to 1
    successors: dict[int, int]

    def __iter__(self) -> Iterator[Topic]:
        for topic in self.top:
            yield from topic.branch()

    @cached_property
    def by_id(self) -> dict[int, Topic]:
        return {topic.id: topic for topic in self}

    def find(self, id_: int) -> Topic | None:
        """Return a topic, or the one that it was merged into."""
        return self.by_id.get(self.successors.get(id_, id_))

    def require(self, id_: int) -> Topic:
        if (topic := self.find(id_)) is None:
            raise UserError(f"This collection has no topic {id_}.")
        return topic

    def homes_of(self, keys: Keys) -> np.ndarray:
        rows, found = locate(self.keys, keys)
        homes = np.full(len(found), NOWHERE, self.homes.dtype)
        homes[found] = self.homes[rows]
        return homes

    def of(self, keys: Keys) -> list[Topic | None]:
        """Return each document's finest topic."""
        return list(map(self.by_id.get, self.homes_of(keys).tolist()))

    def among(self, topics: Iterable[Topic], homes: np.ndarray | None = None) -> np.ndarray:
        """Return which of `topics` holds each document (or each of `homes`), or NOWHERE."""
        table = np.full(max(self.by_id, default=0) + 2, NOWHERE, np.int32)  # the last is NOWHERE's
        for topic in topics:
            table[[below.id for below in topic.branch()]] = topic.id
        return table[self.homes if homes is None else homes]

    def rows_in(self, *topics: Topic) -> np.ndarray:
        return np.flatnonzero(self.among(topics) != NOWHERE)

    def counts(self, keys: Keys, total: int | None = None) -> dict[int, int]:
        """Count these documents in each topic that has any, with those of its subtopics.

        If they are an even sample of `total` documents, the counts are estimates for all.
        """
        counts: dict[int, int] = defaultdict(int)
        for home, count in _tally(self.homes_of(keys)).items():
            for topic in self.by_id[home].path:
                counts[topic.id] += count
        weight = total / len(keys) if total and len(keys) else 1
        return {id_: round(count * weight) for id_, count in counts.items()}

    def typical_first(self, rows: np.ndarray) -> np.ndarray:
        """Order rows so that each finest topic's most typical come early, the largest's first."""
        return rows[np.argsort(self._turns[rows], kind="stable")]

    @cached_property
    def typical_order(self) -> np.ndarray:
        return self.typical_first(np.arange(len(self.keys)))

    @cached_property
    def _turns(self) -> np.ndarray:
        """Each document's rank in its finest topic, as a share of that topic's size."""
        order = np.lexsort((-self.fits, self.homes))
        _, starts, sizes = np.unique(self.homes[order], return_index=True, return_counts=True)
        turns = np.empty(len(order), np.float32)
        turns[order] = (np.arange(1, len(order) + 1) - starts.repeat(sizes)) / sizes.repeat(sizes)
        return turns


def as_seen(edited: Edited, banned: Sequence[str] = ()) -> Topics:
    """Leave out the hidden topics and the empty ones, and count the rest."""
    places = edited.places
    own, below = _tally(places["topic"]), defaultdict(list)
    for node in edited.nodes.values():
        below[node.parent].append(node)

    def grown(parent: Topic | None) -> list[Topic]:
        topics = []
        for node in below[parent.id if parent else None]:
            if node.id not in edited.hidden:
                labels = labels_of(edited, node.id, banned)
                topic = Topic(node.id, labels, own.get(node.id, 0), parent)
                topic.children = grown(topic)
                topic.size += sum(child.size for child in topic.children)
                if topic.size or node.id in edited.made:
                    topics.append(topic)
        return sorted(topics, key=lambda topic: (topic.is_new, -topic.size, topic.id))

    top = grown(None)
    _colour(top, None)
    seen = [topic.id for first in top for topic in first.branch()]
    homes = np.where(np.isin(places["topic"], seen), places["topic"], NOWHERE)
    keys, fits = places["key"].copy(), places["fit"].copy()
    return Topics(top, keys, homes, fits, points_of(places), edited.successors)


def labels_of(edited: Edited, topic: int, banned: Sequence[str] = ()) -> list[str]:
    """Return a topic's labels, led by the name that staff gave it."""
    given = [edited.names[topic]] if topic in edited.names else []
    unwanted = {label.casefold() for label in (*given, *banned)}
    found = [label for label in edited.nodes[topic].labels if label.casefold() not in unwanted]
    return given + found or [f"Topic {topic}"]


def _colour(siblings: list[Topic], parent: Topic | None) -> None:
    """A colour follows from the id, so that it stays as the sizes change."""
    taken = {parent.hue} if parent else set()
    for topic in sorted(siblings, key=lambda topic: topic.id):
        if not topic.is_new:
            hues = [(topic.id + step) % HUES for step in range(HUES)]
            topic.hue = next((hue for hue in hues if hue not in taken), hues[0])
            taken.add(topic.hue)
        _colour(topic.children, topic)


def _tally(homes: np.ndarray) -> dict[int, int]:
    counts = np.bincount(homes[homes != NOWHERE])
    used = np.flatnonzero(counts)
    return dict(zip(used.tolist(), counts[used].tolist(), strict=True))
