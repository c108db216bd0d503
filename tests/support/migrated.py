"""An empty, migrated SQLite database, kept between runs. Migrating takes seconds, copying none."""

import hashlib
import shutil
import subprocess
import sys
from functools import cache

import pytest
from django.conf import settings
from filelock import FileLock

from tests.support.paths import ROOT
from tests.support.processes import environment

FOLDER = ROOT / ".pytest_cache" / "migrated"


@cache
def migrated_database():
    """The file of the last run, brought up to date. It is made afresh if a migration that it holds has changed."""
    file, contents = FOLDER / settings.DATABASE_FILE, FOLDER / "migrations.txt"
    sources = [*ROOT.glob("*/migrations/*.py"), ROOT / "constraints.txt"]
    wanted = {f"{hashlib.sha256(source.read_bytes()).hexdigest()} {source.relative_to(ROOT)}" for source in sources}
    with FileLock(f"{FOLDER}.lock"):
        held = set(contents.read_text().splitlines()) if contents.exists() else set()
        if held != wanted:
            if not (held and held <= wanted):
                shutil.rmtree(FOLDER, ignore_errors=True)
            contents.unlink(missing_ok=True)
            command = [sys.executable, ROOT / "manage.py", "migrate", "--skip-checks", "--verbosity=0"]
            subprocess.run(command, env=environment(FOLDER), check=True)
            contents.write_text("\n".join(wanted))
    return file


def migrated_folder(folder):
    """A data folder for a test that is not about the first start."""
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copy(migrated_database(), folder)
    return folder


@pytest.fixture(scope="session")
def django_db_keepdb(django_db_modify_db_settings):
    """Puts the copy where Django would create its test database."""
    database = settings.DATABASES["default"]
    if is_sqlite := database["ENGINE"].endswith("sqlite3"):
        shutil.copy(migrated_database(), database["TEST"]["NAME"])
    return is_sqlite
