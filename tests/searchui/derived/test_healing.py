"""Damage to what a stage has stored takes no page down, and is mended."""

import pytest
from django.apps import apps
from django.core.cache import cache
from django.db.models import BinaryField

from searchui.derived import stages
from searchui.jobs import queue
from searchui.models import Collection
from tests.corpus import records
from tests.searchui.loading.helpers import work

# Every other column of bytes is derived, so a new one is tried here without being named.
TRUTH = {"searchui.Chunk.content", "searchui.TopicEdit.members"}
PAGES = ("/c/docs/?q=mercury", "/c/docs/", "/c/docs/terms/", "/api/collections/docs/map")


def derived_values():
    """Yield each derived column that has been filled, with the rows that fill it."""
    for model in apps.get_app_config("searchui").get_models():
        for field in model._meta.fields:
            if isinstance(field, BinaryField) and str(field) not in TRUTH:
                rows = model.objects.exclude(**{field.name: b""})
                if rows.exists():
                    yield field, rows


@pytest.mark.parametrize("with_model", [False, True])
def test_every_kind_of_derived_data_heals(load, client, request, with_model):
    model = request.getfixturevalue("model").name if with_model else ""
    queue.run_now(docs := load(records(), model=model), "update")
    columns = {str(field) for field, _ in derived_values()}
    assert len(columns) >= 4 + with_model
    for field, rows in derived_values():
        rows.update(**{field.name: b"damaged"})
        if hasattr(field.model, "stamp"):  # or this process would keep what it has read
            for row in rows:
                rows.filter(pk=row.pk).update(stamp=field.model().stamp)
    cache.clear()
    docs.revise()

    for _ in range(2):  # some damage is out of reach until other damage is mended
        assert [client.get(page).status_code for page in PAGES] == [200] * len(PAGES)
        work()
    assert {str(field) for field, _ in derived_values()} == columns
    mended = [f for f, rows in derived_values() if rows.exclude(**{f.name: b"damaged"}).exists()]
    assert set(map(str, mended)) == columns
    assert all(stage.is_current(Collection.objects.get()) for stage in stages.STAGES)
    assert client.get("/api/collections/docs/search?q=mercury").json()["clusters"]
