"""Documents that are alike in meaning."""

from searchui.derived.nearest import StoredVectors
from searchui.models import Collection, Document

# Of the nearest, so many more than are wanted are tried, since some may have been deleted.
SPARE = 50


def similar(collection: Collection, document: Document, n: int) -> list[int] | None:
    """Return the keys of the `n` documents nearest in meaning, or None without vectors."""
    vectors = StoredVectors(collection)
    own = vectors.of_documents([document.key])
    if own is None or not own.any():
        return None
    keys = [key for key in vectors.nearest(own[0], n + SPARE) if key != document.key]
    stored = set(collection.documents.filter(key__in=keys).values_list("key", flat=True))
    return [key for key in keys if key in stored][:n]
