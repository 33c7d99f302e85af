"""A message saved from Outlook (.msg). The numbers are properties of [MS-OXPROPS]."""

import datetime
import io
import struct
from collections.abc import Iterator

import compressed_rtf
import olefile

from searchui.ingest import charsets, limits
from searchui.ingest.formats.html_text import html_to_text
from searchui.ingest.formats.mail import fuller
from searchui.ingest.formats.rich_text import texts_of
from searchui.ingest.records import Row
from searchui.ingest.source import Source, check_size

_SUBJECT, _MESSAGE_ID, _BODY, _HTML, _RTF = 0x0037, 0x1035, 0x1000, 0x1013, 0x1009
_SENDER_NAME, _SENDER_ADDRESS = (0x0C1A, 0x0042), (0x5D01, 0x0C1F, 0x0065)
_RECIPIENT_NAME, _RECIPIENT_ADDRESS, _RECIPIENT_TYPE = (0x3001,), (0x39FE, 0x3003), 0x0C15
_RECIPIENT_TYPES = {1: "to", 2: "cc"}  # 3 is a blind copy
_FILENAME = (0x3707, 0x3704, 0x3001)
_TIMES = (0x0039, 0x0E06)  # sent, delivered
_CODE_PAGE, _INTERNET_CODE_PAGE = 0x3FFD, 0x3FDE
_EPOCH = datetime.datetime(1601, 1, 1)


def read(source: Source) -> Iterator[Row]:
    with olefile.OleFileIO(io.BytesIO(source.whole())) as file:
        message = _Properties(file)
        values: dict[str, list[str]] = {"from": [message.person(_SENDER_NAME, _SENDER_ADDRESS)]}
        for folder, *deeper in file.listdir(streams=False, storages=True):
            if deeper or not folder.startswith(("__recip", "__attach")):
                continue
            part = _Properties(file, f"{folder}/", message.encoding)
            if folder.startswith("__attach"):
                values.setdefault("attachments", []).append(part.string(*_FILENAME))
            elif kind := _RECIPIENT_TYPES.get(part.numbers.get(_RECIPIENT_TYPE, 1) & 0xF):
                values.setdefault(kind, []).append(part.person(_RECIPIENT_NAME, _RECIPIENT_ADDRESS))
        ticks = next(filter(None, map(message.numbers.get, _TIMES)), 0)
        date = ticks and (_EPOCH + datetime.timedelta(microseconds=ticks // 10)).date()
        identifier = message.string(_MESSAGE_ID).strip("<> ") or source.filename
        about = {"id": identifier, "date": date or "", **values}
        yield source.document(message.string(_SUBJECT), _text(message), about)


def _text(message: "_Properties") -> str:
    plain = message.string(_BODY).replace("\r\n", "\n")
    if html := message.stream(_HTML, "0102"):
        page = message.numbers.get(_INTERNET_CODE_PAGE, 0) & 0xFFFF
        declared = charsets.declared_in(html) or f"cp{page}"
        return fuller(plain, lambda: html_to_text(charsets.decode(html, declared)))
    if not plain.strip() and (packed := message.stream(_RTF, "0102")):
        check_size(8 * len(packed), limits.PACKAGE_TEXT_BYTES)  # the most that it can expand
        return texts_of(compressed_rtf.decompress(packed))["body"]
    return plain or html_to_text(message.string(_HTML))


class _Properties:
    """Those of the message, or of a recipient or an attachment in a folder of its own."""

    def __init__(self, file: olefile.OleFileIO, folder: str = "", encoding: str = "") -> None:
        self._file, self._folder = file, folder
        table = self._read("__properties_version1.0")[8 if folder else 32 :]
        entries = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        self.numbers: dict[int, int] = {number: value for _, number, _, value in entries}
        page = self.numbers.get(_CODE_PAGE) or self.numbers.get(_INTERNET_CODE_PAGE, 0)
        self.encoding = encoding or f"cp{page & 0xFFFF}"

    def stream(self, number: int, kind: str) -> bytes:
        return self._read(f"__substg1.0_{number:04X}{kind}")

    def string(self, *numbers: int) -> str:
        """Return the first of these properties that is filled."""
        for number in numbers:
            text = self.stream(number, "001F").decode("utf-16-le", "replace")
            text = text or charsets.decode(self.stream(number, "001E").rstrip(b"\0"), self.encoding)
            if text := text.rstrip("\0"):
                return text
        return ""

    def person(self, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
        name = self.string(*names).strip("'")
        address = next((found for n in addresses if "@" in (found := self.string(n))), "")
        return f"{name} <{address}>" if name and address and name != address else name or address

    def _read(self, name: str) -> bytes:
        path = self._folder + name
        return self._file.openstream(path).read() if self._file.exists(path) else b""
