"""The embedded engine: a Whoosh index whose codec keeps postings as arrays.

Whoosh provides the table of contents, the compound segment files and the write lock, and its own
searcher reads the index through `codec`. Searches here use the same arrays a whole list at a time.
"""

from searchui.index.whoosh.engine import WhooshEngine

__all__ = ["WhooshEngine"]
