"""Mail: one message (.eml) or a mailbox of them (.mbox)."""

import email
import email.errors
import re
from collections.abc import Iterator
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value, getaddresses, parsedate_to_datetime
from typing import Any

from searchui.ingest import limits
from searchui.ingest.failures import reason_for
from searchui.ingest.formats.html_text import html_to_text
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import BLOCK, Source, check_size, encoding_of

# The time and the year tell a separator from a line of text that begins with "From".
_SEPARATOR = re.compile(rb"From \S* .*\d:\d\d.* \d{4}|From -?\s*$")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_VEILED = re.compile(r"^(\S+) at (?=\S+\.\S+( \(|$))")  # as mailing lists' archives write senders


def read(source: Source) -> Iterator[Row | Skipped]:
    if source.suffix == ".eml" or not _SEPARATOR.match(source.head.lstrip(b"\xef\xbb\xbf\r\n")):
        values = _values(source.whole().lstrip(b"\xef\xbb\xbf\r\n"))
        yield source.document(values.pop("title"), values.pop("text"), values)
        return
    for number, content in _messages(source):
        try:
            values = _values(_ESCAPED_FROM.sub(rb"\1", content))
        except Exception as error:
            yield source.skip(f"line {number}", reason_for(error))
        else:
            yield Row(source.name, f"line {number}", values, len(content))


def _messages(source: Source) -> Iterator[tuple[int, bytes]]:
    """Yield each message of a mailbox with the number of its first line."""
    message, start, number = bytearray(), 1, 1
    with source.open() as stream:
        while line := stream.readline(BLOCK):
            if line.startswith((b"From ", b"\xef\xbb\xbfFrom ")) and _SEPARATOR.search(line[:300]):
                if message.strip():
                    yield start, bytes(message)
                message, start = bytearray(), number
            else:
                message += line
                check_size(len(message), limits.WHOLE_FILE_BYTES)
            number += line.endswith(b"\n")
    if message.strip():
        yield start, bytes(message)


def _values(content: bytes) -> dict[str, Any]:
    # The default policy's header objects take many times as long as the rest of the parsing.
    message = email.message_from_bytes(content)
    headers: dict[str, str] = {}
    for name, value in message.raw_items():
        headers.setdefault(name.lower(), value)
    if not headers:
        raise ReadError("It is not a mail message: it has no headers.")
    values: dict[str, Any] = {
        "title": _header(headers.get("subject", "")),
        "text": "\n\n".join(_texts(message, 1)).replace("\r\n", "\n"),
        "labels": _header(headers.get("x-gmail-labels", "")),
        "attachments": [_header(name) for part in message.walk() if (name := _filename(part))],
    }
    if identifier := _header(headers.get("message-id", "")).strip("<> "):
        values["id"] = identifier
    for name in ("from", "to", "cc"):
        values[name] = _people(headers.get(name, ""))
    try:
        values["date"] = parsedate_to_datetime(headers.get("date", "")).date()
    except (ValueError, OverflowError):
        values["date"] = headers.get("date", "")
    return values


def _texts(part: Message, depth: int) -> Iterator[str]:
    if depth > limits.NESTING:
        raise ReadError(limits.NESTED_TOO_DEEP)
    payload: Any = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
    if part.is_multipart():
        versions = ("\n\n".join(_texts(inner, depth + 1)) for inner in payload)
        filled = filter(str.strip, versions)
        # Alternatives say the same, the plainest first.
        yield from [next(filled, "")] if part.get_content_subtype() == "alternative" else filled
    elif part.get_content_disposition() != "attachment":
        if part.get_content_type() == "text/html":
            yield html_to_text(_decode(payload, part.get_content_charset()))
        elif part.get_content_type() == "text/plain" or part.get_content_maintype() == "multipart":
            yield _decode(payload, part.get_content_charset())


def _people(header: str) -> list[str]:
    """Split a list of addresses. One that breaks the rules is kept as it is written."""
    people = [(who, at) for who, at in getaddresses([_VEILED.sub(r"\1@", header)]) if at]
    if not people or not all("@" in at[1:] for _, at in people):
        return [_header(header)]
    return [f"{_header(who)} <{_header(at)}>" if who else _header(at) for who, at in people]


def _filename(part: Message) -> str:
    return collapse_rfc2231_value(part.get_filename() or "")


def _header(value: str) -> str:
    """Decode a header, whether it uses encoded words or raw bytes."""
    if not value.isascii():
        value = _decode(value.encode(errors="surrogateescape"), None)
    value = " ".join(value.split())
    if "=?" not in value or not value.isascii():
        return value
    try:
        pieces = decode_header(value)
    except email.errors.HeaderParseError:
        return value
    return "".join(_decode(p, charset) if isinstance(p, bytes) else p for p, charset in pieces)


def _decode(content: bytes, charset: str | None) -> str:
    try:
        # Mailers say Latin-1 and mean Windows-1252, as browsers also assume.
        return content.decode("cp1252" if charset == "iso-8859-1" else charset or "ascii")
    except (LookupError, ValueError):  # an unknown or untrue charset
        return content.decode(encoding_of(content), "replace")
