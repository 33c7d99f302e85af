"""Files in, records out. Knows nothing of Django."""

from searchui.ingest import limits
from searchui.ingest.language import guess_language
from searchui.ingest.previews import Preview, preview
from searchui.ingest.reading import read, record_from_mapping
from searchui.ingest.records import (
    Columns,
    FieldType,
    FieldValue,
    Precision,
    ReadError,
    Record,
    Skipped,
    iso_date,
)
from searchui.ingest.walking import size_of

__all__ = [
    "Columns",
    "FieldType",
    "FieldValue",
    "Precision",
    "Preview",
    "ReadError",
    "Record",
    "Skipped",
    "guess_language",
    "iso_date",
    "limits",
    "preview",
    "read",
    "record_from_mapping",
    "size_of",
]
