"""What is remembered of loaded files, and the folders that collections follow."""

from urllib.parse import unquote

from django.db import models

from searchui.models.collections import Collection


class LoadedFile(models.Model):
    """A file on the server or an upload. Its sources' names are its own, or begin with it."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="files", db_index=False)
    name = models.TextField()
    # Where it lies, and the path that was loaded. Percent-encoded, since paths need not be UTF-8.
    location = models.TextField(blank=True)
    root = models.TextField(blank=True)
    # The `Correction` of each of its tables.
    corrections = models.JSONField(default=list, blank=True)
    # While this is the file's stamp, reading it would change nothing. Blank if that is not known.
    stamp = models.TextField(blank=True)
    # A digest of the options with which it was last read.
    options = models.TextField(blank=True)
    # What that reading gave, to be reported again: two counts, and the first few skips.
    records = models.BigIntegerField(default=0)
    skipped = models.BigIntegerField(default=0)
    skips = models.JSONField(default=list, blank=True)
    # How many rows could not be read when every document of the file was last accounted for.
    bad_rows = models.BigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["collection", "name"], name="file_name")]

    def __str__(self) -> str:
        return self.name


class FollowedFolder(models.Model):
    collection = models.ForeignKey(Collection, models.CASCADE, related_name="folders")
    location = models.TextField()  # percent-encoded
    exclude = models.JSONField(default=list, blank=True)
    # A digest of its files' names, sizes and times when a sync was last queued.
    seen = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint("collection", "location", name="followed_folder")]

    def __str__(self) -> str:
        return unquote(self.location)
