"""Open a collection's index, and ask it for marks, completions and like documents.

Any function here may raise UserError or Unavailable.
"""

from collections.abc import Sequence
from contextlib import suppress

from django.db import DatabaseError

from searchui.derived import indexing
from searchui.derived.indexing import engine_of, profile_of
from searchui.errors import Unavailable, UserError
from searchui.index import completions
from searchui.index.engine import NoIndexError, Reader
from searchui.index.likeness import resembling
from searchui.index.planning import NO_QUERY, Plan, plan
from searchui.index.profile import Profile
from searchui.index.snippets import Highlighter, Marked
from searchui.jobs import queue
from searchui.models import Collection, Document
from searchui.models.jobs import Job


def snippets(
    collection: Collection, text: str, texts: Sequence[str], phrases: Sequence[str] = ()
) -> list[Marked]:
    """Cut each of `texts` around the words of the query `text` and around `phrases`."""
    return _highlighter(collection, text, phrases).snippets(texts)


def mark(
    collection: Collection, text: str, texts: Sequence[str], phrases: Sequence[str] = ()
) -> list[Marked]:
    """Mark the words of the query `text`, and `phrases`, in the whole of each of `texts`."""
    return _highlighter(collection, text, phrases).mark(texts)


def complete(collection: Collection, typed: str) -> list[str]:
    """Return whole queries that finish the last word typed."""
    reader, profile = open_index(collection)
    return completions.complete(typed, profile, reader)


def totals(collection: Collection, queries: Sequence[str]) -> list[int]:
    """Return how many documents match each query in full."""
    reader, profile = open_index(collection)
    return reader.counts([plan(query, profile, reader).strict for query in queries])


def similar(collection: Collection, document: Document, n: int) -> list[int]:
    """Return the keys of the `n` documents most like this one."""
    reader, profile = open_index(collection)
    query = resembling([f"{document.title}\n\n{document.text}"], profile, reader)
    return [key for key in reader.search(query, n + 1).keys if key != document.key][:n]


def read_query(collection: Collection, text: str) -> tuple[Plan, Profile]:
    """Plan a query in order to mark its words. One that cannot be run marks none."""
    if text:
        with suppress(UserError):
            reader, profile = open_index(collection)
            return plan(text, profile, reader), profile
    return NO_QUERY, profile_of(collection)


def _highlighter(collection: Collection, text: str, phrases: Sequence[str]) -> Highlighter:
    asked, profile = read_query(collection, text)
    return Highlighter(profile.language, asked.highlights, map(profile.stems, phrases))


def open_index(collection: Collection) -> tuple[Reader, Profile]:
    """Open the index, and see to it that one which is behind, old or unusable gets mended.

    The profile spells words as that index does.
    """
    wanted = profile_of(collection)
    with suppress(NoIndexError):
        reader = engine_of(collection).reader()
        if profile := wanted.reading(reader.stamp.analyzer):
            if (
                reader.stamp.version < collection.version
                or reader.stamp.analyzer != wanted.analyzer
            ):
                _request_indexing(collection)
            return reader, profile
    if not collection.documents.exists():
        indexing.sync(collection)
        with suppress(NoIndexError):  # the collection has just been deleted
            return engine_of(collection).reader(), wanted
    _request_indexing(collection)
    raise Unavailable("This collection's search index is being built. Try again in a moment.")


def _request_indexing(collection: Collection) -> None:
    # Every job brings the index up to date. A full disk must not stop a search.
    with suppress(DatabaseError):
        if not queue.active_job(collection):
            queue.enqueue(collection, Job.Kind.INDEX)
