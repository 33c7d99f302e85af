"""Let topics that were found afresh take over from the old ones.

A new topic that is much the same as an old one takes its id, and with that its address and the
staff's steps. An old topic that a step needs, and that has no such heir, is kept as it was.
"""

from collections.abc import Iterable
from itertools import count

import numpy as np

from searchui.models.topics import TopicEdit
from searchui.topics.grouping import NEW, NOWHERE, Grouping, Node, locate

# Two topics are the same if this share of the documents in either are in both (Jaccard's index).
SAME_TOPIC = 0.4


def succeed(old: Grouping, new: Grouping, edits: Iterable[TopicEdit], last_id: int) -> Grouping:
    """Return `new` with the ids that it inherits, and otherwise with ids after `last_id`."""
    rows, shared = locate(new.places["key"], old.places["key"])
    old_homes = old.places["topic"][shared]
    heirs = _heirs(old, new, old_homes, new.places["topic"][rows])
    needed = {id_ for edit in edits for id_ in (edit.topic, *edit.others) if id_ in old.nodes}
    kept = {below for id_ in needed - heirs.keys() - {NEW} for below in old.branch(id_)}

    ids = {heir: id_ for id_, heir in heirs.items() if id_ not in kept} | {NEW: NEW}
    ids |= zip([id_ for id_ in new.nodes if id_ not in ids], count(last_id + 1), strict=False)
    nodes = {
        ids[id_]: Node(ids[id_], None if parent is None else ids[parent], labels)
        for id_, parent, labels in new.nodes.values()
    }
    heir = Grouping(nodes, new.places.copy())
    homes = heir.places["topic"]
    homes[:] = _looked_up(ids, homes)

    for id_ in sorted(kept):
        node = old.nodes[id_]
        if node.parent not in kept:
            theirs = homes[rows[np.isin(old_homes, old.branch(id_))]]
            is_top = node.parent in (None, NEW)
            node = node._replace(parent=None if is_top else _usual_top(heir, theirs))
        nodes[id_] = node
    stays = np.isin(old_homes, list(kept))
    homes[rows[stays]] = old_homes[stays]
    return heir


def _heirs(
    old: Grouping, new: Grouping, old_homes: np.ndarray, new_homes: np.ndarray
) -> dict[int, int]:
    """Pair old ids with new ones, the most alike first. The homes are of the same documents."""
    (old_ids, old_rows, old_below), (new_ids, new_rows, new_below) = (
        _branches(old, old_homes),
        _branches(new, new_homes),
    )
    shape = old_below.shape[1], new_below.shape[1]
    pairs = np.bincount(old_rows * shape[1] + new_rows, minlength=shape[0] * shape[1]).reshape(
        shape
    )
    both = old_below @ pairs @ new_below.T
    either = np.add.outer(old_below @ pairs.sum(axis=1), new_below @ pairs.sum(axis=0)) - both
    likeness = both / np.maximum(either, 1)
    heirs: dict[int, int] = {}
    for row, column in sorted(np.argwhere(likeness >= SAME_TOPIC), key=lambda at: -likeness[*at]):
        if old_ids[row] not in heirs and new_ids[column] not in heirs.values():
            heirs[old_ids[row]] = new_ids[column]
    return heirs


def _branches(grouping: Grouping, homes: np.ndarray) -> tuple[list[int], np.ndarray, np.ndarray]:
    """Return the topics' ids, a column for each home, and the columns that each topic holds."""
    ids = [id_ for id_ in grouping.nodes if id_ != NEW]
    columns = {id_: column for column, id_ in enumerate([*ids, NEW, NOWHERE])}
    below = np.zeros((len(ids), len(columns)))
    for id_ in ids:
        below[[columns[above] for above in grouping.path(id_) if above != NEW], columns[id_]] = 1
    return ids, _looked_up(columns, homes), below


def _looked_up(table: dict[int, int], homes: np.ndarray) -> np.ndarray:
    values = np.full(max(table) + 2, NOWHERE)  # the last is NOWHERE's own
    values[list(table)] = list(table.values())
    return values[homes]


def _usual_top(grouping: Grouping, homes: np.ndarray) -> int | None:
    tops = _looked_up(
        {id_: grouping.path(id_)[0] for id_ in set(homes.tolist()) - {NOWHERE}} | {NEW: NEW}, homes
    )
    return int(np.bincount(tops[tops > NEW]).argmax()) if (tops > NEW).any() else None
