"""Run in a scratch data folder: turns an older backup or an automatic snapshot into a backup of this release."""

import gzip
import shutil
import sys
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from engine.errors import InputError
from ronde.backups.automatic import is_snapshot
from ronde.backups.reading import DAMAGED, TOO_NEW, load_rows, read_manifest, refusing_damage
from ronde.backups.tables import Migration, applied_migrations, known_migrations
from ronde.backups.writing import write_backup
from ronde.cli.console import language


def upgrade(source: Path, target: Path) -> None:
    if is_snapshot(source):
        _open_snapshot(source)
    else:
        manifest = read_manifest(source)
        _migrate_to(manifest.migrations)
        load_rows(source, manifest)
    call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
    write_backup(target)


def _migrate_to(migrations: set[Migration]) -> None:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate([], [step for step in everything if (step[0].app_label, step[0].name) in migrations])


def _open_snapshot(source: Path) -> None:
    try:
        with refusing_damage(), gzip.open(source) as packed, settings.DATABASES["default"]["NAME"].open("wb") as file:
            shutil.copyfileobj(packed, file)
    except gzip.BadGzipFile as fault:
        raise InputError(DAMAGED.format(cause=fault)) from fault
    with refusing_damage():
        applied = applied_migrations()
    if not any(app == "tournaments" for app, _name in applied):
        raise InputError(DAMAGED.format(cause=source.name))
    if applied - known_migrations():
        raise InputError(TOO_NEW)


if __name__ == "__main__":
    django.setup()
    try:
        upgrade(Path(sys.argv[1]), Path(sys.argv[2]))
    except InputError as error:
        sys.exit(" ".join(error.text.render(language()).split()))
