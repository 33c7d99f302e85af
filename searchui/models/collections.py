"""A named set of documents, with its language, word lists and readers."""

import re
import uuid
from typing import Any

from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

_NOT_A_BASE_URL = "Begin it with https:// or http://, and leave out spaces, ? and #."


class Collection(models.Model):
    class Access(models.TextChoices):
        PRIVATE = "private", "Staff and the chosen groups"
        USERS = "users", "Any signed-in user"
        PUBLIC = "public", "Anyone"

    name = models.SlugField(unique=True, help_text="In addresses: letters, digits, - and _.")
    title = models.CharField(max_length=200, blank=True)
    description = models.TextField(blank=True)
    language = models.CharField(max_length=16, default="en")
    access = models.CharField("readers", max_length=10, choices=Access, default=Access.PRIVATE)
    groups = models.ManyToManyField("auth.Group", blank=True)

    stop_words = models.TextField(blank=True, help_text="Words to ignore, one a line.")
    kept_words = models.TextField(
        blank=True, help_text="Words that are never muted by themselves, one a line."
    )
    banned_labels = models.TextField(blank=True, help_text="Never shown as labels, one a line.")
    synonyms = models.TextField(blank=True, help_text="A group a line: car, automobile")
    shown_fields = models.JSONField(default=list, blank=True)
    global_ids = models.BooleanField(
        default=False, help_text="The same id in another file replaces the document."
    )
    base_url = models.CharField(
        "base URL",
        max_length=1000,
        blank=True,
        validators=[RegexValidator(r"(?i)\Ahttps?://[^\s/?#\\]+(/[^\s?#]*)?\Z", _NOT_A_BASE_URL)],
        help_text="Where the loaded folder is published. Results then link to their files there.",
    )
    downloads = models.BooleanField(
        default=False, help_text="Let readers download the files that were loaded from the server."
    )
    model = models.CharField(
        "embedding model", max_length=500, blank=True, help_text="A Hugging Face name or a folder."
    )

    # Names the index and cache entries, so a later collection of the same name inherits nothing.
    uid = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    # `version` rises with each change of documents, `revision` with any other change.
    version = models.BigIntegerField(default=0, editable=False)
    revision = models.BigIntegerField(default=0, editable=False)
    # The last version that deleted or replaced text, and the last one of which no trace is left.
    erased = models.BigIntegerField(default=0, editable=False)
    purged = models.BigIntegerField(default=0, editable=False)
    size = models.BigIntegerField(default=0, editable=False)
    last_key = models.BigIntegerField(default=0, editable=False)
    field_types = models.JSONField(default=dict, editable=False)
    # How many documents have each field, so that it can go with the last of them.
    field_counts = models.JSONField(default=dict, blank=True, editable=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                name="collection_name",
                violation_error_message="Another collection has this name, perhaps in other case.",
            )
        ]

    def __str__(self) -> str:
        return self.title or self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        """Save the settings only: a form opened before a load must not turn its counters back."""
        if self._state.adding or kwargs.get("update_fields"):
            return super().save(*args, **kwargs)
        fields = [f.name for f in self._meta.fields if f.editable and not f.primary_key]
        super().save(*args, **{**kwargs, "update_fields": fields})
        return self.revise()

    def get_absolute_url(self) -> str:
        return reverse("search", args=[self.name])

    def revise(self) -> None:
        """Outdate everything cached for this collection, in every process."""
        Collection.objects.filter(pk=self.pk).update(revision=models.F("revision") + 1)
        self.refresh_from_db(fields=["revision"])

    @property
    def is_outside(self) -> bool:
        """Whether its results come from elsewhere. Then it stores no documents."""
        return not self.size and hasattr(self, "connection")

    @property
    def needs_purge(self) -> bool:
        return self.erased > self.purged

    @property
    def stop_word_list(self) -> tuple[str, ...]:
        return _parts(self.stop_words, r"[\s,;]")

    @property
    def kept_word_list(self) -> tuple[str, ...]:
        return _parts(self.kept_words, r"[\s,;]")

    @property
    def banned_label_list(self) -> tuple[str, ...]:
        return _parts(self.banned_labels, "[\n,;]")

    @property
    def synonym_groups(self) -> tuple[tuple[str, ...], ...]:
        return tuple(_parts(line, "[,;=\t，、]") for line in _parts(self.synonyms, "\n"))


def _parts(text: str, separators: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(separators, text))))
