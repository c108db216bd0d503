"""Coming to a match, or failing to."""

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission, require
from accounts.wording import localise
from engine.decks.deck import Deck
from engine.decks.problems import Severity, Status
from engine.table.machine import MOST_CARDS_IN_A_LIST
from online.actions.match import advance
from online.actions.reminders import tell_of_check_in
from online.live import refresh_room
from online.locking import holding, refuse_unless_open
from online.models import Place, Room
from online.queries.access import own_place, places_of
from online.queries.decks import may_bring_list, read_list, registered_deck
from online.queries.settings import room_settings
from online.queries.time import is_here, late_sides
from tournaments.actions.no_shows import mark_no_show
from tournaments.audit import Change, record

STARTED_WITHOUT = Change("table.started_without", _("Online table goes on without its absentees"))


def check_in(actor: User, room: Room, decklist: str = "") -> None:
    """Late is better than never: it is accepted until staff record the no-show. `decklist` is for those with none."""
    with holding(room):
        place = own_place(room, actor)
        refuse_unless_open(room)
        if room.started_at:
            return
        if room.has_table:
            _settle_list(room, place, decklist)
        settings = room_settings(room)
        was_here = is_here(place, settings)
        place.checked_in_at, place.is_absent = timezone.now(), False
        place.save()
        advance(room)
        if room.event_id and not was_here and not room.started_at:
            awaited = [other for other in places_of(room) if not is_here(other, settings)]
            tell_of_check_in(room, awaited, by_mail=settings.has_long_rounds)


def share_link(actor: User, room: Room, link: str) -> None:
    with holding(room):
        own_place(room, actor)
        refuse_unless_open(room)
        room.link = Room._meta.get_field("link").clean(link.strip(), room)
        room.save(update_fields=["link"])
        refresh_room(room)


def record_no_show(actor: User, room: Room, *, drop: bool = True) -> None:
    """Accept what the room proposes: those who have not checked in lose. A pod plays on without them."""
    assert room.event is not None
    require(actor, Permission.ENTER_RESULTS, room.event)
    with holding(room):
        refuse_unless_open(room)
        places, match = places_of(room), room.match
        late = late_sides(room, places, room_settings(room))
        if not late or match is None:
            raise RefusedError(gettext("Nobody is late at this table any more."), "nobody_late")
        entries = match.entries
        if not room.board:
            mark_no_show(actor, match, [entries[side] for side in sorted(late)], drop=drop)
        if room.board or (match.round.stage.is_elimination and not match.result):
            # Neither a teammate's duel nor a playoff's pod is seated again without its absentees.
            room.places.filter(side__in=late).update(is_absent=True)
            absentees = [place.name for place in places if place.side in late]
            record(room.event, actor, STARTED_WITHOUT, room, after=absentees, entries=entries)
        room.refresh_from_db()
        advance(room)


def _settle_list(room: Room, place: Place, decklist: str) -> None:
    if decklist.strip() and may_bring_list(place):
        place.own_list = _read_own_list(room, decklist).to_json()
    if registered_deck(place) is None:
        needed = gettext("Paste the list that you will play.")
        registered = gettext("The table deals your registered list, and you have none. Ask the staff.")
        raise RefusedError(needed if may_bring_list(place) else registered, "no_list")


def _read_own_list(room: Room, decklist: str) -> Deck:
    """Practice takes any list that can be read; an event, only one that breaks no rule."""
    verdict = read_list(room, decklist)
    if verdict.status is Status.UNREADABLE or (room.event_id and verdict.status is Status.ILLEGAL):
        faults = [localise(fault.message) for fault in verdict.problems if fault.severity is Severity.ILLEGAL]
        raise RefusedError(" ".join(faults[:5]), "bad_list")
    if verdict.deck.size() > MOST_CARDS_IN_A_LIST:
        limit = {"limit": MOST_CARDS_IN_A_LIST}
        raise RefusedError(gettext("The table takes lists of %(limit)s cards at most.") % limit, "bad_list")
    return verdict.deck
