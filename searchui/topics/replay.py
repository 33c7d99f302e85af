"""Lay the staff's steps over the found topics, in order.

Any step may have been undone, so one whose topic is missing does nothing.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from searchui.models.topics import TopicEdit
from searchui.topics.grouping import (
    LEVELS,
    MEMBER,
    Grouping,
    from_bytes,
    locate,
    nodes_of,
    points_of,
)


@dataclass
class Edited(Grouping):
    """A grouping with what the steps say of its topics and documents."""

    names: dict[int, str] = field(default_factory=dict)
    hidden: set[int] = field(default_factory=set)
    # Where a merged topic went, so that its address still leads somewhere.
    successors: dict[int, int] = field(default_factory=dict)
    # The topics that stay in view while they are empty, so that staff can fill them.
    made: set[int] = field(default_factory=set)
    # The keys of the documents that staff have moved, or that are in a topic which they made.
    chosen: set[int] = field(default_factory=set)

    @classmethod
    def over(cls, found: Grouping) -> Self:
        return cls(dict(found.nodes), found.places.copy())

    def take(self, edit: TopicEdit) -> None:
        if edit.action == TopicEdit.Action.MAKE or edit.topic in self.nodes:
            _STEPS[edit.action](self, edit)

    def absorb(self, topic: int, other: int) -> None:
        """Give `topic` the documents and subtopics of `other`, which ends."""
        homes = self.places["topic"]
        homes[homes == other] = topic
        for child in [node.id for node in self.nodes.values() if node.parent == other]:
            self.adopt(child, topic)
        del self.nodes[other]
        self.successors = {old: topic if to == other else to for old, to in self.successors.items()}
        self.successors[other] = topic

    def send(self, edit: TopicEdit, allowed: np.ndarray | None = None) -> np.ndarray:
        """Put a step's documents in their topics, and return their keys."""
        sent = from_bytes(edit.members, MEMBER)
        rows, found = locate(self.places["key"], sent["key"])
        taken = slice(None) if allowed is None else allowed[rows]
        for column in ("topic", "fit"):
            self.places[column][rows[taken]] = sent[column][found][taken]
        return sent["key"]


def replay(found: Grouping, edits: Iterable[TopicEdit]) -> Edited:
    edited = Edited.over(found)
    for edit in edits:
        edited.take(edit)
    return edited


def _rename(edited: Edited, edit: TopicEdit) -> None:
    edited.names[edit.topic] = edit.name


def _merge(edited: Edited, edit: TopicEdit) -> None:
    for other in edit.others:
        if other in edited.nodes and other not in edited.path(edit.topic):
            edited.absorb(edit.topic, other)
    while deep := [path for path in map(edited.path, edited.nodes) if len(path) > LEVELS]:
        edited.absorb(*deep[0][-2:])


def _split(edited: Edited, edit: TopicEdit) -> None:
    """Set the parts beside the topic, which keeps only what is in none of them."""
    parent, inside = edited.nodes[edit.topic].parent, edited.holds(edit.topic)
    parts = nodes_of(edit.nodes)
    edited.nodes |= parts
    edited.made.discard(edit.topic)
    for part in [*parts, *set(edit.others).intersection(edited.branch(edit.topic))]:
        edited.adopt(part, parent)
    edited.send(edit, inside)
    # Later documents, and those that the split did not sample, follow their nearest on the map.
    places = edited.places
    sent, rest = places[np.isin(places["topic"], list(parts))], edited.holds(edit.topic)
    if len(sent) and rest.any():
        from scipy.spatial import KDTree  # slow to import, and most topics are never split

        nearest = KDTree(points_of(sent)).query(points_of(places[rest]))[1]
        places["topic"][rest] = sent["topic"][nearest]


def _lift(edited: Edited, edit: TopicEdit) -> None:
    edited.adopt(edit.topic, None)


def _hide(edited: Edited, edit: TopicEdit) -> None:
    edited.hidden.add(edit.topic)


def _move(edited: Edited, edit: TopicEdit) -> None:
    edited.chosen.update(edited.send(edit).tolist())


def _make(edited: Edited, edit: TopicEdit) -> None:
    edited.nodes |= nodes_of(edit.nodes)
    edited.made.add(edit.topic)
    _rename(edited, edit)
    _move(edited, edit)


_STEPS: dict[str, Callable[[Edited, TopicEdit], None]] = {
    TopicEdit.Action.RENAME: _rename,
    TopicEdit.Action.MERGE: _merge,
    TopicEdit.Action.SPLIT: _split,
    TopicEdit.Action.LIFT: _lift,
    TopicEdit.Action.HIDE: _hide,
    TopicEdit.Action.MOVE: _move,
    TopicEdit.Action.MAKE: _make,
}
