"""Setting up, and the course of a day (section 4). Each daily effect is a step, so reactions resolve between them."""

from collections.abc import Callable, Sequence

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import actions
from engine.games.altered.referee import board as b
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.events import Began, Moved, Travelled
from engine.games.altered.referee.faces import ORB
from engine.games.altered.referee.scope import Scope
from engine.referee.state import Reaction
from engine.referee.table import RefereedTable
from engine.table import steps
from engine.table.state import Card
from engine.text import Text

_FIRST_MANA = Text("Choose three cards to put in your Mana.", "Choisissez trois cartes à placer dans votre Mana.")
_EXPAND = Text("You may put a card in your Mana.", "Vous pouvez placer une carte dans votre Mana.")
_NO_MANA = Text("{who} adds no Mana.", "{who} n’ajoute pas de Mana.")
_KEEP = Text("Choose an exhausted card to keep as an extra.", "Choisissez une carte épuisée à garder en plus.")
_EXCESS = {
    "reserve": Text(
        "Your Reserve is over its limit. Choose {n} to discard.",
        "Votre Réserve a trop de cartes. Choisissez-en {n} à défausser.",
    ),
    "landmarks": Text(
        "You have too many Landmarks. Choose {n} to sacrifice.",
        "Vous avez trop de Repères. Choisissez-en {n} à sacrifier.",
    ),
}
_PHASE = Text.same("{phase}.")
_TOTALS = Text("{zone}: {totals}.", "{zone} : {totals}.")
_STAYS = Text("Stays at Rest: {cards}.", "Reste en jeu au Repos : {cards}.")
_MET = Text("{who}’s Expeditions have met.", "Les Expéditions de {who} se sont rejointes.")
_TO_ARENA = Text("Both arrive together: the Arena decides.", "Les deux arrivent ensemble : l’Arène les départagera.")
_ARENA_WON = Text("{who} wins in the Arena.", "{who} l’emporte dans l’Arène.")
_ARENA_TIED = Text("The Arena is tied: another day is played.", "Égalité dans l’Arène : on joue un jour de plus.")


def rules_scope(table: RefereedTable, seat: int) -> Scope:
    """Make a scope for what a player does by the rules, and not by a card."""
    return Scope(table, Card(0, 0, ORB, seat, seat, "gone"))


def lay_out(table: RefereedTable, regions: list[list[str]], face_down: list[int]) -> None:
    table.state.notes.update(turn={}, played=[0, 0], markers=[], giants=[], face_down=face_down)
    table.remember("regions", regions)


def random_tumults(shuffled: Callable[[list[list[str]]], list[list[str]]], alone: Sequence[str]) -> list[list[str]]:
    """Lay out Tumults. Each has one terrain on one half, and the two others on the other (1.1.7.f)."""
    order = shuffled([[terrain] for terrain in alone])
    return [half for one in order for half in shuffled([one, [other for other in v.TERRAINS if other not in one]])]


def _in_order(table: RefereedTable) -> tuple[int, int]:
    return table.state.active, 1 - table.state.active


def begin(table: RefereedTable) -> None:
    lay_out(table, [list(v.TERRAINS), *random_tumults(table.shuffled, v.TERRAINS), list(v.TERRAINS)], [0, 1, 2])
    steps.draw_starter(table)
    steps.shuffle_decks(table)
    table.state.active = table.state.priority = table.state.order[0]
    for seat in _in_order(table):
        table.draw(seat, 6)
    table.emit(Began("begin"))
    table.then("first mana")


def _first_mana(table: RefereedTable) -> None:
    hands = [(seat, table.state.within("hand", seat)) for seat in _in_order(table)]
    chosen = [card for seat, hand in hands for card in table.choose_cards(seat, _FIRST_MANA, hand, 3, 3)]
    actions.move(rules_scope(table, 0), [(card, f"mana.{card.owner}") for card in chosen], "ready")
    table.begin_turn(table.state.active)
    table.then("noon")


