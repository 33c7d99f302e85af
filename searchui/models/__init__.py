"""The database, which is the truth: indexes and caches can be made again from it."""

from searchui.models import (
    connections,
    embeddings,
    field_values,
    files,
    jobs,
    terms,
    tokens,
    topics,
)
from searchui.models.collections import Collection
from searchui.models.documents import Copy, Document, Removal, Source

__all__ = [
    "Collection",
    "Copy",
    "Document",
    "Removal",
    "Source",
    "connections",
    "embeddings",
    "field_values",
    "files",
    "jobs",
    "terms",
    "tokens",
    "topics",
]
