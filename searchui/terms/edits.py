"""What staff may change in a term tree."""

import uuid

from django.db import transaction

from searchui.errors import UserError
from searchui.models import Collection
from searchui.models.terms import TermEdit, TermTree
from searchui.terms.trees import require_tree


def edit(collection: Collection, action: str, term: str, concept: str = "") -> TermEdit:
    """Hide a term, or hide or add the link from `term` up to `concept`."""
    tree = require_tree(collection)
    names = tree.hierarchy.names

    def find(name: str) -> int:
        number = tree.hierarchy.find(name)
        if number is None:
            raise UserError(f"“{name}” is not a term of this collection.")
        return number

    low = find(term)
    term, concept = names[low], "" if action == TermEdit.Action.HIDE_TERM else concept
    if action != TermEdit.Action.HIDE_TERM:
        high = find(concept)
        concept = names[high]
        if low == high:
            raise UserError("A term cannot stand under itself.")
        if action == TermEdit.Action.ADD_LINK and tree.is_below(high, low):
            raise UserError(f"“{concept}” is below “{term}”. Hide that link first.")
        if action == TermEdit.Action.ADD_LINK and high in tree.broader(low):
            raise UserError(f"“{term}” stands under “{concept}” already.")
    with transaction.atomic():
        _publish(collection)
        change = {"action": action, "term": term, "concept": concept}
        collection.term_edits.filter(**change).delete()
        return collection.term_edits.create(**change)


def undo(collection: Collection, edit_id: int) -> None:
    with transaction.atomic():
        _publish(collection)
        collection.term_edits.filter(pk=edit_id).delete()


def _publish(collection: Collection) -> None:
    collection.revise()
    TermTree.objects.filter(collection=collection).update(stamp=uuid.uuid4())
