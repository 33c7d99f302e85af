"""Tell that a command's load would change nothing, without starting a job.

A job first imports every stage, which takes longer than looking through 20,000 files.
"""

import hashlib
from collections.abc import Mapping
from typing import Any

from searchui import __version__
from searchui.ingest import Listing
from searchui.loading import remembering
from searchui.loading.options import LoadOptions
from searchui.models import Collection
from searchui.models.jobs import Job

_STATE = "state"  # among a job's options


def record(job: Job, collection: Collection, listings: list[Listing]) -> None:
    """Note that the job has brought the collection in step with these listings."""
    if job.foreground:  # a worker's load leaves the slow stages to another job
        job.options[_STATE] = _state(collection, listings)
        job.save(update_fields=["options"])


def repeated_job(collection: Collection, work: Mapping[str, Any]) -> Job | None:
    """Return the finished load that this work would only repeat, if there is one."""
    loads = collection.jobs.filter(options__has_key=_STATE, options__paths=work["paths"])
    last = loads.last()
    if last is None:
        return None
    # Any other job since, such as a repair, may have left a stage to be done.
    if collection.jobs.filter(pk__gte=last.pk).exclude(state=Job.State.DONE, kind=Job.Kind.LOAD):
        return None
    asks_more = work["terms"] and not last.options["terms"]
    is_same = LoadOptions.of_job(work).digest in ("", LoadOptions.of_job(last.options).digest)
    if asks_more or not is_same or collection.files.filter(stamp="").exclude(location="").exists():
        return None
    listings = remembering.list_paths(collection, work)
    return last if last.options[_STATE] == _state(collection, listings) else None


def _state(collection: Collection, listings: list[Listing]) -> str:
    settings = collection.language, collection.model, collection.global_ids
    found = [(each.root, each.exclude, each.digest()) for each in listings]
    return hashlib.sha256(
        ascii([__version__, collection.version, settings, found]).encode()
    ).hexdigest()
