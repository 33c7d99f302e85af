"""A record on its way to the database: its digest and its id."""

import hashlib
import re
from typing import NamedTuple

from searchui.ingest import Record, iso_date
from searchui.loading.changes import to_json


class Forerunner(NamedTuple):
    """A stored document that a record is to update, and the source that has held it so far."""

    id: str
    digest: str
    source: int


def is_file_name(id_: str, source: str) -> bool:
    name = source.rpartition("/")[2]
    return id_ in (name, re.sub(r"(?i)\.(gz|bz2|xz)$", "", name))


class Draft:
    """A record in its stored form."""

    __slots__ = ("digest", "fields", "fields_json", "forerunner", "id", "record", "words")

    def __init__(self, record: Record, fields: dict, forerunner: Forerunner | None) -> None:
        self.record, self.fields, self.forerunner = record, fields, forerunner
        self.fields_json = to_json(fields) if fields else "{}"
        # No part holds a NUL, so different records never give the same string.
        date = str(iso_date(record.date, record.date_precision))
        parts = (record.title, record.text, record.url, date, self.fields_json)
        self.digest = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
        self.id = record.id or self.digest
        self.words: bytes | None = None

    @property
    def named_by_file(self) -> bool:
        """Say whether the id is a mere file name, which files in other folders may have too."""
        return not self.record.place and self.record.source.rpartition("/")[2].startswith(self.id)
