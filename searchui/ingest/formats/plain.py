"""A text file: one document."""

import re
from collections.abc import Iterator

from searchui.ingest.records import Row
from searchui.ingest.source import Source

# A short first line that ends no sentence, set off by a blank line or an underline.
_HEADING = re.compile(r"(\w.{0,150})(?<![.,;:\s])[ \t]*\n(?:[-=~]{3,})?[ \t]*\n")


def read(source: Source) -> Iterator[Row]:
    text = source.text().strip().removesuffix("\x1a")
    if heading := _HEADING.match(text):
        yield source.document(heading[1], text[heading.end() :])
    else:
        yield source.document("", text)
