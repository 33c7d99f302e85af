"""Which reader a file gets. Each module here has one `read(source)` that yields rows."""

import io
import re
import zipfile
from collections.abc import Iterator
from importlib import import_module
from itertools import islice
from typing import NamedTuple

from searchui.ingest.failures import DAMAGED
from searchui.ingest.formats.dialects import dialect_of
from searchui.ingest.formats.printed import layout_of
from searchui.ingest.names import KNOWN_NAMES, normalise
from searchui.ingest.records import ReadError, Row, Skipped
from searchui.ingest.source import Source


class Format(NamedTuple):
    """A table's columns are its author's and must be guessed. Other readers name their own."""

    module: str
    suffixes: str
    is_table: bool = False

    def read(self, source: Source) -> Iterator[Row | Skipped]:
        # Imported on first use, so that a JSON file does not wait for the PDF library.
        return import_module(f"{__name__}.{self.module}").read(source)


_FORMATS = {
    form.module: form
    for form in (
        Format("delimited", ".csv .tsv .tab .psv", is_table=True),
        Format("sheets", ".xlsx .xlsm .xlsb .xls .ods", is_table=True),
        Format("sheets_markup", "", is_table=True),
        Format("json_lines", ".jsonl .ndjson", is_table=True),
        Format("json_values", ".json", is_table=True),
        Format(
            "xml_records",
            ".xml .nxml .jats .rss .atom .rdf .wxr .marcxml .mrcx .tei .dita .dbk",
            is_table=True,
        ),
        Format("plain", ".txt .text .log .asc .nfo .adoc .asciidoc .org .textile .wiki"),
        Format("restructured", ".rst .rest"),
        Format("markdown", ".md .markdown .mdown .mkd .mdx .rmd .qmd"),
        Format("web_page", ".html .htm .xhtml .shtml"),
        Format("pdf", ".pdf"),
        Format("word", ".docx .docm .dotx"),
        Format("slides", ".pptx .pptm .ppsx .potx"),
        Format("opendocument", ".odt .ott .odp .otp .fodt .fodp"),
        Format("epub", ".epub"),
        Format("mail", ".eml .mbox .mbx .mht .mhtml"),
        Format("outlook", ".msg"),
        Format("rich_text", ".rtf"),
        Format("notebook", ".ipynb"),
        Format("subtitles", ".srt .vtt .sbv"),
        Format("tagged", ".ris .nbib .medline .ciw .isi .enw .refer .ovd"),
        Format("printed", ""),
        Format("bibtex", ".bib .bibtex"),
    )
}
_BY_SUFFIX = {suffix: form for form in _FORMATS.values() for suffix in form.suffixes.split()}
_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")

# The part that shows what a zip is.
_PACKAGES = {
    "word": r"word/document\d*\.xml",
    "slides": r"ppt/presentation\.xml",
    "sheets": r"xl/workbook\.\w+",
    "epub": r"META-INF/container\.xml",
    "opendocument": r"content\.xml",
}
_OFFICE_SUFFIXES = {suffix for suffix, form in _BY_SUFFIX.items() if form.module in _PACKAGES}
_OFFICE_PARTS = tuple(b"[Content_Types].xml _rels/ docProps/ xl/ word/ ppt/ mimetype".split())
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"  # also the wrapper of a new file that has a password

_HTML_TABLE = r"(?is)(?=<).*?<(html|table|style|meta)\b"
_WORKBOOK = r"<(\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet"

# Exports that are commonly saved as .txt.
_EXPORTS = {
    "subtitles": r"WEBVTT|\d+\n[\d:,.]+ --> ",
    "bibtex": r"(.*\n){0,8}?@\w+\s*\{[^\s,]*,\s*[\w-]+\s*=",
    "mail": r"From \S+ .*\d\d:\d\d.*\n[\w-]+: ",
    "json_lines": r'\{".*\}\s*\n\{"',
}
# Only for a file whose name says nothing.
_OPENINGS = {
    "json_values": r'(\[\s*)?\{\s*"|\[\s*"',
    "web_page": r"(?is)(<\?xml[^>]*>\s*)?<(!doctype html|html)",
    "xml_records": r"<\?xml|<searchresult",
    "mail": r"(?i)(return-path|received|delivered-to|from|mime-version|message-id|path|x-[\w-]+): "
    r".*\n([\w-]+:|[ \t])",
}


