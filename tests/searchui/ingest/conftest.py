import pytest

from searchui.ingest import Columns, Record, Skipped, read


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def outcome(write):
    """Read content under an upload's name. Gives the records and the skips."""

    def outcome(name, content, **columns):
        items = list(read(write("upload", content), Columns(**columns), name=name))
        records = [item for item in items if isinstance(item, Record)]
        return records, [item for item in items if isinstance(item, Skipped)]

    return outcome


@pytest.fixture
def records(outcome):
    """As `outcome`, for content of which nothing may be skipped."""

    def records(name, content, **columns):
        found, skipped = outcome(name, content, **columns)
        assert skipped == []
        return found

    return records
