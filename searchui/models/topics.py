"""A collection's topics as they were found, and what staff have done to them since."""

import uuid

from django.db import models
from django.utils import timezone

from searchui.models.collections import Collection


class TopicSet(models.Model):
    """One row holds every topic and every document's place, so it changes in a single step.

    Topics stay put as documents come, so they cannot be made again: they are part of a backup.
    """

    class Role(models.TextChoices):
        CURRENT = "current"
        DRAFT = "draft"  # found afresh, for staff to look at
        FORMER = "former"  # replaced by a draft, which can be undone

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="topic_sets")
    role = models.CharField(max_length=10, choices=Role, default=Role.CURRENT)
    # New with every change and every edit: processes keep what they have read under it.
    stamp = models.UUIDField(default=uuid.uuid4)
    # Every document up to this version of the collection has its place.
    version = models.BigIntegerField()
    found = models.DateTimeField(default=timezone.now)
    found_size = models.BigIntegerField()
    # Ids are in addresses, so none is used twice.
    last_id = models.IntegerField()
    # An id, a parent's id and labels for each topic.
    nodes = models.JSONField()
    # An .npy file of `searchui.topics.grouping.PLACE`.
    places = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("collection", "role", name="topic_set_role")]

    def __str__(self) -> str:
        return f"The {self.role} topics of {self.collection}"


class TopicEdit(models.Model):
    """One step by staff. Steps are replayed over the found topics, so deleting one undoes it."""

    class Action(models.TextChoices):
        RENAME = "rename"
        MERGE = "merge"
        SPLIT = "split"
        LIFT = "lift"
        HIDE = "hide"
        MOVE = "move"
        MAKE = "make"

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="topic_edits")
    action = models.CharField(max_length=10, choices=Action)
    created = models.DateTimeField(default=timezone.now)
    # The topic that is changed, made or added to.
    topic = models.IntegerField()
    # The topics that are merged into it, or split off it.
    others = models.JSONField(default=list, blank=True)
    name = models.TextField(blank=True)
    description = models.TextField(blank=True)
    # The topics that this step brings into being, as in `TopicSet.nodes`.
    nodes = models.JSONField(default=list, blank=True)
    # An .npy file of `searchui.topics.grouping.MEMBER`: the documents that it sends to a topic.
    members = models.BinaryField(blank=True)
    # The documents like a made topic's first ones have yet to be gathered.
    pending = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.get_action_display()} topic {self.topic}"
