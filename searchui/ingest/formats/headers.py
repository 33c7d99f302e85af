"""Lines such as "Title: Floods" at the top of a text, as proposals and blogs have them."""

import re
from typing import Any

_LINE = r":?([A-Za-z][\w -]{0,30}):(?:[ \t]+|$)(.*(?:\n[ \t]+\S.*)*)(?:\n|\Z)"
_FIELD = re.compile(_LINE, re.MULTILINE)
_HEADER = re.compile(f"(?:{_LINE}){{1,50}}+", re.MULTILINE)
# The file's name stays the id, and the body the text.
_RENAMED = {"created": "date", "id": "header id", "text": "header text"}
_LONGEST_VALUE = 300  # characters. More is prose, such as an abstract.


def split_header(text: str) -> tuple[dict[str, Any], str]:
    """Return the header's values and the rest of the text. Without a title there is no header."""
    header = _HEADER.match(text)
    fields = [
        (name, " ".join(v.split())) for name, v in _FIELD.findall(header[0] if header else "")
    ]
    if not header or not any(name.lower() == "title" and value for name, value in fields):
        return {}, text
    values: dict[str, Any] = {}
    kept = []
    for index, (name, value) in enumerate(fields):
        column = _RENAMED.get(name.lower(), name.lower())
        is_prose = len(value) > _LONGEST_VALUE or column in ("abstract", "summary", "description")
        # "PEP: 8" is what people call the document, and will search for.
        if is_prose or column in values or (not index and value.isdigit()):
            kept.append(f"{name}: {value}\n\n")
        else:
            values[column] = value
    return values, "".join(kept) + text[header.end() :].lstrip("\n")
