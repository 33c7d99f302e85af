import uuid
import zlib
from argparse import ArgumentParser, BooleanOptionalAction
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from searchui.errors import UserError
from searchui.jobs import queue
from searchui.loading import following, standstill
from searchui.loading.options import LoadOptions
from searchui.loading.remembering import encode
from searchui.management import base
from searchui.management.columns import add_column_options, columns_from, first_look
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.operations.locks import exclusive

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
        on_or_off: dict[str, Any] = {"action": BooleanOptionalAction}
        add("--global-ids", help="let a record replace its namesake from any file", **on_or_off)

        add = parser.add_argument_group("folders").add_argument
        add("--sync", action="store_true", help="also remove what the paths no longer hold")
        add("--exclude", metavar="GLOB", action="append", help="leave out; may be repeated")
        add("--follow", help="sync now, and have the worker do so after each change", **on_or_off)
        add("--base-url", metavar="URL", help="where the folder is published; results link there")
        add("--downloads", help="let readers download the documents' files", **on_or_off)

        about = "Each is guessed, and a correction is kept with its file. '' means none."
        add = add_column_options(parser.add_argument_group("columns", about))
        add("--guess", action="store_true", help="forget the corrections kept with these files")

    def handle(self, name: str, paths: list[Path], **options: Any) -> None:
        collection, encoded = _find(name), [encode(path.resolve()) for path in paths]
        if collection:
            base.require_stored(collection)
        followed = collection.folders.filter(location__in=encoded) if collection else None
        if options["follow"] is False and followed is not None:
            followed.delete()  # first, since a folder that has gone is a good reason to
        work = {
            "paths": encoded,
            "exclude": options["exclude"]
            or [g for folder in followed or () for g in folder.exclude],
            "sync": bool(options["sync"] or options["follow"]),
            "columns": columns_from(options).as_dict(),
            "guess": options["guess"],
            "terms": not options["no_terms"],
            "run": uuid.uuid4().hex,  # finds the job again, however it ends
        }
        _check(paths, work)
        to_follow = [path.resolve() for path in paths if options["follow"]]
        for path in to_follow:
            following.check(path, work["exclude"])
        states = {path: following.state(path, work["exclude"]) for path in to_follow}

        settings = _settings(options)
        is_set = all(getattr(collection, key, None) == value for key, value in settings.items())
        if collection and is_set and (job := standstill.repeated_job(collection, work)):
            loaded = sum(job.report[outcome] for outcome in ("added", "updated", "unchanged"))
            job.report |= {"added": 0, "updated": 0, "unchanged": loaded, "removed": 0}
            self.report(collection, job, warnings=False)
        else:
            # A first load that fails takes the collection away again, so others wait for its end.
            is_first = collection is None or not collection.version
            lock = f"load-{zlib.crc32(name.lower().encode(errors='replace')):08x}"
            with exclusive(lock) if is_first else nullcontext():
                collection = self.load_into(name, paths, settings, work)
        for path, state in states.items():
            following.follow(collection, path, work["exclude"], state)
            self.warn(f"While a worker runs, it keeps {collection.name} in step with {path}.")

    def load_into(
        self, name: str, paths: list[Path], settings: dict[str, Any], work: dict[str, Any]
    ) -> Collection:
        from searchui.loading import collections  # slow to import, and a standstill needs none

        collection = _find(name)
        is_new = collection is None
        preview = first_look(
            collection, paths, work["exclude"], LoadOptions.of_job(work), self.warn
        )
        if collection is None:
            settings.setdefault("language", preview.language() if preview else "en")
            collection = collections.create(name, **settings)
        elif settings:
            collections.update(collection, **settings)
        del preview  # it holds whole documents
        jobs = collection.jobs.filter(options__run=work["run"])
        try:
            self.load(collection, work)
        except (OSError, *queue.OUTAGES) as error:
            advice = "What was stored is safe. Run the command again to finish."
            raise UserError(f"{queue.describe(error)}\n{advice}") from error
        except (UserError, KeyboardInterrupt):
            self.report(collection, jobs.first())
            if is_new and Collection.objects.filter(pk=collection.pk, version=0).exists():
                collections.delete(collection)
            raise
        self.report(collection, jobs.first())
        return collection

    def load(self, collection: Collection, work: dict[str, Any]) -> None:
        from searchui.derived import indexing  # likewise

        with ProgressBar() as progress:
            try:
                queue.run_now(collection, Job.Kind.LOAD, progress, **work)
            except KeyboardInterrupt:
                self.warn("Cancelled. What was stored stays, and is being indexed.")
                indexing.sync(collection, progress)
                raise

    def report(self, collection: Collection, job: Job | None, warnings: bool = True) -> None:
        if job is None or not job.report:
            return
        for note in job.notes.filter(skipped=True).iterator():
            self.warn(f"Skipped {note}")
        for note in job.notes.filter(skipped=False)[: WARNINGS_SHOWN if warnings else 0]:
            self.warn(f"Warning: {note}")
        if warnings and (more := job.report["warnings"] - WARNINGS_SHOWN) > 0:
            self.warn(f"The collection's Manage page lists {more:,} more warnings.")
        collection.refresh_from_db()
        if collection.size:
            kind = f"{collection.access}, language {collection.language}"
            self.stdout.write(
                f"{job.summary}. {collection.name} ({kind}) now holds {collection.size:,}."
            )

    def warn(self, line: str) -> None:
        self.stderr.write(line, style_func=str)


def _find(name: str) -> Collection | None:
    return Collection.objects.filter(name=name).first() if name.isprintable() else None


def _check(paths: list[Path], work: dict[str, Any]) -> None:
    """A mistyped path or glob stops the load before anything is created or removed."""
    following.check_globs(work["exclude"])
    for path in paths:
        try:
            path.stat()
        except OSError as error:
            if work["sync"]:
                raise UserError(f"{path}: {error.strerror}. Nothing was removed.") from error
            raise


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    """Return the collection's settings that were given. The others stay as they are."""
    given = {
        name: options[name] for name in ("language", "model", "global_ids", "base_url", "downloads")
    }
    if given["model"] and Path(given["model"]).is_dir():  # the worker starts somewhere else
        given["model"] = str(Path(given["model"]).resolve())
    given["access"] = Collection.Access.PUBLIC if options["public"] else None
    return {name: value for name, value in given.items() if value is not None}
