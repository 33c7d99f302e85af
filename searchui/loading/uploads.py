"""Files sent from a browser: kept in the database, previewed, corrected, then handed to a job."""

import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import count
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.text import Truncator

from searchui import ingest
from searchui.errors import UserError
from searchui.ingest import Correction, Corrections, Record
from searchui.ingest.previews import SHOWN, TablePreview
from searchui.loading import remembering
from searchui.models import Collection
from searchui.models.jobs import Chunk, Job, Upload

MAX_BYTES = 2 * 10**9
MAX_FILES = 100
TOO_LARGE = (
    f"One upload may hold {MAX_FILES} files and {MAX_BYTES // 10**9} GB. "
    "Zip the files, send them in parts, or use the load command."
)
CHUNK_BYTES = 4 << 20
GIVEN_UP_AFTER = timedelta(days=1)
_CELL = 160  # characters in a cell of the preview


class Update(NamedTuple):
    """The earlier file that an upload is a new version of."""

    name: str
    replaces: bool


def waiting(collection: Collection) -> QuerySet[Upload]:
    """Return the uploads that the admin has yet to load or remove."""
    return collection.uploads.filter(state=Upload.State.READY, job=None)


def receive(collection: Collection, name: str, content: IO[bytes]) -> Upload:
    """Keep and preview a file. Tables that were corrected before are corrected alike."""
    upload = collection.uploads.create(name=unicodedata.normalize("NFC", name), size=0)
    try:
        while block := content.read(CHUNK_BYTES):
            upload.chunks.create(content=block)
            upload.size += len(block)
        _preview(upload, _earlier_corrections(upload))
        upload.state = Upload.State.READY
        upload.save()
    except BaseException:
        remove(upload)
        raise
    return upload


def corrections_of(upload: Upload) -> list[Correction]:
    return list(map(Correction.from_json, upload.corrections))


def settled_types(upload: Upload) -> dict[str, str]:
    """Return the collection's types that a guess for this upload would not change."""
    collection = upload.collection
    earlier = remembering.corrections_of(collection.files.filter(name=upload.name))
    own = remembering.among(collection.field_types, remembering.retyped(earlier))
    return {name: kind for name, kind in collection.field_types.items() if name not in own}


def correct(upload: Upload, corrections: Sequence[Correction]) -> None:
    """Replace the corrections of the upload's tables that have these columns."""
    _preview(upload, Corrections([*corrections, *corrections_of(upload)]))
    upload.save(update_fields=["corrections", "preview"])


def remove(upload: Upload) -> None:
    Upload.objects.filter(pk=upload.pk).update(state=Upload.State.SPENT, job=None)
    sweep()


def sweep() -> None:
    """Delete spent uploads, and those that a crash cut short."""
    cut_short = Q(state=Upload.State.ARRIVING, created__lt=timezone.now() - GIVEN_UP_AFTER)
    for upload in Upload.objects.filter(Q(state=Upload.State.SPENT) | cut_short):
        for chunk in list(upload.chunks.only("pk", "upload")):  # each in a transaction of its own
            chunk.delete()
        _delete_copies(upload)
        upload.delete()


def names_to_update(upload: Upload) -> list[str]:
    """Return the earlier files that this upload may be a new version of."""
    stem, suffixes = _split(upload.name)
    numbered = re.compile(rf"{re.escape(stem)}( \(\d+\))?{re.escape(suffixes)}")
    return sorted(filter(numbered.fullmatch, _names_taken(upload)), key=lambda n: (len(n), n))


def submit(collection: Collection, chosen: Sequence[Upload], updates: Mapping[int, Update]) -> Job:
    """Queue the load. `updates` gives, by upload, the file it updates; the others are new files."""
    with transaction.atomic():
        job = collection.jobs.create(kind=Job.Kind.LOAD)
        for upload in chosen:
            upload.name, replaces = updates.get(upload.pk) or (_free_name(upload), False)
            row = waiting(collection).filter(pk=upload.pk)
            if not row.update(job=job, name=upload.name, replaces=replaces):
                raise UserError("These files are already being loaded, or were removed.")
        job.options = {"files": [upload.name for upload in chosen]}
        job.save(update_fields=["options"])
    return job


