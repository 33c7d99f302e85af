"""A Jupyter notebook: one document, of its prose and code without their outputs."""

import json
from collections.abc import Iterator
from typing import Any

from searchui.ingest import limits
from searchui.ingest.formats import outline
from searchui.ingest.formats.markdown import markdown_to_text, title_in
from searchui.ingest.records import ReadError, Row
from searchui.ingest.source import Source


def read(source: Source) -> Iterator[Row]:
    notebook = json.loads(source.whole())
    # Until version 4 of the format, cells lay in worksheets.
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    written = ["".join(cell.get("source") or cell.get("input") or "") for cell in cells]
    if sum(map(len, written)) > limits.DOCUMENT_CHARACTERS:
        raise ReadError(limits.DOCUMENT_TOO_LONG)
    text = outline.paragraphs(map(_text, cells, written))
    title = notebook.get("metadata", {}).get("title")
    yield source.document(title if isinstance(title, str) else title_in(text), text)


def _text(cell: dict[str, Any], written: str) -> str:
    if cell.get("cell_type") == "markdown":
        return markdown_to_text(written)
    if cell.get("cell_type") == "heading":
        return outline.heading(cell.get("level", 1)) + " ".join(written.split())
    return outline.code(written)
