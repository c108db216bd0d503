"""The one SQL statement that finds a seat. It is written by hand because the ORM would cost more than the page."""

from functools import cache
from typing import NamedTuple

from django.apps import apps


class Situation(NamedTuple):
    """Players in the same situation get the same page, but for names and numbers."""

    seats: int
    position: int
    event_id: int
    revision: int
    round_id: int
    is_reminded: bool
    has_table: bool
    match_version: int
    status: str
    has_account: bool
    is_administrator: bool
    has_roster_email: bool
    wants_mail: bool
    kind: str | None
    wins: str | None
    draws: int | None
    outcomes: str | None


SEAT_COLUMNS = ("password", "match_id", "table", "extension", "is_own", "entry_number", "name", "namesake")
"""How each row starts: there is one for each seat of the match. The columns of `Situation` follow."""

_SQL_OF = {
    "password": "account.password",
    "match_id": "played.id",
    "table": 'played."table"',
    "extension": "played.extension",
    "is_own": "seated.id = own.id",
    "entry_number": "seated.number",
    "name": "seated.name",
    "namesake": "seated.namesake",
    "event_id": "event.id",
    "revision": "event.revision",
    "round_id": "round.id",
    "is_reminded": "round.reminded_at IS NOT NULL",
    "has_table": 'played."table" IS NOT NULL',
    "match_version": "played.version",
    "status": "own.status",
    "has_account": "account.email IS NOT NULL",
    "is_administrator": "account.is_administrator",
    "has_roster_email": "player.email <> ''",
    "wants_mail": "player.wants_mail",
    "kind": "result.kind",
    "wins": "CAST(result.wins AS TEXT)",
    "draws": "result.draws",
    "outcomes": "CAST(result.outcomes AS TEXT)",
}
_COUNTED_FROM_ROWS = ("seats", "position")

# `{app[Model]}` stands for that model's table.
_SESSION = "SELECT session_data FROM {sessions[Session]} WHERE session_key = %s"
_SEAT = """
FROM {tournaments[Event]} event
JOIN {tournaments[Player]} player ON player.event_id = event.id AND player.user_id = %s
JOIN {accounts[User]} account ON account.id = player.user_id AND account.is_active
JOIN {tournaments[Entry]} own ON own.id = player.entry_id
JOIN {tournaments[Round]} round ON round.id = (
    SELECT id FROM {tournaments[Round]} WHERE event_id = event.id AND status = 'published' ORDER BY number DESC LIMIT 1)
JOIN {tournaments[Seat]} mine ON mine.round_id = round.id AND mine.entry_id = own.id
JOIN {tournaments[Match]} played ON played.id = mine.match_id
JOIN {tournaments[Seat]} seat ON seat.match_id = played.id
JOIN {tournaments[Entry]} seated ON seated.id = seat.entry_id
LEFT JOIN {tournaments[Result]} result ON result.match_id = played.id AND result.is_current
WHERE event.slug = %s AND event.status = 'running' AND event.team_size = 1
  AND (SELECT session_data FROM {sessions[Session]} WHERE session_key = %s AND expire_date > %s) = %s
"""
# Whatever a template of the `seat` or `seat_first` slot shows to some players only must be listed here.
_OTHER_THINGS_TO_SHOW = [
    "{accounts[Membership]} WHERE organisation_id = event.organisation_id AND user_id = account.id",
    "{tournaments[EventRole]} WHERE event_id = event.id AND user_id = account.id",
    "{tournaments[Stage]} opened WHERE event_id = event.id AND is_open AND id <> round.stage_id AND NOT EXISTS "
    "(SELECT 1 FROM {tournaments[Round]} WHERE stage_id = opened.id AND status = 'published')",
    "{tournaments[Report]} WHERE match_id = played.id",
    "{judging[Call]} WHERE match_id = played.id AND closed_at IS NULL",
    "{judging[Penalty]} penalty JOIN {tournaments[Player]} offender ON offender.id = penalty.player_id "
    "JOIN {tournaments[Seat]} beside ON beside.entry_id = offender.entry_id "
    "WHERE beside.match_id = played.id AND (offender.id = player.id OR penalty.falls_in = round.number)",
]
_ONLINE_THINGS_TO_SHOW = ["{online[Room]} WHERE match_id = played.id"]


@cache
def session_statement() -> str:
    return _with_tables(_SESSION)


@cache
def seat_statement(online: bool) -> str:
    """Its parameters: the account, the event's slug, then the session's key, the time, and the session's data."""
    columns = [_SQL_OF[name] for name in (*SEAT_COLUMNS, *Situation._fields) if name not in _COUNTED_FROM_ROWS]
    things = _OTHER_THINGS_TO_SHOW + (_ONLINE_THINGS_TO_SHOW if online else [])
    # As scalar subqueries, which PostgreSQL looks up by index instead of planning a dozen more joins.
    nothing_else = " ".join(f"AND (SELECT 1 FROM {rows} LIMIT 1) IS NULL" for rows in things)
    return _with_tables(f"SELECT {', '.join(columns)} {_SEAT} {nothing_else} ORDER BY seat.position")


def _with_tables(statement: str) -> str:
    tables = {
        app.label: {model.__name__: model._meta.db_table for model in app.get_models()}
        for app in apps.get_app_configs()
    }
    return statement.format_map(tables)
