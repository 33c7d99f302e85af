"""A folder stays in step."""

import os
import random
import shutil

import pytest
from django.core.management import call_command

from searchui import ingest
from searchui.errors import UserError
from searchui.loading import collections, storing
from searchui.loading.writing import DocumentWriter
from searchui.models import Collection
from tests.searchui.ingest.files import zipped
from tests.searchui.loading.helpers import addresses, fill, found

OTTER, HERON, MOLE = "An otter swims in the river.", "A heron wades by the bank.", "A mole digs."
FILES = {"otter.txt": OTTER, "birds/heron.txt": HERON, "birds/old/mole.txt": MOLE}
TABLE = "id,text\n1,One swan\n2,Two geese\n3,Three ducks\n"


@pytest.fixture
def before(run, folder):
    fill(folder, FILES)
    run(folder)
    return addresses()


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that are read from now on."""
    names, unpacker = [], ingest.archives.Unpacker.__init__

    def note(self, file, listing):
        names.append(file.name.rpartition("/")[2])
        unpacker(self, file, listing)

    monkeypatch.setattr(ingest.archives.Unpacker, "__init__", note)
    return names


@pytest.mark.parametrize("sync", [False, True])
def test_one_file_deleted_one_renamed_and_one_moved(run, folder, before, sync):
    (folder / "birds/old/mole.txt").unlink()
    (folder / "otter.txt").rename(folder / "lutra.txt")
    (folder / "birds/heron.txt").rename(folder / "heron.txt")
    output, errors = run(folder, *["--sync"] * sync)
    assert (
        f"0 added, 1 updated, 1 unchanged, 0 skipped, 1 {'removed' if sync else 'left over'}."
        in output
    )
    assert ("mole.txt: Documents left over" in errors) != sync
    assert addresses() == {text: key for text, key in before.items() if not sync or text != MOLE}
    docs = Collection.objects.get()
    assert docs.documents.get(text=OTTER).title == "lutra"
    assert "folder" not in docs.documents.get(text=HERON).fields

    run(folder, "--sync")
    assert found(docs) == sorted([before[OTTER], before[HERON]])
    for kept in (docs.sources, docs.files):
        assert sorted(each.name for each in kept.all()) == [
            f"{folder}/heron.txt",
            f"{folder}/lutra.txt",
        ]


def test_a_file_that_is_moved_and_edited_keeps_its_address(run, folder, before):
    (folder / "otter.txt").unlink()
    (folder / "birds/heron.txt").unlink()
    other = "Quite another text, of the same name."
    fill(folder, {"new/otter.txt": f"{OTTER} Often.", "new/heron.txt": other})
    run(folder)
    assert addresses() == {f"{OTTER} Often.": before.pop(OTTER), other: 4, **before}


def test_a_renamed_table_keeps_its_addresses_and_loses_its_deleted_rows(run, folder):
    fill(folder, {"a.csv": TABLE})
    run(folder)
    (folder / "a.csv").unlink()
    fill(folder, {"b.csv": "id,text\n2,Rewritten\n1,One swan\n4,Four hens\n"})
    assert "1 added, 1 updated, 1 unchanged, 0 skipped, 1 removed" in run(folder, "--sync").out
    assert addresses() == {"One swan": 1, "Rewritten": 2, "Four hens": 4}


def test_a_sync_leaves_other_paths_and_what_they_share(run, folder, before, tmp_path):
    fill(sibling := tmp_path / f"{folder.name}-2", {"x/otter.txt": OTTER, "vole.txt": "A vole."})
    run(sibling)
    (folder / "otter.txt").unlink()
    run(folder, "--sync")
    assert addresses() == before | {"A vole.": 4}
    assert Collection.objects.get().documents.get(text=OTTER).fields["folder"] == ["x"]


@pytest.mark.parametrize("is_missing", [False, True])
def test_a_path_that_is_missing_or_empty_removes_nothing(run, folder, before, is_missing):
    shutil.rmtree(folder)
    if not is_missing:
        folder.mkdir()
    with pytest.raises(UserError, match=r"[Nn]othing was removed"):
        run(folder, "--sync")
    assert addresses() == before


def test_an_empty_path_among_others_says_so(run, folder, before, tmp_path):
    shutil.rmtree(folder)
    folder.mkdir()
    fill(tmp_path, {"other.txt": "A vole."})
    errors = run(folder, tmp_path / "other.txt", "--sync").err
    assert f"{folder}: It is empty, so nothing is removed. Documents kept: 3." in errors


def test_what_cannot_be_read_keeps_its_documents(run, folder, before, monkeypatch):
    def scandir(path, scandir=os.scandir):
        if str(path).endswith("/old"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", scandir)  # root may read any folder
    fill(folder, {"otter.txt": ""})
    assert run(folder, "--sync").err.count("so nothing is removed") == 2
    assert addresses() == before


def test_a_newly_bad_row_stops_removal_and_an_old_one_does_not(run, folder):
    lines = [f'{{"id": {n}, "text": "Row {n}"}}' for n in range(4)]
    fill(folder, {"a.jsonl": "\n".join([*lines, "{bad"])})
    run(folder)
    fill(folder, {"a.jsonl": "\n".join([*lines[:3], "{bad"])})
    assert "1 removed" in run(folder, "--sync").out
    fill(folder, {"a.jsonl": "\n".join([*lines[:2], lines[2][:-1], "{bad"])})
    for _ in range(2):
        assert "Part of it could not be read" in run(folder, "--sync").err
    assert len(addresses()) == 3


def test_excluded_files_are_left_out_and_a_sync_removes_them(run, folder, before):
    assert "1 left over" in run(folder, "--exclude", "old/").out
    run(folder, "--sync", "--exclude", "old/", "--exclude", "ott*")
    assert addresses() == {HERON: before[HERON]}


def test_unchanged_files_are_not_read_again(run, folder, before, opened):
    fill(folder, {"a.csv": TABLE, "photo.png": "x", "pack.zip": zipped({"vole.txt": "A vole."})})
    run(folder)
    opened.clear()
    output, errors = run(folder, "--sync")
    assert (opened, "7 unchanged, 1 skipped" in output, "photo.png" in errors) == ([], True, True)

    assert Collection.objects.get().jobs.filter(kind="load").count() == 2  # it took no job

    times = (folder / "otter.txt").stat()
    fill(folder, {"otter.txt": OTTER.upper()})
    os.utime(folder / "otter.txt", ns=(times.st_atime_ns, times.st_mtime_ns))
    assert "1 updated" in run(folder).out
    assert opened == ["otter.txt"]


def test_a_document_that_was_deleted_or_replaced_comes_back_with_its_file(run, folder, before):
    fill(folder, {"a.csv": TABLE})
    run(folder)
    docs = Collection.objects.get()
    collections.delete_documents(docs, docs.documents.filter(text=OTTER))
    storing.store(docs, [ingest.record_from_mapping({"id": "1", "text": "Other"})], global_ids=True)
    run(folder)
    assert {OTTER, "One swan"} <= addresses().keys()


def test_a_part_of_a_loaded_folder_keeps_its_place_in_the_whole(run, folder, before):
    fill(folder, {"birds/heron.txt": "Changed."})
    run(folder / "birds", "--sync")
    document = Collection.objects.get().documents.get(key=before[HERON])
    assert (document.source.path, len(addresses())) == ("birds/heron.txt", 3)


@pytest.mark.parametrize("batches", range(4))
def test_a_sync_that_is_stopped_removes_nothing_that_is_there(run, folder, monkeypatch, batches):
    texts = {f"{n}.txt": f"Text number {n}" for n in range(9)}
    fill(folder / "a", texts)
    run(folder)
    before = addresses()
    (folder / "a").rename(folder / "b")
    (folder / "b/0.txt").unlink()
    steps, write = iter(range(batches)), DocumentWriter.write

    def dying(*arguments, **how):
        if next(steps, None) is None:
            raise SystemExit
        return write(*arguments, **how)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(storing, "BATCH", 4)
        patch.setattr(DocumentWriter, "write", dying)
        run(folder, "--sync")
    assert addresses() == before
    run(folder, "--sync")
    del before["Text number 0"]
    assert addresses() == before


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_a_sync_gives_what_a_first_load_would(db, folder, monkeypatch, seed):
    monkeypatch.setattr(storing, "BATCH", 3)
    pick = random.Random(seed)

    def content(name):
        rows = [f"{pick.choice('123')},Row {pick.choice('abc')} of a table" for _ in range(4)]
        if name.endswith(".txt"):
            return f"Text {pick.choice('abc')}"
        return "\n".join([pick.choice(["id,text", "kind,text"]), *rows])

    def state(name):
        call_command("load", name, str(folder), "--sync", "--no-terms")
        docs = Collection.objects.get(name=name)
        rows = docs.documents.values_list("record_id", "digest")
        fields = {name for each in docs.documents.all() for name in each.fields}
        assert (docs.size, docs.field_types.keys()) == (len(rows), fields)
        return sorted(rows), sorted(source.name for source in docs.sources.all())

    names = [
        f"{top}/{stem}{suffix}" for top in "xy" for stem in "ab" for suffix in (".txt", ".csv")
    ]
    fill(folder, {name: content(name) for name in names})
    for step in range(4):
        for old, new in (pick.sample(names, 2) for _ in range(3)):
            if (folder / old).exists() and old[-4:] == new[-4:]:
                (folder / old).rename(folder / new)
            else:
                fill(folder, {new: content(new)})
        assert state("synced") == state(f"fresh-{step}")
