"""Every test that takes `engine` or `index` runs on each engine."""

import threading
import uuid

import pytest
from django.conf import settings

from searchui.index.whoosh import WhooshEngine
from searchui.operations import stores
from tests.searchui.index.indexes import Index


def whoosh(request):
    return WhooshEngine(request.getfixturevalue("tmp_path") / "index")


def opensearch(request):
    from searchui.index.opensearch import OpenSearchEngine

    lock = threading.Lock()  # the site's own lock needs the database
    return OpenSearchEngine(stores.opensearch(), uuid.uuid4().hex, lambda: lock)


# Each makes an engine that has no index yet. `make test-scale` runs OpenSearch.
ENGINES = [opensearch if settings.OPENSEARCH_URL else whoosh]


@pytest.fixture(params=ENGINES, ids=lambda make: make.__name__)
def engine(request):
    made = request.param(request)
    yield made
    made.drop()


@pytest.fixture
def index(engine):
    return Index(engine)
