"""A backup passes through the migrations that came after it."""

import shutil
import zipfile
from pathlib import Path

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from searchui import migrations
from searchui.errors import UserError
from searchui.loading import collections
from searchui.models import Collection, Document
from searchui.operations import backup, upgrading
from tests.searchui.loading.helpers import found
from tests.searchui.loading.make_stored import SAMPLES

# It leaves the tables as they were, so that today's models can read the outcome.
LATER = """
from django.db import migrations

def sign(apps, editor):
    apps.get_model("searchui", "Document").objects.update(address="https://example.org/")

class Migration(migrations.Migration):
    dependencies = [("searchui", "{last}")]
    operations = [
        migrations.RenameField("document", "url", "address"),
        migrations.RunPython(sign),
        migrations.RenameField("document", "address", "url"),
    ]
"""


@pytest.fixture
def later_version(transactional_db, tmp_path, monkeypatch, settings):
    package = shutil.copytree(Path(migrations.__file__).parent, tmp_path / "later_migrations")
    (package / "9999_later.py").write_text(LATER.format(last=upgrading.known_migrations()[-1]))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"searchui": package.name}
    yield
    MigrationRecorder(connection).record_unapplied("searchui", "9999_later")


def test_a_data_migration_with_no_way_back_reaches_the_rows(later_version):
    backup.restore(SAMPLES / "backup-1.zip")
    assert set(Document.objects.values_list("url", flat=True)) == {"https://example.org/"}
    restored = Collection.objects.get()
    assert len(found(restored, "mercury")) == 180
    assert collections.create("next").pk > restored.pk


def test_a_damaged_old_backup_leaves_todays_tables(transactional_db, tmp_path):
    old, damaged = zipfile.ZipFile(SAMPLES / "backup-1.zip"), tmp_path / "site.zip"
    with old, zipfile.ZipFile(damaged, "w") as out:
        for name in old.namelist():
            out.writestr(name, b"" if name == "searchui.job.jsonl" else old.read(name))
    with pytest.raises(UserError, match="nothing was restored"):
        backup.restore(damaged)
    assert not Collection.objects.exists()
    assert collections.create("next").jobs.create(kind="update", gave_way=True)
