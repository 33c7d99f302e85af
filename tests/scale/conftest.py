import pytest
from django.conf import settings

# `make test-scale` runs these.
collect_ignore_glob = [] if settings.OPENSEARCH_URL else ["test_*.py"]


@pytest.fixture(scope="session")
def servers(request):
    from tests.scale.servers import STARTED

    return request.config.stash[STARTED]
