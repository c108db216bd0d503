"""Where an installation keeps its database, its secret key and its backups."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from ronde.environment import switch

DATABASE_FILE = "ronde.sqlite3"
KEY_FILE = "secret_key"
DEMO_FOLDER = "demo"


def is_demo() -> bool:
    return switch("RONDE_DEMO", default=False)


def data_folder() -> Path:
    chosen = os.environ.get("RONDE_DATA_DIR")
    folder = Path(chosen).expanduser().resolve() if chosen else user_data_path("ronde", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if is_demo():
        folder /= DEMO_FOLDER
        folder.mkdir(exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    """The key made on first start. Under a lock, so that processes starting together agree on one."""
    path = folder / KEY_FILE
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64), encoding="ascii")
        return path.read_text(encoding="ascii").strip()
