"""Find topics afresh: a draft, what it would change, and the step that puts it in place."""

from typing import NamedTuple

import numpy as np
from django.db.models import Max

from searchui.errors import UserError
from searchui.models import Collection
from searchui.models.topics import TopicSet
from searchui.topics.grouping import NEW, NOWHERE, Grouping
from searchui.topics.reading import living, require_topics
from searchui.topics.replay import replay
from searchui.topics.storing import changing, current, sets
from searchui.topics.succession import succeed
from searchui.topics.tree import Topic, Topics, as_seen

CURRENT, DRAFT, FORMER = TopicSet.Role.CURRENT, TopicSet.Role.DRAFT, TopicSet.Role.FORMER
# The version of a draft that has been asked for, and that the stage has yet to find.
WANTED = -1
# Staff are told that the topics are outgrown at this growth, or with this share under "New".
OUTGROWN_SIZE, OUTGROWN_NEW = 1.5, 0.1
# A preview names the topics that give, or take, at least this share of a topic's documents.
NOTABLE_SHARE = 0.1


class Change(NamedTuple):
    """A top topic before and after. `flows` say where its documents come from, or else go to."""

    before: Topic | None
    after: Topic | None
    flows: list[tuple[Topic, int]]


class DraftPreview(NamedTuple):
    changes: list[Change]
    moved: int  # documents that would get another top topic


def request(collection: Collection) -> None:
    """Have the next update make a draft."""
    require_topics(collection)
    with changing(collection):
        sets(collection, DRAFT).delete()
        store_draft(collection, Grouping.empty(), WANTED)


def drop_draft(collection: Collection) -> None:
    sets(collection, DRAFT).delete()


def store_draft(collection: Collection, found: Grouping, version: int) -> None:
    fields = {"version": version, "found_size": len(found.places), "last_id": 0}
    TopicSet.objects.update_or_create(
        collection=collection, role=DRAFT, defaults=fields | found.as_fields()
    )


def is_wanted(collection: Collection) -> bool:
    return sets(collection, DRAFT).filter(version=WANTED).exists()


def preview(collection: Collection) -> DraftPreview | None:
    """Return what the draft would change, or None if none is ready."""
    if (draft := _ready(collection)) is None:
        return None
    before = require_topics(collection)
    heir = replay(_inherited(collection, draft), collection.topic_edits.all())
    after = as_seen(heir, collection.banned_label_list)
    tops_before = before.among(before.top, before.homes_of(after.keys))
    tops_after = after.among(after.top)

    def flows(topics: Topics, tops: np.ndarray) -> list[tuple[Topic, int]]:
        ids, counts = np.unique(tops[tops != NOWHERE], return_counts=True)
        pairs = sorted(zip(counts.tolist(), ids.tolist(), strict=True), reverse=True)
        return [(topics.by_id[id_], n) for n, id_ in pairs if n >= NOTABLE_SHARE * len(tops)]

    changes = [
        Change(before.by_id.get(top.id), top, flows(before, tops_before[tops_after == top.id]))
        for top in after.top
    ]
    staying = {top.id for top in after.top}
    changes += [
        Change(top, None, flows(after, tops_after[tops_before == top.id]))
        for top in before.top
        if top.id not in staying
    ]
    return DraftPreview(changes, int(np.count_nonzero(tops_before != tops_after)))


def adopt(collection: Collection, *, keep_former: bool = True) -> None:
    """Put the draft in the place of the current topics. The next update adds what it lacks."""
    with changing(collection):
        if (draft := _ready(collection)) is None:
            raise UserError("No fresh topics are waiting. Find them again.")
        heir, last_id = _inherited(collection, draft), _last_id(collection)
        sets(collection, FORMER, *([] if keep_former else [CURRENT])).delete()
        current(collection).update(role=FORMER)
        last_id = max(last_id, *heir.nodes)
        sets(collection, DRAFT).update(role=CURRENT, last_id=last_id, **heir.as_fields())


def go_back(collection: Collection) -> None:
    """Undo `adopt`. The next update adds the documents that have come since."""
    with changing(collection):
        if not sets(collection, FORMER).exists():
            raise UserError("The former topics are gone, after a later edit or a deletion.")
        last_id = _last_id(collection)
        current(collection).delete()
        sets(collection, FORMER).update(role=CURRENT, last_id=last_id)


def outgrown(collection: Collection, topics: Topics) -> str:
    """Say why the topics should be found afresh, or return ""."""
    found_size = current(collection).values_list("found_size", flat=True).first()
    if NEW in topics.by_id and (new := topics.by_id[NEW].size) >= OUTGROWN_NEW * len(topics.keys):
        return f"{new:,} documents fit none of the topics."
    size = len(topics.keys)
    if found_size and not 1 / OUTGROWN_SIZE < size / found_size < OUTGROWN_SIZE:
        return f"The topics were found in {found_size:,} documents. Now there are {size:,}."
    return ""


def _ready(collection: Collection) -> TopicSet | None:
    return sets(collection, DRAFT).exclude(version=WANTED).first()


def _inherited(collection: Collection, draft: TopicSet) -> Grouping:
    """Match the draft with the topics and steps as they are now, not as when it was found."""
    stored = current(collection).first()
    old = living(stored) if stored else Grouping.empty()
    # With its deleted documents, by which the next update knows to check the labels.
    return succeed(old, Grouping.of(draft), collection.topic_edits.all(), _last_id(collection))


def _last_id(collection: Collection) -> int:
    """Steps outlive topics that were damaged, and must not fall on others with their ids."""
    used = [current(collection).aggregate(last=Max("last_id"))["last"] or 0]
    for topic, others, nodes in collection.topic_edits.values_list("topic", "others", "nodes"):
        used += [topic, *others, *(id_ for id_, _, _ in nodes)]
    return max(used)
