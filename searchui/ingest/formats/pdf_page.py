"""What one page of a PDF says: its lines with their places, and what was filled in on it."""

import ctypes
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import groupby
from typing import Any, NamedTuple

from pypdfium2 import PdfPage, PdfTextPage, raw

from searchui.ingest.formats.hyphens import SPLIT

# PDFium puts one of two marks for a hyphen at a line's end, and no line break.
_LINE = re.compile(r"[^\s\x02\ufffe][^\r\n\x02\ufffe]*([\x02\ufffe]?)")
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\ufffe]")
# TeX sets an accent as a character of its own, over its letter.
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff]{2,}")
# These PDFium spells out itself, in the right order.
_LIGATURES = {unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB1D, 0xFEFD)}
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)


class Line(NamedTuple):
    """`x` and `y` are where it starts, in points from the bottom left."""

    text: str
    size: float
    x: float
    y: float


def lines_of(page: PdfPage) -> list[Line]:
    with closing(page.get_textpage()) as characters:
        text, count = characters.get_text_range(), characters.count_chars()
        if len(text) != count:  # some were left out, and places go by position
            codes = (raw.FPDFText_GetUnicode(characters, index) for index in range(count))
            text = "".join(chr(code) if code < 0x110000 else "\0" for code in codes)
        mended = list(text)
        _join_accents(characters, text, mended)
        _turn_ligatures(characters, text, mended)
        lines = []
        for line in _LINE.finditer(text):
            start, end = line.span()
            if words := _CONTROLS.sub("", "".join(mended[start:end])).strip():
                size = min(_size(characters, start + (end - start) * n // 3) for n in (1, 2))
                place = _origin(characters, start)
                lines.append(Line(words + SPLIT * bool(line[1]), size, *place))
        return lines


def _size(characters: PdfTextPage, index: int) -> float:
    """A font may be set at size 1 and scaled."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(characters, index, matrix)
    scale = abs(complex(matrix.c, matrix.d))
    return round(raw.FPDFText_GetFontSize(characters, index) * scale, 1)


def _origin(characters: PdfTextPage, index: int) -> tuple[float, float]:
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetCharOrigin(characters, index, x, y)
    return x.value, y.value


def _join_accents(characters: PdfTextPage, text: str, mended: list[str]) -> None:
    for accent in _ACCENT.finditer(text):
        at = accent.start()
        left, _, right, _ = characters.get_charbox(at)
        for near in (at + 1, at - 1, at + 2, at - 2):
            if 0 <= near < len(text) and text[near].isalpha() and text[near] not in _ACCENTS:
                box = characters.get_charbox(near)
                if box[0] <= (left + right) / 2 <= box[2]:
                    letter = mended[near].replace("ı", "i") + _ACCENTS[accent[0]]
                    mended[near], mended[at] = unicodedata.normalize("NFC", letter), ""
                    if abs(near - at) == 2 and text[(near + at) // 2] == " ":
                        mended[(near + at) // 2] = ""
                    break


def _turn_ligatures(characters: PdfTextPage, text: str, mended: list[str]) -> None:
    """In reversing a right-to-left line, PDFium also reverses the letters within one glyph."""
    for word in _RIGHT_TO_LEFT.finditer(text):
        for _, glyph in groupby(range(*word.span()), characters.get_charbox):
            start, *rest = glyph
            end = start + 1 + len(rest)
            if rest and text[start:end] not in _LIGATURES:
                mended[start:end] = reversed(text[start:end])


def filled_in(page: PdfPage, form: Any) -> Iterator[str]:
    """Yield the values of a form's fields, and text that was typed onto the page."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        try:
            if raw.FPDFAnnot_GetFlags(note) & _UNSEEN:
                continue
            kind = raw.FPDFAnnot_GetSubtype(note)
            if kind == raw.FPDF_ANNOT_FREETEXT:
                yield _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
            elif kind == raw.FPDF_ANNOT_WIDGET:
                yield _answer(form, note)
        finally:
            raw.FPDFPage_CloseAnnot(note)


def _answer(form: Any, field: Any) -> str:
    if not form:  # the field is in no form, but a viewer still shows it
        return _string(raw.FPDFAnnot_GetStringValue, field, b"V")
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    is_secret = raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    if is_secret or (kind in _TICKED and not raw.FPDFAnnot_IsChecked(form, field)):
        return ""
    value = _string(raw.FPDFAnnot_GetFormFieldValue, form, field)
    label = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, field)
    name = _string(raw.FPDFAnnot_GetFormFieldName, form, field)
    label = label or (name if name.replace(" ", "").isalpha() else "")  # not "f1_01[0]"
    return f"{label.rstrip(':')}: {value}" if label and value else value


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    size = getter(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*arguments, buffer, size)
    return " ".join(_CONTROLS.sub(" ", bytes(buffer).decode("utf-16-le", "replace")).split())
