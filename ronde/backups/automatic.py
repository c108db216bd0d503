"""Automatic backups: a gzipped copy of the SQLite file, which takes a moment, or an ordinary backup of PostgreSQL."""

import errno
import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from ronde.backups.writing import WITHHELD, replacing, write_backup
from web.encryption import encryption_key

KEPT_OF_A_KIND = 20
KEY_TABLE = "ronde_snapshot"
_STAMP = "%Y%m%dT%H%M%S.%fZ"


@dataclass(frozen=True)
class Backup:
    made_at: datetime
    name: str
    size: int


def dated_path(name: str) -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(exist_ok=True)
    return folder / f"{timezone.now().strftime(_STAMP)}-{name}"


def is_snapshot(path: Path) -> bool:
    """Whether the file is a SQLite database, gzipped or not."""
    return is_database(path) or _starts_with(path, b"\x1f\x8b")


def is_database(path: Path) -> bool:
    return _starts_with(path, b"SQLite format 3")


def copy_database(source: Path, target: Path) -> None:
    """Copy a SQLite database as of one instant, with what its journal holds."""
    with (
        connection.wrap_database_errors,
        closing(sqlite3.connect(source)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)


def take_snapshot(kind: str) -> Path:
    """Back the site up in the data folder, and delete the oldest backups of this kind."""
    if connection.vendor == "sqlite":
        _copy_sqlite(path := dated_path(f"{kind}.sqlite3.gz"))
    else:
        write_backup(path := dated_path(f"{kind}.zip"))
    for old in _files_of(kind)[:-KEPT_OF_A_KIND]:
        old.unlink(missing_ok=True)
    return path


def latest_backup(*kinds: str) -> Backup | None:
    """The latest automatic backup of these kinds in this machine's data folder."""
    path = max((path for kind in kinds for path in _files_of(kind)), default=None)
    if path is None:
        return None
    made_at = datetime.strptime(path.name.partition("-")[0], _STAMP).replace(tzinfo=UTC)
    return Backup(made_at, path.name, path.stat().st_size)


def _files_of(kind: str) -> list[Path]:
    stamp = f"{'[0-9]' * 8}T{'[0-9]' * 6}.{'[0-9]' * 6}Z"
    folder: Path = settings.DATA_DIR / "backups"
    return sorted(path for suffix in ("sqlite3.gz", "zip") for path in folder.glob(f"{stamp}-{kind}.{suffix}"))


def _copy_sqlite(path: Path) -> None:
    live = Path(connection.settings_dict["NAME"])
    # Trying anyway would take the last of the space from the event for a while.
    if shutil.disk_usage(path.parent).free < 1.5 * live.stat().st_size:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    with replacing(path) as partial:
        copy_database(live, copy := partial.with_name("copy"))
        with closing(sqlite3.connect(copy, isolation_level=None)) as database:
            database.execute(f"DROP TABLE IF EXISTS {KEY_TABLE}")
            database.execute(f"CREATE TABLE {KEY_TABLE} AS SELECT ? AS encryption_key", [encryption_key()])
            _withhold(database)
        with copy.open("rb") as plain, gzip.open(partial, "wb", compresslevel=1) as packed:
            shutil.copyfileobj(plain, packed)


def _withhold(database: sqlite3.Connection) -> None:
    """Empty the withheld columns. If one ever had a value, rewrite the file, whose free pages may still hold it."""
    for table, columns in WITHHELD.items():
        if database.execute("SELECT 1 FROM sqlite_sequence WHERE name = ? AND seq > 0", [table]).fetchone():
            emptied = ", ".join(f"{column} = ''" for column in columns)
            database.execute(f"UPDATE {table} SET {emptied}")
            database.execute("VACUUM")


def _starts_with(path: Path, signature: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(signature)) == signature
