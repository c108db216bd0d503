"""The decks that a room deals."""

from django.utils import timezone

from accounts.errors import RefusedError
from accounts.wording import localise
from decklists.models import Decklist
from decklists.queries import formats
from decklists.queries.catalogue import catalogue_of
from decklists.queries.checking import Checker
from decklists.queries.lists import list_of
from engine.decks.deck import Deck
from engine.decks.formats import RulesInForce
from engine.decks.problems import Status
from engine.decks.verdict import Verdict, judge
from online.models import Place, Room
from tournaments.models import Event


def registered_list(place: Place) -> Decklist | None:
    match = place.room.match
    return list_of(place.player, match.round.stage) if place.player and match else None


def registered_deck(place: Place) -> Deck | None:
    """The event's list as it stands, a judge's correction included, or else the one brought to the room."""
    return _deck_of(place, registered_list(place))


def current_deck(place: Place) -> Deck | None:
    """As last presented, unless the list has been corrected since."""
    decklist = registered_list(place)
    if place.presented and place.presented["list"] == (decklist.pk if decklist else None):
        return Deck.from_json(place.presented["deck"])
    return _deck_of(place, decklist)


def may_bring_list(place: Place) -> bool:
    event = place.room.event
    return event is None or (event.lists != Event.Lists.REQUIRED and registered_list(place) is None)


def rules_of(room: Room) -> RulesInForce:
    if room.event:
        return formats.rules_in_force(room.event, room.format_key)
    return formats.rules_of(room.card_game, room.format_key).at(timezone.localdate())


def read_list(room: Room, text: str) -> Verdict:
    if room.event:
        return Checker(room.event, room.format_key).check(text)
    rules = rules_of(room)
    return judge(room.card_game.decks, text, rules.format, catalogue_of(room.card_game), rules.day)


def read_deck(room: Room, text: str) -> Deck:
    """Legal or not."""
    verdict = read_list(room, text)
    if verdict.status is Status.UNREADABLE:
        raise RefusedError(localise(verdict.problems[0].message), "unreadable")
    return verdict.deck


def _deck_of(place: Place, decklist: Decklist | None) -> Deck | None:
    if decklist:
        return decklist.deck
    return Deck.from_json(place.own_list) if place.own_list else None
