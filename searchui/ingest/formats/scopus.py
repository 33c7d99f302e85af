"""A fault of Scopus's CSV export, mended before its rows are named."""

from collections.abc import Iterator

from searchui.ingest.records import Skipped

Lines = Iterator[tuple[str, list[str]] | Skipped]


def is_scopus(header: str) -> bool:
    return "EID" in header and "Source title" in header


def mend(lines: Lines) -> Lines:
    """The header has one "Funding Text" column where a row may have several."""
    header: list[str] = []
    for line in lines:
        if isinstance(line, Skipped):
            yield line
            continue
        place, cells = line
        header = header or cells
        if len(cells) > len(header) and "Funding Text 1" in header:
            start = header.index("Funding Text 1")
            texts = slice(start, start + 1 + len(cells) - len(header))
            cells[texts] = [" ".join(cells[texts])]
        yield place, cells
