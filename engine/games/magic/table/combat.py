"""Declaring attackers and blockers (508, 509)."""

from engine.table import turns
from engine.table.actions.cards import set_mark
from engine.table.forms import Answer
from engine.table.table import Table
from engine.text import Text

MARKS = ("attacking", "blocking")


def attack(table: Table, seat: int, given: Answer) -> None:
    state = table.state
    rule = Text(
        "Attackers are declared in your declare attackers step.",
        "On attaque pendant son étape de déclaration des attaquants.",
    )
    in_time = seat in turns.active_seats(state) and not state.zones["stack"]
    heeded = state.phase == "main" and any("other:combat" in state.seats[rival].stops for rival in state.rivals(seat))
    if in_time and state.phase in ("main", "combat") and state.priority == seat and not heeded and not state.prompts:
        turns.enter_phase(table, "attackers")  # The usual shortcut, unless an opponent stops at beginning of combat.
    table.require(in_time and state.phase == "attackers", rule)
    table.require(
        not any(card.tapped for card in given.cards),
        Text("A tapped creature cannot attack.", "Une créature engagée ne peut pas attaquer."),
    )
    for card in given.cards:
        set_mark(table, table.change(card, tapped="vigilance" not in card.marks), "attacking")
    table.log(
        Text("{who} attacks with {cards}.", "{who} attaque avec {cards}."), seat, cards=table.glimpse(given.cards)
    )
    turns.open_responses(state, seat)


def block(table: Table, seat: int, given: Answer) -> None:
    state = table.state
    rule = Text(
        "Blockers are declared in the opponent’s declare blockers step.",
        "On bloque pendant l’étape de déclaration des bloqueurs adverse.",
    )
    table.require(state.phase in ("attackers", "blockers") and seat not in turns.active_seats(state), rule)
    table.require(
        not any(card.tapped for card in given.cards),
        Text("A tapped creature cannot block.", "Une créature engagée ne peut pas bloquer."),
    )
    if state.phase == "attackers" and state.priority == seat and not state.zones["stack"]:
        turns.enter_phase(table, "blockers")
    for card in given.cards:
        set_mark(table, card, "blocking")
    table.log(Text("{who} blocks with {cards}.", "{who} bloque avec {cards}."), seat, cards=table.glimpse(given.cards))
