import uuid
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote

from searchui import ingest
from searchui.derived import indexing
from searchui.errors import UserError
from searchui.ingest import Columns, FieldType
from searchui.jobs import queue
from searchui.loading import collections
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.models.jobs import Job

WARNINGS_SHOWN = 20


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="the collection")
        add("paths", metavar="PATH", nargs="+", type=Path, help="files, folders or archives")
        add("--language", metavar="CODE", help="such as en; guessed for a new collection")
        add("--public", action="store_true", help="let anyone read the collection")
        add("--no-terms", action="store_true", help="do not build the term tree")
        add("--model", help="an embedding model: a Hugging Face name or a folder")
        add(
            "--global-ids",
            action=BooleanOptionalAction,
            help="let a record replace the one with its id from any other file",
        )

        add = parser.add_argument_group("columns", "Each is guessed. '' means none.").add_argument
        for role in ("id", "title", "url", "date"):
            add(f"--{role}", metavar="COLUMN", help=f"the column that holds the {role}")
        add("--text", metavar="COLUMN", action="append", help="a column of text; may be repeated")
        types = ", ".join(get_args(FieldType))
        add("--type", metavar="COLUMN=TYPE", action="append", default=[], help=f"one of {types}")
        order: dict[str, Any] = {"dest": "day_first", "action": "store_const"}
        add("--day-first", const=True, help="01/02/2024 is in February", **order)
        add("--month-first", const=False, help="01/02/2024 is in January", **order)

    def handle(self, name: str, paths: list[Path], **options: Any) -> None:
        for path in paths:
            path.stat()  # a mistyped path stops the load before anything is created
        columns, settings = _columns(options), _settings(options)
        collection = Collection.objects.filter(name=name).first() if name.isprintable() else None
        is_new = collection is None
        preview = _preview(paths, columns)
        if preview and preview.names:
            self.warn(_described(preview.columns))
        if collection is None:
            settings.setdefault("language", preview.language if preview else "en")
            collection = collections.create(name, **settings)
        elif settings:
            collections.update(collection, **settings)

        work = {
            "paths": [quote(bytes(path.resolve())) for path in paths],  # they may not be UTF-8
            "columns": columns.as_dict(),
            "terms": not options["no_terms"],
            "run": uuid.uuid4().hex,  # finds the job again, however it ends
        }
        try:
            self.load(collection, work)
        except (OSError, *queue.OUTAGES) as error:
            advice = "What was stored is safe. Run the command again to finish."
            raise UserError(f"{queue.describe(error)}\n{advice}") from error
        except (UserError, KeyboardInterrupt):
            self.report(collection, work)
            if is_new and Collection.objects.filter(pk=collection.pk, version=0).exists():
                collections.delete(collection)
            raise
        self.report(collection, work)

    def load(self, collection: Collection, work: dict[str, Any]) -> None:
        with ProgressBar() as progress:
            try:
                queue.run_now(collection, Job.Kind.LOAD, progress, **work)
            except KeyboardInterrupt:
                self.warn("Cancelled. What was stored stays, and is being indexed.")
                indexing.sync(collection, progress)
                raise

    def report(self, collection: Collection, work: dict[str, Any]) -> None:
        job = collection.jobs.filter(options__run=work["run"]).first()
        if job is None or not job.report:
            return
        for note in job.notes.filter(skipped=True).iterator():
            self.warn(f"Skipped {note}")
        for note in job.notes.filter(skipped=False)[:WARNINGS_SHOWN]:
            self.warn(f"Warning: {note}")
        if (more := job.report["warnings"] - WARNINGS_SHOWN) > 0:
            self.warn(f"The collection's Manage page lists {more:,} more warnings.")
        collection.refresh_from_db()
        if collection.size:
            kind = f"{collection.access}, language {collection.language}"
            self.stdout.write(
                f"{job.summary}. {collection.name} ({kind}) now holds {collection.size:,}."
            )

    def warn(self, line: str) -> None:
        self.stderr.write(line, style_func=str)


def _preview(paths: list[Path], columns: Columns) -> ingest.Preview | None:
    previews = (ingest.preview(path, columns) for path in paths)
    return next((preview for preview in previews if preview.records), None)


def _described(columns: Columns) -> str:
    """Give the first table's columns as the options that would correct them."""
    roles = [("id", columns.id), ("title", columns.title)]
    roles += [("text", name) for name in columns.text or ("",)]
    roles += [("url", columns.url), ("date", columns.date)]
    return "Columns: " + " ".join(f"--{role} {name or ''!r}" for role, name in roles)


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    """Return the collection's settings that were given. The others stay as they are."""
    given = {name: options[name] for name in ("language", "model", "global_ids")}
    if given["model"] and Path(given["model"]).is_dir():  # the worker starts somewhere else
        given["model"] = str(Path(given["model"]).resolve())
    given["access"] = Collection.Access.PUBLIC if options["public"] else None
    return {name: value for name, value in given.items() if value is not None}


def _columns(options: dict[str, Any]) -> Columns:
    types = {}
    for pair in options["type"]:
        column, _, kind = pair.rpartition("=")
        if not column or kind not in get_args(FieldType):
            kinds = ", ".join(get_args(FieldType))
            raise UserError(f"--type takes COLUMN=TYPE, where the type is one of {kinds}.")
        types[column] = kind
    text = options["text"] and tuple(filter(None, options["text"]))
    roles = {role: options[role] for role in ("id", "title", "url", "date", "day_first")}
    return Columns(text=text, types=types, **roles)
