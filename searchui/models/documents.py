"""Documents, the files they came from, and the record of those deleted."""

from django.db import models
from django.urls import reverse

from searchui.models.collections import Collection

# Categories are formed from a document's title and this many characters of its text.
LEAD_LENGTH = 1200
SOURCE_BYTES = 2500  # of a name; PostgreSQL cannot index much more


class Source(models.Model):
    """A file's full path or an upload's name. Readers never see it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="sources")
    name = models.TextField()
    # Its folder, file type and date. They are among the fields of the documents that it is the
    # `source` of, but are no part of their digests: a copy elsewhere is still the same document.
    origin = models.JSONField(default=dict, blank=True)
    # Where it lies below the loaded folder or archive, if it is one document.
    path = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("collection", "name", name="source_name")]

    def __str__(self) -> str:
        return self.name


class Document(models.Model):
    collection = models.ForeignKey(
        Collection, models.CASCADE, related_name="documents", db_index=False
    )
    # Counts up within the collection and is never reused: URLs and the index go by it.
    key = models.BigIntegerField()
    # One of the files that have it. Any other has a `Copy`.
    source = models.ForeignKey(Source, models.RESTRICT, related_name="documents")
    record_id = models.TextField()
    digest = models.CharField(max_length=32)
    # `Record.row_hash`, which finds the document when its file is read with other columns.
    row_hash = models.BigIntegerField(null=True, blank=True)
    # The collection's version when this row was last written.
    version = models.BigIntegerField()
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    # If only the year or month is known, its first day.
    date = models.DateField(null=True, blank=True)
    date_precision = models.CharField(max_length=5, default="day")
    fields = models.JSONField(default=dict, blank=True)
    # `Analysis.dump` of the lead, so that a search need not tokenise.
    words = models.BinaryField()
    # The language and analyzer version that made `words`.
    analyzer = models.CharField(max_length=32, default="")
    text = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "key"], name="document_key")]
        indexes = [
            models.Index(fields=["collection", "record_id"]),
            models.Index(fields=["collection", "version"]),
            models.Index(fields=["collection", "analyzer"]),
        ]

    def __str__(self) -> str:
        return self.title or self.record_id

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.collection.name, self.key])


class Copy(models.Model):
    """Says that a further file has a document, with the same id and content."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="copies", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="copies")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "source"], name="one_copy")]

    def __str__(self) -> str:
        return f"Document {self.document_id} in source {self.source_id}"


class Removal(models.Model):
    """Tells an index that is behind which keys to drop."""

    collection = models.ForeignKey(
        Collection, models.CASCADE, related_name="removals", db_index=False
    )
    key = models.BigIntegerField()
    version = models.BigIntegerField()

    class Meta:
        indexes = [models.Index(fields=["collection", "version"])]

    def __str__(self) -> str:
        return f"{self.key} at version {self.version}"
