"""A backup is a zip file: `manifest.json`, then one JSON Lines file a table. docs/host.md has the details."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from tempfile import mkstemp
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ronde.backups.tables import Table, applied_migrations, columns_of, tables_at, to_json

FORMAT = "ronde-backup"
VERSION = 1
MANIFEST = "manifest.json"


def write_backup(path: Path) -> dict[str, int]:
    """Write the file whole or not at all, and return its rows by table."""
    with replacing(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive, _one_instant():
        migrations = applied_migrations()
        tables = tables_at(migrations)
        rows = {label: _write_table(archive, label, table) for label, table in tables.items()}
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "ronde": version("ronde"),
            "made_at": timezone.now().isoformat(),
            "key_mark": key_mark(),
            "migrations": sorted(migrations),
            "columns": {label: list(columns_of(table)) for label, table in tables.items()},
            "rows": rows,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return rows


def key_mark() -> str:
    """Tells one secret key from another, without giving it away."""
    return salted_hmac("backup", "", algorithm="sha256").hexdigest()[:8]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private file that takes `path`'s place once it is complete."""
    path = path.resolve()
    try:
        descriptor, name = mkstemp(".partial", f"{path.name}.", path.parent)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    os.close(descriptor)
    partial = Path(name)
    try:
        yield partial
        # Or a power cut could leave the name without the content.
        with partial.open("ab") as file:
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _one_instant() -> Iterator[None]:
    """Read every table as of one instant, without holding up the event that goes on meanwhile."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with transaction.atomic():
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
                yield
        else:
            # `atomic` would take SQLite's write lock.
            cursor.execute("BEGIN DEFERRED")
            try:
                yield
            finally:
                cursor.execute("ROLLBACK")


def _write_table(archive: ZipFile, label: str, table: Table) -> int:
    encode = json.JSONEncoder(default=to_json, separators=(",", ":")).encode
    count = 0
    with archive.open(f"{label}.jsonl", "w", force_zip64=True) as file:
        for row in table._base_manager.order_by("pk").values_list(*columns_of(table)).iterator():
            file.write(f"{encode(row)}\n".encode("ascii"))
            count += 1
    return count
