"""Sort a list of search results into labelled categories."""

from clustering.text import Document

__all__ = ["Document"]
