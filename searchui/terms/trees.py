"""A collection's term tree as searches use it. Each process reads a tree once."""

from functools import lru_cache
from uuid import UUID

from clustering.text import Analysis
from hierarchy import Hierarchy
from hierarchy.edits import Edits, apply_edits
from hierarchy.panel import TermPanel, make_panel, mentions_in, widening
from hierarchy.tree import Tree
from searchui.derived.stage import healing
from searchui.derived.term_tree import NOT_BUILT, discard
from searchui.errors import UserError
from searchui.index.syntax import quote
from searchui.models import Collection
from searchui.models.terms import TermEdit, TermTree

_KEPT = 8  # trees in a process's memory


def tree_of(collection: Collection) -> Tree | None:
    """Return the tree, if there is one, with the staff's edits and without the stop words."""
    stamp = _stamp(collection.uid, collection.revision)
    with healing(collection, discard):
        return _tree(collection.uid, stamp, collection.stop_word_list) if stamp else None
    return None


def require_tree(collection: Collection) -> Tree:
    """Return the tree, or raise UserError with the reason why there is none."""
    tree = tree_of(collection)
    if tree is None:
        # What was wrong with other documents, such as their number, is no reason now.
        tried = TermTree.objects.filter(collection=collection, version=collection.version)
        problems = tried.values_list("problem", flat=True)
        raise UserError(problems.first() or NOT_BUILT)
    return tree


def around(
    collection: Collection, query: str, analysis: Analysis, overview: bool = False
) -> TermPanel | None:
    """Return the panel beside a query's results, or None if it would be empty."""
    tree = tree_of(collection)
    if tree is None:
        return None
    panel = make_panel(tree, tree.hierarchy.find(query), analysis, overview)
    return None if panel == TermPanel(panel.term) else panel


def mentioning(collection: Collection, name: str, analysis: Analysis) -> set[int]:
    """Return the positions of the results that mention a term, as the panel counts them."""
    tree = tree_of(collection)
    term = tree.hierarchy.find(name) if tree else None
    if tree is None or term is None:
        return set()
    terms, positions = mentions_in(tree, analysis)
    return set(positions[terms == term].tolist())


def narrower_terms(collection: Collection, query: str) -> list[str]:
    """Return the phrases that may stand in for a query's words, if those are a term."""
    tree = tree_of(collection)
    term = tree.hierarchy.find(query) if tree else None
    if tree is None or term is None:
        return []
    spellings = tree.hierarchy.spellings
    others = spellings(term) if tree.hierarchy.aliases[term] else ()
    return [*others, *(name for below in widening(tree, term) for name in spellings(below))]


def query_for(*spellings: str) -> str:
    """Return the search that a term leads to, given its name and its aliases."""
    return " OR ".join(map(quote, spellings))


def top_terms(collection: Collection, count: int) -> list[str]:
    """Return the headings of the largest branches."""
    tree = tree_of(collection)
    return [tree.hierarchy.names[term] for term in tree.roots[:count]] if tree else []


@lru_cache(256)
def _stamp(uid: UUID, revision: int) -> UUID | None:
    """Most revisions leave the tree as it is, and then it need not be read again."""
    built = TermTree.objects.filter(collection__uid=uid, problem="")
    return built.values_list("stamp", flat=True).first()


@lru_cache(_KEPT)
def _tree(uid: UUID, stamp: UUID, stop_words: tuple[str, ...]) -> Tree | None:
    # Not by stamp: if the tree has just been replaced, the newer one will do.
    built = TermTree.objects.filter(collection__uid=uid, problem="")
    if (data := built.values_list("hierarchy", flat=True).first()) is None:
        return None
    edits = TermEdit.objects.filter(collection__uid=uid)
    latest = {(edit.term, edit.concept): edit.action for edit in edits}

    def pairs(action: str) -> tuple[tuple[str, str], ...]:
        return tuple(pair for pair, done in latest.items() if done == action)

    changes = Edits(
        hidden_terms=(*(term for term, _ in pairs(TermEdit.Action.HIDE_TERM)), *stop_words),
        hidden_links=pairs(TermEdit.Action.HIDE_LINK),
        added_links=pairs(TermEdit.Action.ADD_LINK),
    )
    return Tree(apply_edits(Hierarchy.load(bytes(data)), changes))
