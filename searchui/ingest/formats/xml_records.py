"""Carrot2's XML, and any XML that is likewise a list of documents, such as Solr's or a feed."""

import html
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from searchui.ingest import limits
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

_RECORDS = ("document", "doc", "record", "row", "item", "entry")
_BLOCKS = ("p", "div", "br", "li", "para")
_MARKUP = (*_BLOCKS, "b", "i", "em", "strong", "span", "a")


def read(source: Source) -> Iterator[Row | Skipped]:
    parser = _Parser(source)
    blocks = source.blocks()
    # The text is already decoded, and the declaration is an error if a blank line precedes it.
    yield from parser.feed(re.sub(r"<\?xml\s[^>]*>", "", next(blocks), count=1))
    for block in blocks:
        yield from parser.feed(block)
    yield from parser.feed("", final=True)
    if not parser.found:
        raise ReadError(f"It has none of the elements <{'>, <'.join(_RECORDS)}>.")


class _Parser:
    """Builds one record's tree at a time. Expat opens no file or address by itself."""

    def __init__(self, source: Source) -> None:
        self.found = False
        self._source = source
        self._rows: list[Row | Skipped] = []
        self._builder: TreeBuilder | None = None
        self._depth = self._record_depth = self._line = self._size = 0
        self._expat = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        # Makes an undeclared entity, such as HTML's &nbsp;, ours to read rather than an error.
        parser.UseForeignDTD(True)
        parser.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))

    def feed(self, text: str, final: bool = False) -> Iterator[Row | Skipped]:
        self._size += len(text)
        try:
            if self._size > limits.DOCUMENT_CHARACTERS:
                raise ReadError(limits.DOCUMENT_TOO_LONG)
            self._expat.Parse(text, final)
        except (expat.ExpatError, ReadError) as error:
            yield from self._rows
            reason = str(error)
            if isinstance(error, expat.ExpatError):
                reason = f"It is not valid XML: {expat.ErrorString(error.code)}."
            place = f"line {self._expat.CurrentLineNumber}"
            raise ReadError(f"{reason} The rest was not read.", place) from None
        yield from self._rows
        self._rows.clear()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise ReadError(limits.NESTED_TOO_DEEP)
        tag = tag.rpartition(":")[2]
        if self._builder is None:
            self._size = 0
            # Carrot2's groups point back at documents with <document refid="0"/>.
            if tag.lower() not in _RECORDS or "refid" in attributes:
                return
            self._builder, self._record_depth = TreeBuilder(), self._depth
            self._line = self._expat.CurrentLineNumber
        self._builder.start(tag, attributes)

    def _text(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)

    def _end(self, tag: str) -> None:
        if self._builder:
            element = self._builder.end(tag.rpartition(":")[2])
            if self._depth == self._record_depth:
                value = _value(element)
                values = value if isinstance(value, dict) else {"text": value}
                self._rows.append(Row(self._source.name, f"line {self._line}", values, self._size))
                self._builder, self.found = None, True
        self._depth -= 1

    def _refuse_entity(self, name: str, *declaration: object) -> None:
        raise ReadError(f"It declares an entity of its own, “{name}”, and those are not expanded.")


def _value(element: Element) -> Any:
    """Return an element's text, or a mapping of its attributes and children."""
    is_prose = (element.text or "").strip() or any(
        child.tag in _MARKUP or (child.tail or "").strip() for child in element
    )
    if is_prose:
        for inner in element.iter():
            if inner is not element and inner.tag in _BLOCKS:
                inner.tail = f"\n{inner.tail or ''}"
        return "".join(element.itertext())
    if len(element) == 0:
        return element.get("value") or element.get("href") or element.attrib or ""
    values: dict[str, Any] = {k: v for k, v in element.items() if not k.startswith("xmlns")}
    for child in element:
        name, value = child.tag, _value(child)
        if name == "field":  # <field name="a">b</field>, <field key="a"><value value="b"/></field>
            name = child.get("key") or child.get("name") or name
            value = [_value(inner) for inner in child] if len(child) > 1 else value
            value = value.get("value", "") if isinstance(value, dict) else value
        if name not in values:
            values[name] = value
        elif isinstance(values[name], list):
            values[name].append(value)
        else:
            values[name] = [values[name], value]
    return values
