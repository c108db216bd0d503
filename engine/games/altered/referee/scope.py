"""What the words of one ability stand for while it applies: “I”, “it”, “you”, its numbers and its conditions."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import board as b
from engine.games.altered.referee.events import Happening
from engine.referee.state import Option
from engine.referee.table import RefereedTable
from engine.table.state import Card
from engine.text import Text

_SIGNS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, ">=": operator.ge, ">": operator.gt}
_REMEMBERED = ("me", "it", "that", "they", "expeditions", "result", "support", "gift", "from_hand")
_WHICH_PLAYER = Text("Which player do you target?", "Quel joueur ciblez-vous ?")
_WHICH_EXPEDITION = Text("Choose an Expedition.", "Choisissez une Expédition.")
_WHICH_EXPEDITIONS = Text("Choose {n} Expeditions.", "Choisissez {n} Expéditions.")


@cache
def _zones(zone: str, seats: tuple[int, ...]) -> tuple[str, ...]:
    keys = {"play": (*b.SIDES, "landmarks"), "expedition": b.SIDES}.get(zone, (zone,))
    return tuple(f"{key}.{seat}" for seat in seats for key in keys)


def _others(expeditions: Sequence[str]) -> list[str]:
    """List the “other Expedition”. A Gigantic Character has none (7.4.4.k)."""
    return [b.BESIDE[zone] for zone in expeditions if b.BESIDE[zone] not in expeditions]


class Scope:
    """Cards are held as they were last seen. `known` gives what can be told of one, and `live` what can be acted on."""

    me: Card | None = None
    """What the source became, when its trigger or its cost moved it (2.1.f)."""
    it: Sequence[Card] = ()
    that: Sequence[Card] = ()
    shown: Sequence[Card] = ()
    they: Sequence[int] = ()
    expeditions: Sequence[str] = ()
    result = that_many = removed = 0
    did = support = from_hand = optional = False
    gift = ""
    only: v.Cards | None = None
    """A limit on the targets, accepted for a lower cost."""
    event: Happening | None = None
    """What a replacement is about."""
    cancelled = redirected = False
    purpose: Text | None = None
    """What the running step does, to introduce its questions."""

    def __init__(self, table: RefereedTable, source: Card, bound: Mapping[str, Any] | None = None) -> None:
        self.table, self.state, self.source = table, table.state, source
        self.seat = self.actor = source.controller
        self.became: dict[int, Card] = {}
        self.paid_for: set[int] = set()
        if bound:
            vars(self).update(bound)
            if self.me:
                self.became[source.id] = self.me
            self.became |= {old.id: new for old, new in zip(self.that, self.it, strict=False) if old.id != new.id}

    def bound(self) -> dict[str, Any]:
        """What a later reaction or a lasting effect needs of this scope."""
        return {name: value for name in _REMEMBERED if name != "that" and (value := getattr(self, name))}

    @property
    def board(self) -> b.Board:
        return b.look(self.table)

    def known(self, card: Card) -> Card:
        return self.state.cards.get(card.id, card)

    def live(self, card: Card) -> Card | None:
        """Find the card as it is now. An ability follows the cards that it has moved itself, and no others (2.1.g)."""
        while card.id not in self.state.cards and self.became.get(card.id, card).id != card.id:
            card = self.became[card.id]
        return self.state.cards.get(card.id)

    def note_move(self, before: Card, after: Card) -> None:
        self.became[before.id] = after
        self.it = [before if card.id == before.id else card for card in self.it]
        if self.source.id == before.id:
            self.source = before

    # Players, places and Expeditions

    def players(self, who: v.Who) -> Sequence[int]:
        match who:
            case "you":
                return (self.seat,)
            case "each":
                first = self.table.rules.initiative(self.state)
                return (first, 1 - first)
            case "opponent":
                return (1 - self.seat,)
            case "actor":
                return (self.actor,)
            case "each from you":
                return (self.seat, 1 - self.seat)
            case "they":
                return self.they
            case "target":
                options = [Option(Text.same(self.state.name(seat)), seat=seat) for seat in b.SEATS]
                self.they = self.table.choose(self.actor, self.question(_WHICH_PLAYER), options)
                return self.they
        return [card.controller if who == "controller" else card.owner for card in map(self.known, self.it[:1])]

    def zones(self, places: Iterable[v.Place]) -> list[str]:
        return [zone for place in places for zone in _zones(place.zone, tuple(self.players(place.who)))]

    def question(self, text: Text) -> Text:
        return Text.same("{purpose} {text}").format(purpose=self.purpose, text=text) if self.purpose else text

    def where(self, wanted: v.Expeditions) -> Sequence[str]:
        """List the Expeditions meant, asking if they are to be chosen."""
        zones = self._side(wanted.side)
        if wanted.who != "each":
            seats = self.players(wanted.who)
            zones = [zone for zone in zones if b.seat_of(zone) in seats]
        if wanted.qualities:
            zones = [zone for zone in zones if any(self.board.has_quality(zone, q) for q in wanted.qualities)]
        if wanted.facing:
            zones = [zone for zone in zones if len(self.board.characters(b.FACING[zone])) >= wanted.facing]
        return self.choose_expeditions(zones, wanted.pick) if wanted.pick else zones

    def choose_expeditions(self, zones: Sequence[str], count: int = 1) -> list[str]:
        text = self.question(_WHICH_EXPEDITION if count == 1 else _WHICH_EXPEDITIONS.format(n=count))
        options = [Option(self.table.zone_name(zone, self.actor), zone=zone) for zone in zones]
        return [zones[at] for at in self.table.choose(self.actor, text, options, count, count)]

    def _side(self, side: str) -> Sequence[str]:
        match side:
            case "any":
                return b.EXPEDITIONS
            case "hero" | "companion":
                return _zones(f"{side}_expedition", b.SEATS)
            case "it":
                return self.expeditions
            case "its":
                return [zone for card in self.it for zone in self.board.expeditions(self.known(card))]
            case "facing it":
                return [b.FACING[zone] for zone in self.expeditions]
            case "beside it":
                return _others(self.expeditions)
        # A source that is marked Gigantic stands for an earlier moment, so it is taken as it was.
        mine = self.board.expeditions(self.source if "gigantic" in self.source.marks else self.known(self.source))
        if side in ("mine", "facing"):
            return mine if side == "mine" else [b.FACING[zone] for zone in mine]
        return _others(mine) if side == "other" else [b.FACING[zone] for zone in _others(mine)]

    # Cards

    def search(self, cards: v.Cards) -> list[Card]:
        if cards.places and cards.places[0].zone == "shown":
            found = [self.state.cards[card.id] for card in self.shown if card.id in self.state.cards]
        else:
            found = b.cards_in(self.state, self.zones(cards.places) if cards.places else b.IN_PLAY)
        if cards.within:
            zones, board = self.where(cards.within), self.board
            found = [card for card in found if any(zone in zones for zone in board.expeditions(card))]
            if cards.within.pick:
                self.expeditions = zones
        for test in cards.tests:
            found = [card for card in found if self.holds(test, card)]
        return found + [card for card in self.search(cards.also) if card not in found] if cards.also else found

    def fits(self, cards: v.Cards, card: Card, expeditions: Sequence[str] | None = None) -> bool:
        """Test a card. `expeditions` stands in for its own, such as where it is being played."""
        fits = all(self.holds(test, card) for test in cards.tests)
        fits = fits and (not cards.places or card.zone in self.zones(cards.places))
        if fits and cards.within:
            zones = self.where(cards.within)
            fits = any(zone in zones for zone in (self.board.expeditions(card) if expeditions is None else expeditions))
        return fits or (cards.also is not None and self.fits(cards.also, card, expeditions))

    def meant(self, what: v.Ref) -> list[Card]:
        """The cards that need no choice, as far as they are known."""
        if isinstance(what, v.Cards):
            return self.search(what)
        if what == "rest":
            return self.search(v.Cards(places=(v.Place("shown"),)))
        named = {"me": [self.source], "it": self.it, "that": self.that or self.it, "we": [self.source, *self.it]}
        return [self.known(card) for card in named[str(what)]] if what != "we" or self.it else []

    def is_me(self, card: Card) -> bool:
        return card.serial == self.source.serial if card.serial else card.id == self.source.id

    def _is(self, card: Card, word: str) -> bool:
        match word:
            case "other":
                return not self.is_me(card)
            case "token":
                return not card.serial
            case "boosted":
                return "boost" in card.counters
            case "exhausted":
                return card.tapped
            case "countered":
                return bool(card.counters)
            case "zero here":
                here = {terrain for zone in self.board.expeditions(card) for terrain in self.board.terrains(zone)}
                return any(not n and t in here for t, n in zip(v.TERRAINS, b.definition(card).statistics, strict=True))
        gained = self.state.notes.get("subtypes")
        return word in b.script(card.face).types or word in card.marks or word in (gained or {}).get(str(card.id), ())

    # Numbers and conditions

    def value(self, card: Card, name: str) -> int:
        printed = b.definition(card)
        match name:
            case "hand cost" | "reserve cost":
                return printed.costs[name == "reserve cost"]
            case "base cost":
                return printed.costs[b.key_of(card.zone) == "reserve" or "fleeting" in card.marks]
            case "zeros":
                return printed.statistics.count(0) if printed.kind == "character" else 0
            case "highest":
                return max(self.board.statistics(card))
            case "forest" | "mountain" | "water":
                return self.board.statistics(card)[v.TERRAINS.index(name)]
        return card.counters.get(name, 0) if name else sum(card.counters.values())

    def amount(self, amount: v.Amount, card: Card | None = None) -> int:
        match amount:
            case int():
                return amount
            case v.Value(name, None):
                return self.value(card, name) if card else 0
            case v.Value(name, of, greatest) if of is not None:
                values = [self.value(each, name) for each in self.meant(of)]
                return max(values, default=-1) if greatest else sum(values)
            case v.Count(of):
                return len(self.search(of) if isinstance(of, v.Cards) else self.where(of))
            case v.Sum(left, right):
                return self.amount(left, card) + self.amount(right, card)
            case v.Times(factor, of):
                return factor * self.amount(of, card)
            case "regions between":
                return (
                    0 if b.in_arena(self.state) else max(0, abs(b.LAST_REGION - b.distance(self.state, self.seat)) - 1)
                )
            case "single regions":
                return sum(len(self.board.regions[at]) == 1 for at in b.visible_regions(self.state))
            case "played":
                return int(self.state.notes["played"][self.seat])
        return {"result": self.result, "that many": self.that_many, "removed": self.removed}[str(amount)]

    def holds(self, condition: v.Condition | None, card: Card | None = None) -> bool:
        match condition:
            case None:
                return True
            case v.Is(word):
                return card is not None and self._is(card, word)
            case v.Compare(left, sign, right):
                if any(isinstance(side, v.Value) and side.of == "it" and not self.it for side in (left, right)):
                    return False
                return bool(_SIGNS[sign](self.amount(left, card), self.amount(right, card)))
            case v.Matches(what, cards):
                return any(self.fits(cards, each) for each in self.meant(what))
            case v.AnyOf(parts):
                return any(self.holds(part, card) for part in parts)
            case v.AllOf(parts):
                return all(self.holds(part, card) for part in parts)
            case v.Not(part):
                return not self.holds(part, card)
            case v.Stands(where, qualities):
                zones = self.where(where)
                return bool(zones) and all(any(self.board.has_quality(z, q) for q in qualities) for z in zones)
            case v.FirstPlayer(who):
                return self.state.active in self.players(who)
            case v.Distinct(each):
                found = ([fit.id for fit in self.search(cards)] for cards in each)
                return any(len(set(ids)) == len(ids) for ids in product(*found))
        return self.did if condition == "did" else self.from_hand
