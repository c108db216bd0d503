"""The elementary changes to a game. Each applies replacements, writes the log and sets off reactions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import board as b
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.events import Acted, Arrived, Gained, Handled, Happening, Moved, Travelled
from engine.games.altered.referee.faces import token_face
from engine.games.altered.referee.scope import Scope
from engine.games.altered.referee.triggers import is_self_move, triggers_of
from engine.referee.abilities import Abilities, Trigger
from engine.referee.table import RefereedTable
from engine.table.log import Glimpse
from engine.table.state import EVERYONE, Card
from engine.table.table import MOST_TOKENS
from engine.text import Text

Trip = tuple[Card, str]
"""A card and the zone that it is sent to."""
_WITH_STATUSES = ("hero", "landmarks", "reserve", "mana", b.LIMBO, *b.SIDES)
_MOST_COUNTERS = 999
_SENT = {
    "sacrifice": Text("{who} sacrifices {cards}.", "{who} sacrifie {cards}."),
    "draw": Text("{who} draws {cards}.", "{who} pioche {cards}."),
    "resupply": Text("{who} resupplies {cards}.", "{who} ravitaille : {cards}."),
    "discard": Text("{who} discards {cards}.", "{who} défausse {cards}."),
    "reserve": Text("{who} puts {cards} in Reserve.", "{who} place {cards} en Réserve."),
    "mana": Text("{who} puts {cards} in Mana.", "{who} place {cards} en Mana."),
    "gone": Text("Leaves the game: {cards}.", "Quitte la partie : {cards}."),
    "": Text("{who} moves {cards} to: {zone}.", "{who} déplace {cards} vers : {zone}."),
}
_CITES = {"sacrifice": "7.3.25", "draw": "7.3.7", "resupply": "7.3.22", "gone": "2.1.e", "rest": "4.2.5.b"}
_RESHUFFLES = Text("{who} shuffles their discard pile under their deck.", "{who} mélange sa défausse sous son deck.")
_GAINS = Text("{card} gains {what}.", "{card} gagne {what}.")
_LOSES = Text("{card} loses {what}.", "{card} perd {what}.")
EXHAUSTS = Text("{who} exhausts {cards}.", "{who} épuise {cards}.")
READIES = Text("{who} readies {cards}.", "{who} redresse {cards}.")
_CREATES = Text("{who} creates {cards} in: {zone}.", "{who} crée {cards} dans : {zone}.")
_FORWARD = Text("{zone} moves forward by {n}.", "{zone} avance de {n}.")
_BACKWARD = Text("{zone} moves back by {n}.", "{zone} recule de {n}.")
_HELD = Text("{zone} cannot move forward.", "{zone} ne peut pas avancer.")
_TUMULT = Text("A Tumult is turned up: {first}, then {second}.", "Un Tumulte est révélé : {first}, puis {second}.")
_PASSES = Text("{who} passes.", "{who} passe.")


def emit_all(table: RefereedTable, events: Sequence[Happening], heard_by: Abilities | None = None) -> None:
    """Emit the events of one step, each knowing the others."""
    heard_by = heard_by or table.abilities()
    for at, event in enumerate(events):
        if heard_by.triggers(event):
            table.emit(replace(event, earlier=tuple(events[:at]), later=tuple(events[at + 1 :])), heard_by)


def move(scope: Scope, trips: Iterable[Trip], how: str = "", depth: int = 0, by: int | None = None) -> list[Card]:
    """Move cards at once, and return those that arrived somewhere."""
    table, trips = scope.table, list(trips)
    planned = [event for card, zone in trips if (event := _plan(scope, card, zone, by))]
    before, board = table.abilities(), b.look(table)
    seasoned = [event.card.id for event in planned if event.card and board.keyword(event.card, "seasoned")]
    done = [_carry_out(scope, e, how, depth, seasoned) for e in planned if e.card and table.current(e.card)]
    entering = [e.after for e in done if e.after and e.card and e.card.zone not in b.IN_PLAY and e.zone in b.IN_PLAY]
    for event in done:
        if event.card and event.card.zone == b.LIMBO and event.zone in b.EXPEDITIONS and "fleeting" in event.card.marks:
            set_status(scope, [event.after] if event.after else [], "fleeting", True)  # 5.2.1.c
    board = b.look(table)
    done = [replace(e, joined=board.expeditions(e.after)) if e.after and e.zone in b.BESIDE else e for e in done]
    _log_moves(scope, done, how)
    emit_all(table, done, before)
    for event in done:
        _trigger_self_move(table, event)
    announce_arrivals(table, entering)
    if how in ("sacrifice", "clean up"):
        # It is a sacrifice even if the card ends up elsewhere (7.3.25.b).
        moved = {event.card.id: event for event in done if event.card}
        lost = [moved.get(card.id) or Moved("", card=card) for card, _ in trips if card.zone in b.IN_PLAY]
        emit_all(table, [Handled("sacrifice", e.card.controller, e.card, e.after) for e in lost if e.card], before)
    _update_waiting(table, done, how)
    for event in done:
        for step in event.afterwards:
            step()
    return [scope.known(event.after) for event in done if event.after]


def _plan(scope: Scope, card: Card, zone: str, by: int | None) -> Moved | None:
    table, seat = scope.table, scope.actor if by is None else by
    if card.zone not in b.EXPEDITIONS:
        return table.replace(Moved("move", seat, card, zone=zone), scope.seat)
    board = b.look(table)
    if b.key_of(zone) == "reserve" and "fleeting" in card.marks:
        zone = f"discard.{card.owner}"  # 2.4.6.d
    left = board.expeditions(card)
    joined = () if zone not in b.BESIDE else (zone, b.BESIDE[zone])[: len(left)]
    event = Moved("move", seat, board.last_known(card), zone=zone, left=left, joined=joined, giants=board.giants)
    return table.replace(event, scope.seat)


def _carry_out(scope: Scope, event: Moved, how: str, depth: int, seasoned: list[int]) -> Moved:
    table, card, key = scope.table, event.card, b.key_of(event.zone)
    assert card is not None
    if card.zone in b.IN_PLAY and event.zone in b.IN_PLAY:
        return replace(event, after=table.move(card, event.zone))
    if not card.serial:
        table.remove(card)
        after = None
    else:
        kept = card.counters if key in ("reserve", b.LIMBO, "landmarks", *b.SIDES) else {}  # 2.5.k
        if card.zone in b.IN_PLAY:
            kept = {name: n for name, n in kept.items() if name == "boost" and card.id in seasoned}
        controller: dict[str, Any] = {"controller": event.seat} if key == b.LIMBO else {}
        tapped = key == "mana" and how != "ready"
        after = table.move(card, event.zone, depth=depth, counters=kept, marks=(), tapped=tapped, **controller)
    scope.note_move(card, after or card)
    if after and table.state.sees(None, after):
        card = card._replace(shown_to=(EVERYONE,))  # The log may name it as the source of its reactions.
    return replace(event, card=card, after=after, zone=event.zone if after else "gone")


def _update_waiting(table: RefereedTable, events: list[Moved], how: str) -> None:
    """Tell waiting reactions how their card last was (2.1.h), and where it went if it scouted (7.4.5.e)."""
    for event in events:
        if event.card and not table.current(event.card):
            follows = {"me": event.after} if how == "scout" and event.after else {}
            table.state.waiting = tuple(
                each._replace(source=event.card, bound={**each.bound, **follows})
                if each.source.id == event.card.id
                else each
                for each in table.state.waiting
            )


def _log_moves(scope: Scope, events: list[Moved], how: str) -> None:
    table = scope.table
    if table.quiet or table.replaying or how == "play":
        return
    groups: dict[tuple[str, int | None, str], list[Glimpse]] = {}
    for event in events:
        assert event.card is not None
        seers = table.state.seers(event.card) | (table.state.seers(event.after) if event.after else frozenset())
        own = how in ("sacrifice", "rest", "clean up") or b.key_of(event.card.zone) in ("hand", "deck", b.LIMBO)
        seat = event.card.controller if own else event.seat
        groups.setdefault((_verb(event, how), seat, event.zone), []).append(Glimpse(event.card.face, seers))
    for (verb, seat, zone), cards in groups.items():
        cite = _CITES.get(verb) or _CITES.get(how, "")
        table.log(_SENT[verb], seat, cards=cards, zone=table.zone_name(zone), cite=cite)


def _verb(event: Moved, how: str) -> str:
    key = b.key_of(event.zone)
    if how in ("sacrifice", "clean up") and key in ("discard", "gone") and event.card and event.card.zone in b.IN_PLAY:
        return "sacrifice"
    return how if how in ("draw", "resupply") else key if key in _SENT else ""


def _trigger_self_move(table: RefereedTable, event: Moved) -> None:
    if event.card and event.after:
        for ability in b.definition(event.card).abilities:
            if isinstance(ability, v.Reaction) and is_self_move(ability.trigger):
                table.trigger(event.card, triggers_of(ability), event)


def announce_arrivals(table: RefereedTable, cards: Sequence[Card]) -> None:
    if giants := [card.id for card in cards if card.id in b.look(table).giants]:
        table.remember("giants", [*table.state.notes["giants"], *giants])
    for card in cards:
        table.emit(Arrived("j", card=card))


def top_cards(table: RefereedTable, seat: int, count: int) -> list[Card]:
    """Return the deck's top cards, first shuffling the discard pile under it if it is too short (3.2.2.d)."""
    state, deck = table.state, f"deck.{seat}"
    if len(state.zones[deck]) < count and state.zones[f"discard.{seat}"]:
        above, state.zones[deck] = state.zones[deck], ()
        table.shuffle_into_deck(seat, "discard")
        state.zones[deck] += above
        table.log(_RESHUFFLES, seat, cite="3.2.2.d")
    return table.top(deck, count)


