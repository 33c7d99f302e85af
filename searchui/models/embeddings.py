"""Documents' vectors, the model that made them, and the vocabulary learnt with them."""

import uuid

from django.db import models

from searchui.models.collections import Collection
from searchui.models.documents import Document


class Embedder(models.Model):
    """The one model that all of a collection's vectors come from."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="embedder")
    # The vectors are used while this is the collection's model. Blank while they are being deleted.
    model = models.TextField(blank=True)
    # Of the model's files: a name or a folder may come to hold other weights.
    fingerprint = models.CharField(max_length=64, blank=True)
    # Every document up to this version of the collection has its vector.
    version = models.BigIntegerField(default=0)
    # In a large collection, the WordVectors that stand in for the model, and the size of the
    # collection when they were fitted.
    table = models.BinaryField(blank=True, default=b"")
    table_size = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return self.model


class Embedding(models.Model):
    """Apart from its document's row, so that writing one does not rewrite the text."""

    document = models.OneToOneField(
        Document, models.CASCADE, primary_key=True, related_name="embedding"
    )
    # The vector is out of date once its document has another version.
    version = models.BigIntegerField()
    # A signed byte a dimension. Only the direction matters.
    vector = models.BinaryField()

    def __str__(self) -> str:
        return f"The vector of document {self.pk}"


class StoredVocabulary(models.Model):
    """One row holds a whole vocabulary, so that a new one replaces the old in a single step."""

    collection = models.OneToOneField(Collection, models.CASCADE, related_name="vocabulary")
    # Processes keep what they have read under it.
    stamp = models.UUIDField(default=uuid.uuid4, unique=True)
    # What it was learnt from. `embedder` is the id of the vectors' Embedder, or 0 for none.
    version = models.BigIntegerField()
    analyzer = models.CharField(max_length=32)
    embedder = models.BigIntegerField()
    # `Vocabulary.dump`.
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"The vocabulary of {self.collection}"
