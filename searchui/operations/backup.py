"""A whole site in one zip file that any database engine can read back.

The zip holds a manifest, and a file of JSON Lines for each table: a list of values a row. It holds
nothing that can be made again, and nothing in it is ever unpickled or written to the disk.
"""

import base64
import json
import os
import tempfile
import uuid
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.models import Field, Model
from django.utils import timezone

from searchui.derived import stages
from searchui.errors import UserError
from searchui.jobs import queue
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.operations.upgrading import APP, known_migrations, tables_as_of

FORMAT = 2
MANIFEST = "termgrove-backup.json"
MAX_ROW_BYTES = 1 << 30
BATCH_BYTES = 4 << 20

_DERIVED = {"searchui.Document.words", "searchui.Document.analyzer"}
_GONE = object()  # the permission for a model that this version no longer has
# What a file that is not as we wrote it can raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ArithmeticError, LookupError),
    *(ValueError, TypeError, AttributeError, ValidationError, FieldDoesNotExist),
    *(IntegrityError, DataError),
)


def write(path: Path, progress: Progress = no_progress) -> None:
    """Save the site as it is at one moment. `path` changes only once the backup is whole."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_backup(path))):
        raise UserError(f"{path} exists and is not a backup, so it is left as it is.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
    # Only its owner can read a temporary file, which suits password hashes and private documents.
    handle, partial = tempfile.mkstemp(".partial", f"{path.name}.", path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            _write_zip(file, progress)
            file.flush()
            os.fsync(handle)
        Path(partial).replace(path)
    finally:
        Path(partial).unlink(missing_ok=True)


def restore(path: Path, progress: Progress = no_progress) -> None:
    """Fill an empty site in one transaction, then build its indexes."""
    with path.open("rb") as file:
        if not _is_backup(path):
            raise UserError(f"{path} is not a Termgrove backup, or it is cut short.")
        try:
            with zipfile.ZipFile(file) as archive:
                manifest = _read_manifest(archive)
                _require_empty_site()
                with tables_as_of(manifest["migrations"]) as registry:
                    _fill(archive, manifest["tables"], registry, progress)
        except _DAMAGE as error:
            raise UserError(f"{path} is damaged, so nothing was restored. ({error})") from error
    for collection in Collection.objects.all():
        queue.run_now(collection, Job.Kind.INDEX, progress)
        stages.catch_up(collection)


def _models(registry: Apps = apps) -> list[type[Model]]:
    """Return every model of ours, and those of users and groups."""
    group, user = (registry.get_model("auth", name) for name in ("Group", "User"))
    links = [group.permissions, user.groups, user.user_permissions]
    ours = registry.get_app_config(APP).get_models(include_auto_created=True)
    return [group, user, *(link.through for link in links), *ours]


def _names_permission(field: Field) -> bool:
    related: Any = field.related_model
    return related is not None and related._meta.label == Permission._meta.label


def _permissions() -> dict[int, str]:
    """Each database numbers its permissions in its own way, so a backup names them."""
    rows = Permission.objects.values_list("pk", "content_type__app_label", "codename")
    return {pk: f"{app}.{codename}" for pk, app, codename in rows}


def _is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except _DAMAGE:
        return False


# Writing


def _write_zip(file: IO[bytes], progress: Progress) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
        counts = {model: model._base_manager.count() for model in _models()}
        tables, done, total = {}, 0, sum(counts.values())
        for model, count in counts.items():
            label = model._meta.label_lower
            fields = [field for field in model._meta.concrete_fields if str(field) not in _DERIVED]
            tables[label] = {"columns": [field.name for field in fields], "rows": count}
            with archive.open(f"{label}.jsonl", "w", force_zip64=True) as member:
                for line in _lines(model, fields):
                    member.write(line)
                    done += 1
                    progress("Writing the backup", done, total)
        manifest = {
            "format": FORMAT,
            "migrations": known_migrations(),
            "created": timezone.now().isoformat(),
            "tables": tables,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read one state of the database, and hold up no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the write lock
        try:
            yield
        finally:
            connection.rollback()
    else:
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield


def _lines(model: type[Model], fields: list[Field]) -> Iterator[bytes]:
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    named = [at for at, field in enumerate(fields) if _names_permission(field)]
    permissions = _permissions() if named else {}
    rows = model._base_manager.order_by("pk").values_list(*(field.attname for field in fields))
    for row in map(list, rows.iterator(chunk_size=20)):  # few, since one may hold megabytes
        for at in named:
            row[at] = permissions[row[at]]
        yield encode(row).encode() + b"\n"


def _as_text(value: object) -> str:
    """Return what a field's `to_python` reads back."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


