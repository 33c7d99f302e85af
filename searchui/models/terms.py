"""A collection's term tree, and what staff have changed in it."""

import uuid

from django.db import models

from searchui.models.collections import Collection


class TermTree(models.Model):
    """One row holds a whole tree, so that a new one replaces the old in a single step."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="term_tree")
    # New with every tree and every edit: processes keep what they have read under it.
    stamp = models.UUIDField(default=uuid.uuid4)
    # What the tree was built from, and how.
    version = models.BigIntegerField()
    analyzer = models.CharField(max_length=32)
    matrix_terms = models.PositiveIntegerField()
    rounds = models.PositiveIntegerField()
    complete = models.BooleanField()
    # Why there is no tree, if there is none.
    problem = models.TextField(blank=True)
    # `Hierarchy.dump`.
    hierarchy = models.BinaryField(blank=True)

    def __str__(self) -> str:
        return f"The terms of {self.collection}"


class TermEdit(models.Model):
    """Names its terms by their text, since the next tree numbers them anew.

    Of two edits of one link the later holds, and undoing it brings the earlier back.
    """

    class Action(models.TextChoices):
        HIDE_TERM = "hide-term", "Hidden term"
        HIDE_LINK = "hide-link", "Hidden link"
        ADD_LINK = "add-link", "Added link"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="term_edits")
    action = models.CharField(max_length=10, choices=Action)
    term = models.TextField()
    concept = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint("collection", "action", "term", "concept", name="term_edit")
        ]

    def __str__(self) -> str:
        return f"{self.term} under {self.concept}" if self.concept else self.term
