import bz2
import gzip
import lzma
import os
import random
import tempfile

import pytest

from searchui.ingest import Columns, Skipped, limits, list_files, read, read_file
from tests.corpus import json_lines
from tests.searchui.ingest.files import tarred, word, zipped

FILES = {
    "Été 2024/cafe\u0301 one.txt": "First.",
    "rows.jsonl.gz": gzip.compress(b'{"text": "Second."}'),
    "z.zip": zipped({"deep/report.docx": word(["Third."])}),
}
LITTER = dict.fromkeys(
    [".DS_Store", "__MACOSX/._a.txt", "._a.txt", "~$a.docx", "Thumbs.db", ".git/HEAD"], "litter"
)
FOUND = {
    ("Été 2024/café one.txt", "First."),
    ("rows.jsonl.gz", "Second."),
    ("z.zip/deep/report.docx", "Third."),
}


def test_a_folder(write, tmp_path):
    for name, content in (FILES | LITTER).items():
        write(name, content)
    (tmp_path / "loop").symlink_to(tmp_path)
    found = {(item.source, item.text) for item in read(tmp_path)}
    assert found == {(f"{tmp_path}/{name}", text) for name, text in FOUND}


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz"])
def test_an_archive(records, name):
    members = FILES | LITTER
    content = zipped(members) if name == "a.zip" else tarred(members, f"w:{name[6:]}")
    found = {(record.source, record.text) for record in records(name, content)}
    assert found == {(f"{name}/{member}", text) for member, text in FOUND}


@pytest.mark.parametrize(("suffix", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file(records, suffix, module):
    assert records(f"a.csv.{suffix}", module.compress(b"a,title\nx,Hi"))[0].title == "Hi"


def test_what_is_no_file_is_reported(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "self").symlink_to(tmp_path / "self")
    assert [type(item) for item in read(tmp_path)] == [Skipped, Skipped]
    assert next(read(tmp_path / "absent")).reason == "There is no such file."


def test_one_bad_member_does_not_stop_the_rest(outcome):
    members = {"a.pdf": "%PDF-", "b.zip": "PK\3\4", "c.gz": b"\x1f\x8b??", "d.txt": "Fine."}
    found, skipped = outcome("x.zip", zipped(members))
    assert [record.text for record in found] == ["Fine."]
    assert [skip.source for skip in skipped] == ["x.zip/a.pdf", "x.zip/b.zip", "x.zip/c.gz"]


def test_a_download_that_was_cut_short_keeps_its_start(outcome):
    content = gzip.compress(json_lines({"text": f"row {n}"} for n in range(20_000)).encode())
    found, (skip,) = outcome("a.jsonl.gz", content[:-100])
    assert len(found) > 15_000
    assert skip.reason == "The file is cut short."


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_nothing_is_written_outside_and_nothing_is_left(outcome, tmp_path, monkeypatch, pack):
    scratch = tmp_path / "a" / "b"
    scratch.mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    text = "word " * 300_000
    found, _ = outcome("x", pack({"../../up.txt": text, f"{tmp_path}/absolute.txt": text}))
    assert [record.id for record in found] == ["up.txt", "absolute.txt"]
    assert {path.name for path in tmp_path.rglob("*")} == {"a", "b", "upload"}


def test_a_link_in_an_archive_is_not_followed(outcome):
    found, (skip,) = outcome("a.tar", tarred({"link.txt": None}))
    assert (found, skip.reason) == ([], "It is a link or a device.")


BIG = b"a" * 5_000_000


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.zip", lambda: zipped({"a.txt": BIG})),
        ("a.txt.gz", lambda: gzip.compress(BIG)),
        ("a.tgz", lambda: tarred({"a.txt": BIG}, "w:gz")),
        ("a.zip", lambda: zipped({f"{n}.txt.gz": gzip.compress(BIG) for n in range(5)})),
    ],
)
def test_expansion_is_limited(outcome, monkeypatch, name, pack):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR_BYTES", 100_000)
    found, skipped = outcome(name, pack())
    assert not found
    assert "expands to more than" in skipped[0].reason


def test_nesting_is_limited(outcome):
    content = zipped({"a.txt": "Deep."})
    for _ in range(limits.ARCHIVE_DEPTH - 1):
        content = zipped({"a.zip": content})
    assert outcome("a.zip", content)[0][0].text == "Deep."
    assert "the limit" in outcome("a.zip", zipped({"a.zip": content}))[1][0].reason


def test_progress_adds_up_and_can_cancel(write, tmp_path):
    noise = random.Random(0)
    rows = json_lines({"text": noise.randbytes(100).hex()} for _ in range(10_000))
    write("a.jsonl.gz", gzip.compress(rows.encode(), 1))
    write("b.png", "skipped")
    steps = []
    listing = list_files(tmp_path)

    def read_all(on_bytes):
        files = (read_file(file, listing, Columns(), on_bytes=on_bytes) for file in listing.files)
        return [item for items in files for item in items]

    assert len(read_all(steps.append)) == 10_001
    assert sum(steps) == listing.size
    assert max(steps) < listing.size / 2

    def cancel(size):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read_all(cancel)


@pytest.mark.parametrize(
    ("glob", "left"),
    [
        ("*.md", {"a.txt", "old/a.txt"}),
        ("old", {"a.txt"}),
        ("./a.txt", {"old/a.txt", "new/old/b.md"}),
        ("old/*", {"a.txt", "new/old/b.md"}),
        ("**/b.md", {"a.txt", "old/a.txt"}),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_globs_leave_files_out(write, tmp_path, glob, left, packed):
    files = dict.fromkeys(["a.txt", "old/a.txt", "new/old/b.md"], "Words")
    for name, content in files.items():
        write(f"folder/{name}", content)
    listing = list_files(
        write("a.zip", zipped(files)) if packed else tmp_path / "folder", "x", [glob]
    )
    found = [item for file in listing.files for item in read_file(file, listing, Columns())]
    assert {record.source for record in found} == {f"x/{name}" for name in left}
