"""Who is asking and where they sit, in one prepared statement once the session has been seen."""

import time
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.conf import settings
from django.contrib.auth import HASH_SESSION_KEY, SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from psycopg import Cursor

from accounts.models import User

MOST_SESSIONS = 50_000

_SESSION = "SELECT session_data FROM django_session WHERE session_key = %s"
_SEAT = """
SELECT account.password, mine.entry_id, played.id, played."table", played.extension,
       seated.id, seated.number, seated.name, seated.namesake,
       event.id, event.revision, round.id, round.reminded_at IS NOT NULL, played."table" IS NOT NULL, own.status,
       account.email IS NOT NULL, account.is_administrator, player.email <> '', player.wants_mail,
       result.kind, CAST(result.wins AS TEXT), result.draws, CAST(result.outcomes AS TEXT)
FROM tournaments_event event
JOIN tournaments_player player ON player.event_id = event.id AND player.user_id = %s
JOIN accounts_user account ON account.id = player.user_id AND account.is_active
JOIN tournaments_entry own ON own.id = player.entry_id
JOIN tournaments_round round ON round.id = (
    SELECT id FROM tournaments_round WHERE event_id = event.id AND status = 'published' ORDER BY number DESC LIMIT 1)
JOIN tournaments_seat mine ON mine.round_id = round.id AND mine.entry_id = own.id
JOIN tournaments_match played ON played.id = mine.match_id
JOIN tournaments_seat seat ON seat.match_id = played.id
JOIN tournaments_entry seated ON seated.id = seat.entry_id
LEFT JOIN tournaments_result result ON result.match_id = played.id AND result.is_current
WHERE event.slug = %s AND event.status = 'running' AND event.team_size = 1 AND {nothing_else_to_show}
  AND (SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s) = %s
ORDER BY seat.position
"""
# Whatever a template of the `seat` slot shows to some players only must be listed here.
_OTHER_THINGS_TO_SHOW = [
    "accounts_membership WHERE organisation_id = event.organisation_id AND user_id = account.id",
    "tournaments_eventrole WHERE event_id = event.id AND user_id = account.id",
    "tournaments_stage WHERE event_id = event.id AND is_open AND id <> round.stage_id AND NOT EXISTS "
    "(SELECT 1 FROM tournaments_round WHERE stage_id = tournaments_stage.id AND status = 'published')",
    "tournaments_report WHERE match_id = played.id",
    "judging_call WHERE match_id = played.id AND closed_at IS NULL",
    "judging_penalty penalty JOIN tournaments_player offender ON offender.id = penalty.player_id "
    "JOIN tournaments_seat beside ON beside.entry_id = offender.entry_id "
    "WHERE beside.match_id = played.id AND (offender.id = player.id OR penalty.falls_in = round.number)",
]
_sessions: dict[str, tuple[str, int, str]] = {}


class Situation(NamedTuple):
    """Players in the same situation get the same page, but for names and numbers."""

    seats: int
    position: int
    event_id: int
    revision: int
    round_id: int
    is_reminded: bool
    has_table: bool
    status: str
    has_account: bool
    is_administrator: bool
    has_roster_email: bool
    wants_mail: bool
    kind: str | None
    wins: str | None
    draws: int | None
    outcomes: str | None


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
    try:
        return _find_seat(database, session_key, event_slug)
    finally:
        if time.monotonic() >= (database.close_at or 0) and not database.in_atomic_block:
            database.close()


def _find_seat(database: BaseDatabaseWrapper, session_key: str, event_slug: str) -> OwnSeat | None:
    session = _sessions.pop(session_key, None) or _read_session(database, session_key)
    if session is None:
        return None
    data, user_id, proof = session
    now = database.ops.adapt_datetimefield_value(timezone.now())
    # The statement checks that the session is still there and unchanged, so remembering it signs nobody in.
    rows = _fetch(database, _seat_statement(settings.ONLINE), user_id, event_slug, session_key, now, data)
    if not rows:
        return None
    if len(_sessions) >= MOST_SESSIONS:
        _sessions.clear()
    _sessions[session_key] = session
    password, entry_id, match_id, table, extension = rows[0][:5]
    if extension or not constant_time_compare(proof, _session_proof(password)):
        return None
    position = [row[5] for row in rows].index(entry_id)
    situation = Situation(len(rows), position, *rows[0][9:])
    return OwnSeat(situation, user_id, match_id, table, rows[position][6], [(row[7], row[8]) for row in rows])


@cache
def _seat_statement(online: bool) -> str:
    things = [*_OTHER_THINGS_TO_SHOW, *["online_room WHERE match_id = played.id"] * online]
    # As scalar subqueries, which PostgreSQL looks up by index instead of planning a dozen more joins.
    return _SEAT.format(nothing_else_to_show=" AND ".join(f"(SELECT 1 FROM {rows} LIMIT 1) IS NULL" for rows in things))


def _read_session(database: BaseDatabaseWrapper, key: str) -> tuple[str, int, str] | None:
    """Its stored form, its account and its proof of the password."""
    stored = _fetch(database, _SESSION, key)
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
