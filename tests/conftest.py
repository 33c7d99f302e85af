import pytest
from hypothesis import settings as hypothesis_settings

from tests.corpus import records

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def staff(django_user_model):
    return django_user_model.objects.create_user("staff", password="staff password", is_staff=True)


@pytest.fixture
def reader(django_user_model):
    return django_user_model.objects.create_user("reader", password="reader password")


@pytest.fixture
def load(db):
    """Return a function that stores and indexes mappings as a collection, public by default."""
    from searchui.derived import indexing
    from searchui.ingest import record_from_mapping
    from searchui.loading import collections, storing
    from searchui.models import Collection

    def load(rows, name="docs", **fields):
        collection = Collection.objects.filter(name=name).first()
        collection = collection or collections.create(name, **{"access": "public", **fields})
        storing.store(collection, map(record_from_mapping, rows))
        indexing.sync(collection)
        return collection

    return load


@pytest.fixture
def mercury(load):
    return load(records(), "mercury")


@pytest.fixture(scope="session")
def model():
    """The real default model. Give a collection `model=model.name`."""
    from clustering.embeddings import DEFAULT_MODEL, Model

    return Model(DEFAULT_MODEL)
