"""Mail: one message (.eml) or a mailbox of them (.mbox)."""

import email
import email.errors
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from email.header import decode_header
from email.message import Message
from email.utils import collapse_rfc2231_value, getaddresses, parsedate_to_datetime
from typing import Any

from searchui.ingest import charsets, limits
from searchui.ingest.failures import reason_for
from searchui.ingest.formats.html_text import html_to_text
from searchui.ingest.formats.outline import unmarked
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import BLOCK, Source, check_size

# The time and the year tell a separator from a line of text that begins with "From".
_SEPARATOR = re.compile(rb"From \S* .*\d:\d\d.* \d{4}|From -?\s*$")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_VEILED = re.compile(r"^(\S+) at (?=\S+\.\S+( \(|$))")  # as mailing lists' archives write senders
# Flags for mail that is deleted but stays in the file until its folder is compacted.
_DELETED_BITS = {"x-mozilla-status": 0x8, "x-mozilla-status2": 0x200000, "x-evolution": 0x2}
_DELETED = {"x-status": r"[A-Z]*D[A-Z]*", "x-gmail-labels": r"(.*,)?\s*(Trash|Bin)(,.*)?"}
_QUOTED = re.compile(r"(>*) ?(.*)")
_LONGEST_STUB = 1500  # characters of a plain part that may only point at the HTML


def read(source: Source) -> Iterator[Row | Skipped]:
    if b"\0" in source.head[:100]:  # UTF-16, as Notepad and PowerShell save it
        transcoded = source.text().encode()
        source = replace(source, open=lambda: io.BytesIO(transcoded))
    if source.suffix == ".eml" or not _SEPARATOR.match(source.head.lstrip(b"\xef\xbb\xbf\r\n")):
        if values := _values(source.whole().lstrip(b"\xef\xbb\xbf\r\n")):
            yield source.document(values.pop("title"), values.pop("text"), values)
        else:
            yield source.warn("", "The message is marked as deleted, and is left out.")
        return
    deleted = 0
    for number, content in _messages(source):
        try:
            values = _values(_ESCAPED_FROM.sub(rb"\1", content))
        except Exception as error:
            yield source.skip(f"line {number}", reason_for(error))
        else:
            deleted += not values
            if values:
                yield Row(source.name, f"line {number}", values, len(content))
    if deleted:
        yield source.warn("", f"Messages that are marked as deleted are left out: {deleted:,}.")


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


def _values(content: bytes) -> dict[str, Any] | None:
    """Return None for a message that is marked as deleted."""
    # The default policy's header objects take many times as long as the rest of the parsing.
    message = email.message_from_bytes(content)
    headers: dict[str, str] = {}
    for name, value in message.raw_items():
        headers.setdefault(name.lower(), value)
    if not headers:
        raise ReadError("It is not a mail message: it has no headers.")
    if _is_deleted(headers):
        return None
    values: dict[str, Any] = {
        "title": _header(headers.get("subject", "")),
        "text": _text(message),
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


def _is_deleted(headers: dict[str, str]) -> bool:
    for name in headers.keys() & _DELETED_BITS:
        flags = re.search(r"\b([\da-fA-F]{4,8})\s*(;|$)", str(headers[name]))
        if flags and int(flags[1], 16) & _DELETED_BITS[name]:
            return True
    return any(re.fullmatch(_DELETED[n], _header(headers[n])) for n in headers.keys() & _DELETED)


def _text(part: Message, depth: int = 1) -> str:
    if depth > limits.NESTING:
        raise ReadError(limits.NESTED_TOO_DEEP)
    disposition = part.get_content_disposition()
    if depth > 1 and (disposition == "attachment" or (not disposition and _filename(part))):
        return ""
    payload: Any = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
    if part.is_multipart():
        versions = filter(str.strip, (_text(inner, depth + 1) for inner in payload))
        if part.get_content_subtype() == "alternative":  # the plainest comes first
            return fuller(next(versions, ""), lambda: next(versions, ""))
        return "\n\n".join(versions)
    kind = part.get_content_type()
    if disposition == "attachment" or not kind.startswith(("text/plain", "text/html", "multipart")):
        return ""
    text = charsets.decode(payload, part.get_content_charset("")).replace("\r\n", "\n")
    if kind == "text/html":
        return html_to_text(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = _unflowed(text, str(part.get_param("delsp")).lower() == "yes")
    return unmarked(text)


def fuller(plain: str, rich: Callable[[], str]) -> str:
    """Return a mail's plain version, unless that is a stub such as "View this in a browser"."""
    if len(plain) > _LONGEST_STUB:
        return plain
    other = rich()
    few, many = (set(re.findall(r"\w+", text.lower())) for text in (plain, other))
    is_stub = len(other) > len(re.sub(r"https?://\S+", "", plain)) and 2 * len(few & many) < len(
        many
    )
    return other if is_stub else plain


def _unflowed(text: str, deletes_space: bool) -> str:
    """Join the lines that end in a space, as RFC 3676 has it."""
    parts, open_quotes = [], None
    for quotes, line in (found.groups() for found in map(_QUOTED.match, text.split("\n")) if found):
        if quotes != open_quotes:
            parts += ["\n", quotes + " " * bool(quotes)]
        flows = line.endswith(" ") and line != "-- "
        parts.append(line[:-1] if flows and deletes_space else line)
        open_quotes = quotes if flows else None
    return "".join(parts[1:])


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
        value = charsets.decode(value.encode(errors="surrogateescape"))
    value = " ".join(value.split())
    if "=?" not in value or not value.isascii():
        return value
    try:
        pieces = decode_header(value)
    except email.errors.HeaderParseError:
        return value
    return "".join(charsets.decode(p, name or "") if type(p) is bytes else p for p, name in pieces)
