"""A collection's term tree: building it, searching with it, editing, showing and exporting it."""

from searchui.derived.term_tree import build_tree, outdate_tree
from searchui.terms.trees import (
    around,
    mentioning,
    narrower_terms,
    query_for,
    require_tree,
    top_terms,
    tree_of,
)

__all__ = [
    "around",
    "build_tree",
    "mentioning",
    "narrower_terms",
    "outdate_tree",
    "query_for",
    "require_tree",
    "top_terms",
    "tree_of",
]
