"""Files in, records out. Knows nothing of Django."""

from searchui.ingest import limits
from searchui.ingest.corrections import Correction, Corrections
from searchui.ingest.language import guess_language
from searchui.ingest.previews import Preview, preview
from searchui.ingest.reading import read, read_file, record_from_mapping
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
from searchui.ingest.walking import Listing, list_files

__all__ = [
    "Columns",
    "Correction",
    "Corrections",
    "FieldType",
    "FieldValue",
    "Listing",
    "Precision",
    "Preview",
    "ReadError",
    "Record",
    "Skipped",
    "guess_language",
    "iso_date",
    "limits",
    "list_files",
    "preview",
    "read",
    "read_file",
    "record_from_mapping",
]
