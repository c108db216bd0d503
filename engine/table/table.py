"""A mutable copy of the state for one action, with the operations that every game uses: move, draw, log, ask."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

from engine.table import chance
from engine.table.faces import Face, Json
from engine.table.forms import LIMIT
from engine.table.log import Glimpse, write_event
from engine.table.parts import IllegalMoveError, Person, Place, Sight
from engine.table.state import EVERYONE, Card, State
from engine.text import Text

Item = TypeVar("Item")
MOST_TOKENS = 400


class Table:
    def __init__(self, state: State, actor: Person) -> None:
        self.state = state
        self.setup = state.setup
        self.rules = state.setup.rules
        self.actor = actor
        self.override = False
        self.events: list[Json] = []

    def log(
        self,
        text: Text,
        seat: int | None = None,
        *,
        kind: str = "action",
        cards: Sequence[Glimpse] = (),
        **values: object,
    ) -> None:
        """`{who}` is the seat's name, and `{cards}` names those that each reader may know."""
        who = self.actor.label if seat is None else self.state.name(seat)
        self.events.append(write_event(self.state, kind, seat, text, cards, {"who": who, **values}))

    def glimpse(self, cards: Iterable[Card]) -> list[Glimpse]:
        return [Glimpse(card.showing, self.state.seers(card)) for card in cards]

    def require(self, allowed: object, rule: Text, cite: str = "", **values: object) -> None:
        """Refuse a move that breaks a rule, unless the player says that a card allows it."""
        if allowed:
            return
        if not self.override:
            raise IllegalMoveError(rule.format(**values), overridable=True)
        text = Text("{who} overrides a rule: {rule}", "{who} déroge à une règle : {rule}")
        self.log(text, self.actor.seat, kind="override", rule=_cited(rule.format(**values), cite))

    def warn(self, allowed: object, rule: Text, cite: str, seat: int | None = None, **values: object) -> bool:
        """Let a move that breaks a rule stand, and mark it in the log. Returns whether it was `allowed`."""
        if not allowed:
            text = Text("{who} needs a card’s help: {rule}", "{who} a besoin d’une carte pour cela : {rule}")
            who = self.actor.seat if seat is None else seat
            self.log(text, who, kind="warning", rule=_cited(rule.format(**values), cite))
        return bool(allowed)

    def automatic(self, seat: int, step: str) -> bool:
        """Whether to perform an automatic step for this player."""
        if step not in self.state.seats[seat].by_hand:
            return True
        text = Text("Step left to {who}: {step}.", "Étape laissée à {who} : {step}.")
        self.log(text, seat, kind="override", step=self.rules.automatic_steps[step])
        return False

    def once(self, key: str) -> bool:
        done = self.state.notes.setdefault("once", [])
        if key in done:
            return False
        done.append(key)
        return True

    def ask(self, seat: int, form: Json) -> None:
        self.withdraw(form["key"], seat)
        self.state.prompts.append(form | {"seat": seat})

    def withdraw(self, key: str, seat: int | None = None) -> None:
        self.state.prompts = [p for p in self.state.prompts if p["key"] != key or seat not in (None, p["seat"])]

    def roll(self, sides: int) -> int:
        self.state.draws += 1
        self.mark_seen(self.setup.seats)
        return chance.roll(self.setup.seed, self.state.draws, sides)

    def shuffled(self, items: list[Item]) -> list[Item]:
        result = chance.shuffled(self.setup.seed, self.state.draws, items)
        self.state.draws += len(items)
        return result

    def set_count(self, seat: int, key: str, value: int) -> int:
        counter = next(counter for counter in self.rules.counters(self.state, seat) if counter.key == key)
        value = max(counter.floor, min(LIMIT, value))
        for holder in self.setup.team(seat) if counter.shared else [seat]:
            self.state.seats[holder].counters[key] = value
        return value

    def add_count(self, seat: int, key: str, change: int) -> int:
        return self.set_count(seat, key, self.state.count(seat, key) + change)

    def change(self, card: Card, **changes: Any) -> Card:
        before = self.state.cards[card.id]
        after = self.state.cards[card.id] = before._replace(**changes)
        if "shown_to" in changes or "face_down" in changes or "controller" in changes:
            self._notice(before, after)
        return after

    def put(self, face: Face, owner: int, zone: str, *, serial: int = 0, **details: Any) -> Card:
        """Bring a card, or without a serial a token, into the game."""
        if not serial and sum(not card.serial for card in self.state.cards.values()) >= MOST_TOKENS:
            text = Text("A table holds at most {most} tokens.", "Une table contient au plus {most} jetons.")
            raise IllegalMoveError(text.format(most=MOST_TOKENS))
        card = Card(self._new_id(), serial, face, owner, owner, zone, **details)
        self.state.cards[card.id] = card
        self.state.zones[zone] += (card.id,)
        return card

    def put_back(self, card: Card, now: Card | None) -> None:
        """Return a card to play exactly as it was, from where it is `now`."""
        if now:
            self.release(now)
            self._lift(now)
        self.state.cards[card.id] = card
        self.state.zones[card.zone] += (card.id,)

    def move(self, card: Card, to: str, *, depth: int = 0, face_down: bool = False, **changes: Any) -> Card:
        """Move a card, `depth` cards under the top. A token that leaves play ceases to exist."""
        state = self.state
        before = state.cards[card.id]
        source, target = self.setup.zones[before.zone], self.setup.zones[to]
        on_table = target.in_play or target.place is Place.STACK
        if not on_table and not target.shared:
            target = self.setup.zones[f"{target.key}.{before.owner}"]
        continuous = source.id == target.id or not (source.apart or target.apart)
        if target.in_play and (source.in_play or source.place is Place.STACK) and continuous:
            after = before._replace(host=before.host if source.id == target.id else None, bound_for="")
        else:
            self.rules.leave(self, before)
            self.release(before)
            after = Card(before.id, before.serial, before.face, before.owner, before.owner, to, before.role)
        hidden = target.sight is Sight.PUBLIC and (face_down or target.face_down or after.face_down)
        controller = after.controller if target.seat is None else target.seat
        after = after._replace(zone=target.id, face_down=hidden, controller=controller)._replace(**changes)
        if hidden and not on_table:
            after = after._replace(shown_to=tuple(sorted(state.seers(before) - {EVERYONE})))
        self._lift(before)
        if source.sight is not Sight.PUBLIC or target.sight is not Sight.PUBLIC or (before.face_down and not hidden):
            after = after._replace(id=self._new_id())
        if after.serial or on_table:
            ids = state.zones[target.id]
            at = max(0, len(ids) - depth)
            state.zones[target.id] = (*ids[:at], after.id, *ids[at:])
            state.cards[after.id] = after
            self._notice(before, after)
            self._bring_attachments(after)
        return after

    def send(
        self, cards: Sequence[Card], to: str, text: Text, seat: int | None, *, kind: str = "action", **options: Any
    ) -> list[Card]:
        """Move cards and log it, naming each to those who saw it before or see it now."""
        seen = self.glimpse(cards)
        moved = [self.move(card, to, **options) for card in cards]
        glimpses = [Glimpse(old.face, old.seers | self.state.seers(new)) for old, new in zip(seen, moved, strict=True)]
        if moved:
            self.log(text, seat, kind=kind, cards=glimpses, zone=self.setup.zones[to].name)
        return moved

    def release(self, card: Card) -> None:
        """Undo what is attached to a card or points at it."""
        if self.setup.zones[card.zone].sight is Sight.PUBLIC:
            for attached in self.state.attached_to(card):
                self.change(attached, host=None)
            self.state.arrows = [a for a in self.state.arrows if card.id not in (a["from"], a.get("card"))]

    def top(self, zone: str, count: int) -> list[Card]:
        """The top cards of a zone, the topmost first."""
        return [self.state.cards[card] for card in self.state.zones[zone][::-1][: max(0, count)]]

    def draw(self, seat: int, count: int) -> None:
        if self.state.notes.get(f"searched.deck.{seat}"):
            self.hide(f"deck.{seat}")
        text = Text("{who} draws {cards}.", "{who} pioche {cards}.")
        drawn = self.send(self.top(f"deck.{seat}", count), f"hand.{seat}", text, seat)
        if len(drawn) < count:
            self.rules.run_out(self, seat, count - len(drawn))

    def hide(self, zone: str) -> None:
        """End a look at a pile, or a search of it."""
        self.state.notes.pop(f"searched.{zone}", None)
        for card in self.state.within(zone):
            self.change(card, shown_to=())

    def shuffle(self, zone: str) -> None:
        self.state.notes.pop(f"searched.{zone}", None)
        cards = self.shuffled(self.state.within(zone))
        self.state.zones[zone] = tuple(self.rename(card, shown_to=()).id for card in cards)

    def shuffle_into_deck(self, seat: int, key: str) -> None:
        for card in self.state.within(key, seat):
            self.move(card, f"deck.{seat}")
        self.shuffle(f"deck.{seat}")

    def rename(self, card: Card, **changes: Any) -> Card:
        """Give a hidden card a new identifier, which says nothing of where it has been."""
        before = self.state.cards.pop(card.id)
        after = before._replace(id=self._new_id(), **changes)
        self.state.cards[after.id] = after
        self.state.zones[after.zone] = tuple(after.id if i == before.id else i for i in self.state.zones[after.zone])
        self._notice(before, after)
        return after

    def untap(self, seat: int) -> None:
        for card in self.state.in_play():
            if card.controller == seat and card.tapped and "frozen" not in card.marks:
                self.change(card, tapped=False)

    def wipe(self, *, counter: str = "", marks: Sequence[str] = ()) -> None:
        """Remove a counter or marks from everything in play."""
        for card in self.state.in_play():
            if counter in card.counters or card.marks:
                counters = {name: count for name, count in card.counters.items() if name != counter}
                self.change(card, counters=counters, marks=tuple(mark for mark in card.marks if mark not in marks))

    def _lift(self, card: Card) -> None:
        state = self.state
        state.zones[card.zone] = tuple(other for other in state.zones[card.zone] if other != card.id)
        del state.cards[card.id]
        if self.setup.zones[card.zone].sight is Sight.OWNER:
            # Otherwise the cards still shown would tell which one has left.
            for other in state.within(card.zone):
                if other.shown_to:
                    state.cards[other.id] = other._replace(shown_to=())

    def _bring_attachments(self, host: Card) -> None:
        if self.setup.zones[host.zone].in_play:
            for card in [card for card in self.state.in_play() if card.host == host.id and card.zone != host.zone]:
                self.move(card, host.zone, host=host.id, controller=card.controller)

    def _notice(self, before: Card, after: Card) -> None:
        old, new = self.state.seers(before), self.state.seers(after)
        if EVERYONE not in old and not new <= old:
            # A card that nobody knew concerns everybody: the deck's order is no longer a secret.
            self.mark_seen(s for s in self.setup.seats if not old or (s not in old and (s in new or EVERYONE in new)))

    def mark_seen(self, seats: Iterable[int]) -> None:
        for seat in seats:
            self.state.seats[seat].learned_at = self.state.version

    def _new_id(self) -> int:
        self.state.next_id += 1
        return self.state.next_id - 1


def _cited(rule: Text, cite: str) -> Text:
    return Text("{rule} (rule {cite})", "{rule} (règle {cite})").format(rule=rule, cite=cite) if cite else rule
