"""Put rows of an earlier version through the migrations that they lack."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.apps import apps
from django.apps.registry import Apps
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState

APP = "searchui"


def known_migrations() -> list[str]:
    return sorted(name for app, name in MigrationLoader(None).disk_migrations if app == APP)


@contextmanager
def tables_as_of(migrations: Collection[str]) -> Iterator[Apps]:
    """Yield the models as these migrations left them, with tables to match; then apply the rest.

    It is all one transaction, and the app's tables must be empty. They are dropped and made again,
    so no migration needs a way back.
    """
    if set(migrations) == set(known_migrations()):
        with transaction.atomic():
            yield apps
        return
    # SQLite alters tables only with its checks off, and cannot turn them off in a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.schema_editor() as editor:
            for model in apps.get_app_config(APP).get_models():
                if model._meta.managed and not model._meta.proxy:
                    editor.delete_model(model)
        MigrationExecutor(connection).recorder.migration_qs.filter(app=APP).delete()

        executor = MigrationExecutor(connection)
        plan = [step for step, _ in executor.migration_plan(executor.loader.graph.leaf_nodes())]
        state = executor.loader.project_state(list(executor.loader.applied_migrations))
        state = _apply(executor, state, [step for step in plan if step.name in migrations])
        yield state.apps
        _apply(executor, state, [step for step in plan if step.name not in migrations])


def _apply(executor: MigrationExecutor, state: ProjectState, plan: list[Migration]) -> ProjectState:
    for migration in plan:
        if connection.vendor == "postgresql":  # it alters no table that has checks pending
            connection.check_constraints()
        state = executor.apply_migration(state, migration)
    state.clear_delayed_apps_cache()
    return state
