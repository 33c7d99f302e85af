"""Files in, records out. Knows nothing of Django."""

from searchui.ingest import limits
from searchui.ingest.records import Columns, FieldType, FieldValue, ReadError, Record, Skipped

__all__ = ["Columns", "FieldType", "FieldValue", "ReadError", "Record", "Skipped", "limits"]
