"""Change a collection's stored topics, one writer at a time."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from searchui.models import Collection
from searchui.models.topics import TopicSet


def sets(collection: Collection, *roles: str) -> QuerySet[TopicSet]:
    return TopicSet.objects.filter(collection=collection.pk, role__in=roles)


def current(collection: Collection) -> QuerySet[TopicSet]:
    return sets(collection, TopicSet.Role.CURRENT)


@contextmanager
def changing(collection: Collection) -> Iterator[None]:
    """Lock the collection, and have every process read its topics again afterwards."""
    with transaction.atomic():
        collection.revise()
        yield
        current(collection).update(stamp=uuid.uuid4())


def discard(collection: Collection) -> None:
    """Delete the found topics. The staff's steps stay."""
    with transaction.atomic():
        if TopicSet.objects.filter(collection=collection.pk).delete()[0]:
            collection.revise()


def new_ids(collection: Collection, count: int) -> range:
    """Reserve ids for topics. Call it while `changing`."""
    last = current(collection).values_list("last_id", flat=True).get()
    current(collection).update(last_id=last + count)
    return range(last + 1, last + count + 1)
