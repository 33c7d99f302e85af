import pytest
from django.core.management import call_command


@pytest.fixture
def admin(client, staff):
    """A browser in which a member of staff is signed in."""
    client.force_login(staff)
    return client


@pytest.fixture
def run(db, capsys):
    """Run `load docs`, and return what it printed."""

    def run(*arguments):
        call_command("load", "docs", *map(str, arguments), "--no-terms")
        return capsys.readouterr()

    return run


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "secret-root").mkdir()
    return path
