"""The database, which is the truth: indexes and caches can be made again from it."""

from searchui.models import jobs, terms, tokens
from searchui.models.collections import Collection
from searchui.models.documents import Document, Removal, Source

__all__ = ["Collection", "Document", "Removal", "Source", "jobs", "terms", "tokens"]
