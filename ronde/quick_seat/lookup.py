"""Who is asking and where they sit, in one prepared statement once the session has been seen."""

from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter
from typing import Any

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from psycopg import Cursor

from accounts.models import User
from ronde.quick_seat.statement import SEAT_COLUMNS, Situation, seat_statement, session_statement

MOST_SESSIONS = 50_000

_ACCOUNT_AND_MATCH = itemgetter(*map(SEAT_COLUMNS.index, ("password", "match_id", "table", "extension")))
_IS_OWN = itemgetter(SEAT_COLUMNS.index("is_own"))
_ENTRY_NUMBER = itemgetter(SEAT_COLUMNS.index("entry_number"))
_NAME = itemgetter(*map(SEAT_COLUMNS.index, ("name", "namesake")))
_SITUATION = itemgetter(slice(len(SEAT_COLUMNS), None))

_sessions: dict[str, tuple[str, int, str]] = {}


@dataclass(frozen=True, slots=True)
class OwnSeat:
    situation: Situation
    user_id: int
    match_id: int
    table: int | None
    entry_number: int
    names: list[tuple[str, int]]
    """With each one's namesake number, in seat order."""


def find_seat(session_key: str, event_slug: str) -> OwnSeat | None:
    """None whenever the ordinary view has to decide."""
    database = connections["default"]
    session = _sessions.pop(session_key, None) or _read_session(database, session_key)
    if session is None:
        return None
    data, user_id, proof = session
    now = database.ops.adapt_datetimefield_value(timezone.now())
    # The statement checks that the session is still there and unchanged, so remembering it signs nobody in.
    rows = _fetch(database, seat_statement(settings.ONLINE), user_id, event_slug, session_key, now, data)
    if not rows:
        return None
    if len(_sessions) >= MOST_SESSIONS:
        _sessions.clear()
    _sessions[session_key] = session
    password, match_id, table, extension = _ACCOUNT_AND_MATCH(rows[0])
    if extension or not constant_time_compare(proof, _session_proof(password)):
        return None
    position = list(map(_IS_OWN, rows)).index(True)
    situation = Situation(len(rows), position, *_SITUATION(rows[0]))
    return OwnSeat(situation, user_id, match_id, table, _ENTRY_NUMBER(rows[position]), list(map(_NAME, rows)))


def _read_session(database: BaseDatabaseWrapper, key: str) -> tuple[str, int, str] | None:
    """Its stored form, its account and its proof of the password."""
    stored = _fetch(database, session_statement(), key)
    session = SessionStore().decode(stored[0][0]) if stored else {}
    if SESSION_KEY not in session or "_messages" in session:
        return None
    return stored[0][0], int(session[SESSION_KEY]), session.get(HASH_SESSION_KEY, "")


@lru_cache(maxsize=20_000)
def _session_proof(password: str) -> str:
    """A changed password signs the other devices out, here as everywhere."""
    return User(password=password).get_session_auth_hash()


def _fetch(database: BaseDatabaseWrapper, statement: str, *parameters: Any) -> list[Any]:
    if database.vendor != "postgresql":
        with database.cursor() as cursor:
            cursor.execute(statement, parameters)
            return list(cursor.fetchall())
    if database.connection is None:
        database.connect()
    # Planning this join takes many times as long as running it, and Django's cursor cannot prepare.
    with database.wrap_database_errors, Cursor(database.connection) as prepared:
        return prepared.execute(statement, parameters, prepare=True).fetchall()
