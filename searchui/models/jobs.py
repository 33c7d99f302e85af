"""Background work, what it has to report, and the uploads that wait for it."""

import re
from datetime import timedelta
from urllib.parse import unquote

from django.db import models
from django.db.models import Q
from django.utils import timezone

from searchui.models.collections import Collection


class Job(models.Model):
    class Kind(models.TextChoices):
        LOAD = "load", "Loading documents"
        DEMO = "demo", "Loading the demo"
        KEEP = "keep", "Keeping results"  # of an outside search
        UPDATE = "update", "Studying the documents"  # every stage that is stale
        INDEX = "index", "Updating the index"  # only the stages that searches need
        # The API's other names for an update.
        TERMS = "terms", "Building the term tree"
        EMBED = "embed", "Embedding documents"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    ACTIVE = (State.QUEUED, State.RUNNING)

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind)
    options = models.JSONField(default=dict, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    created = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(null=True, blank=True)
    finished = models.DateTimeField(null=True, blank=True)

    # A command runs it, perhaps on files that no worker can see.
    foreground = models.BooleanField(default=False)
    lease = models.CharField(max_length=32, blank=True)
    heartbeat = models.DateTimeField(null=True, blank=True)
    crashes = models.IntegerField(default=0)
    cancelling = models.BooleanField(default=False)
    # It stopped for the sake of other jobs, and goes on when none is waiting.
    gave_way = models.BooleanField(default=False)

    stage = models.TextField(blank=True)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(default=0)
    seconds_left = models.IntegerField(null=True, blank=True)

    # A load that resumes after this point need not read its files again.
    stored = models.BooleanField(default=False)
    # A load's counts: added, updated, unchanged, skipped, warnings, removed and left_over.
    report = models.JSONField(default=dict, blank=True)
    # For staff only, like `options` and the notes: any of them may name a file.
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["collection"], condition=Q(state="running"), name="one_job_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def files(self) -> list[str]:
        return self.options.get("files") or list(map(unquote, self.options.get("paths", ())))

    @property
    def summary(self) -> str:
        outcomes = ("added", "updated", "unchanged", "skipped") if self.report else ()
        rarer = [outcome for outcome in ("removed", "left_over") if self.report.get(outcome)]
        counts = (f"{self.report[name]:,} {name.replace('_', ' ')}" for name in (*outcomes, *rarer))
        return ", ".join(counts)

    @property
    def time_left(self) -> str:
        return describe_time_left(self.seconds_left)

    @property
    def duration(self) -> timedelta:
        seconds = ((self.finished or timezone.now()) - self.created).total_seconds()
        return timedelta(seconds=round(seconds))


class Note(models.Model):
    """A file or row that a load skipped, or loaded with a warning."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="notes")
    skipped = models.BooleanField()
    source = models.TextField()
    place = models.TextField(blank=True)
    reason = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        """Blank the control characters, by which a file's name could drive a terminal."""
        line = f"{', '.join(filter(None, [self.source, self.place]))}: {self.reason}"
        return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)


class Upload(models.Model):
    """A file that waits to be loaded. It lies in the database, where any worker can reach it."""

    class State(models.TextChoices):
        ARRIVING = "arriving"
        READY = "ready"
        SPENT = "spent"  # loaded or removed, and about to be deleted piece by piece

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="uploads")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="uploads")
    name = models.TextField()
    size = models.BigIntegerField()
    created = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.ARRIVING)
    # Whether its load removes what an earlier file of its name had and it has not.
    replaces = models.BooleanField(default=False)
    # The admin's corrections for each of its tables, and what the first records look like.
    corrections = models.JSONField(default=list, blank=True)
    preview = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Chunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Part of upload {self.upload_id}"


def describe_time_left(seconds: int | None) -> str:
    if seconds is None:
        return ""
    if seconds < 90:
        return f"about {max(seconds, 1)} s left"
    if seconds < 90 * 60:
        return f"about {round(seconds / 60)} min left"
    return f"about {seconds / 3600:.1f} h left"