def _enter(table: RefereedTable, phase: str) -> None:
    table.state.phase, table.state.priority = phase, table.state.active
    table.remember("played", [0, 0])
    table.log(_PHASE, kind="phase", phase=table.setup.phases[phase].name)
    table.emit(Began(phase))


def _morning(table: RefereedTable) -> None:
    table.end_of_position()
    table.begin_turn(1 - table.state.active)
    _enter(table, "morning")
    board = b.look(table)
    tired = [card for card in table.state.in_play() if card.tapped and not board.keyword(card, "stays exhausted")]
    for card in tired:
        table.change(card, tapped=False)
    for seat in _in_order(table):
        count = 2 + b.look(table).rule("morning draw", seat)
        actions.draw(rules_scope(table, seat), actions.top_cards(table, seat, count))
    for seat in _in_order(table):
        table.then("expand", seat=seat)
    table.then("noon")


def _expand(table: RefereedTable, seat: int) -> None:
    if b.look(table).rule("mana from deck", seat):
        cards = actions.top_cards(table, seat, 1)
    else:
        cards = table.choose_cards(seat, _EXPAND, table.state.within("hand", seat), 0, 1)
    if not actions.move(rules_scope(table, seat), [(card, f"mana.{seat}") for card in cards], "ready"):
        table.log(_NO_MANA, seat)


def _noon(table: RefereedTable) -> None:
    _enter(table, "noon")
    table.then("afternoon")


def _afternoon(table: RefereedTable) -> None:
    table.state.passed = []
    _enter(table, "afternoon")


def _after_move(table: RefereedTable) -> None:
    """End the turn if the move did, and the Afternoon once both players have passed (4.2.3.e)."""
    state = table.state
    if not state.notes.pop("turn ends", False) and state.priority not in state.passed:
        return
    table.expire("turn")
    table.remember("played", [0, 0])
    waiting = [seat for seat in (1 - state.priority, state.priority) if seat not in state.passed]
    if waiting:
        state.priority = waiting[0]
    else:
        table.expire("afternoon")
        _enter(table, "dusk")
        table.then("progress")


def _progress(table: RefereedTable) -> None:
    board = b.look(table)
    if b.in_arena(table.state):
        _fight(table, board)
    else:
        for zone in b.EXPEDITIONS if not table.quiet else ():
            if board.characters(zone):
                table.log(_TOTALS, zone=table.zone_name(zone), totals=w.totals(board.totals(zone)), cite="4.2.4.b")
        zones = [f"{side}.{seat}" for seat in _in_order(table) for side in b.SIDES]
        winners = {zone: won for zone in zones if (won := board.winning_terrains(zone))}
        moved = actions.move_forward(table, table.state.active, winners)
        failed = table.state.notes["turn"]["failed"] = [zone for zone in zones if zone not in moved]
        actions.emit_all(table, [Travelled("fail", zone=zone) for zone in failed])
    table.then("night")


def arena_lead(board: b.Board) -> int:
    """How many more of the Arena's terrains seat 0 wins than seat 1 (4.3.e)."""
    ours, theirs = board.totals(*b.EXPEDITIONS[:2]), board.totals(*b.EXPEDITIONS[2:])
    return sum((ours[t] > theirs[t]) - (ours[t] < theirs[t]) for t in board.regions[0])


def _fight(table: RefereedTable, board: b.Board) -> None:
    for seat in b.SEATS:
        totals = board.totals(*(f"{side}.{seat}" for side in b.SIDES))
        table.log(_TOTALS, zone=table.state.name(seat), totals=w.totals(totals), cite="4.3.e")
    if lead := arena_lead(board):
        table.end_game(int(lead < 0), _ARENA_WON.format(who=table.state.name(int(lead < 0))))
    table.log(_ARENA_TIED, kind="result", cite="4.3.e")


def _night(table: RefereedTable) -> None:
    _enter(table, "night")
    for step in ("rest", "clean up", "check victory"):
        table.then(step)


def stays_at_rest(board: b.Board, card: Card) -> bool:
    if "anchored" in card.marks or "asleep" in card.marks or board.keyword(card, "eternal"):
        return True
    return b.definition(card).kind == "gear" and card.zone not in board.state.notes["turn"].get("moved", ())


