"""Damage the tests' own inputs at random. `python -m tests.searchui.ingest.fuzzing ROUNDS`."""

import io
import random
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from searchui.ingest import Record, read
from tests.searchui.ingest import test_citations, test_documents, test_mail, test_pdf, test_sheets
from tests.searchui.ingest.files import zipped
from tests.searchui.ingest.packages import outlook
from tests.searchui.ingest.test_exports import EXPORTS
from tests.searchui.ingest.test_outlines import DECKS, MANUALS

SEEDS = {
    **EXPORTS,
    **MANUALS,
    **DECKS,
    **test_documents.SUBTITLES,
    "a.rtf": test_documents.RTF,
    "a.bib": test_citations.BIBTEX,
    "a.mbox": test_mail.GMAIL,
    "a.msg": outlook({"0037": "Pump", "1000": "It leaks.", "__recip_0/3003": "bo@example.org"}),
    "a.ipynb": '{"cells": [{"cell_type": "markdown", "source": ["# A"]}], "metadata": {}}',
    "header.txt": "Title: Pumps\nStatus: Draft\n\nCheck the pump.",
    "form.pdf": test_pdf.page("(G¨odel) Tj", notes=["/Subtype/Widget/FT/Tx/T(A)/V(B)"]),
    "a.xls": test_sheets.hiding_xls(),
    "a.xlsx": test_sheets.hiding_xlsx(),
}
_PIECES = [
    *(bytes([b]) for b in b"\0\n\r\t \"'<>{}[]\\%-:,&#`*\xff\xc3"),
    b"\n\n",
    b"9" * 12,
    b"-1",
]


def damaged(content, chance, repeats=50):
    """Change a few stretches. In a zip they are one member's, or only its checksums would fail."""
    content = content.encode() if isinstance(content, str) else content
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as package:
            parts = {name: package.read(name) for name in package.namelist()}
        name = chance.choice([name for name in parts if len(parts[name]) < 10_000])
        return zipped(parts | {name: damaged(parts[name], chance, repeats)})
    for _ in range(chance.randint(1, 3)):
        start = chance.randrange(len(content) + 1)
        end = start + chance.choice([0, 1, 1, 4, 12, 40])
        piece = chance.choice([content[start:end], chance.choice(_PIECES)])
        content = content[:start] + piece * chance.choice([0, 1, 2, repeats]) + content[end:]
    return content


def check(path):
    for item in read(path):
        if isinstance(item, Record):
            assert "\0" not in (item.title + item.text).encode().decode()
        else:
            assert item.reason.endswith(".")


def main(rounds):
    """Long repeats show up time that grows with the square of the input."""
    slowest = []
    with tempfile.TemporaryDirectory() as folder:
        for name, content in SEEDS.items():
            for seed in range(rounds):
                path = Path(folder, name)
                path.write_bytes(
                    damaged(
                        content, random.Random(f"{name}{seed}"), 20_000 if seed % 4 == 0 else 50
                    )
                )
                start = time.process_time()
                check(path)
                slowest.append((round(time.process_time() - start, 2), name, seed))
    print(f"{len(slowest):,} files. Slowest, in seconds:", *sorted(slowest)[:-9:-1], sep="\n")


if __name__ == "__main__":
    main(int(sys.argv[1]))
