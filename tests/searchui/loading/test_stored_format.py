"""What every earlier version stored still opens. make_stored.py writes the samples."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from searchui import terms
from searchui.models import Collection
from searchui.operations import backup
from searchui.topics.reading import require_topics
from tests.running import Site
from tests.searchui.loading.helpers import found, work
from tests.searchui.loading.make_stored import SAMPLES, TOPIC_NAME

VERSIONS = sorted(path.stem.rpartition("-")[2] for path in SAMPLES.glob("backup-*.zip"))


@pytest.mark.parametrize("version", VERSIONS)
def test_a_data_folder_opens(tmp_path, version):
    site = Site(tmp_path)
    shutil.unpack_archive(SAMPLES / f"folder-{version}.zip", site.data)
    site.load("mercury", [{"id": "new", "text": "Mercury is a messenger."}], "--no-terms")
    answer = json.loads(site.run("search", "mercury", "mercury", "--json").stdout)
    assert answer["total"] == 181
    assert len(answer["clusters"]) >= 4
    assert (TOPIC_NAME in site.run("topics", "mercury").stdout) == (version != "1")


@pytest.mark.parametrize("version", VERSIONS)
def test_a_backup_restores(transactional_db, version):
    backup.restore(SAMPLES / f"backup-{version}.zip")
    collection = Collection.objects.get()
    assert len(found(collection, "mercury")) == 180
    work()
    collection.refresh_from_db()
    assert terms.top_terms(collection, 5)
    names = {topic.name for topic in require_topics(collection)}
    assert (TOPIC_NAME in names) == (version != "1")


def test_a_folder_of_a_later_version_is_refused(tmp_path):
    site = Site(tmp_path)
    shutil.unpack_archive(SAMPLES / "folder-1.zip", site.data)
    with closing(sqlite3.connect(site.data / "termgrove.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations (app, name, applied) "
            "VALUES ('searchui', '9999_later', '2030-01-01')"
        )
    refusal = site.run("backup", "site.zip", check=False)
    assert (refusal.returncode, "newer" in refusal.stderr) == (1, True)
