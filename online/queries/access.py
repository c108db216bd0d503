"""Who somebody is in a room. It is asked afresh for every action and message, so a withdrawn role ends at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Q

from accounts.models import User
from accounts.permissions import Actor, Permission, may
from engine.table.parts import SPECTATOR, Person
from online.history import GameId
from online.models import Place, Room
from online.queries.rooms import room_settings
from tournaments.models import Event, Round

_SEATING = (
    "seat",
    "user_id",
    "player__user_id",
    "is_bot",
    "room__game_id",
    "room__game__number",
    "room__game__seed_hash",
    "room__game__rewrites",
    "room__finished_at",
    "room__event__status",
    "room__match__round__status",
)


@dataclass(frozen=True, slots=True)
class Seating:
    """All that an action needs to know of its room."""

    seats: Mapping[int, int | None]
    """By account. None before the first deal."""
    game: GameId | None
    is_open: bool
    bot: int | None = None
    """Its seat, in practice against the bot."""


def seating_of(room_id: int) -> Seating:
    with connection.cursor() as cursor:
        cursor.execute(_seating_sql(), [room_id])
        rows = cursor.fetchall()
    if not rows:
        return Seating({}, None, is_open=False)
    *game, finished_at, event_status, round_status = rows[0][4:]
    is_current = event_status is None or (event_status, round_status) == (Event.Status.RUNNING, Round.Status.PUBLISHED)
    seats = {account: seat for seat, user, player, *_ in rows if (account := user or player)}
    bot = next((row[0] for row in rows if row[3]), None)
    return Seating(seats, GameId(*game) if game[0] else None, is_current and not finished_at, bot)


@cache
def _seating_sql() -> str:
    """Compile the seating query once: the ORM takes ten times longer to write it than the database to answer it."""
    return Place.objects.filter(room_id=0).order_by().values_list(*_SEATING).query.sql_with_params()[0]


def person_at(room: Room, actor: Actor, seating: Seating) -> Person:
    """Return who somebody is at a table. Staff who play at it are players there, and nothing more."""
    if isinstance(actor, User) and actor.is_active:
        if actor.pk in seating.seats:
            return Person("player", seating.seats[actor.pk])
        if room.event and may(actor, Permission.JUDGE, room.event):
            # The number keeps two judges of one name apart, so that neither sees what the other has opened.
            return Person.judge(f"{actor.name} #{actor.pk}")
    is_concealed = room.event and (room.event.is_draft or room.event.is_hidden)
    if room.has_table and room_settings(room).spectators and not is_concealed:
        return SPECTATOR
    raise PermissionDenied


def places_of(room: Room) -> list[Place]:
    return list(room.places.select_related("player__entry", "user"))


def find_place(room: Room, actor: Actor) -> Place | None:
    if not isinstance(actor, User):
        return None
    return room.places.filter(Q(user=actor) | Q(player__user=actor)).select_related("player__entry", "user").first()


def own_place(room: Room, actor: Actor) -> Place:
    place = find_place(room, actor)
    if place is None:
        raise PermissionDenied
    return place
