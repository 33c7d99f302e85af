"""Data files that lie among documents, such as a package.json beside a project's manual.

Their keys would crowd the documents' own fields out of the filters, so they go into one field.
"""

from searchui.ingest.corrections import named_columns
from searchui.ingest.names import normalise
from searchui.ingest.records import Record
from searchui.ingest.table import Table
from searchui.ingest.values import as_text
from searchui.ingest.walking import Census

FIELD = "data"
WARNING = (
    f"It looks like data among documents, so its columns are kept in the one field “{FIELD}” and "
    "are not filters. To change that, correct one of its columns or exclude it."
)

_PROSE_WORDS = 4  # fewer are a name or a code
_ARTICLE_CHARACTERS = 500  # a text this long is a document even if its file has no other
# Shorter texts are documents if they are this share of the folder's, or this many.
_LEAST_SHARE, _ENOUGH_ROWS = 0.1, 100


def is_stray(table: Table, census: Census) -> bool:
    if not (table.guess and census.mostly_documents) or _is_corrected(table):
        return False
    texts = table.main_column
    if texts is None or not texts.mostly(lambda value: _is_prose(as_text(value))):
        return True
    enough = min(max(2, _LEAST_SHARE * census.documents), _ENOUGH_ROWS)
    return len(texts.values) < enough and texts.length < _ARTICLE_CHARACTERS


def fold(record: Record) -> None:
    """Keep a record's fields, to be searched and shown, as the lines of one."""
    if record.fields:
        lines = [f"{name}: {as_text(value)}" for name, value in record.fields.items()]
        record.fields, record.field_types = {FIELD: lines}, {FIELD: "text"}


def _is_corrected(table: Table) -> bool:
    retyped = set(map(normalise, table.asked.types)) & set(map(normalise, table.names))
    return bool(retyped or named_columns(table.asked))


def _is_prose(text: str) -> bool:
    """Not every script has spaces between its words."""
    return len(text.split(maxsplit=_PROSE_WORDS)) >= _PROSE_WORDS or not text.isascii()
