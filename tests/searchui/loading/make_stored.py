"""Write this version's sample data folder and backup.

    python -m tests.searchui.loading.make_stored

Run it once for each release that changes the stored format, and keep the earlier samples.
"""

import os
import shutil
from pathlib import Path

import django

from tests.corpus import records

SAMPLES = Path(__file__).parent / "stored"
TOPIC_NAME = "Named by staff"  # since version 2


def main():
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # a scratch data folder
    django.setup()
    from django.conf import settings
    from django.db import connection

    from searchui import ingest
    from searchui.jobs import queue
    from searchui.loading import collections, storing
    from searchui.management.base import prepare_database
    from searchui.operations import backup
    from searchui.topics import edits, reading

    prepare_database()
    collection = collections.create("mercury", access="public")
    storing.store(collection, map(ingest.record_from_mapping, records()))
    queue.run_now(collection, "update")
    collection.refresh_from_db()
    edits.rename(collection, next(iter(reading.require_topics(collection))).id, TOPIC_NAME)

    SAMPLES.mkdir(exist_ok=True)
    backup.write(SAMPLES / f"backup-{backup.FORMAT}.zip")
    connection.close()
    for name in ("secret-key", "reserve"):
        (settings.DATA_DIR / name).unlink(missing_ok=True)
    shutil.make_archive(SAMPLES / f"folder-{backup.FORMAT}", "zip", settings.DATA_DIR)


if __name__ == "__main__":
    main()
