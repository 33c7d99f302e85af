"""Each reader on the same articles, few and many, against the bare parse of them as JSON Lines."""

import csv
import gzip
import io
import json
import os
import tempfile
import time
from html import escape
from itertools import islice
from pathlib import Path

from searchui.ingest import Record, list_files, preview, read
from tests.benchmarks.inputs import corpus_path, read_records
from tests.corpus import json_lines
from tests.searchui.ingest import files

SMALL, LARGE = 20, 10_000
LARGE_FOLDER = 500


def grid(rows):
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def as_csv(rows):
    content = io.StringIO()
    csv.writer(content).writerows(grid(rows))
    return content.getvalue()


def each(template, spell=str):
    return lambda rows: "".join(
        template.format(**{key: spell(value) for key, value in row.items()}) for row in rows
    )


MAIL = "Message-ID: <{id}@example.org>\nFrom: Ada <ada@example.org>\nSubject: {title}\n"
MAIL += "Date: Thu, 1 Feb 2024 10:00:00 +0000\nContent-Type: text/plain; charset=utf-8\n\n{text}\n"
XML = each("<document><title>{title}</title><snippet>{text}</snippet></document>\n", escape)

# A file for all the articles.
LISTS = {
    "jsonl": json_lines,
    "json": lambda rows: json.dumps(rows, indent=1),
    "csv": as_csv,
    "xlsx": lambda rows: files.xlsx({"One": grid(rows)}),
    "ods": lambda rows: files.ods(grid(rows)),
    "xml": lambda rows: f"<searchresult>{XML(rows)}</searchresult>",
    "mbox": each(f"From ada Thu Feb  1 10:00:00 2024\n{MAIL}\n"),
    "ris": each("TY  - JOUR\nTI  - {title}\nAU  - Lee, B.\nPY  - 2020\nAB  - {text}\nER  - \n"),
    "nbib": each("PMID- {id}\nTI  - {title}\nFAU - Lee, Bo\nDP  - 2020 Mar\nAB  - {text}\n\n"),
    "bib": each(
        "@article{{{id},\n title={{{title}}},\n author={{N\\'u\\~nez, A.}},\n year=2020,\n"
        " abstract={{{text}}}}}\n",
        lambda value: value.translate(str.maketrans("", "", "{}\\")),
    ),
    "zip": lambda rows: files.zipped({f"{row['id']}.txt": row["text"] for row in rows}),
    "tar.gz": lambda rows: files.tarred({f"{row['id']}.txt": row["text"] for row in rows}, "w:gz"),
}
# A file for each article.
DOCUMENTS = {
    "txt": each("{title}\n\n{text}"),
    "md": each("---\nid: {id}\ndate: 2024-02-01\n---\n# {title}\n\n{text}"),
    "html": each("<title>{title}</title><nav>Home</nav><main><p>{text}</main>", escape),
    "eml": each(MAIL),
    "pdf": lambda rows: files.pdf([rows[0]["text"].replace(". ", ".\n")], rows[0]["title"]),
    "docx": lambda rows: files.word([rows[0]["text"]]),
}


def run(data: Path, carrot2: str | None) -> None:
    print(
        "| Corpus | Documents | Reading, s | × `json.loads` | Preview, ms |\n|---|--:|--:|--:|--:|"
    )
    for path in sorted((data / "corpora").glob("*.jsonl.gz")):
        seconds = best(count, path)
        ratio = seconds / best(bare, path)
        name, first_look = path.name.partition(".")[0], 1000 * best(look, path)
        print(f"| {name} | {count(path):,} | {seconds:.2f} | {ratio:.1f} | {first_look:.0f} |")

    rows = [
        {"id": str(n), "title": row["title"], "text": " ".join(row["text"].split())}
        for n, row in enumerate(islice(read_records(corpus_path(data, "wikipedia-vital")), LARGE))
    ]
    print(f"\n| Format | {SMALL} documents, ms | Many documents | A second |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in LISTS | DOCUMENTS:
            many = rows if suffix in LISTS else rows[:LARGE_FOLDER]
            small = best(count, write(Path(folder), suffix, rows[:SMALL]))
            path = write(Path(folder), suffix, many)
            found = count(path)
            rate = found / best(count, path)
            print(f"| {suffix} | {1000 * small:.1f} | {found:,} | {rate:,.0f} |", flush=True)


def write(parent, suffix, rows):
    folder = parent / f"{suffix}-{len(rows)}"
    folder.mkdir()
    contents = [LISTS[suffix](rows)] if suffix in LISTS else (DOCUMENTS[suffix]([r]) for r in rows)
    for number, content in enumerate(contents):
        data = content.encode() if isinstance(content, str) else content
        (folder / f"{number}.{suffix}").write_bytes(data)
    return folder


def count(path):
    return sum(isinstance(item, Record) for item in read(path))


def look(path):
    return preview(list_files(path))


def bare(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for line in lines:
            json.loads(line)


def best(work, path):
    """Return the least of three runs' processor time, that of a workbook's parser included."""

    def clock():
        return time.process_time() + sum(os.times()[2:4])

    times = []
    for _ in range(3):
        start = clock()
        work(path)
        times.append(clock() - start)
    return min(times)
