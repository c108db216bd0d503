"""Start-up: loading Django, migrating the database, and preparing a process that serves the site."""

import atexit
import gc
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock

from engine.errors import InputError
from engine.text import Text

MIGRATION_LOCK = int.from_bytes(b"ronde")
RESERVE_FILE = "reserve"
RESERVE_SIZE = 4 * 1024 * 1024

_NO_DATABASE = Text("The database cannot be opened: {cause}", "Impossible d’ouvrir la base de données : {cause}")
_FAILED = Text("The database failed: {cause}", "La base de données a échoué : {cause}")
DISK_FULL = Text(
    "The disk is full. Free some space, then try again.", "Le disque est plein. Libérez de l’espace, puis réessayez."
)
DAMAGED_DATABASE = Text(
    "The database is damaged. “ronde restore --replace FILE” sets it aside and loads a backup. "
    "Automatic backups are in {folder}.",
    "La base de données est endommagée. « ronde restore --replace FICHIER » la met de côté et charge une sauvegarde. "
    "Les sauvegardes automatiques sont dans {folder}.",
)
LATER_DATABASE = Text(
    "A later release of Ronde has migrated this database. Upgrade Ronde, or restore a backup from before.",
    "Une version plus récente de Ronde a migré cette base de données. Mettez Ronde à jour, ou restaurez une "
    "sauvegarde antérieure.",
)


def start_django() -> None:
    """Load Django, then create or migrate the database."""
    load_django()
    prepare_database()


def load_django() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ronde.settings")
    import django

    # Loading leaves no garbage, and looking for some takes an eighth of a command's time.
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()


def prepare_database() -> None:
    from django.conf import settings
    from django.db import DatabaseError, connection

    from web.disk import FULL_BELOW, free_space

    if connection.vendor == "sqlite":
        if free_space() < FULL_BELOW:
            (settings.DATA_DIR / RESERVE_FILE).unlink(missing_ok=True)
        atexit.register(_empty_the_journal, Path(connection.settings_dict["NAME"]).resolve())
    try:
        with start_lock():
            _migrate()
    except DatabaseError as error:
        raise InputError(database_fault(error, _NO_DATABASE)) from error


@cache
def start_lock() -> FileLock:
    """Held while the database is migrated or restored. A process that starts meanwhile waits for it."""
    from django.conf import settings

    return FileLock(settings.DATA_DIR / "migrate.lock")


@cache
def prepare_server() -> None:
    """Once in each process that serves pages, sockets or tasks."""
    from django.conf import settings
    from django.db import connection

    from web.disk import free_space, scratch_folder, sweep

    _raise_open_files_limit()
    # A server on PostgreSQL needs no disk, and a laptop on a full one must still start.
    with suppress(OSError):
        atexit.register((held := ExitStack()).close)
        held.enter_context(scratch_folder(settings.DATA_DIR, "running"))
        sweep(settings.DATA_DIR / "backups")
        reserve = settings.DATA_DIR / RESERVE_FILE
        # Given up when the site starts on a full disk, where SQLite could not even open its journal to read.
        if connection.vendor == "sqlite" and not reserve.exists() and free_space() > 2 * RESERVE_SIZE:
            reserve.write_bytes(os.urandom(RESERVE_SIZE))


def freeze_gc() -> None:
    """Exempt everything loaded so far from garbage collection.

    By default, Python goes through all of that again whenever a request builds many objects. That is half the time of
    a large event's standings, and it stops every socket for a tenth of a second.
    """
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 10, 100)


def is_site_running() -> bool:
    """Whether a server or a worker uses this data folder, or this PostgreSQL database from anywhere."""
    from django.conf import settings
    from django.db import connection

    from web.disk import sweep

    if "running" in sweep(settings.DATA_DIR):
        return True
    if connection.vendor != "postgresql":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND application_name = current_setting('application_name')"
        )
        return cursor.fetchone() is not None


def _raise_open_files_limit() -> None:
    """Each phone holds a connection or two, and macOS starts a process with a limit of 256 files."""
    if sys.platform == "win32":
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    # macOS may announce no hard limit, and yet refuse more than 10,240.
    for wanted in (65_536, 10_240):
        limit = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            if 0 <= soft < limit:
                resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
            return


def is_damage(error: Exception) -> bool:
    code = getattr(error.__cause__ or error, "sqlite_errorname", "")
    return code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def database_fault(error: Exception, wording: Text = _FAILED) -> Text:
    from django.conf import settings

    from web.disk import is_disk_full

    if is_disk_full(error):
        return DISK_FULL
    if is_damage(error):
        return DAMAGED_DATABASE.format(folder=settings.DATA_DIR / "backups")
    return wording.format(cause=str(error).strip())


def _migrate() -> None:
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    from ronde.backups.automatic import take_snapshot
    from ronde.backups.writing import is_from_a_later_release

    executor = MigrationExecutor(connection)
    if is_from_a_later_release(executor.loader):
        raise InputError(LATER_DATABASE)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        freeze_gc()
        with _one_machine_at_a_time():
            # Read again: another machine may have migrated meanwhile.
            executor = MigrationExecutor(connection)
            if executor.loader.applied_migrations and executor.migration_plan(executor.loader.graph.leaf_nodes()):
                take_snapshot("before-migration")
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


@contextmanager
def _one_machine_at_a_time() -> Iterator[None]:
    from django.db import connection

    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        yield
    finally:
        # Which releases the lock, whatever state a failure left the connection in.
        connection.close()


def _empty_the_journal(file: Path) -> None:
    """Move SQLite's journal into the database file, so that the one file can be copied. Gives up if it is busy."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{file.as_uri()}?mode=rw", uri=True, timeout=0)) as database:
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
