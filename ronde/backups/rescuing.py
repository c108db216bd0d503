"""Makes room for a backup when the SQLite file itself is what went wrong."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import move

from django.db import DatabaseError, connection
from django.db.migrations.loader import MigrationLoader

from ronde.backups.automatic import dated_path
from ronde.backups.tables import is_from_a_later_release
from ronde.startup import is_damage

_ENDINGS = ("", "-wal", "-shm")


@contextmanager
def unusable_file_set_aside() -> Iterator[Path | None]:
    """Yields where the file went, if it is damaged or from a later release. It comes back if the block fails."""
    if connection.vendor != "sqlite" or _is_usable():
        yield None
        return
    live, kept = Path(connection.settings_dict["NAME"]), dated_path("before-restore.sqlite3")
    _move(live, kept)
    try:
        yield kept
    except BaseException:
        _move(kept, live)
        raise


def _is_usable() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check(1)")
            return cursor.fetchone() == ("ok",) and not is_from_a_later_release(MigrationLoader(connection))
    except DatabaseError as error:
        if is_damage(error):
            return False
        raise


def _move(source: Path, target: Path) -> None:
    connection.close()
    for ending in _ENDINGS:
        Path(f"{target}{ending}").unlink(missing_ok=True)
        if Path(f"{source}{ending}").exists():
            move(f"{source}{ending}", f"{target}{ending}")
