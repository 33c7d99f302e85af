import datetime
import io
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models.signals import post_save

from searchui.errors import UserError
from searchui.loading import collections
from searchui.management.terminal import ProgressBar
from searchui.models import Collection
from searchui.models.jobs import Job
from tests.corpus import records, write_jsonl
from tests.searchui.loading.helpers import contents, found

pytestmark = pytest.mark.django_db


def test_a_load_creates_a_private_collection_and_reports(run, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", records(5))
    path.write_text(path.read_text() + "{broken\n")
    output, errors = run(path)
    assert output.startswith("20 added, 0 updated, 0 unchanged, 1 skipped.")
    assert f"Skipped {path}, line 21: " in errors
    docs = Collection.objects.get()
    assert (docs.access, len(found(docs, "planet"))) == ("private", 5)


def test_a_reload_keeps_the_settings_that_it_does_not_name(run, tmp_path, monkeypatch):
    path = write_jsonl(tmp_path / "a.jsonl", records(5))
    run(path, "--public", "--language", "pt-BR")
    monkeypatch.chdir(tmp_path)
    assert run("a.jsonl").out.startswith("0 added, 0 updated, 20 unchanged")
    assert Collection.objects.values_list("access", "language").get() == ("public", "pt")


def test_the_language_of_a_new_collection_is_guessed(run, tmp_path):
    (tmp_path / "a.txt").write_text(
        "Der Fluss fließt durch die Stadt, und die Kinder spielen dort. " * 5
    )
    run(tmp_path)
    assert Collection.objects.get().language == "de"


def test_columns_can_be_corrected(run, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("id,ref,a,b,c,when,zip\n1,r7,Head,First,Second,01/02/2024,1234\n")
    roles = ["--id=ref", "--title=a", "--text=b", "--text=c", "--date=when"]
    run(path, *roles, "--day-first", "--type=zip=keyword")
    document = Collection.objects.get().documents.get()
    assert (document.record_id, document.title) == ("r7", "Head")
    assert document.text.split() == ["First", "Second"]
    assert (document.date, document.fields["zip"]) == (datetime.date(2024, 2, 1), "1234")


def test_global_ids(run, tmp_path):
    files = [write_jsonl(tmp_path / f"{text}.jsonl", [{"id": 1, "text": text}]) for text in "ab"]
    run(*files, "--global-ids")
    assert contents(Collection.objects.get()) == [("1", "b")]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"%PDF-1.4 and no more", [], r"Nothing could be loaded\. .*a\.pdf: "),
        (b"", ["--language=xx"], "There is no language 'xx'"),
        (b"", ["--type=year"], "COLUMN=TYPE"),
    ],
)
def test_a_refused_load_leaves_no_collection(run, tmp_path, content, options, message):
    (tmp_path / "a.pdf").write_bytes(content)
    with pytest.raises(UserError, match=message):
        run(tmp_path / "a.pdf", *options)
    assert not Collection.objects.exists()


def test_a_failed_load_leaves_an_existing_collection(run, tmp_path, docs):
    with pytest.raises(UserError, match="Nothing could be loaded"):
        run(tmp_path)
    assert docs.jobs.get(kind="load").state == "failed"


def test_a_missing_path_stops_the_load_before_it_starts(run, tmp_path):
    with pytest.raises(FileNotFoundError):
        run(write_jsonl(tmp_path / "a.jsonl", records(1)), tmp_path / "typo.jsonl")
    assert not Collection.objects.exists()


@pytest.mark.parametrize("name", ["two words", "../up", "", "x" * 51, "nul\0"])
def test_a_bad_name_is_refused(tmp_path, name):
    with pytest.raises(UserError, match="name is not valid"):
        call_command("load", name, str(tmp_path))


def test_a_file_name_cannot_drive_the_terminal(run, tmp_path):
    (tmp_path / "a\x1b[2J.pdf").write_text("%PDF-1.4")
    with pytest.raises(UserError) as refusal:
        run(tmp_path)
    (tmp_path / "b.txt").write_text("An otter")
    assert "\x1b" not in run(tmp_path).err + str(refusal.value)


def test_a_path_that_is_not_utf8_loads(run, tmp_path):
    (path := tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("An otter")
    assert run(path).out.startswith("1 added")
    assert all(name.encode() for name in Job.objects.get().files)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_load_and_indexes_what_it_stored(run, tmp_path, small_batches, number):
    def send_signal(instance, **_):
        if instance.size == 50:
            signal.raise_signal(number)

    post_save.connect(send_signal, Collection)
    try:
        with pytest.raises(KeyboardInterrupt):
            run(write_jsonl(tmp_path / "a.jsonl", records()))
    finally:
        post_save.disconnect(send_signal, Collection)
    job = Job.objects.get(kind="load")
    assert (job.state, job.report["added"], len(found(job.collection))) == ("cancelled", 50, 50)


def test_a_terminal_gets_a_bar(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr("sys.stderr", terminal)
    ProgressBar()("Reading", 1, 4)
    assert terminal.getvalue().strip() == "Reading  [#####               ]  25%"


def test_the_columns_are_shown_and_rows_that_may_be_there_twice_are_counted(run, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("Ref,Title,Text\n7,Otter,It swims.\n8,Heron,It wades.\n")
    assert "--id 'Ref' --title 'Title' --text 'Text' --url ''" in run(path).err
    assert "Warning" not in run(path, "--id", "").err
    path.write_text(path.read_text().replace("Heron,It wades", "Mole,Digging is all"))
    output, errors = run(path)
    assert "1 added, 0 updated, 1 unchanged, 0 skipped, 1 left over." in output
    assert "left over from an earlier load: 1." in errors


def test_a_name_that_differs_only_in_case_is_refused(docs, tmp_path):
    with pytest.raises(UserError, match="already a collection 'docs'"):
        call_command("load", "DOCS", str(tmp_path))


@pytest.mark.django_db(transaction=True)
def test_two_loads_that_start_together_share_a_new_collection(tmp_path, monkeypatch):
    both, create = threading.Barrier(2), collections.create

    def together(*arguments, **settings):
        with suppress(threading.BrokenBarrierError):
            both.wait(0.5)  # if the other load also means to create it, let it come this far
        return create(*arguments, **settings)

    def load(name):
        path = write_jsonl(tmp_path / f"{name}.jsonl", [{"id": name, "text": "An otter"}])
        with closing(connection):
            call_command("load", "docs", str(path), "--no-terms")

    monkeypatch.setattr(collections, "create", together)
    monkeypatch.setattr(signal, "signal", lambda *_: None)  # only the main thread may
    with ThreadPoolExecutor() as pool:
        list(pool.map(load, "ab"))
    assert Collection.objects.get().size == 2
