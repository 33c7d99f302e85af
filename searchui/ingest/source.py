"""A file to read, on disk or inside an archive, as bytes, text or lines."""

import codecs
import io
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import IO, Any

from searchui.ingest import charsets, limits
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.values import clean

BLOCK = 1 << 16
_HEADING = re.compile(r"#{1,6} (.*)\n*")


@dataclass(frozen=True)
class Source:
    """`name` is what records call it; `filename` lacks folders and any ".gz".

    One that `is_part` of another document has no title of its own, and may be empty.
    """

    name: str
    filename: str
    open: Callable[[], IO[bytes]]
    is_part: bool = False

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.filename).suffix.lower()

    def skip(self, place: str, reason: str) -> Skipped:
        return Skipped(self.name, place, reason)

    def warn(self, place: str, reason: str) -> Skipped:
        return Skipped(self.name, place, reason, warning=True)

    def document(self, title: str, text: str, values: Mapping[str, Any] | None = None) -> Row:
        """Return the row of a file that is one document. Its name stands in for a title or id."""
        if self.is_part:
            return Row(self.name, "", {"text": text})
        if not clean(text) and not clean(title):
            raise ReadError("It has no text.")
        title = " ".join(clean(title).split())
        if (opening := _HEADING.match(text)) and opening[1] == title:  # it would be shown twice
            text = text[opening.end() :]
        title = title or PurePosixPath(self.filename).stem
        return Row(
            self.name, "", {"id": self.filename, **(values or {}), "title": title, "text": text}
        )

    @cached_property
    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(4096)

    def whole(self) -> bytes:
        """Return all the bytes, for a format that cannot be read piece by piece."""
        content = io.BytesIO()
        with self.open() as stream:
            while block := stream.read(BLOCK):
                content.write(block)
                check_size(content.tell(), limits.WHOLE_FILE_BYTES)
        return content.getvalue()

    def blocks(self, encoding: str | None = None) -> Iterator[str]:
        """Yield the text piece by piece, with every line ending as a line feed.

        A byte that does not fit a given `encoding` comes as a lone surrogate.
        """
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape") if encoding else None
        with self.open() as stream:
            while block := stream.read(BLOCK) + stream.readline(BLOCK):
                # ASCII says nothing of the encoding, and may go on for megabytes.
                if decoder is None and not charsets.is_plain_ascii(block):
                    found = charsets.encoding_of(block, charsets.declared_in(self.head))
                    decoder = codecs.getincrementaldecoder(found)("replace")
                yield newlines.decode(decoder.decode(block) if decoder else block.decode())
        yield newlines.decode(decoder.decode(b"", True) if decoder else "", True)

    def text(self) -> str:
        """Return the text of a file that is one document."""
        text = io.StringIO()
        for block in self.blocks():
            text.write(block)
            if text.tell() > limits.DOCUMENT_CHARACTERS:
                raise ReadError(limits.DOCUMENT_TOO_LONG)
        return text.getvalue()

    def lines(self, encoding: str | None = None) -> Iterator[str]:
        """Yield lines without their endings. One longer than any document is cut just past that."""
        unfinished: list[str] = []
        length = 0
        for block in self.blocks(encoding):
            first, *lines = block.split("\n")
            if length <= limits.DOCUMENT_CHARACTERS:
                unfinished.append(first)
                length += len(first)
            if lines:
                yield "".join(unfinished)
                unfinished, length = [lines[-1]], len(lines[-1])
                yield from lines[:-1]
        if length:
            yield "".join(unfinished)


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise ReadError(f"It holds more than {limit // 10**6} MB, the limit for this format.")


class Metered(io.RawIOBase):
    """A stream that tells `on_read` how many bytes each read gave and where that left it."""

    def __init__(
        self, stream: IO[bytes], on_read: Callable[[int, int], None], *under: IO[bytes]
    ) -> None:
        self._stream, self._on_read, self._under = stream, on_read, under

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        block = self._stream.read1(len(buffer))  # type: ignore[attr-defined]
        buffer[: len(block)] = block
        self._on_read(len(block), self._stream.tell())
        return len(block)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        for stream in (self._stream, *self._under):
            stream.close()
        super().close()
