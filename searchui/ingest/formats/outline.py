"""A tree of markup as plain text that keeps its headings, lists, paragraphs and pages.

docs/formats.md states the conventions. Each format says only what role its elements have.
"""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.records import ReadError

# A role is one of these, or `heading(level)`.
INLINE, PARAGRAPH, ITEM, ROW, CELL, BREAK = "inline", "paragraph", "- ", "row", "cell", "break"
ASIDE = "aside"  # stands within a sentence but is read after its paragraph, as a footnote is
READING = "reading"  # the same for ruby, which stands within a word
OMITTED = "omitted"

PAGE_BREAK = "\n\f\n"
_BLANK_LINE = "\n\n"
_LIKE_A_HEADING = re.compile(r"^(?=#{1,6} )", re.MULTILINE)

Node = tuple[str, Iterable[Any]]  # a role, and the strings and further nodes inside


class Finished(str):
    """Text that already follows the conventions."""


def heading(level: int) -> str:
    return "#" * max(1, min(level, 6)) + " "


def code(text: str) -> Finished:
    """Indent preformatted text, so that a comment in it is not taken for a heading."""
    return Finished(textwrap.indent(textwrap.dedent(text).strip("\n").rstrip(), "    "))


def unmarked(text: str) -> str:
    """Keep lines that merely begin as headings do from being taken for them."""
    return _LIKE_A_HEADING.sub(" ", text) if "# " in text else text


def paragraphs(texts: Iterable[str]) -> str:
    return _BLANK_LINE.join(filter(None, texts))


def opening_heading(text: str) -> str:
    match = re.match(r"#{1,6} (.*)", text)
    return match[1] if match else ""


def roles(table: Mapping[str, str]) -> dict[str, str]:
    """Turn {role: "tag tag"} into {tag: role}."""
    return {tag: role for role, tags in table.items() for tag in tags.split()}


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def content(element: Element) -> Iterator[str | Element]:
    yield element.text or ""
    for child in element:
        yield child
        yield child.tail or ""


def render(root: Any, describe: Callable[[Any], Node]) -> str:
    """Walk a tree. `describe` gives each of its elements' role and content."""
    writer = _Writer()
    asides: list[Any] = []
    stack: list[tuple[str, Iterator[Any]]] = [(PARAGRAPH, iter([root]))]
    while stack:
        for item in stack[-1][1]:
            if type(item) is str:
                writer.run.append(item)
                continue
            if type(item) is Finished:
                writer.add(item)
                continue
            role, inside = describe(item)
            if role in (ASIDE, READING):
                writer.run.append(" " if role == ASIDE else "")
                asides += [*inside, " "]
            elif role != OMITTED:
                if role != INLINE:
                    writer.open(role)
                stack.append((role, iter(inside)))
                break
        else:
            if (role := stack.pop()[0]) != INLINE:
                writer.close(role)
                if asides and role != BREAK:
                    writer.open(PARAGRAPH)
                    stack.append((PARAGRAPH, iter(asides)))
                    asides = []
    return "".join(writer.parts[1:])


class _Writer:
    """Holds back the gap and the mark before a text until it is known that there is one."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.run: list[str] = []  # since the last gap
        self._gap = self._mark = self._last_mark = ""
        self._is_fresh = False  # in an item or cell whose first paragraph needs no gap of its own
        self._depth = self._heading_depth = 0

    def open(self, role: str) -> None:
        self._depth += 1
        if self._depth > limits.MARKUP_NESTING:
            raise ReadError(limits.MARKUP_TOO_DEEP)
        if self._heading_depth:  # a heading is one line, whatever is in it
            self.run.append(" ")
            return
        self._flush()
        if role == PARAGRAPH:
            self._gap = self._gap if self._is_fresh else _BLANK_LINE
        elif role == ITEM:
            self._gap = "\n" if self._last_mark == ITEM else _BLANK_LINE
            self._mark, self._is_fresh = ITEM, True
        elif role == CELL:
            self._gap, self._is_fresh = self._gap or "\t", True
        elif role == BREAK:
            self._gap = _BLANK_LINE if "\n" in self._gap and not self._is_fresh else self._gap
            self._gap = self._gap or "\n"
        elif role == ROW:
            self._gap = self._gap if "\n" in self._gap else "\n"
        else:
            self._gap, self._mark, self._heading_depth = _BLANK_LINE, role, self._depth

    def close(self, role: str) -> None:
        self._depth -= 1
        if 0 < self._heading_depth <= self._depth:
            self.run.append(" ")
            return
        self._flush()
        if role in (CELL, ROW):
            self._gap, self._is_fresh = self._gap if self._is_fresh else "", False
        elif role == PARAGRAPH:
            self._gap = self._gap if self._is_fresh else _BLANK_LINE
        elif role != BREAK:
            self._gap, self._mark, self._is_fresh, self._heading_depth = _BLANK_LINE, "", False, 0

    def add(self, text: Finished) -> None:
        self._flush()
        if text:
            self.parts += [_BLANK_LINE, text]
            self._mark, self._last_mark, self._is_fresh = "", "#", False

    def _flush(self) -> None:
        if text := " ".join("".join(self.run).split()):
            stands_alone = self._last_mark.startswith("#")
            gap = _BLANK_LINE if stands_alone else self._gap or "\n"
            self.parts += [gap, self._mark + text if self._mark else unmarked(text)]
            self._last_mark, self._gap, self._mark, self._is_fresh = self._mark, "", "", False
        self.run.clear()
