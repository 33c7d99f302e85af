"""XML: a known schema, a list of records such as Carrot2's or Solr's, or one document."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, repeat
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from searchui.ingest import limits
from searchui.ingest.formats.xml_fields import PREFIX, schema_of, values_of
from searchui.ingest.formats.xml_layout import BLOCKS, IsRecord, find_records
from searchui.ingest.formats.xml_schemas import Schema
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source

_SAMPLE_BLOCKS = 8
_MARKUP = (*BLOCKS, "b", "i", "em", "strong", "span", "a", "style")
_LINE_ENDS = (*BLOCKS, "title", "head")
_NAMED_BY_ATTRIBUTE = ("field", "str", "arr", "int", "long", "float", "double", "bool", "date")
_DATE_PARTS = ("Year", "Month", "Day")


def read(source: Source) -> Iterator[Row | Skipped]:
    is_record, schema = _layout(source)
    parser, unpublished = _Parser(is_record), 0
    for block, final in chain(zip(_blocks(source), repeat(False)), [("", True)]):
        for place, element, size in parser.feed(block, final):
            values = values_of(element, schema) if schema else _values(element)
            if values is None:
                unpublished += 1
            else:
                yield Row(source.name, place, values, size)
    if unpublished:
        reason = "Items that the site does not show, such as drafts and deleted posts, are left out"
        yield source.warn("", f"{reason}: {unpublished:,}.")


def _blocks(source: Source) -> Iterator[str]:
    blocks = source.blocks()
    # The text is already decoded, and the declaration is an error if a blank line precedes it.
    yield re.sub(r"<\?xml\s[^>]*>", "", next(blocks), count=1)
    yield from blocks


def _layout(source: Source) -> tuple[IsRecord, Schema | None]:
    """Look at the file's beginning. Past a fault in it, the records before are still read."""
    parser = _Parser(lambda path, attributes: True)
    try:
        for block in islice(_blocks(source), _SAMPLE_BLOCKS):
            list(parser.feed(block))
    except ReadError:
        with suppress(ReadError):
            return _recognise(parser.record)
        raise
    return _recognise(parser.record)


def _recognise(root: Element) -> tuple[IsRecord, Schema | None]:
    schema = schema_of(root)
    if schema and any(element.tag in schema.records for element in root.iter()):
        return lambda path, attributes: path[-1] in schema.records, schema
    return find_records(root), None


def _values(element: Element) -> dict[str, Any]:
    values = _value(element)
    if not isinstance(values, dict):
        values = {**_attributes(element), "text": values}
        if title := element.findtext("title"):
            values["title"] = title
    return values


class _Parser:
    """Builds one record's tree at a time. Expat opens no file or address by itself."""

    def __init__(self, is_record: IsRecord) -> None:
        self.record = Element("none")  # the latest, as far as it has been read
        self._is_record = is_record
        self._path: list[str] = []
        self._done: list[tuple[str, Element, int]] = []
        self._builder: TreeBuilder | None = None
        self._line = self._size = 0
        self._expat = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        # Makes an undeclared entity, such as HTML's &nbsp;, ours to read rather than an error.
        parser.UseForeignDTD(True)
        parser.SkippedEntityHandler = lambda name, _: self._text(html.unescape(f"&{name};"))

    def feed(self, text: str, final: bool = False) -> Iterator[tuple[str, Element, int]]:
        """Yield the place, tree and size of each record that the text completes."""
        self._size += len(text)
        try:
            if self._size > limits.DOCUMENT_CHARACTERS:
                raise ReadError(limits.DOCUMENT_TOO_LONG)
            self._expat.Parse(text, final)
        except (expat.ExpatError, ReadError) as error:
            yield from self._done
            reason = str(error)
            if isinstance(error, expat.ExpatError):
                reason = f"It is not valid XML: {expat.ErrorString(error.code)}."
            place = f"line {self._expat.CurrentLineNumber}"
            raise ReadError(f"{reason} The rest was not read.", place) from None
        yield from self._done
        self._done.clear()

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        prefix, _, tag = tag.rpartition(":")
        if prefix:
            attributes[PREFIX] = prefix
        self._path.append(tag)
        if len(self._path) > limits.NESTING:
            raise ReadError(limits.NESTED_TOO_DEEP)
        if self._builder:
            self._builder.start(tag, attributes)
            return
        self._size = 0
        if self._is_record(self._path, attributes):
            self._builder, self._line = TreeBuilder(), self._expat.CurrentLineNumber
            self.record = self._builder.start(tag, attributes)

    def _text(self, text: str) -> None:
        if self._builder:
            self._builder.data(text)

    def _end(self, tag: str) -> None:
        tag = self._path.pop()
        if self._builder and self._builder.end(tag) is self.record:
            place = f"line {self._line}" if self._path else ""  # the root is the whole file
            self._done.append((place, self.record, self._size))
            self._builder = None

    def _refuse_entity(self, name: str, *declaration: object) -> None:
        raise ReadError(f"It declares an entity of its own, “{name}”, and those are not expanded.")


def _attributes(element: Element) -> dict[str, Any]:
    return {name: value for name, value in element.items() if not name.startswith("xmlns")}


def _value(element: Element) -> Any:
    """Return an element's text, or a mapping of its attributes and children."""
    is_prose = (element.text or "").strip() or any(
        child.tag in _MARKUP or (child.tail or "").strip() for child in element
    )
    if is_prose:
        for inner in element.iter():
            if inner is not element and inner.tag in _LINE_ENDS:
                inner.tail = f"\n{inner.tail or ''}"
        return "".join(element.itertext())
    if len(element) == 0:
        return element.get("value") or element.get("href") or _attributes(element) or ""
    if all(child.tag in _DATE_PARTS for child in element):
        return "-".join(filter(None, map(element.findtext, _DATE_PARTS)))
    values = _attributes(element)
    for child in element:
        name, value = child.tag, _value(child)
        # <str name="a">b</str>, <field key="a"><value value="b"/></field>
        if name in _NAMED_BY_ATTRIBUTE and (given := child.get("key") or child.get("name")):
            name = given
            if isinstance(value, dict):
                items = [_value(inner) for inner in child]
                value = items[0] if len(items) == 1 else items
        if name not in values:
            values[name] = value
        elif isinstance(values[name], list):
            values[name].append(value)
        else:
            values[name] = [values[name], value]
    return values
