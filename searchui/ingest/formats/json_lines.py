"""JSON Lines: one object a line."""

import json
from collections.abc import Iterator
from typing import Any

from searchui.ingest import limits
from searchui.ingest.formats.json_layouts import tidy
from searchui.ingest.records import Row, Skipped
from searchui.ingest.source import Source

# Not strict: a raw tab in a string is a common slip, and its meaning is plain.
decode = json.JSONDecoder(strict=False).raw_decode


def read(source: Source) -> Iterator[Row | Skipped]:
    # The format prescribes Unicode, so one stray byte must not make the whole file look otherwise.
    for number, line in enumerate(source.lines(json.detect_encoding(source.head)), 1):
        if len(line) > limits.DOCUMENT_CHARACTERS:
            yield source.skip(f"line {number}", limits.DOCUMENT_TOO_LONG)
        # Files joined end to end keep their byte-order marks.
        elif line := line.strip(" \t\ufeff\x1a\x1e\0,"):
            try:
                line.encode()
                value, end = decode(line)
                if end < len(line):
                    raise json.JSONDecodeError("More follows the first value", line, end)
            except (ValueError, RecursionError) as error:
                yield source.skip(f"line {number}", fault(error))
            else:
                yield as_row(source, f"line {number}", value, end)


def as_row(source: Source, place: str, value: Any, size: int) -> Row | Skipped:
    if isinstance(value, dict):
        return Row(source.name, place, tidy(value), size)
    if isinstance(value, str):
        return Row(source.name, place, {"text": value}, size)
    return source.skip(place, "It is not a JSON object.")


def fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        problem = error.msg.removesuffix(" at").removesuffix(" starting")
        return f"It is not valid JSON: {problem[0].lower()}{problem[1:]}."
    if isinstance(error, UnicodeError):
        return "It is not valid UTF-8. Save the file as UTF-8."
    if isinstance(error, RecursionError):
        return limits.NESTED_TOO_DEEP
    return "It holds a number with too many digits."