def _rest(table: RefereedTable) -> None:
    state, board = table.state, b.look(table)
    cards = b.cards_in(state, b.EXPEDITIONS)
    staying = [card for card in cards if stays_at_rest(board, card)]
    trips = [(card, f"reserve.{card.owner}") for card in cards if card not in staying]
    actions.move(rules_scope(table, state.active), trips, "rest")
    if staying:
        table.log(_STAYS, cards=staying, cite="4.2.5.b")
    for card in state.in_play():  # The Reserve too, where a Scout can gain a status (2.4.2, 2.4.3).
        if "anchored" in card.marks or "asleep" in card.marks:
            table.change(card, marks=tuple(mark for mark in card.marks if mark not in ("anchored", "asleep")))
    for zone in b.EXPEDITIONS:
        state.seats[b.seat_of(zone)].counters.pop(b.ascended_key(zone), None)
    state.notes["turn"]["rested"] = True
    for lasting in state.lasting:
        if lasting.until == "rest":
            label = w.summary(b.decode(lasting.effect))
            table.add_reaction(Reaction(lasting.source, lasting.seat, lasting.effect, lasting.bound, label))
    table.expire("rest")


def limit(board: b.Board, seat: int, key: str) -> int:
    heroes = board.state.within("hero", seat)
    printed = b.definition(heroes[0]).limits[key == "landmarks"] if heroes else 2
    return max(0, printed + (board.rule("reserve limit", seat) if key == "reserve" else 0))


def _clean_up(table: RefereedTable) -> None:
    board, excess = b.look(table), list[Card]()
    for seat in _in_order(table):
        for key in ("reserve", "landmarks"):
            cards = [card for card in table.state.within(key, seat) if not board.keyword(card, "uncounted")]
            most = limit(board, seat, key)
            if key == "reserve" and len(cards) > most and (extra := board.rule("keep exhausted", seat)):
                tired = [card for card in cards if card.tapped]
                if len(cards) - min(extra, len(tired)) <= most:
                    continue
                kept = table.choose_cards(seat, _KEEP, tired, extra, extra)
                cards = [card for card in cards if card not in kept]
            if (count := len(cards) - most) > 0:
                excess += table.choose_cards(seat, _EXCESS[key].format(n=count), cards, count, count)
    actions.move(rules_scope(table, table.state.active), [(c, f"discard.{c.owner}") for c in excess], "clean up")


def _check_victory(table: RefereedTable) -> None:
    state = table.state
    table.expire("day")
    distances = [b.distance(state, seat) for seat in b.SEATS]
    if not b.in_arena(state) and max(distances) >= b.LAST_REGION:
        if distances[0] != distances[1]:
            winner = distances.index(max(distances))
            table.end_game(winner, _MET.format(who=state.name(winner)))
        open_arena(table)
        table.log(_TO_ARENA, kind="result", cite="4.3")
    table.then("morning")


def open_arena(table: RefereedTable) -> None:
    table.state.notes.update(arena=True, markers=[], face_down=[])
    table.remember("regions", [list(v.TERRAINS)])


def check_state(table: RefereedTable) -> None:
    """Turn up Tumults that a judge has moved to, and let new Gigantic cards join their other Expedition (7.4.4.n)."""
    state = table.state
    if "giants" not in state.notes:
        return
    actions.reveal_tumults(table)
    giants, before = b.look(table).giants, frozenset(state.notes["giants"])
    if giants != before:
        table.remember("giants", sorted(giants))
        for card in [state.cards[card] for card in sorted(giants - before)]:
            both = (card.zone, b.BESIDE[card.zone])
            table.emit(Moved("move", None, card, card, card.zone, left=both[:1], joined=both, giants=before))


STEPS: dict[str, Callable[..., None]] = {
    "first mana": _first_mana,
    "morning": _morning,
    "expand": _expand,
    "noon": _noon,
    "afternoon": _afternoon,
    "after move": _after_move,
    "progress": _progress,
    "night": _night,
    "rest": _rest,
    "clean up": _clean_up,
    "check victory": _check_victory,
}
