"""What loading an upload over an earlier file would do, for its preview."""

import time
from contextlib import suppress

from searchui import ingest
from searchui.loading import uploads
from searchui.loading.files import FileLoad
from searchui.loading.options import LoadOptions
from searchui.loading.remembering import Memory
from searchui.loading.report import Report
from searchui.loading.writing import Rehearsal
from searchui.models.jobs import Upload

# The page waits for these. Past them, the load's own report has the counts.
MOST_BYTES = 200_000_000
MOST_SECONDS = 10  # of processor time, for all of a page's forecasts


class _OutOfTimeError(Exception):
    pass


def deadline() -> float:
    return time.thread_time() + MOST_SECONDS


def forecast(upload: Upload, name: str, until: float) -> Report | None:
    """Return the counts of an update of the file `name`, unless they take too long to find."""
    collection, kept = upload.collection, upload.preview.setdefault("forecasts", {})
    state = [collection.version, collection.global_ids]
    if name not in kept or kept[name]["state"] != state:
        kept[name] = {"state": state, "counts": _rehearse(upload, name, until)}
        # Unless it has been corrected meanwhile.
        same = Upload.objects.filter(pk=upload.pk, corrections=upload.corrections)
        same.update(preview=upload.preview)
    return Report(**counts) if (counts := kept[name]["counts"]) else None


def _rehearse(upload: Upload, name: str, until: float) -> dict[str, int] | None:
    def check(*_: int) -> None:
        if time.thread_time() > until:
            raise _OutOfTimeError

    report = Report()
    # The name may only be that of another upload, which is yet to be loaded.
    is_loaded = bool(Memory(upload.collection, [name]).sources())
    if is_loaded and upload.size <= MOST_BYTES and time.thread_time() < until:
        with suppress(_OutOfTimeError), uploads.local_copy(upload) as path:
            options = LoadOptions(uploaded=uploads.corrections_of(upload))
            listings = [ingest.list_files(path, name)]
            FileLoad(Rehearsal(upload.collection, report), listings, options, check, check).run()
            return report.counts()
    return None
