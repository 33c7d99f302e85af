"""An outside collection as a source of results."""

import hashlib
import re
import time
import uuid
from contextlib import suppress
from typing import NamedTuple

from django.core.cache import cache

from clustering import Options
from clustering.text import get_language
from searchui import __version__
from searchui.errors import UserError
from searchui.index.snippets import ELLIPSIS
from searchui.ingest import Record
from searchui.models import Collection
from searchui.models.connections import Connection
from searchui.models.documents import LEAD_LENGTH
from searchui.sources.evidence import with_word_lists
from searchui.sources.listed import ListedResults
from searchui.sources.outside import client, pacing
from searchui.sources.outside.columns import read_records
from searchui.sources.outside.failures import reading_reply
from searchui.sources.outside.kinds import KINDS, can_answer, walk
from searchui.sources.protocol import ClusterArguments, Leads, Question, ResultSource

CACHE_SECONDS = 300
LONGEST_TEXT = 6000  # characters that are held for snippets and citations: a long abstract

# Operators, fields' names, ranges, PubMed's tags, SearXNG's bangs, and words that are ruled out.
_SYNTAX = re.compile(
    r"""\[[^][]*\] | (?:\bNOT\s+|(?<!\S)[-!:])(?:"[^"]*"|\S+) | \b(?:AND|OR)\b
    | (?<![\w.])[\w.]+: | [~^][\d.]*""",
    re.VERBOSE,
)
_DIRECTIONS = {"relevance": 0, "newest": -1, "oldest": 1}


class Fetched(NamedTuple):
    records: dict[int, Record]  # by their keys, the best first
    total: int
    stamp: str = ""


class OutsideSource(ResultSource):
    """Lives for one request, in which digging in and a change of limit meet the same results."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._fetched: dict[tuple[str, int], Fetched] = {}
        self._records: dict[int, Record] = {}

    def search(self, question: Question) -> "OutsideResults":
        if question.within or question.topic is not None or question.sort not in _DIRECTIONS:
            raise UserError(
                "These results come from elsewhere. They sort by relevance or date, and only the "
                "query narrows them."
            )
        if question.filters:
            raise UserError("These results come from elsewhere, so only the query filters them.")
        if question.among is None:
            records, total, _ = self._fetch(question.text.strip(), question.limit)
            keys = list(records)
        else:
            among = set(question.among)
            keys = [key for key in self._records if key in among]
            total = len(keys)
        stamps = [each.stamp for each in self._fetched.values()]
        return OutsideResults(self._collection, self._records, question, keys, total, stamps)

    def _fetch(self, query: str, limit: int) -> Fetched:
        collection, asked = self._collection, (query, limit)
        if asked not in self._fetched:
            state = ascii([collection.uid, collection.revision, asked]).encode()
            name = f"outside:{__version__}:{hashlib.sha256(state).hexdigest()}"
            if (fetched := cache.get(name)) is None:
                fetched = fetch(collection.connection, query, limit)
                with suppress(OSError):  # a full disk must not stop searches
                    cache.set(name, fetched, CACHE_SECONDS)
            self._fetched[asked] = fetched
            self._records.update(fetched.records)
        return self._fetched[asked]


class OutsideResults(ListedResults):
    """A sort by date orders the best matches, and brings in no others."""

    lead_length = LEAD_LENGTH

    def __init__(
        self,
        collection: Collection,
        records: dict[int, Record],
        question: Question,
        keys: list[int],
        total: int,
        stamps: list[str],
    ) -> None:
        super().__init__((), question, get_language(collection.language))
        self._collection, self._records = collection, records
        # Services' own scores are missing, or cannot be compared.
        scores = {key: 1 / rank for rank, key in enumerate(keys[: question.limit], 1)}
        self.keys = list(scores)
        if sign := _DIRECTIONS[question.sort]:
            days = {key: date.toordinal() for key in scores if (date := records[key].date)}
            self.keys.sort(key=lambda key: (key not in days, sign * days.get(key, 0)))
        self.total, self.scores = total, [scores[key] for key in self.keys]
        self.words = re.findall(r"\w+(?:[-'’.]\w+)*", _SYNTAX.sub(" ", question.text))
        self.stamp = collection.uid, collection.revision, stamps
        self.most_listed = KINDS[collection.connection.kind].most_listed

    def evidence(self, leads: Leads, options: Options) -> ClusterArguments:
        return {"options": with_word_lists(self._collection, options)}


def fetch(connection: Connection, query: str, limit: int) -> Fetched:
    """Ask the source. When time is too short for another page, the list ends there.

    This reserves no share of the machine: a source that hangs would hold up everyone's exports.
    """
    if not can_answer(connection, query):
        return Fetched({}, 0)
    records: dict[int, Record] = {}
    total, slowest = 0, 0.0
    kind = KINDS[connection.kind]
    with kind(connection, client.READER) as service, pacing.place_for(connection):
        began = time.monotonic()
        for page in walk(service, query, min(limit, kind.most_listed)):
            with reading_reply(connection):
                for item in read_records(connection, page.rows, connection.kind):
                    if isinstance(item, Record):
                        if len(item.text) > LONGEST_TEXT:
                            item.text = item.text[:LONGEST_TEXT] + ELLIPSIS
                        records.setdefault(_key(item), item)
            total = page.total or 0
            slowest, began = max(slowest, time.monotonic() - began), time.monotonic()
            if service.client.seconds_left < 2 * slowest:
                break
    return Fetched(records, max(total, len(records)), uuid.uuid4().hex)


def _key(record: Record) -> int:
    """Six bytes tell a list's results apart, and JavaScript holds them exactly."""
    name = record.id or f"{record.title}\n{record.text}"
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=6).digest())
