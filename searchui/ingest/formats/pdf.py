"""A PDF file: one document."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD

from searchui.ingest import limits
from searchui.ingest.failures import NEEDS_PASSWORD
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source
from searchui.ingest.values import clean

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
# What programs write when the author gave no title.
_NO_TITLE = re.compile(r"(?i)untitled.*|microsoft \w+ - .*|.*\.(pdf|docx?|dvi|tex|indd|qxd|rtf)")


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
    if not clean(text):
        raise ReadError("It has no text. If it is a scan, run it through OCR first.")
    title = "" if _NO_TITLE.fullmatch(title) else title
    yield source.document(title, text, {"author": author, "keywords": keywords})


def _text(document: pypdfium2.PdfDocument) -> str:
    pages, length = [], 0
    for page in document:
        with closing(page), closing(page.get_textpage()) as characters:
            pages.append(characters.get_text_range())
        length += len(pages[-1])
        if length > limits.DOCUMENT_CHARACTERS:
            raise ReadError(limits.DOCUMENT_TOO_LONG)
    # PDFium joins a word that was split over two lines, and marks where the hyphen stood.
    return re.sub("[\r\x02\ufffe]", "", "\n\n".join(pages))


def _about(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        return clean(document.get_metadata_value(key))
    except UnicodeError:
        return ""
