"""An empty, migrated SQLite database, made once for each set of migrations. Migrating takes seconds, copying none."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import pytest
from django.conf import settings
from filelock import FileLock

from tests.support.paths import ROOT
from tests.support.processes import environment

FOLDER = ROOT / ".pytest_cache" / "migrated"


@cache
def migrated_database():
    sources = [*sorted(ROOT.glob("*/migrations/*.py")), ROOT / "constraints.txt"]
    digest = hashlib.sha256(repr(settings.INSTALLED_APPS).encode() + b"".join(map(Path.read_bytes, sources)))
    file = FOLDER / f"{digest.hexdigest()[:16]}.sqlite3"
    FOLDER.mkdir(parents=True, exist_ok=True)
    with FileLock(FOLDER / "lock"), tempfile.TemporaryDirectory(dir=FOLDER) as scratch:
        if not file.exists():
            command = [sys.executable, ROOT / "manage.py", "migrate", "--skip-checks", "--verbosity=0"]
            subprocess.run(command, env=environment(scratch), check=True)
            for older in FOLDER.glob("*.sqlite3"):
                older.unlink()
            Path(scratch, settings.DATABASE_FILE).rename(file)
    return file


def migrated_folder(folder):
    """A data folder for a test that is not about the first start."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(migrated_database(), folder / settings.DATABASE_FILE)
    return folder


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Puts the copy where Django would create its test database."""
    database = settings.DATABASES["default"]
    if is_sqlite := database["ENGINE"].endswith("sqlite3"):
        shutil.copy(migrated_database(), database["TEST"]["NAME"])
    return is_sqlite
