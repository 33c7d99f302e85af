"""A collection's topics as pages, the API and commands use them. A process reads them once."""

from functools import lru_cache
from uuid import UUID

import numpy as np
from django.db.models import Max

from searchui.derived.stage import healing
from searchui.errors import UserError
from searchui.models import Collection, Removal
from searchui.models.topics import TopicEdit, TopicSet
from searchui.topics.grouping import Grouping
from searchui.topics.replay import replay
from searchui.topics.storing import discard
from searchui.topics.tree import Topics, as_seen

_KEPT = 8  # collections' topics in a process's memory


def topics_of(collection: Collection) -> Topics | None:
    """Return the topics with the staff's edits, or None while the collection has none.

    A deleted document is gone from them at once. A new one joins when the stage has run.
    """
    state = _state(collection.uid, collection.revision, collection.version)
    return _topics(collection.uid, *state, collection.banned_label_list) if state else None


def require_topics(collection: Collection) -> Topics:
    if (topics := topics_of(collection)) is None:
        raise UserError("This collection has no topics yet.")
    return topics


def living(stored: TopicSet) -> Grouping:
    """Return a stored grouping without the documents that have been deleted since."""
    grouping = Grouping.empty()
    with healing(stored.collection, discard):
        grouping = Grouping.of(stored)
    removals = Removal.objects.filter(collection=stored.collection_id, version__gt=stored.version)
    gone = np.fromiter(removals.values_list("key", flat=True), np.int64)
    return Grouping(grouping.nodes, grouping.places[~np.isin(grouping.places["key"], gone)])


@lru_cache(256)
def _state(uid: UUID, revision: int, version: int) -> tuple[UUID, int | None] | None:
    """Most changes to a collection leave its topics as they are."""
    current = TopicSet.objects.filter(collection__uid=uid, role=TopicSet.Role.CURRENT)
    if (row := current.values_list("stamp", "collection", "version").first()) is None:
        return None
    stamp, collection, placed = row
    removals = Removal.objects.filter(collection=collection, version__gt=placed)
    return stamp, removals.aggregate(last=Max("version"))["last"]


@lru_cache(_KEPT)
def _topics(
    uid: UUID, stamp: UUID, last_removal: int | None, banned: tuple[str, ...]
) -> Topics | None:
    # Not by stamp: if the topics have just changed, the newer ones will do.
    stored = TopicSet.objects.filter(collection__uid=uid, role=TopicSet.Role.CURRENT).first()
    found = living(stored) if stored else Grouping.empty()
    if not found.has_topics:
        return None
    return as_seen(replay(found, TopicEdit.objects.filter(collection__uid=uid)), banned)
