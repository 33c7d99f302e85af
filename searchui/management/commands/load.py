import errno
import os
from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any, get_args

from django.db.models import Max

from searchui import ingest, tasks
from searchui.errors import UserError
from searchui.ingest import Columns, FieldType
from searchui.management import base
from searchui.management.terminal import ProgressBar, stop_on_sigterm
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.services import collections, indexing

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
            if not path.exists():
                raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        columns = _columns(options)
        collection = Collection.objects.filter(name=name).first() if name.isprintable() else None
        settings = _settings(options)
        if is_new := collection is None:
            if "language" not in settings:
                settings["language"] = ingest.preview(paths[0], columns).language
            collection = collections.create(name, **settings)
        elif settings:
            collections.update(collection, **settings)
        assert collection is not None

        earlier = collection.jobs.aggregate(last=Max("pk", default=0))["last"]
        try:
            self.load(collection, paths, columns, terms=not options["no_terms"])
        except (UserError, KeyboardInterrupt):
            self.report(collection, earlier)
            if is_new and Collection.objects.filter(pk=collection.pk, version=0).exists():
                collections.delete(collection)
            raise
        self.report(collection, earlier)

    def load(
        self, collection: Collection, paths: list[Path], columns: Columns, terms: bool
    ) -> None:
        with ProgressBar() as progress, stop_on_sigterm():
            try:
                tasks.run_now(
                    collection,
                    Job.Kind.LOAD,
                    progress,
                    paths=[str(path.resolve()) for path in paths],
                    columns=columns.as_dict(),
                    terms=terms,
                )
            except KeyboardInterrupt:
                self.stderr.write("\nCancelled. Indexing what was stored; Ctrl-C skips that too.")
                indexing.sync(collection, progress)
                raise

    def report(self, collection: Collection, earlier: int) -> None:
        job = collection.jobs.filter(pk__gt=earlier, foreground=True).last()
        if job is None or not job.report:
            return
        for note in job.notes.filter(skipped=True).iterator():
            self.stderr.write(f"Skipped {note}", str)
        for note in job.notes.filter(skipped=False)[:WARNINGS_SHOWN]:
            self.stderr.write(f"Warning: {note}", str)
        if (more := job.report["warnings"] - WARNINGS_SHOWN) > 0:
            self.stderr.write(f"The collection's Manage page lists {more:,} more warnings.", str)
        collection.refresh_from_db()
        self.stdout.write(
            f"{job.summary}. {collection.name} ({collection.language}, {collection.access}) "
            f"now holds {collection.size:,}."
        )


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    """Return the collection's settings that were given. The others stay as they are."""
    given = {name: options[name] for name in ("language", "model", "global_ids")}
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
