"""Writes a backup: a zip file with `manifest.json`, then one JSON Lines file a table."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, models
from django.db.migrations.loader import MigrationLoader
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ronde import SITE_PACKAGES
from web.database import read_snapshot
from web.disk import scratch_folder
from web.encryption import EncryptedCharField, encryption_key

Migration = tuple[str, str]
Table = type[models.Model]

# Django fills these in by itself at each migration, and Ronde refers to none of their rows.
_DERIVED_APPS = ("auth", "contenttypes")
FORMAT = "ronde-backup"
VERSION = 1
MANIFEST = "manifest.json"
WITHHELD = {"payments_stripeaccount": ("secret_key", "webhook_secret")}
"""By table, the columns that every backup leaves empty: it carries the key that would decrypt them."""


def known_migrations() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied_migrations() -> set[Migration]:
    return set(MigrationLoader(connection).applied_migrations)


def is_from_a_later_release(loader: MigrationLoader) -> bool:
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    return any(app in SITE_PACKAGES and app in loader.migrated_apps for app, _name in unknown)


def tables_at(migrations: set[Migration]) -> dict[str, Table]:
    """The models as those migrations leave them, by label: the database may be older than this code."""
    state = MigrationLoader(None).project_state(sorted(migrations & known_migrations()))
    found = state.apps.get_models(include_auto_created=True)
    return {
        model._meta.label: model
        for model in sorted(found, key=lambda model: model._meta.label)
        if model._meta.managed and not model._meta.proxy and model._meta.app_label not in _DERIVED_APPS
    }


def columns_of(table: Table) -> "dict[str, models.Field[Any, Any]]":
    return {field.attname: field for field in table._meta.local_fields if not getattr(field, "generated", False)}


def write_backup(path: Path, key: str | None = None) -> dict[str, int]:
    """Write the file whole or not at all, and return its rows by table.

    `key` is what encrypted the stored secrets, if not this site's own key.
    """
    with replacing(path) as partial, ZipFile(partial, "w", ZIP_DEFLATED) as archive, read_snapshot():
        migrations = applied_migrations()
        tables = tables_at(migrations)
        rows = {label: _write_table(archive, label, table) for label, table in tables.items()}
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "ronde": version("ronde"),
            "made_at": timezone.now().isoformat(),
            "key_mark": key_mark(),
            "encryption_key": key or encryption_key(),
            "migrations": sorted(migrations),
            "columns": {label: list(columns_of(table)) for label, table in tables.items()},
            "rows": rows,
        }
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return rows


def key_mark() -> str:
    """A fingerprint of the secret key, which tells two keys apart without revealing them."""
    return salted_hmac("backup", "", algorithm="sha256").hexdigest()[:8]


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private file that takes `path`'s place once it is complete."""
    path = path.resolve()
    with ExitStack() as stack:
        try:
            partial = stack.enter_context(scratch_folder(path.parent, "backup")) / "partial"
            partial.touch(mode=0o600)
        except OSError as error:
            raise OSError(error.errno, error.strerror, str(path)) from None
        yield partial
        # Or a power cut could leave the name without the content.
        with partial.open("ab") as file:
            os.fsync(file.fileno())
            if sys.platform == "darwin":
                import fcntl

                with suppress(OSError):
                    fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        partial.replace(path)


def _write_table(archive: ZipFile, label: str, table: Table) -> int:
    # Imported late: a restore loads this module before Django's apps.
    from tournaments.transfer.rows import write_value

    encode = json.JSONEncoder(default=write_value, separators=(",", ":")).encode
    read: dict[str, Any] = {
        name: Cast(name, models.TextField()) if isinstance(field, EncryptedCharField) else name
        for name, field in columns_of(table).items()
    }
    read |= {name: models.Value("") for name in WITHHELD.get(table._meta.db_table, ())}
    count = 0
    with archive.open(f"{label}.jsonl", "w", force_zip64=True) as file:
        for row in table._base_manager.order_by("pk").values_list(*read.values()).iterator():
            file.write(f"{encode(row)}\n".encode("ascii"))
            count += 1
    return count
