"""A PDF file: one document."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import dropwhile, takewhile
from statistics import median

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FS_MATRIX, FPDFText_GetFontSize, FPDFText_GetMatrix

from searchui.ingest import limits
from searchui.ingest.failures import NEEDS_PASSWORD
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source
from searchui.ingest.values import clean

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
# What programs write when the author gave no title, and large print that is none.
_NO_TITLE = re.compile(
    r"(?i)untitled.*|microsoft \w+ - .*|powerpoint[ -]\w+|slide 1|\S*_\S*|.*\d\.\.\d+|[\W\d]*.?"
    r"|.*\.(pdf|docx?|pptx?|xlsx?|dvi|tex|indd|qxd|rtf|exe)|(table of )?contents|figure \d.*|.*://.*"
)
# PDFium joins a word that was split over two lines, and marks where the hyphen stood.
_MARKS = re.compile("[\r\x02\ufffe]")
_LINE = re.compile(r".*\S")
_HEADLINE_REACH = 2000  # characters
_HEADLINE_BYTES = range(15, 300)


def read(source: Source) -> Iterator[Row]:
    content = source.whole()
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(content)
        except pypdfium2.PdfiumError as error:
            if error.err_code == FPDF_ERR_PASSWORD:
                raise ReadError(NEEDS_PASSWORD) from None
            raise
        with closing(document):
            text = _text(document)
            title, author, keywords = (_about(document, k) for k in ("Title", "Author", "Keywords"))
            if text and (not title or _NO_TITLE.fullmatch(title)):
                title = _headline(document)
    if not clean(text):
        raise ReadError("It has no text. If it is a scan, run it through OCR first.")
    yield source.document(title, text, {"author": author, "keywords": keywords})


def _text(document: pypdfium2.PdfDocument) -> str:
    pages, length = [], 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as characters:
            pages.append(characters.get_text_range())
        length += len(pages[-1])
        if length > limits.DOCUMENT_CHARACTERS:
            raise ReadError(limits.DOCUMENT_TOO_LONG)
    return _MARKS.sub("", "\n\n".join(pages))


def _headline(document: pypdfium2.PdfDocument) -> str:
    """Return the lines near the start that are set larger than the rest, if they can be a title."""
    with closing(document[0]) as page, closing(page.get_textpage()) as characters:
        text = characters.get_text_range(0, min(characters.count_chars(), _HEADLINE_REACH))
        lines = [
            (_size(characters, line.start() + len(line[0]) // 2), line[0])
            for line in _LINE.finditer(text)
        ]
    if not lines:
        return ""
    sizes = [size for size, _ in lines]
    large = 0.95 * max(sizes)
    from_first = dropwhile(lambda line: line[0] < large, lines)
    title = " ".join(text for _, text in takewhile(lambda line: line[0] >= large, from_first))
    stands_out = large > 1.1 * median(sizes) and len(title.encode()) in _HEADLINE_BYTES
    return _MARKS.sub("", title) if stands_out and not _NO_TITLE.fullmatch(title) else ""


def _size(characters: pypdfium2.PdfTextPage, index: int) -> float:
    """A font may be set at size 1 and scaled."""
    matrix = FS_MATRIX()
    FPDFText_GetMatrix(characters, index, matrix)
    return FPDFText_GetFontSize(characters, index) * abs(matrix.d)


def _about(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return clean(document.get_metadata_value(key))
    except UnicodeError:
        return ""