def draw(scope: Scope, cards: Sequence[Card]) -> bool:
    if cards:
        seat = cards[0].owner
        move(scope, [(card, f"hand.{seat}") for card in cards], "draw")
        scope.table.emit(Acted("draw", seat))
        note_gift(scope.table, seat, v.Draw(len(cards)))
    return bool(cards)


def resupply(scope: Scope, exhausted: bool) -> list[Card]:
    table, seat = scope.table, scope.actor
    if table.replace(Acted("resupply", seat), seat) is None:
        return []
    cards = move(scope, [(card, f"reserve.{seat}") for card in top_cards(table, seat, 1)], "resupply")
    if cards:
        table.emit(Acted("resupply", seat))
        note_gift(table, seat, v.Resupply(exhausted))
    if exhausted:
        set_status(scope, cards, "exhausted", True)
    return cards


def note_gift(table: RefereedTable, receiver: int, gift: v.Effect) -> None:
    giver = table.state.priority
    if table.state.phase == "afternoon" and receiver != giver:
        table.emit(Acted("gift", giver, details=(b.encode((gift,)),)))


def create(scope: Scope, token: v.Definition, zones: Sequence[str]) -> list[Card]:
    table = scope.table
    before, giants = table.abilities(), b.look(table).giants
    room = MOST_TOKENS - sum(not card.serial for card in table.state.cards.values())
    cards = [table.put(token_face(token), b.seat_of(zone), zone) for zone in zones[:room]]
    board = b.look(table)
    for zone in dict.fromkeys(card.zone for card in cards):
        here = [card for card in cards if card.zone == zone]
        table.count_resolved(here[0])
        table.log(_CREATES, scope.actor, cards=here, zone=table.zone_name(zone), cite="7.3.4")
        side: v.Expeditions | v.Place = v.Place("landmarks", "you")
        if zone in b.BESIDE:
            side = v.Expeditions("hero" if b.key_of(zone) == b.SIDES[0] else "companion", "you")
        note_gift(table, b.seat_of(zone), v.Create(token, len(here), side))
    arrivals = [
        Moved("move", scope.actor, c._replace(zone="gone"), c, c.zone, joined=board.expeditions(c), giants=giants)
        for c in cards
    ]
    emit_all(table, arrivals, before)
    emit_all(table, [Handled("create", scope.actor, card, card) for card in cards], before)
    announce_arrivals(table, cards)
    return cards


