"""Levels, the Havre Sac and the ways to win (103, 306, 307, 902)."""

from engine.games.wakfu.table.opening import HERO_VALUES, find
from engine.table import endings, steps
from engine.table.forms import Answer, form, number
from engine.table.parts import Verdict
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text, join

WINNING_XP = 18


def takes_room(card: Card) -> bool:
    """Heroes, Allies and Salles do (504.3), and so does a card of unknown type."""
    return card.host is None and (card.role == "hero" or card.kind in ("ally", "room", ""))


def occupancy(state: State, seat: int) -> int:
    return sum(map(takes_room, state.within("bag", seat)))


def team_xp(state: State, seat: int) -> int:
    """A fallen Hero's XP still counts (902.2b)."""
    return sum(state.count(mate, "xp") for mate in state.setup.team(seat))


def settle(table: Table) -> None:
    state = table.state
    alive = state.alive()
    if len(table.setup.players) == 2 and all(state.count(seat, "pv") <= 0 for seat in alive):  # 103.3
        for seat in alive:
            table.set_count(seat, "pv", 1)
        table.log(
            Text(
                "Both Heroes fall together, so both stay at 1 PV.",
                "Les deux Héros tombent ensemble : ils restent à 1 PV.",
            ),
            kind="result",
        )
    for seat in alive:
        if state.count(seat, "xp") >= 6 and state.count(seat, "level") < 2 and "level" not in state.seats[seat].by_hand:
            _level_up(table, seat)
        if (
            state.count(seat, "resistance") <= 0
            and (bag := find(state, seat, "bag"))
            and "bag" not in state.seats[seat].by_hand
        ):
            _lose_bag(table, seat, bag)
        if state.notes["turn"].get(f"unlimited.{seat}") or "discard" in state.seats[seat].by_hand:
            table.withdraw("trim:hand", seat)
        else:
            steps.limit_zone(table, seat, "hand", state.count(seat, "pa"))  # 505.3


def answer_level(table: Table, seat: int, given: Answer) -> None:
    steps.announce_values(table, seat, given)
    for key, value in given.values.items():
        table.set_count(seat, key, value)


def verdict(state: State) -> Verdict | None:
    fallen = [seat for seat in state.alive() if _has_fallen(state, seat)]
    if fallen:  # Before XP (103.5).
        reason = Text("{who}’s Hero is destroyed.", "Le Héros de {who} est détruit.")
        return Verdict(tuple(fallen), join((reason.format(who=state.name(seat)) for seat in fallen), " "))
    for seat in state.alive():
        xp = team_xp(state, seat)
        if xp >= WINNING_XP * len(state.setup.team(seat)) and all(
            xp > team_xp(state, r) for r in state.rivals(seat)
        ):  # 103.4
            return endings.won_by(state, seat, Text("{who} wins by Experience.", "Victoire à l’Expérience pour {who}."))
    return None


def _has_fallen(state: State, seat: int) -> bool:
    has_left = bool(state.setup.players[seat].deck.get("hero")) and find(state, seat, "hero") is None
    return has_left or state.count(seat, "pv") <= 0


def _level_up(table: Table, seat: int) -> None:
    """The Hero turns over and keeps its current PV (307.4)."""
    state = table.state
    table.set_count(seat, "level", 2)
    table.log(Text("{who}’s Hero reaches level 2.", "Le Héros de {who} passe au niveau 2."), seat, kind="reveal")
    hero = find(state, seat, "hero")
    printed = table.change(hero, flipped=True).showing.values if hero and hero.face.back else {}
    missing = []
    for key, label in HERO_VALUES.items():
        counter = "max_pv" if key == "pv" else key
        if key in printed:
            table.set_count(seat, counter, printed[key])
        else:
            missing.append(number(counter, label, max(1, min(99, state.count(seat, counter))), 1, 99))
    if missing:
        text = Text(
            "Enter the values printed on your Hero’s level 2 side.",
            "Saisissez les valeurs imprimées sur la face Niveau 2 de votre Héros.",
        )
        table.ask(seat, form("level", text, fields=missing))


def _lose_bag(table: Table, seat: int, bag: Card) -> None:
    """410.7."""
    table.send([bag], f"banished.{seat}", Text("Banished: {cards}.", "Bannissement : {cards}."), seat)
    table.set_count(seat, "size", 0)
    inside = [card for card in table.state.within("bag", seat) if card.host is None]
    rooms = [card for card in inside if card.kind == "room"]
    table.send(rooms, f"discard.{seat}", Text("Destroyed: {cards}.", "Destruction : {cards}."), seat)
    expelled = [card for card in inside if card.kind != "room"]
    table.send(
        expelled, f"world.{seat}", Text("Expelled into the Monde: {cards}.", "Expulsion dans le Monde : {cards}."), seat
    )