# Restoring


def _read_manifest(archive: zipfile.ZipFile) -> dict[str, Any]:
    with archive.open(MANIFEST) as member:
        manifest = json.loads(member.read(BATCH_BYTES))
    if manifest["format"] > FORMAT or not set(manifest["migrations"]) <= set(known_migrations()):
        raise UserError("This backup is from a newer Termgrove. Upgrade, then restore it.")
    return manifest


def _require_empty_site() -> None:
    if Collection.objects.exists() or User.objects.exists() or Group.objects.exists():
        raise UserError(
            "This site already has collections or users. Restore into an empty one: "
            "point TERMGROVE_DATA at a new folder, or DATABASE_URL at a new database."
        )


def _fill(archive: zipfile.ZipFile, tables: dict, registry: Apps, progress: Progress) -> None:
    models = {model._meta.label_lower: model for model in _models(registry)}
    done, total = 0, sum(table["rows"] for table in tables.values())
    for label, table in tables.items():
        model, expected = models[label], done + table["rows"]
        with archive.open(f"{label}.jsonl") as member:
            for count in _insert(model, table["columns"], member):
                done += count
                progress("Restoring", done, total)
        if done != expected:
            raise ValueError(f"{label} has the wrong number of rows.")

    connection.check_constraints()
    for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
        connection.cursor().execute(statement)
    # An index is named by its collection's uid, and the original's may be on the same cluster.
    collections = models["searchui.collection"]._base_manager
    for pk in list(collections.values_list("pk", flat=True)):
        collections.filter(pk=pk).update(uid=uuid.uuid4())
    # The processes that ran these belonged to the old site.
    running = models["searchui.job"]._base_manager.filter(state=Job.State.RUNNING)
    running.filter(foreground=True).update(state=Job.State.CANCELLED)
    running.update(state=Job.State.QUEUED, lease="")


def _insert(model: type[Model], columns: list[str], lines: IO[bytes]) -> Iterator[int]:
    """Insert rows as they are, which `save` would not, and yield the size of each batch."""
    by_name = {field.name: field for field in model._meta.concrete_fields}
    given = [by_name.pop(name) for name in columns]
    absent = list(by_name.values())
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in absent]
    readers = list(map(_reader, given))
    names = [connection.ops.quote_name(str(field.column)) for field in (*given, *absent)]
    statement = (
        f"INSERT INTO {connection.ops.quote_name(model._meta.db_table)} ({', '.join(names)}) "
        f"VALUES ({', '.join(['%s'] * len(names))})"
    )
    for batch in _batches(lines):
        rows = [
            [*(read(value) for read, value in zip(readers, row, strict=True)), *defaults]
            for row in batch
        ]
        connection.cursor().executemany(statement, [row for row in rows if _GONE not in row])
        yield len(rows)


def _reader(field: Field) -> Callable[[Any], Any]:
    if _names_permission(field):
        numbers = {name: pk for pk, name in _permissions().items()}
        return lambda name: numbers.get(name, _GONE)
    database = connections["default"]  # `connection` looks this up at every use
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def _batches(lines: IO[bytes]) -> Iterator[list[list[Any]]]:
    batch, size = [], 0
    while line := lines.readline(MAX_ROW_BYTES):
        batch.append(json.loads(line))
        size += len(line)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
