"""The decks that a room deals, and what its sideboarding screen offers."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils import timezone

from decklists.models import Decklist
from decklists.queries import formats
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import Checker
from decklists.queries.lists import list_of
from engine.decks.deck import MAIN, SIDEBOARD, Deck, DeckLine, gather
from engine.decks.formats import RulesInForce
from engine.decks.problems import Severity, Status
from engine.decks.rules import DeckRules, Presentation, Section
from engine.decks.verdict import Verdict, judge
from online.models import Place, Room
from tournaments.models import Event
from web.errors import ActionRefusedError
from web.text import localise


def registered_list(place: Place) -> Decklist | None:
    match = place.room.match
    return list_of(place.player, match.round.stage, match.round.number) if place.player and match else None


def registered_deck(place: Place) -> Deck | None:
    """The event's list as it stands, a judge's correction included, or else the one brought to the room."""
    return _deck_of(place, registered_list(place))


def current_deck(place: Place) -> Deck | None:
    """Return the deck last presented, unless the list has been corrected since."""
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
    """Read a list into a deck, whether or not it is legal."""
    verdict = read_list(room, text)
    if verdict.status is Status.UNREADABLE:
        raise ActionRefusedError(localise(verdict.problems[0].message), "unreadable")
    return verdict.deck


def _deck_of(place: Place, decklist: Decklist | None) -> Deck | None:
    if decklist:
        return decklist.deck
    return Deck.from_json(place.own_list) if place.own_list else None


@dataclass(frozen=True, slots=True)
class Swappable:
    line: DeckLine
    """With every copy in the deck and the sideboard."""
    in_deck: int

    @property
    def aside(self) -> int:
        return self.line.quantity - self.in_deck


@dataclass(frozen=True, slots=True)
class Leader:
    """A section of one card, such as a Chosen Champion, and the cards that the rules let take its place."""

    section: Section
    names: tuple[str, ...]


def may_sideboard(room: Room) -> bool:
    return bool(room.penalties.get("may_sideboard", True))


def swappable_cards(deck: Deck) -> list[Swappable]:
    in_deck = deck.counts(MAIN)
    return [Swappable(line, in_deck[line.name]) for line in gather([*deck.of(MAIN), *deck.of(SIDEBOARD)])]


def leaders_of(deck: Deck, rules: DeckRules, in_force: RulesInForce) -> list[Leader]:
    def faults(other: Deck) -> set[str]:
        problems = rules.check_sideboarding(deck, Presentation(other), in_force)
        return {problem.code for problem in problems if problem.severity is Severity.ILLEGAL}

    leaders, already = [], faults(deck)
    for section in rules.sections:
        if section.key not in (MAIN, SIDEBOARD) and deck.size(section.key) == 1:
            (line,) = deck.of(section.key)
            alike = (other.name for other in deck.of(MAIN, SIDEBOARD) if _group(other) == _group(line))
            names = dict.fromkeys([line.name, *alike])
            allowed = (name for name in names if faults(rearrange(deck, {}, {section.key: name})) <= already)
            leaders.append(Leader(section, tuple(allowed)))
    return [leader for leader in leaders if len(leader.names) > 1]


def rearrange(deck: Deck, in_deck: Mapping[str, int], leaders: Mapping[str, str]) -> Deck:
    """Put that many copies in the deck and the rest aside. A new leader changes places with the old one."""
    counts = deck.counts(MAIN)
    for name, wanted in in_deck.items():
        change = wanted - counts[name]
        deck = deck.moved(name, abs(change), *((SIDEBOARD, MAIN) if change > 0 else (MAIN, SIDEBOARD)))
    for section, name in leaders.items():
        old = deck.of(section)[0].name
        if old != name:
            source = SIDEBOARD if deck.counts(SIDEBOARD)[name] else MAIN
            deck = deck.moved(old, 1, section, source).moved(name, 1, source, section)
    return deck


def _group(line: DeckLine) -> str | None:
    return line.card.group if line.card else None
