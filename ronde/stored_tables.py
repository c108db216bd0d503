"""A look into the database before Django starts, for the settings."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any


def may_hold(database: Mapping[str, Any], table: str) -> bool:
    """Also true of a database that cannot be asked."""
    if database["ENGINE"].endswith("sqlite3"):
        return _sqlite_may_hold(Path(database["NAME"]), table)
    return _postgresql_may_hold(database, table)


def _sqlite_may_hold(file: Path, table: str) -> bool:
    if not file.exists():
        return False
    try:
        with closing(sqlite3.connect(file)) as connection:
            return connection.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone() is not None
    except sqlite3.Error:
        return True


def _postgresql_may_hold(database: Mapping[str, Any], table: str) -> bool:
    import psycopg

    names = {"dbname": "NAME", "user": "USER", "password": "PASSWORD", "host": "HOST", "port": "PORT"}
    address = {name: database[key] for name, key in names.items() if database.get(key)}
    try:
        with psycopg.connect(**address, **database["OPTIONS"]) as connection:
            return connection.execute("SELECT to_regclass(%s)", [table]).fetchone() != (None,)
    except psycopg.Error:
        return True
