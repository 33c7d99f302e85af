"""Any parsed value as flat, storable columns; and numbers and links as people write them."""

import datetime
import math
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from searchui.ingest import limits
from searchui.ingest.records import FieldValue, ReadError

# Past 15 digits a float drops some, and so long a number is a code rather than an amount.
_LARGEST_NUMBER = 10**15
_LINK = re.compile(r"https?://[^\s/?#\\\x00-\x1f]+(?:[/?#][^\x00-\x1f]*)?", re.IGNORECASE)
_NEXT_LINK = re.compile(r"[;\s]https?://")
_DOI = re.compile(r"(?:doi:\s*|https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S+)", re.IGNORECASE)
_PLAIN_DIGITS = str.maketrans("−－，．０１２３４５６７８９", "--,.0123456789")
_NUMBERS = {
    mark: re.compile(
        rf"-?(?=\{mark}?\d)"
        rf"(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{other} '’\xa0\u202f]\d{{3}}){{1,4}})?"
        rf"(?:\{mark}\d+)?(?:[eE][-+]\d\d?)?",
        re.ASCII,
    )
    for mark, other in (".,", ",.")
}


def clean(text: str) -> str:
    """Trim text, and take out what PostgreSQL and UTF-8 refuse: NULs and lone surrogates."""
    if "\0" in text:
        text = text.replace("\0", "")
    if not text.isascii():
        try:
            text.encode()
        except UnicodeEncodeError:
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.strip()


def flatten(values: Mapping[str, Any]) -> dict[str, FieldValue]:
    """Return a column for each value that is not blank. Nested keys are joined with dots.

    >>> flatten({"authors": [{"name": "Ada"}, {"name": "Bo"}], "draft": False, "note": None})
    {'authors.name': ['Ada', 'Bo'], 'draft': 'false'}
    """
    flat: dict[str, FieldValue] = {}
    for name, value in values.items():
        if type(value) is str and name not in flat:
            if cleaned := clean(value):
                flat[name] = _blank_pages(value) + cleaned if "\f" in value[:2] else cleaned
        elif type(value) is list and name not in flat and {*map(type, value)} == {str}:
            if items := list(filter(None, map(clean, value))):
                flat[name] = items
        elif name in ("fields", "_source") and isinstance(value, dict):
            # An export's own envelope: its keys need the prefix only where they would clash.
            for key, inner in value.items():
                _add(flat, f"{name}.{key}" if key in values else key, inner, 2)
        else:
            _add(flat, name, value, 1)
    return flat


def _blank_pages(text: str) -> str:
    """Return the form feeds that a text opens with, on which its page numbers depend."""
    return "\f\n" * text.count("\f", 0, len(text) - len(text.lstrip()))


def _add(flat: dict[str, FieldValue], name: str, value: Any, depth: int) -> None:
    if depth > limits.NESTING:
        raise ReadError(limits.NESTED_TOO_DEEP)
    if isinstance(value, dict):
        for key, inner in value.items():
            _add(flat, f"{name[:200]}.{key}", inner, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            _add(flat, name, inner, depth + 1)
        if name in flat:
            _as_list(flat, name)
    elif (plain := scalar(value)) != "":
        if name in flat:
            _as_list(flat, name).append(str(plain))
        else:
            flat[name] = plain


def _as_list(flat: dict[str, FieldValue], name: str) -> list[str]:
    value = flat[name]
    flat[name] = value = value if isinstance(value, list) else [str(value)]
    return value


def scalar(value: Any) -> str | int | float:
    """Return a cell as text or a number. Blanks and NaN give ""; 1001.0 gives 1001."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float) and abs(value) < _LARGEST_NUMBER:
        return int(value) if value == int(value) else value
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def as_text(value: FieldValue, separator: str = "; ") -> str:
    return separator.join(value) if isinstance(value, list) else str(value)


def number_readings(value: FieldValue) -> tuple[int | float | None, int | float | None]:
    """Return the value read with a decimal point and with a decimal comma. 007 is no number."""
    if isinstance(value, list):
        return None, None
    if not isinstance(value, str):
        return value, value
    text = value if value.isascii() else value.translate(_PLAIN_DIGITS)
    return _number(text, "."), _number(text, ",")


def _number(text: str, mark: str) -> int | float | None:
    if not _NUMBERS[mark].fullmatch(text):
        return None
    if text.isdigit():
        return int(text)
    number = scalar(float(re.sub(rf"[^-+\deE{mark}]", "", text).replace(",", ".")))
    return None if isinstance(number, str) else number


def first_link(value: FieldValue) -> str:
    """Return the first address in a list, or in a cell that holds several."""
    if isinstance(value, list):
        return next(filter(None, map(first_link, value)), "")
    text = str(value)
    return as_link(_NEXT_LINK.split(text, 1)[0].rstrip(",; ") if text.count("://") > 1 else text)


def as_link(text: str) -> str:
    """Return an http or https address, or a DOI's; for anything else, ""."""
    if len(text) > limits.URL_CHARACTERS:
        return ""
    if _LINK.fullmatch(text):
        return text
    doi = _DOI.fullmatch(text)
    return f"https://doi.org/{quote(doi[1], safe='/():;')}" if doi else ""
