"""What people do in a room: check in, chat, share a link, call a judge, or fail to come."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_lazy
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.permissions import Permission, require
from engine.decks.deck import Deck
from engine.decks.problems import Severity, Status
from engine.table.machine import MOST_CARDS_IN_A_LIST
from engine.table.parts import OPEN_BOOK, SPECTATOR, Person
from judging.actions.floor import call_judge
from online import history
from online.actions.match import advance
from online.actions.reminders import tell_of_check_in, tell_of_message
from online.actions.uniques import want_uniques
from online.live import refresh_room
from online.locking import refuse_unless_open, room_locked
from online.models import Game, Inspection, Place, Room
from online.models.room import LONGEST_MESSAGE
from online.queries.access import find_place, own_place, person_at, places_of, seating_of
from online.queries.decks import may_bring_list, read_list, registered_deck
from online.queries.rooms import is_here, late_sides, room_settings
from tournaments.actions.latecomers import mark_no_show
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import Match
from tournaments.queries.events import is_competing
from web.errors import ActionRefusedError
from web.text import localise, one_line

STARTED_WITHOUT = Change(
    "table.started_without", gettext_lazy("%(subject)s: %(actor)s let the match go on without %(after)s.")
)
MOST_MESSAGES_A_MINUTE = 20
MOST_MESSAGES = 1000
QUIET_BEFORE_MAIL = timedelta(hours=1)
REPLAYED = Change(
    "table.replayed", gettext_lazy("%(subject)s: %(actor)s replayed game %(game)s with its hidden cards.")
)


def check_in(actor: User, room: Room, decklist: str = "") -> None:
    """Check a player in, even late, until staff record the no-show. `decklist` is for a player who has none."""
    with room_locked(room):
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
    with room_locked(room):
        own_place(room, actor)
        refuse_unless_open(room)
        room.link = Room._meta.get_field("link").clean(link.strip(), room)
        room.save(update_fields=["link"])
        refresh_room(room)


def record_no_show(actor: User, room: Room, *, drop: bool = True) -> None:
    """Accept what the room proposes: those who have not checked in lose. A pod plays on without them."""
    assert room.event is not None
    require(actor, Permission.ENTER_RESULTS, room.event)
    with room_locked(room):
        refuse_unless_open(room)
        places, match = places_of(room), room.match
        late = late_sides(room, places, room_settings(room))
        if not late or match is None:
            raise ActionRefusedError(gettext("Nobody is late at this table any more."), "nobody_late")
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
        deck = read_own_list(room, decklist)
        place.own_list = deck.to_json()
        if room.event:
            want_uniques(room.card_game, [deck])
    if registered_deck(place) is None:
        needed = gettext("Paste the list that you will play.")
        registered = gettext("The table deals your registered list, and you have none. Ask the staff.")
        raise ActionRefusedError(needed if may_bring_list(place) else registered, "no_list")


def read_own_list(room: Room, decklist: str) -> Deck:
    """Practice takes any list that can be read; an event, only one that breaks no rule."""
    verdict = read_list(room, decklist)
    if verdict.status is Status.UNREADABLE or (room.event_id and verdict.status is Status.ILLEGAL):
        faults = [localise(fault.message) for fault in verdict.problems if fault.severity is Severity.ILLEGAL]
        raise ActionRefusedError(" ".join(faults[:5]), "bad_list")
    if verdict.deck.size() > MOST_CARDS_IN_A_LIST:
        limit = {"limit": MOST_CARDS_IN_A_LIST}
        raise ActionRefusedError(gettext("The table takes lists of %(limit)s cards at most.") % limit, "bad_list")
    return verdict.deck


@transaction.atomic
def say(actor: User, room: Room, text: str, message_id: str) -> None:
    """Post a chat message from a player or a judge. A `message_id` sent again is ignored."""
    person = person_at(room, actor, seating_of(room.pk))
    if person == SPECTATOR:
        raise PermissionDenied
    own, now = room.chat.filter(author=actor), timezone.now()
    if own.filter(key=message_id).exists():
        return
    text = one_line(text)
    if not 0 < len(text) <= LONGEST_MESSAGE:
        raise ActionRefusedError(
            _("A message has 1 to %(limit)s characters.") % {"limit": LONGEST_MESSAGE}, "bad_message"
        )
    if own.filter(at__gte=now - timedelta(minutes=1)).count() >= MOST_MESSAGES_A_MINUTE or own.count() >= MOST_MESSAGES:
        raise ActionRefusedError(_("You have sent too many messages."), "too_fast")
    breaks_silence = not own.filter(at__gte=now - QUIET_BEFORE_MAIL).exists()
    place = find_place(room, actor)
    message = {"role": person.role, "name": place.name if place else actor.name, "text": text}
    room.chat.get_or_create(author=actor, key=message_id, defaults=message)
    refresh_room(room)
    if breaks_silence and not (room.started_at or room.finished_at) and room_settings(room).has_long_rounds:
        tell_of_message(room, [other for other in places_of(room) if other != place])


def call_judge_to_room(actor: User, room: Room, reason: str) -> None:
    own_place(room, actor)
    match = Match.objects.filter(rooms=room).first()
    if match is None:
        raise ActionRefusedError(gettext("This table has no judge."), "no_judge")
    call_judge(actor, match, reason)


def open_replay(actor: User, room: Room, game: Game) -> Person:
    """Return the person as whom the actor may replay the game.

    Players see again what they saw. Judges see every card, which is logged; in a live game, once they inspect.
    """
    person, is_over = person_at(room, actor, seating_of(room.pk)), game.finished_at or room.finished_at
    if person.role == "judge":
        may_look = is_over or person.name in history.latest_state(game).inspectors
        if not may_look or (room.event and is_competing(actor, room.event)):
            return SPECTATOR
        _log_replay(actor, game)
        return OPEN_BOOK
    if person == SPECTATOR or not is_over:
        raise PermissionDenied
    return person


def _log_replay(actor: User, game: Game) -> None:
    event = game.room.event
    assert event is not None
    if not game.inspections.filter(judge=actor).exists():
        with event_locked_for(actor, Permission.JUDGE, event):
            if Inspection.objects.get_or_create(game=game, judge=actor)[1]:
                record(event, actor, REPLAYED, game.room, after={"game": game.number})
