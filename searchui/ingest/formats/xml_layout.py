"""Tell from the start of an XML file which of its elements are the records."""

from collections import Counter
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from searchui.ingest.names import ROLE_NAMES, last_word, normalise
from searchui.ingest.records import ReadError

# Takes the tags from the root down to an element, and its attributes.
IsRecord = Callable[[list[str], dict[str, str]], bool]

BLOCKS = ("p", "div", "br", "li", "para", "sec", "section", "chapter")
_USUAL = ("document", "doc", "record", "row", "item", "entry")


def find_records(root: Element) -> IsRecord:
    """Go by the usual names, else by what repeats, else take the file for one document."""
    # Far down and in small measure, <row> and <entry> are a table within a document.
    is_near = any(_is_usual(e.tag, e.attrib) for e in _near(root))
    if is_near or 2 * sum(map(_size, _usual(root))) > _size(root):
        return lambda path, attributes: _is_usual(path[-1], attributes)

    path, parent = [root.tag], root
    while len(parent):
        counts = Counter(child.tag for child in parent)
        repeated = [c for c in parent if counts[c.tag] > 1 and c.tag not in BLOCKS]
        if 2 * sum(map(_size, repeated)) > _size(parent):
            return _children_of(path, parent, repeated)
        if (inner := _wrapped(parent)) is None:
            break
        path, parent = [*path, inner.tag], inner

    if not any(_is_title(e) or normalise(e.tag) in ROLE_NAMES["text"] for e in root.iter()):
        raise ReadError("It holds neither a list of records nor an element such as <title>.")
    if (only := _wrapped(root)) is not None:  # a list of one, so far
        return _children_of([root.tag], root, [only])
    return lambda path, attributes: True


def _children_of(place: list[str], parent: Element, records: list[Element]) -> IsRecord:
    """Records may be of several kinds, and some may come late. Only captions are left out."""
    captions = {child.tag for child in parent if not len(child)} - {r.tag for r in records}
    return lambda path, attributes: path[:-1] == place and path[-1] not in captions


def _wrapped(parent: Element) -> Element | None:
    """Return the child that holds nearly all there is, if the parent is no document itself."""
    inner = max(parent, key=_size, default=None)
    outside = (e for child in parent if child is not inner for e in child.iter())
    if inner is None or not len(inner) or any(map(_is_title, outside)):
        return None
    return inner if 2 * _size(inner) > _size(parent) and inner.tag not in BLOCKS else None


def _near(root: Element) -> list[Element]:
    """Return the root, its children, and those of an only child such as a feed's <channel>."""
    return [root, *root, *(root[0] if len(root) == 1 else ())]


def _usual(element: Element) -> Iterator[Element]:
    if _is_usual(element.tag, element.attrib):
        yield element
    else:
        for child in element:
            yield from _usual(child)


def _is_usual(tag: str, attributes: dict[str, str]) -> bool:
    # Carrot2's groups point back at documents with <document refid="0"/>.
    return tag.lower() in _USUAL and "refid" not in attributes


def _is_title(element: Element) -> bool:
    return last_word(element.tag) == "title"


def _size(element: Element) -> int:
    attributes = (
        v for e in element.iter() for k, v in e.items() if not k.startswith(("xmlns", "xsi:"))
    )
    return sum(len(text.strip()) for texts in (element.itertext(), attributes) for text in texts)
