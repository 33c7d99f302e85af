"""An RTF file: one document. The libraries for it would keep hidden and deleted text."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from searchui.ingest import limits
from searchui.ingest.formats import outline
from searchui.ingest.formats.plain import split_heading
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source, check_size

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([\da-fA-F]{2})|\\(.)|([{}])|([^\\{}]+)", re.S
)
# Where a group's text goes. That of one marked \* goes nowhere, unless it is named here.
_DESTINATIONS = outline.roles(
    {
        "nowhere": """fonttbl colortbl stylesheet info pict object header headerl headerr headerf
            footer footerl footerr footerf fldinst listtext pntext nonshppict shprslt xe tc
            annotation sn sv""",
        "notes": "footnote shptxt",
        "title": "title",
        "author": "author",
    }
)
_CHARACTERS = {
    "line": "\n", "tab": " ", "cell": "\t", "nestcell": "\t", "row": "\n", "emdash": "—",
    "endash": "–", "emspace": " ", "enspace": " ", "bullet": "•", "lquote": "‘", "rquote": "’",
    "ldblquote": "“", "rdblquote": "”", "~": " ", "_": "-", "\\": "\\", "{": "{", "}": "}",
}  # fmt: skip
_PARAGRAPH_ENDS = ("par", "sect", "page", "\n", "\r")
_CODE_PAGES = {
    77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 163: 1258, 177: 1255,
    178: 1256, 186: 1257, 204: 1251, 222: 874, 238: 1250,
}  # fmt: skip


@dataclass
class _Group:
    destination: str = "body"
    is_hidden: bool = False
    is_deleted: bool = False
    font: int = 0
    stand_ins: int = 1  # characters after each \u, for programs that do not know it


def read(source: Source) -> Iterator[Row]:
    texts = texts_of(source.whole())
    text = outline.paragraphs([texts["body"], texts["notes"]])
    title = texts["title"] or outline.opening_heading(text)
    if not title and not text.startswith(outline.ITEM):  # few programs state a title or styles
        title, text = split_heading(text)
    yield source.document(title, text, {"author": texts["author"]})


def texts_of(content: bytes) -> dict[str, str]:
    """Return the body, notes, title and author."""
    if not content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        raise ValueError("not RTF")
    reader, at, markup = _Reader(), content.index(b"{"), 0
    while token := _TOKEN.match(content, at):
        word, number, byte, symbol, brace, text = token.groups()
        at = token.end() + (max(int(number or 0), 0) if word == b"bin" else 0)
        markup += 1 if text else len(token[0])
        check_size(markup, limits.PACKAGE_TEXT_BYTES)
        if byte or text:
            reader.add(bytes.fromhex(byte.decode()) if byte else text.translate(None, b"\r\n\0"))
        elif brace:
            reader.enter() if brace == b"{" else reader.leave()
            if len(reader.groups) == 1:
                break
        else:
            reader.obey((word or symbol).decode("latin-1"), int(number) if number else None)
    else:
        raise EOFError
    return {name: reader.finish(name) for name in ("body", "notes", "title", "author")}


class _Reader:
    def __init__(self) -> None:
        self.groups = [_Group()]
        self._paragraphs: dict[str, list[str]] = {}
        self._pieces: dict[str, list[str]] = {}  # of each destination's current paragraph
        self._bytes = bytearray()  # a character may take two
        self._code_page, self._fonts = 1252, dict[int, int]()
        self._mark, self._to_skip, self._is_optional = "", 0, False

    def enter(self) -> None:
        self._write("")
        self.groups.append(replace(self.groups[-1]))
        if len(self.groups) > limits.MARKUP_NESTING:
            raise ReadError(limits.MARKUP_TOO_DEEP)

    def leave(self) -> None:
        self._write("")
        self._to_skip = 0
        if self.groups.pop().destination == "notes" != self.groups[-1].destination:
            self._end_paragraph("notes")

    def add(self, content: bytes) -> None:
        if self.groups[-1].destination != "nowhere":
            self._bytes += content[self._to_skip :]
        self._to_skip = max(self._to_skip - len(content), 0)

    def obey(self, word: str, number: int | None) -> None:
        group, value = self.groups[-1], number or 0
        self._write(_CHARACTERS.get(word, ""))
        was_optional, self._is_optional = self._is_optional, word == "*"
        if word in _DESTINATIONS or (was_optional and word != "shpinst"):
            is_lost = group.destination == "nowhere" and word == "footnote"
            group.destination = "nowhere" if is_lost else _DESTINATIONS.get(word, "nowhere")
            if word in ("listtext", "pntext"):
                self._mark = self._mark or outline.ITEM
        elif word in _PARAGRAPH_ENDS and group.destination != "nowhere":
            self._end_paragraph(group.destination)
        elif word == "u":
            self._write(chr(value % 0x10000))
            self._to_skip = group.stand_ins
        elif word == "outlinelevel" and group.destination == "body" and value < 9:
            self._mark = outline.heading(value + 1)
        elif word == "plain":
            group.is_hidden = group.is_deleted = False
        elif word == "v":
            group.is_hidden = number != 0
        elif word == "deleted":
            group.is_deleted = number != 0
        elif word == "uc":
            group.stand_ins = max(value, 0)
        elif word in ("f", "deff"):
            group.font = value
        elif word == "ansicpg":
            self._code_page = value
        elif word == "fcharset" and value in _CODE_PAGES:
            self._fonts[group.font] = _CODE_PAGES[value]

    def finish(self, destination: str) -> str:
        self._end_paragraph(destination)
        text = outline.paragraphs(self._paragraphs[destination])
        return re.sub(r"(?m)^(- .*\n)\n(?=- )", r"\1", text)

    def _write(self, text: str) -> None:
        group = self.groups[-1]
        if self._bytes:
            text = (
                self._bytes.decode(_codec(self._fonts.get(group.font, self._code_page)), "replace")
                + text
            )
            self._bytes.clear()
        if text and not (group.is_hidden or group.is_deleted or group.destination == "nowhere"):
            self._pieces.setdefault(group.destination, []).append(text)

    def _end_paragraph(self, destination: str) -> None:
        text = "".join(self._pieces.pop(destination, ())).replace("\t\n", "\n").strip()
        if destination == "body" and self._mark:
            text, self._mark = text and self._mark + " ".join(text.split()), ""
        else:
            text = outline.unmarked(text)
        self._paragraphs.setdefault(destination, []).append(text)


def _codec(code_page: int) -> str:
    try:
        return codecs.lookup("mac_roman" if code_page == 10000 else f"cp{code_page}").name
    except LookupError:
        return "cp1252"
