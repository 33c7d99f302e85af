"""Which encoding bytes are in: the one that they declare, or else the one that chardet finds."""

import codecs
import re
from contextlib import suppress

import chardet

# Writers name the smaller set and use the larger, as browsers also assume.
_SUPERSETS = {
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso8859_8",
    "iso-8859-9": "cp1254",
    "tis-620": "cp874",
    "windows-874": "cp874",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "euc-kr": "cp949",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-31j": "cp932",
    "iso-2022-jp": "iso2022_jp_ext",
}
_DECLARATION = re.compile(rb"""<(?:\?xml[^>]*encoding|meta[^>]*charset) *= *["']?([\w-]+)""", re.I)
_DECLARATION_REACH = 1024  # bytes, as in HTML's standard


def declared_in(head: bytes) -> str:
    """Return the encoding that an XML or HTML file names at its start."""
    found = head.lstrip().startswith(b"<") and _DECLARATION.search(head, 0, _DECLARATION_REACH)
    return found[1].decode() if found else ""


def encoding_of(content: bytes, declared: str = "") -> str:
    """Valid UTF-8 outranks a declaration, which an editor leaves as it was when it saves."""
    declared = _SUPERSETS.get(declared.lower(), declared)
    for encoding in (declared,) if content.isascii() else ("utf-8-sig", declared):
        with suppress(LookupError, ValueError):  # an unknown or untrue one
            b"a".decode(encoding, "ignore")  # "base64" is a codec too, but not of text
            if "\0" not in codecs.getincrementaldecoder(encoding)().decode(content)[:100]:
                return encoding
    # A short text is too little to tell old Mac and DOS encodings from today's common ones.
    era = chardet.EncodingEra.ALL if len(content) > 4096 else chardet.EncodingEra.MODERN_WEB
    return chardet.detect(content, encoding_era=era, prefer_superset=True)["encoding"] or "utf-8"


def is_plain_ascii(content: bytes) -> bool:
    """UTF-16 without its mark and ISO 2022 use ASCII's bytes too."""
    return content.isascii() and b"\0" not in content and b"\x1b$" not in content


def decode(content: bytes, declared: str = "") -> str:
    if is_plain_ascii(content) and declared.lower() != "utf-7":
        return content.decode()
    if b"\x1b$B" in content:
        # Windows adds signs such as ① to JIS X 0208, in the places where JIS X 0213 has them.
        with suppress(ValueError):
            return content.replace(b"\x1b$B", b"\x1b$(Q").decode("iso2022_jp_2004")
    return content.decode(encoding_of(content, declared), "replace")
