"""Which source answers for a collection."""

from searchui.models import Collection
from searchui.sources.outside.source import OutsideSource
from searchui.sources.protocol import ResultSource
from searchui.sources.stored import StoredSource


def source_of(collection: Collection) -> ResultSource:
    return OutsideSource(collection) if collection.is_outside else StoredSource(collection)