@contextmanager
def local_copy(upload: Upload) -> Iterator[Path]:
    """Put the upload in a temporary file, since readers need to seek."""
    if upload.job_id:
        _delete_copies(upload)  # those of killed attempts
    _scratch().mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f"{upload.pk}-", dir=_scratch()) as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            for pk in list(upload.chunks.order_by("pk").values_list("pk", flat=True)):
                file.writelines(Chunk.objects.filter(pk=pk).values_list("content", flat=True))
        if path.stat().st_size != upload.size:
            raise UserError(f"{upload.name} was removed.")
        yield path


def _scratch() -> Path:
    return settings.DATA_DIR / "uploads"


def _delete_copies(upload: Upload) -> None:
    for folder in _scratch().glob(f"{upload.pk}-*"):
        shutil.rmtree(folder, ignore_errors=True)


def _preview(upload: Upload, corrections: Corrections) -> None:
    with local_copy(upload) as path:
        found = ingest.preview(ingest.list_files(path, upload.name), corrections)
    samples = found.samples.values()
    upload.corrections = [sample.correction.as_json() for sample in samples]
    upload.preview = {
        "tables": list(map(_describe, samples)),
        "skipped": [str(skipped) for skipped in found.skipped if not skipped.warning],
        "warnings": [str(skipped) for skipped in found.skipped if skipped.warning],
        "language": found.language(),
    }


def _describe(sample: TablePreview) -> dict[str, Any]:
    return {
        "names": list(sample.correction.names),
        "columns": sample.columns.as_dict(),
        "sources": sample.sources[:SHOWN],
        "more_sources": len(sample.sources[SHOWN:]),
        "records": list(map(_abridge, sample.records[:SHOWN])),
        "ambiguous_date": sample.ambiguous_date,
    }


def _abridge(record: Record) -> dict[str, str]:
    parts = {
        "id": record.id,
        "title": record.title,
        "text": record.text,
        "url": record.url,
        "date": ingest.iso_date(record.date, record.date_precision),
    }
    return {name: Truncator((part or "")[: 2 * _CELL]).chars(_CELL) for name, part in parts.items()}


def _earlier_corrections(upload: Upload) -> Corrections:
    """A file of the same name comes first, then those that wait beside it, then any other."""
    files, beside = upload.collection.files, waiting(upload.collection).reverse()
    namesake = files.filter(name=upload.name)
    waiting_ones = [correction for other in beside for correction in corrections_of(other)]
    loaded = [] if namesake.exists() else remembering.corrections_of(files.all())
    alike = remembering.made(waiting_ones + loaded)
    return Corrections(remembering.corrections_of(namesake), alike=alike)


def _split(name: str) -> tuple[str, str]:
    """Split before the first dot, so that a number goes before all of ".csv.gz"."""
    stem = name.partition(".")[0]
    return stem, name.removeprefix(stem)


def _names_taken(upload: Upload) -> set[str]:
    """Return the names like this upload's among loaded files and the uploads ahead of it."""
    collection, like = upload.collection, Q(name__startswith=_split(upload.name)[0])
    ahead = Q(state=Upload.State.READY) & (Q(pk__lt=upload.pk) | Q(job__isnull=False))
    names = collection.uploads.filter(like, ahead).exclude(pk=upload.pk).values_list("name")
    # A member of an archive, or a further sheet, is named "file/part".
    sources = collection.sources.filter(like).values_list("name")
    return {name.partition("/")[0] for rows in (names, sources) for (name,) in rows.iterator()}


def _free_name(upload: Upload) -> str:
    taken, (stem, suffixes) = _names_taken(upload), _split(upload.name)
    names = (f"{stem} ({n}){suffixes}" if n > 1 else upload.name for n in count(1))
    return next(name for name in names if name not in taken)