def can_change_status(scope: Scope, card: Card, status: str, on: bool) -> bool:
    if status == "exhausted":
        return card.tapped != on and b.key_of(card.zone) in _WITH_STATUSES
    if b.key_of(card.zone) not in ("reserve", b.LIMBO, *b.SIDES) or status == "boosted":
        return False
    return (status in card.marks) != on or (on and bool(scope.board.keyword(card, f"regains {status}")))


def set_status(scope: Scope, cards: Sequence[Card], status: str, on: bool) -> bool:
    table = scope.table
    able = [card for card in cards if can_change_status(scope, card, status, on)]
    if status == "exhausted":
        before = table.abilities()
        changed = [table.change(card, tapped=on) for card in able]
        if changed:
            table.log(EXHAUSTS if on else READIES, scope.actor, cards=changed)
        emit_all(table, [Handled("exhaust", scope.actor, card, card) for card in changed if on], before)
        return bool(able)
    events = []
    for card in able:
        event = Gained("gain", scope.actor, card, details=(status,))
        if not on or table.replace(event, scope.seat):
            events.append(replace(event, after=table.set_mark(card, status, on)))
            table.log(_GAINS if on else _LOSES, card=card, what=w.NAMES[status], cite="7.3.13" if on else "7.3.15")
    if on:
        emit_all(table, events)
    return bool(able)


