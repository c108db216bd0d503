"""Propose no-shows, call time and send reminders when their deadlines pass."""

from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine.table.parts import SERVER
from online import history
from online.actions.match import CALLS_TIME, advance, withdraw_time_if_extended
from online.actions.reminders import remind
from online.locking import room_locked
from online.models import Move, RemoteSettings, Room
from online.queries.access import places_of
from online.queries.rooms import check_in_deadline, late_sides, open_rooms_of, room_clock
from scheduling.queries import overview_of
from tournaments.audit import Change, record
from tournaments.clock import round_end
from tournaments.locking import event_locked
from tournaments.models import Event

OVERDUE = Change("table.overdue", _("%(subject)s: the time to check in ran out for %(after)s."))


def watch_deadlines() -> None:
    remote = RemoteSettings.objects.exclude(mode=RemoteSettings.Mode.IN_PERSON)
    for settings in remote.filter(event__status=Event.Status.RUNNING).select_related("event"):
        rooms = open_rooms_of(settings.event)
        _send_reminders(settings, rooms)
        for room in rooms:
            if room.started_at:
                keep_time(room, settings)
            elif not room.overdue_at:
                _propose_no_show(room, settings)


def keep_time(room: Room, settings: RemoteSettings) -> None:
    """Once the clock has run out, call time in the game, or end a match that is between games."""
    clock = room_clock(room, settings)
    if clock and clock.is_over and room.game and (room.game.finished_at or not history.latest_state(room.game).time):
        with room_locked(room):
            advance(room, quietly=True)


def follow_clock(event: Event) -> None:
    """Update the tables after the event's clock or an extension changed. The caller holds the event's lock."""
    calls = Move.objects.filter(CALLS_TIME, game=OuterRef("game"), role=SERVER.role)
    for room in open_rooms_of(event).filter(Exists(calls), game__finished_at=None):
        withdraw_time_if_extended(room)


def _propose_no_show(room: Room, settings: RemoteSettings) -> None:
    deadline = check_in_deadline(room, settings)
    if deadline is None or timezone.now() < deadline:
        return
    with room_locked(room):
        places = places_of(room)
        if room.match and not room.overdue_at and (late := late_sides(room, places, settings)):
            room.overdue_at = timezone.now()
            room.save(update_fields=["overdue_at"])
            names = [place.name for place in places if place.side in late and not place.checked_in_at]
            record(settings.event, None, OVERDUE, room, after=names, entries=room.match.entries)


def _send_reminders(settings: RemoteSettings, rooms: QuerySet[Room]) -> None:
    first = rooms.filter(reminded_at=None).first() if settings.has_long_rounds and settings.reminder_hours else None
    end = round_end(first.match.round) if first and first.match else None
    if not (first and first.match and end):
        return
    due = end - timedelta(hours=settings.reminder_hours)
    if due <= timezone.now() < end:
        with event_locked(settings.event):
            # A room opened after the reminder's hour has just been announced.
            unplayed = list(rooms.filter(reminded_at=None, opened_at__lt=due))
            # Players who have agreed on a time still to come get that time's reminder instead.
            arranged = {each.match.pk for each in overview_of(first.match.round) if each.is_planned}
            unplayed = [room for room in unplayed if room.match_id not in arranged]
            rooms.filter(reminded_at=None).update(reminded_at=timezone.now())
            remind(first.match.round, unplayed)
