"""A PDF file: one document, with a form feed between its pages."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import dropwhile, takewhile
from statistics import median_low

import pypdfium2
from pypdfium2.raw import FORMTYPE_ACRO_FORM, FORMTYPE_XFA_FOREGROUND, FPDF_ERR_PASSWORD

from searchui.ingest import limits
from searchui.ingest.failures import NEEDS_PASSWORD
from searchui.ingest.formats import hyphens, outline
from searchui.ingest.formats.pdf_layout import page_texts
from searchui.ingest.formats.pdf_page import Line, filled_in, lines_of
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source
from searchui.ingest.values import clean

_PDFIUM = threading.Lock()  # it is not thread-safe, even across documents
# What programs write where the author gave nothing.
_UNSTATED = re.compile(
    r"(?i)[(\[<]?(anonymous|unspecified|unknown|none|null|no title|title)[)\]>]?"
)
# What they write for a title, and large print that is none.
_NO_TITLE = re.compile(
    r"(?i)\W?untitled.*|microsoft \w+ - .*|powerpoint[ -]\w+|slide 1|\S*_\S*|.*\d\.\.\d+|[\W\d]*.?"
    r"|.*\.(pdf|docx?|pptx?|xlsx?|od[tp]|dvi|tex|indd|qxd|rtf|txt|html?|exe)|(table of )?contents"
    r"|figure \d.*|.*://.*|(document|presentation|layout|print) ?\d*|about:blank|1\.? +introduction"
)
_HEADLINE_REACH = 40  # lines
_LONGEST_HEADLINE = 300  # bytes
_LONG_WORD = 15  # bytes. A shorter word alone is a masthead, such as "ARTICLE".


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
            pages, answers = _pages(document)
            title, author, keywords = (_about(document, k) for k in ("Title", "Author", "Keywords"))
    texts = map(outline.paragraphs, zip(page_texts(pages), answers, strict=True))
    text = hyphens.mend(outline.PAGE_BREAK.join(texts))
    if not clean(text):
        raise ReadError("It has no text. If it is a scan, run it through OCR first.")
    if _NO_TITLE.fullmatch(title):
        title = _headline(pages[0][:_HEADLINE_REACH])
    yield source.document(title, text, {"author": author, "keywords": keywords})


def _pages(document: pypdfium2.PdfDocument) -> tuple[list[list[Line]], list[str]]:
    """Return each page's lines, and what was filled in on it."""
    if document.get_formtype() in (FORMTYPE_ACRO_FORM, FORMTYPE_XFA_FOREGROUND):
        document.init_forms()
    pages, answers, length = [], [], 0
    for page in document:
        with closing(page):
            pages.append(lines_of(page))
            answers.append("\n".join(filter(None, filled_in(page, document.formenv))))
        length += sum(len(line.text) for line in pages[-1]) + len(answers[-1])
        if length > limits.DOCUMENT_CHARACTERS:
            raise ReadError(limits.DOCUMENT_TOO_LONG)
    return pages, answers


def _headline(lines: list[Line]) -> str:
    """Return the lines that are set larger than the rest, if they can be a title."""
    if not lines:
        return ""
    sizes = [line.size for line in lines]
    large = 0.95 * max(sizes)
    from_first = dropwhile(lambda line: line.size < large, lines)
    title = " ".join(line.text for line in takewhile(lambda line: line.size >= large, from_first))
    title = hyphens.mend(title.replace(f"{hyphens.SPLIT} ", hyphens.SPLIT))
    size = len(title.encode(errors="ignore"))
    is_phrase = size < _LONGEST_HEADLINE and (" " in title or size >= _LONG_WORD)
    stands_out = large > 1.1 * median_low(sizes)
    return title if stands_out and is_phrase and not _NO_TITLE.fullmatch(title) else ""


def _about(document: pypdfium2.PdfDocument, key: str) -> str:
    try:
        value = clean(document.get_metadata_value(key))
    except UnicodeError:
        return ""
    return "" if _UNSTATED.fullmatch(value) else value
