from argparse import ArgumentParser
from typing import Any

from searchui.errors import UserError
from searchui.jobs import queue
from searchui.loading import collections
from searchui.management import base
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.models.jobs import Job
from searchui.sources.outside import keeping

NOTES_SHOWN = 20


class Command(base.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("name", metavar="NAME", help="an outside collection")
        add("query", metavar="QUERY", help="in the source's own language")
        add("into", metavar="INTO", help="the collection that gets the results; it may be new")
        add("--limit", type=int, help="keep at most so many; default: all that the source gives")

    def handle(self, name: str, query: str, into: str, limit: int | None, **options: Any) -> None:
        outside = base.find_collection(name, outside=True)
        before = Collection.objects.count()
        target, work = keeping.prepare(outside, query, into, limit)
        is_new = Collection.objects.count() > before
        try:
            with ProgressBar() as progress:
                job = queue.run_now(target, Job.Kind.KEEP, progress, **work)
        except (UserError, KeyboardInterrupt):
            if is_new and Collection.objects.filter(pk=target.pk, version=0).exists():
                collections.delete(target)
            raise
        for note in job.notes.order_by("skipped", "pk")[:NOTES_SHOWN]:
            self.stderr.write(f"{'Skipped' if note.skipped else 'Warning:'} {note}", style_func=str)
        self.stdout.write(f"{job.summary}. {into} ({target.access}) now holds {target.size:,}.")
