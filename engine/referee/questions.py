"""How a step asks a player something in the middle of an effect.

A question without an answer ends the step with `Asked`. Once it is answered the step runs again from its start, and
each question that it meets takes the next of the recorded replies.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from engine.referee.state import CHANCE, Option, Question, RefereeState, Reply
from engine.table.parts import SERVER, Person, Sight
from engine.table.state import EVERYONE, Card
from engine.table.table import Table
from engine.text import Text

Value = TypeVar("Value")
_YES_OR_NO = {True: Text("Yes", "Oui"), False: Text("No", "Non")}
_FACE_DOWN = Text("a face-down card", "une carte face cachée")
_OWNED = Text.same("{what} ({name})")
_DIE = Text("Chance decides.", "Le hasard décide.")


class Asked(BaseException):
    """Ends a step at a question. It is no error, so no `except Exception` may stop it."""

    def __init__(self, question: Question) -> None:
        self.question = question


class AskingTable(Table):
    state: RefereeState

    def __init__(self, state: RefereeState, actor: Person = SERVER) -> None:
        super().__init__(state, actor)
        self.source: Card | None = None
        """The card whose effect is running."""
        self.replies: tuple[Reply, ...] = ()
        self.replies_used = 0
        self.resumed = state
        """The position at the question that has just been answered."""

    @property
    def replaying(self) -> bool:
        """Whether the step is going over what the players have already seen."""
        return self.replies_used < len(self.replies)

    def choose(
        self,
        seat: int,
        text: Text,
        options: Sequence[Option],
        low: int = 1,
        high: int = 1,
        *,
        ordered: bool = False,
        always: bool = False,
    ) -> list[int]:
        """The positions of the chosen options. A choice with one answer is asked only if `always` is set."""
        high = max(0, min(high, len(options)))
        low = max(0, min(low, high))
        if not always and (not high or (low == len(options) and not (ordered and low > 1))):
            return list(range(low))
        if not self.replaying:
            self._check_visible(seat, options)
            raise Asked(Question(seat, text, tuple(options), low, high, ordered, self.source))
        reply = self.replies[self.replies_used]
        if reply.offered != tuple(option.card for option in options):
            raise RuntimeError(f"The step did not offer the same options when it ran again: {text}")
        self.replies_used += 1
        self.state.next_id, self.state.draws = reply.next_id, reply.draws
        if not self.replaying:
            self.catch_up()
        return list(reply.picks)

    def may(self, seat: int, text: Text) -> bool:
        return self.choose_one(seat, text, _YES_OR_NO)

    def choose_one(self, seat: int, text: Text, labels: Mapping[Value, Text], *, always: bool = False) -> Value:
        (pick,) = self.choose(seat, text, [Option(label) for label in labels.values()], always=always)
        return list(labels)[pick]

    def choose_number(self, seat: int, text: Text, low: int, high: int) -> int:
        return self.choose_one(seat, text, {n: Text.same(str(n)) for n in range(low, max(low, high) + 1)})

    def choose_zone(self, seat: int, text: Text, zones: Sequence[str]) -> str:
        (pick,) = self.choose(seat, text, [Option(self.zone_name(zone, seat), zone=zone) for zone in zones])
        return zones[pick]

    def choose_cards(
        self,
        seat: int,
        text: Text,
        cards: Sequence[Card],
        low: int,
        high: int,
        *,
        ordered: bool = False,
        always: bool = False,
    ) -> list[Card]:
        options = [Option(self.name_of(card, seat), card.id) for card in cards]
        return [cards[pick] for pick in self.choose(seat, text, options, low, high, ordered=ordered, always=always)]

    def choose_target(
        self, seat: int, text: Text, targets: Sequence[Card | int], *, optional: bool = False
    ) -> Card | int | None:
        """One of some cards and seats."""
        options = [
            Option(Text.same(self.state.name(target)), seat=target)
            if isinstance(target, int)
            else Option(self.name_of(target, seat), target.id)
            for target in targets
        ]
        return next((targets[pick] for pick in self.choose(seat, text, options, int(not optional))), None)

    def ask_chance(self, ways: int) -> int:
        """Under `explore`, a draw that is tried in every way."""
        (pick,) = self.choose(CHANCE, _DIE, [Option(_DIE)] * ways)
        return pick

    def name_of(self, card: Card, seat: int | None = None) -> Text:
        """As far as this seat, or else everybody, may know it."""
        if self.state.sees(seat, card):
            return card.showing.name
        return _FACE_DOWN if card.face_down else Text("a card", "une carte")

    def zone_name(self, zone_id: str, seat: int | None = None) -> Text:
        """With its player's name, unless it is the seat's own."""
        zone = self.setup.zones[zone_id]
        if zone.seat is None or zone.seat == seat:
            return zone.name
        return _OWNED.format(what=zone.name, name=self.state.name(zone.seat))

    def look(self, seat: int, cards: Iterable[Card]) -> list[Card]:
        """Let a player see hidden cards, until they move."""
        return [self.change(card, shown_to=tuple(sorted({*card.shown_to, seat}))) for card in cards]

    def reveal(self, seat: int, cards: Iterable[Card]) -> list[Card]:
        shown = self.look(EVERYONE, cards)
        if shown:
            text = Text("{who} reveals {cards}.", "{who} révèle {cards}.")
            self.log(text, seat, kind="reveal", cards=self.glimpse(shown))
        return shown

    def catch_up(self) -> None:
        """Bring in what happened around the game while the question waited, such as time being called."""
        state, now = self.state, self.resumed
        for name in ("version", "next_id", "draws", "paused", "inspectors", "time", "request", "prompts", "correction"):
            setattr(state, name, getattr(now, name))
        for seat, current in zip(state.seats, now.seats, strict=True):
            seat.acted_at, seat.learned_at = current.acted_at, current.learned_at

    def _check_visible(self, seat: int, options: Sequence[Option]) -> None:
        for option in options:
            card = None if option.card is None else self.state.cards[option.card]
            if card and self.setup.zones[card.zone].sight is not Sight.PUBLIC and not self.state.sees(seat, card):
                raise RuntimeError(f"A question offers a card of {card.zone} that its player cannot see.")