def add_counters(scope: Scope, gains: Iterable[tuple[Card, str, int]]) -> bool:
    table = scope.table
    before, board = table.abilities(), b.look(table)
    able = [
        (card, name, room)
        for card, name, count in gains
        if (room := min(count, _MOST_COUNTERS - card.counters.get(name, 0))) > 0
        and b.key_of(card.zone) in _WITH_STATUSES
        and not board.keyword(card, "no counters")
    ]
    events = []
    for card, name, count in able:
        after = table.add_counter(card, name, count)
        table.log(_GAINS, card=card, what=w.counters(count, name), cite="7.3.12")
        events.append(Gained("gain", scope.actor, card, after, details=(name,), amount=count))
    emit_all(table, events, before)
    return bool(able)


def remove_counters(table: RefereedTable, card: Card, name: str, count: int) -> int:
    count = min(count, table.state.cards[card.id].counters.get(name, 0))
    if count:
        table.add_counter(card, name, -count)
        table.log(_LOSES, card=card, what=w.counters(count, name), cite="2.5.g")
    return count


def pay(table: RefereedTable, seat: int, mana: int) -> None:
    for orb in b.ready_orbs(table.state, seat)[:mana]:
        table.change(orb, tapped=True)


def move_forward(table: RefereedTable, seat: int, moves: dict[str, tuple[str, ...]]) -> list[str]:
    """Move Expeditions at once, each for the terrains that it has won, or for none, and return those that moved.

    `seat` orders the replacements (6.2.h).
    """
    state, events = table.state, []
    for zone, terrains in moves.items():
        board = b.look(table)
        held = board.open_terrains(zone) is not None or (state.phase == "dusk" and board.is_defended(zone))
        if b.in_arena(state) or b.advance_of(state, zone) == b.LAST_REGION or (held and not terrains):
            table.log(_HELD, zone=table.zone_name(zone), cite="7.3.17")
        elif event := table.replace(Travelled("advance", zone=zone, details=terrains, amount=1), seat):
            events.append(event)
    for event in events:
        regions = min(event.amount, b.LAST_REGION - b.advance_of(state, event.zone))
        table.add_count(b.seat_of(event.zone), b.key_of(event.zone), regions)
        table.log(_FORWARD, zone=table.zone_name(event.zone), n=regions, cite="4.2.4" if event.details else "7.3.17")
        state.notes["turn"].setdefault("moved", []).append(event.zone)
    reveal_tumults(table)
    emit_all(table, events)
    return [event.zone for event in events]


def move_backward(table: RefereedTable, zones: Sequence[str]) -> list[str]:
    moved = [zone for zone in zones if b.advance_of(table.state, zone) and not b.in_arena(table.state)]
    for zone in moved:
        table.add_count(b.seat_of(zone), b.key_of(zone), -1)
        table.log(_BACKWARD, zone=table.zone_name(zone), n=1, cite="7.3.16")
    return moved


def reveal_tumults(table: RefereedTable) -> None:
    """Turn up every Tumult that an Expedition has reached (7.3.17.b)."""
    state = table.state
    for tumult in list(state.notes["face_down"]):
        needed = {b.SIDES[0]: 2 * tumult + 1, b.SIDES[1]: b.LAST_REGION - 2 * tumult - 2}
        if any(b.advance_of(state, zone) >= needed[b.key_of(zone)] for zone in b.EXPEDITIONS):
            table.remember("face_down", [other for other in state.notes["face_down"] if other != tumult])
            table.mark_seen(b.SEATS)
            first, second = map(w.terrains, state.notes["regions"][2 * tumult + 1 : 2 * tumult + 3])
            table.log(_TUMULT, kind="reveal", first=first, second=second, cite="7.3.17.b")


def can_pass(table: RefereedTable, seat: int) -> bool:
    return table.state.phase == "afternoon" and seat not in table.state.passed


def pass_turns(table: RefereedTable, seat: int) -> None:
    first = not table.state.passed
    table.state.passed.append(seat)
    table.log(_PASSES, seat, cite="4.2.3.d")
    table.emit(Acted("pass", seat, details=("first",) if first else ()))


def symbol_abilities(table: RefereedTable, card: Card, symbol: str) -> list[tuple[Card, Trigger]]:
    """The card's {J}, {H} or {R} abilities that can activate now, those that it has been given included."""
    event = Arrived(symbol, card=card)
    return [(source, held) for source, held in table.abilities().triggers(event) if held.when(table, source, event)]
