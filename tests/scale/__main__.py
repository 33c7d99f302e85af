"""`make test-scale`: start both servers, run the tests that use a store on them, and stop them."""

import os
import sys

import pytest

from tests.scale import servers

# The quick compiler alone suits a short life.
JAVA_OPTIONS = "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"
STORE_FIXTURES = {"db", "transactional_db", "servers"}


class OnServers:
    def __init__(self, started):
        self.servers = started

    def pytest_configure(self, config):
        config.stash[servers.STARTED] = self.servers

    def pytest_collection_modifyitems(self, config, items):
        config.hook.pytest_deselected(items=[item for item in items if not uses_a_store(item)])
        items[:] = filter(uses_a_store, items)


def uses_a_store(item):
    has_fixture = STORE_FIXTURES.intersection(item.fixturenames)
    return has_fixture or item.get_closest_marker("django_db") or "opensearch" in item.nodeid


def main():
    if not (tools := servers.find_tools()):
        sys.exit(servers.ADVICE)
    with servers.running(tools, JAVA_OPTIONS) as started:
        os.environ["TEST_DATABASE_URL"] = started.postgresql.url
        os.environ["TEST_OPENSEARCH_URL"] = started.opensearch.url
        sys.exit(pytest.main(sys.argv[1:], plugins=[OnServers(started)]))


if __name__ == "__main__":
    main()
