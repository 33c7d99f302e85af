"""What every command shares: a ready database, and messages in place of tracebacks."""

import sys
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from searchui.cli import COMMANDS
from searchui.errors import UserError
from searchui.models import Collection
from searchui.operations.locks import exclusive
from searchui.operations.outages import DATABASE_ERRORS
from searchui.operations.reserve import adjust_reserve


class Command(BaseCommand):
    """Takes its summary from `cli.COMMANDS`. Raise UserError for a plain message and exit 1."""

    _called_from_command_line: bool  # set by Django
    needs_database = True
    requires_system_checks: list[str] = []  # they import every view
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.help = self.help or COMMANDS[self.__module__.rpartition(".")[2]]

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
        except BrokenPipeError:
            raise
        except (UserError, CommandError, OSError, *DATABASE_ERRORS) as error:
            if not self._called_from_command_line or options["traceback"]:
                raise
            sys.exit(_describe(error))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, DATABASE_ERRORS):
        return f"The database cannot be used: {error}"
    return str(error)


def prepare_database() -> None:
    """Create or upgrade the tables, one process at a time."""
    adjust_reserve()
    with exclusive("migrate"):
        executor = MigrationExecutor(connection)
        loader = executor.loader
        unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
        if any(app == "searchui" for app, _ in unknown):
            raise UserError("This data is from a newer Termgrove. Upgrade to open it.")
        if executor.migration_plan(loader.graph.leaf_nodes()):
            call_command("createcachetable", verbosity=0)
            call_command("migrate", verbosity=0, skip_checks=True)


def find_collection(name: str, outside: bool = False) -> Collection:
    """Return the named collection. Whoever can run commands can read the database anyway."""
    collections = {collection.name: collection for collection in Collection.objects.all()}
    if name not in collections:
        known = f"There are: {', '.join(collections)}." if collections else "None is loaded yet."
        raise UserError(f"There is no collection {name!r}. {known}")
    if not outside:
        require_stored(collections[name])
    return collections[name]


def require_stored(collection: Collection) -> None:
    if collection.is_outside:
        raise UserError(
            f"The results of {collection.name} come from elsewhere, and it stores no documents. "
            "`termgrove keep` loads them into a collection that does."
        )
