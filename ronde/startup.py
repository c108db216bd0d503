"""What every command that touches the database does first."""

import gc
import os

from filelock import FileLock

from engine.errors import InputError
from engine.text import Text

_NO_DATABASE = Text("The database cannot be opened: {cause}", "Impossible d’ouvrir la base de données : {cause}")


def start_django() -> None:
    """Load Django, then create or migrate the database."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ronde.settings")
    import django
    from django.conf import settings
    from django.db import DatabaseError

    # Loading leaves no garbage, and looking for some takes an eighth of a command's time.
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
    try:
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            _migrate()
    except DatabaseError as error:
        raise InputError(_NO_DATABASE.format(cause=str(error).strip())) from error


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from ronde.backups.automatic import take_snapshot

    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        if executor.loader.applied_migrations:
            take_snapshot("before-migration")
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
