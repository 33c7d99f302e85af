"""The zip that an office file or an e-book is. Only the parts that hold text are unpacked."""

import io
import posixpath
import re
import zipfile
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from searchui.ingest import limits
from searchui.ingest.formats.outline import local_name
from searchui.ingest.records import ReadError
from searchui.ingest.source import check_size

# What programs write when the author gave no title.
_NO_TITLE = re.compile(
    r"(?i)word document|untitled.*|(powerpoint )?presentation\d*|slide 1|unknown"
)


class Relation(NamedTuple):
    kind: str
    part: str


class Package:
    """A package inside another counts towards the `outer` one's limit."""

    def __init__(self, content: bytes, outer: "Package | None" = None) -> None:
        self.zip = zipfile.ZipFile(io.BytesIO(content))
        self.names = set(self.zip.namelist())
        self._outermost: Package = outer._outermost if outer else self
        self._depth: int = outer._depth + 1 if outer else 0
        self._unpacked = 0
        if self._depth > limits.ARCHIVE_DEPTH:
            raise ReadError(f"It holds documents more than {limits.ARCHIVE_DEPTH} layers deep.")

    def read(self, name: str) -> bytes:
        size = self.zip.getinfo(name).file_size
        self._outermost._unpacked += size
        check_size(self._outermost._unpacked, limits.PACKAGE_TEXT_BYTES)
        with self.zip.open(name) as part:
            return part.read(size)

    def xml(self, name: str) -> Element:
        """Return a part's tree, which is empty if there is no such part."""
        return parse_xml(self.read(name)) if name in self.names else Element("none")

    def relations(self, part: str) -> dict[str, Relation]:
        """Return the parts that an Office part refers to, by their ids. "" is the package."""
        folder, name = posixpath.split(part)
        return {
            link.get("Id", ""): Relation(link.get("Type", "").rpartition("/")[2], target)
            for link in self.xml(posixpath.join(folder, "_rels", f"{name}.rels"))
            if (target := beside(part, link.get("Target", ""))) in self.names
        }

    def related(self, part: str, kind: str) -> list[str]:
        return [found.part for found in self.relations(part).values() if found.kind == kind]


def parse_xml(content: bytes) -> Element:
    if b"<!ENTITY" in content:
        raise ReadError("It declares entities of its own, and those are not expanded.")
    return ElementTree.fromstring(content)


def beside(part: str, address: str) -> str:
    """Return the name of the part at an address that is relative to another."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(address))).lstrip("/")


def attribute(element: Element | None, name: str) -> str:
    """Return an attribute that has a namespace, whichever edition of the standard that is from."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.endswith(f"}}{name}")), "")


def about(metadata: Element) -> tuple[str, dict[str, Any]]:
    """Return the title and the fields from Dublin Core, which all of these formats use."""
    found: dict[str, list[str]] = {}
    for element in metadata.iter():
        if text := (element.text or "").strip():
            found.setdefault(local_name(element), []).append(text)
    title = found.get("title", [""])[0]
    keywords = found.get("keywords", [""])[0] or found.get("keyword")
    values = {"author": found.get("initial-creator") or found.get("creator"), "keywords": keywords}
    return "" if _NO_TITLE.fullmatch(title) else title, values
