"""A text file: one document."""

import re
from collections.abc import Iterator

from searchui.ingest.formats.headers import split_header
from searchui.ingest.formats.outline import unmarked
from searchui.ingest.records import Row
from searchui.ingest.source import Source

# A short first line that ends no sentence, set off by a blank line or an underline.
_HEADING = re.compile(
    r"(?:[-=~*#]{3,}[ \t]*\n[ \t]*|# |= |#\+(?i:title): *)?"
    r"(\w.{0,150})(?<![.,;:\s])[ \t]*\n(?:[-=~*#]{3,})?[ \t]*\n"
)
_STATED = re.compile(
    r"\n\nTitle: +(\S.{0,200})\n"
)  # below a notice, as in Project Gutenberg's books
_STATED_REACH = 1500  # characters


def read(source: Source) -> Iterator[Row]:
    values, text = split_header(source.text().strip().removesuffix("\x1a"))
    title = values.pop("title", "")
    if not title and (stated := _STATED.search(text, 0, _STATED_REACH)):
        title = stated[1]
    elif not title:
        title, text = split_heading(text)
    yield source.document(title, unmarked(text), values)


def split_heading(text: str) -> tuple[str, str]:
    heading = _HEADING.match(text)
    return (heading[1], text[heading.end() :]) if heading else ("", text)