def format_of(source: Source) -> Format:
    """Go by the file's first bytes where they are sure, and otherwise by its name."""
    head, suffix = source.head, source.suffix
    if not head:
        raise ReadError("The file is empty.")
    if head.startswith(b"%PDF-"):
        return _FORMATS["pdf"]
    if head.startswith((b"PK\3\4", _OLD_OFFICE)):
        return _office_format(source)
    if head.startswith(b"{\\rtf"):  # often named .doc
        return _FORMATS["rich_text"]
    if suffix in (".xls", ".xml") and (sheet := _markup_sheet(source)):
        return sheet
    if suffix == ".msg":  # other programs give the name to ordinary mail
        return _FORMATS["mail"]
    if source.filename.lower().endswith(".rst.txt"):  # as Sphinx publishes its sources
        return _FORMATS["restructured"]
    if suffix in (".json", ".jsonl", ".ndjson"):  # each is often given the other's name
        return _json_format(source)
    if suffix in _BY_SUFFIX and suffix not in (".txt", ".xls"):  # many an .xls is really text
        return _BY_SUFFIX[suffix]
    if suffix in _ARCHIVE_SUFFIXES:
        raise ReadError("The archive is damaged.")
    is_nameless = not suffix[1:].isalpha() or suffix in (".dat", ".tmp", ".xls")
    if suffix != ".txt" and not is_nameless:
        raise ReadError(f"{suffix} is not a format that can be read.")
    return _by_content(source, is_nameless)


def format_by_name(name: str) -> Format | None:
    """Return the format that a file's suffix stands for, without opening it."""
    return _BY_SUFFIX.get(name[name.rfind(".") :].lower())


def is_office_file(source: Source) -> bool:
    """Whether a zip is really one document or workbook."""
    if source.suffix == ".zip":
        return False
    return source.suffix in _OFFICE_SUFFIXES or source.head[30:].startswith(_OFFICE_PARTS)


def _office_format(source: Source) -> Format:
    head, suffix = source.head, source.suffix
    if head.startswith(_OLD_OFFICE):
        if suffix == ".xls":
            return _FORMATS["sheets"]
        if suffix == ".msg" or "__substg1.0_".encode("utf-16-le") in head:
            return _FORMATS["outlook"]
        if suffix in _OFFICE_SUFFIXES:
            raise ReadError("It needs a password, or is an older format under a newer name.")
        name, newer = suffix or "This", "PPTX" if suffix in (".ppt", ".pps") else "DOCX"
        raise ReadError(f"{name} is not a format that can be read. Save it as PDF or {newer}.")
    with zipfile.ZipFile(io.BytesIO(source.whole())) as package:
        names = package.namelist()
        if "mimetype" in names and b"spreadsheet" in package.open("mimetype").read(100):
            return _FORMATS["sheets"]
    for module, pattern in _PACKAGES.items():
        if any(map(re.compile(pattern).fullmatch, names)):
            return _FORMATS[module]
    raise ReadError(DAMAGED)


def _markup_sheet(source: Source) -> Format | None:
    start = next(source.blocks())[:8192].lstrip()
    is_html = source.suffix == ".xls" and re.match(_HTML_TABLE, start)
    if source.suffix == ".xls" and start.startswith("MIME-Version"):
        raise ReadError("It is a web archive under a workbook's name. Save it as XLSX.")
    return _FORMATS["sheets_markup"] if is_html or re.search(_WORKBOOK, start) else None


def _json_format(source: Source) -> Format:
    first, second, *_ = [*islice(filter(None, map(str.strip, source.lines())), 2), "", ""]
    if source.suffix == ".json":
        is_lines = first.startswith("{") and first.endswith("}") and second.startswith("{")
    else:
        is_lines = first != "{" and not (first.startswith("[") and (first == "[" or not second))
    return _FORMATS["json_lines" if is_lines else "json_values"]


def _by_content(source: Source, is_nameless: bool) -> Format:
    block = next(source.blocks())
    start = block[:8192].lstrip()
    if len(re.findall("[\0-\x08\ufffd]", start)) > 2 + len(start) / 50:
        raise ReadError("It is not text, nor any other format that can be read.")
    for module, pattern in [*_EXPORTS.items(), *(_OPENINGS.items() if is_nameless else ())]:
        if re.match(pattern, start):
            return _FORMATS[module]
    if layout_of(block):
        return _FORMATS["printed"]
    if dialect_of(block):
        return _FORMATS["tagged"]
    header, _, rest = start.partition("\n")
    for delimiter in "\t,;" if is_nameless else "\t":
        names = [normalise(name) for name in header.split(delimiter)[:100]]
        if len(names) > 1 and delimiter in rest and not KNOWN_NAMES.isdisjoint(names):
            return _FORMATS["delimited"]
    return _FORMATS["plain"]
