"""The stages in their order, and the job that runs the stale ones and purges deleted text."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import Any

from searchui.derived import embedding, field_values, indexing, term_tree, vocabulary, words
from searchui.derived.stage import Stage, giving_way
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.jobs.progress import Progress
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.operations import memory, scrubbing
from searchui.topics import stage as topics

logger = logging.getLogger(__name__)

# A stage may use what those before it have made, and does without if they have not.
STAGES = [
    indexing.STAGE,  # first, since a search can analyse for itself the few words that it needs
    field_values.STAGE,
    words.STAGE,
    embedding.STAGE,
    vocabulary.STAGE,
    topics.STAGE,  # before the tree, since they are the first page
    term_tree.STAGE,
]


@queue.handler(Job.Kind.UPDATE, Job.Kind.INDEX, Job.Kind.TERMS, Job.Kind.EMBED)
def run(job: Job, progress: Progress) -> None:
    """Run the stale stages. An index job runs only the urgent ones."""
    collection = Collection.objects.get(pk=job.collection_id)
    try:
        if job.options.get("rebuild") and not job.gave_way:
            indexing.rebuild(collection, progress)
        make_searchable(collection, progress)
        if job.kind != Job.Kind.INDEX:
            _run_slow(job, collection, progress)
        elif not collection.jobs.filter(state__in=Job.ACTIVE).exclude(kind=job.kind).exists():
            _purge(collection, collection.erased, _slow({}), progress)
    finally:
        if not Collection.objects.filter(pk=collection.pk).exists():
            discard(collection)


def make_searchable(collection: Collection, progress: Progress) -> None:
    for stage in STAGES:
        if stage.urgent:
            _update(stage, collection, progress)


def follow(job: Job, progress: Progress) -> None:
    """End a load. In a worker it is done once it can be searched, and another job does the rest."""
    if job.foreground:
        run(job, progress)
    else:
        collection = Collection.objects.get(pk=job.collection_id)
        make_searchable(collection, progress)
        _request(collection, job.options)


def catch_up(collection: Collection) -> None:
    """Queue what a crash, a lost folder or an upgrade has left stale.

    What the last job was told to leave out, or was cancelled in, waits for the next change.
    """
    last = collection.jobs.exclude(kind=Job.Kind.INDEX).last()
    is_settled = last and (last.active or last.state == Job.State.CANCELLED)
    if not _is_searchable(collection) or (is_settled and collection.needs_purge):
        queue.enqueue(collection, Job.Kind.INDEX)
    if not is_settled:
        _request(collection, last.options if last else {})


def discard(collection: Collection) -> None:
    """Delete all that a deleted collection has left."""
    for stage in STAGES:
        stage.discard(collection)
    scrubbing.scrub(collection.uid.hex)


def _request(collection: Collection, options: Mapping[str, Any]) -> None:
    """Queue an update if one is needed, without the stages that these options leave out."""
    if collection.needs_purge or not all(each.is_current(collection) for each in _slow(options)):
        left_out = {stage.name: False for stage in STAGES if not options.get(stage.name, True)}
        queue.enqueue(collection, Job.Kind.UPDATE, **left_out)


def _run_slow(job: Job, collection: Collection, progress: Progress) -> None:
    """One stage's failure does not hold up the others. It fails the job at the end."""
    failures: list[Exception] = []
    erased, undone = collection.erased, _slow({})
    pause, has_worked = partial(_pause, job, collection), False
    for stage in _slow(job.options):
        collection.refresh_from_db()
        # A rebuild lets each stage look further than is quick, as into a model's files.
        if stage.is_current(collection) and not job.options.get("rebuild"):
            undone.remove(stage)
            continue
        if has_worked:
            pause()
        try:
            with giving_way(pause):
                _update(stage, collection, progress)
            has_worked = True
            undone.remove(stage)
        except (*queue.OUTAGES, OSError):
            raise
        except Exception as error:
            if failures:
                foreseen = isinstance(error, UserError)
                logger.warning("%s: %s", stage.name, error, exc_info=not foreseen)
            failures.append(error)
    _purge(collection, erased, undone, progress)
    if failures:
        raise failures[0]


def _update(stage: Stage, collection: Collection, progress: Progress) -> None:
    memory.release()
    stage.update(collection, progress)


def _purge(collection: Collection, erased: int, undone: list[Stage], progress: Progress) -> None:
    """Leave nothing of the text that was deleted or replaced up to the version `erased`."""
    if erased <= collection.purged:
        return
    progress("Removing deleted text", 0, 0)
    for stage in undone:
        if not stage.is_current(collection):
            (stage.forget or stage.discard)(collection)
    indexing.engine_of(collection).purge()
    scrubbing.scrub(collection.uid.hex)
    Collection.objects.filter(pk=collection.pk).update(purged=erased)


def _pause(job: Job, collection: Collection) -> None:
    if job.foreground or not (waiting := queue.waiting_behind(job)).exists():
        return
    # The collection's next update would only take up the same work, but for the urgent stages.
    others = waiting.exclude(collection=collection, kind=Job.Kind.UPDATE)
    if others.exists() or not _is_searchable(Collection.objects.get(pk=collection.pk)):
        raise queue.GaveWay


def _is_searchable(collection: Collection) -> bool:
    return all(stage.is_current(collection) for stage in STAGES if stage.urgent)


def _slow(options: Mapping[str, Any]) -> list[Stage]:
    return [stage for stage in STAGES if not stage.urgent and options.get(stage.name, True)]
