"""The database, which is the truth: indexes and caches can be made again from it."""

from searchui.models import embeddings, field_values, files, jobs, terms, tokens, topics
from searchui.models.collections import Collection
from searchui.models.documents import Copy, Document, Removal, Source

__all__ = [
    "Collection",
    "Copy",
    "Document",
    "Removal",
    "Source",
    "embeddings",
    "field_values",
    "files",
    "jobs",
    "terms",
    "tokens",
    "topics",
]
