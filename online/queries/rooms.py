"""Finding rooms, their settings, the clock and deadlines that follow from those, and an overview for staff."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import OuterRef, Prefetch, QuerySet, Subquery
from django.utils import timezone

from accounts.models import User
from judging.models import Call
from online.models import Move, Place, RemoteSettings, Room, SiteSettings
from tournaments.clock import Clock, clock_of, round_end
from tournaments.models import Event, Player, Round
from tournaments.queries.stages import current_round

CHECK_IN_LASTS = timedelta(minutes=30)


def settings_of(event: Event) -> RemoteSettings:
    return RemoteSettings.objects.filter(event=event).first() or RemoteSettings(event=event, refereed=True)


def room_settings(room: Room) -> RemoteSettings:
    """Return a room's settings. Practice has the defaults: no spectators and no clock."""
    return RemoteSettings.objects.filter(pk=room.event_id or 0).first() or RemoteSettings()


def site_settings() -> SiteSettings:
    return SiteSettings.objects.filter(pk=1).first() or SiteSettings(pk=1)


def shows_images(room: Room) -> bool:
    return site_settings().card_images and room_settings(room).card_images


def room_clock(room: Room, settings: RemoteSettings) -> Clock | None:
    match = room.match
    if match is None or room.finished_at:
        return None
    if not settings.match_minutes:
        return clock_of(match.round, match.extension)
    elapsed = timezone.now() - room.started_at if room.started_at else timedelta()
    left = timedelta(minutes=settings.match_minutes) + match.extension - elapsed
    return Clock(round(left.total_seconds()), is_running=bool(room.started_at))


def check_in_deadline(room: Room, settings: RemoteSettings) -> datetime | None:
    match = room.match
    if match is None:
        return None
    minutes = settings.check_in_minutes
    deadline = round_end(match.round) if minutes is None else room.opened_at + timedelta(minutes=minutes)
    return deadline and deadline + match.extension


def is_here(place: Place, settings: RemoteSettings) -> bool:
    """Whether a player counts as checked in.

    In a round of days, a check-in lapses: Monday's must not start a match on Wednesday.
    """
    if place.checked_in_at is None:
        return False
    return not settings.has_long_rounds or timezone.now() - place.checked_in_at < CHECK_IN_LASTS


def late_sides(room: Room, places: list[Place], settings: RemoteSettings) -> set[int]:
    """Return the sides with a player who never checked in, once the deadline has passed."""
    deadline = check_in_deadline(room, settings)
    if room.started_at or room.finished_at or deadline is None or timezone.now() < deadline:
        return set()
    return {place.side for place in places if not place.checked_in_at and not place.is_absent}


def detailed_rooms() -> QuerySet[Room]:
    return Room.objects.select_related("event", "game", "match__round__stage").defer("game__setup")


def open_rooms_of(event: Event) -> QuerySet[Room]:
    return detailed_rooms().filter(event=event, finished_at=None, match__round__status=Round.Status.PUBLISHED)


def rooms_of_round(round_: Round) -> QuerySet[Room]:
    """Return a round's rooms, with their places and `last_move_at`."""
    last_move = Move.objects.filter(game=OuterRef("game")).order_by("-version").values("at")[:1]
    places = Prefetch("places", Place.objects.select_related("player__entry").defer("own_list", "presented"))
    rooms = detailed_rooms().filter(match__round=round_).annotate(last_move_at=Subquery(last_move))
    return rooms.prefetch_related(places).order_by("match__table", "board")


def tables_to_watch(event: Event) -> QuerySet[Room]:
    round_ = current_round(event)
    return rooms_of_round(round_).filter(has_table=True, started_at__isnull=False) if round_ else Room.objects.none()


def current_place(player: Player) -> Place | None:
    """Return the player's place in their latest published round."""
    places = player.places.filter(room__match__round__status=Round.Status.PUBLISHED).select_related("room")
    return places.defer("own_list", "presented").order_by("-room__match__round__number").first()


def practice_rooms_of(user: User) -> QuerySet[Room]:
    places = Prefetch("places", Place.objects.select_related("user").defer("own_list", "presented"))
    return Room.objects.filter(places__user=user).prefetch_related(places).order_by("-opened_at")


@dataclass(frozen=True, slots=True)
class RoomRow:
    room: Room
    places: list[Place]
    late: list[Place]
    """Those whose no-show is proposed."""
    has_called: bool

    @property
    def urgency(self) -> int:
        if self.has_called or self.late or self.room.trouble:
            return 0
        return 2 if self.room.finished_at else 1


def overview_of(round_: Round, settings: RemoteSettings) -> list[RoomRow]:
    """List a round's rooms for staff: those that need staff first, and finished ones last."""
    calling = set(Call.objects.filter(match__round=round_, closed_at=None).values_list("match_id", flat=True))
    rows = []
    for room in rooms_of_round(round_):
        places = list(room.places.all())
        sides = late_sides(room, places, settings)
        late = [place for place in places if place.side in sides and not place.checked_in_at]
        rows.append(RoomRow(room, places, late, room.match_id in calling))
    return sorted(rows, key=lambda row: row.urgency)
