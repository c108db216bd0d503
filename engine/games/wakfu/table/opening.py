"""The Hero, the Havre Sac and the Rollback (102)."""

from engine.table import steps
from engine.table.forms import Answer, form, number, option
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

HERO_VALUES = {"pv": Text.same("PV"), "pa": Text.same("PA"), "pm": Text.same("PM")}
BAG_VALUES = {
    "size": Text("Havre Sac size", "Taille du Havre Sac"),
    "resistance": Text("Havre Sac resistance", "Résistance du Havre Sac"),
}
_USUAL = {"pv": 16, "pa": 6, "pm": 3, "size": 4, "resistance": 15}


def find(state: State, seat: int, role: str) -> Card | None:
    return next((card for card in state.in_play() if card.role == role and card.owner == seat), None)


def read_values(table: Table) -> None:
    if not table.once("values"):
        return
    for seat in table.state.alive():
        missing = []
        for role, labels in (("hero", HERO_VALUES), ("bag", BAG_VALUES)):
            card = find(table.state, seat, role)
            for key, label in labels.items():
                value = card.value(key) if card else None
                if value is None:
                    missing.append(number(key, label, _USUAL[key], 1, 99))
                else:
                    _set_printed(table, seat, key, value)
        if missing:
            text = Text(
                "Enter the values printed on your Hero and Havre Sac.",
                "Saisissez les valeurs imprimées sur votre Héros et votre Havre Sac.",
            )
            table.ask(seat, form("values", text, fields=missing))


def answer_values(table: Table, seat: int, given: Answer) -> None:
    steps.announce_values(table, seat, given)
    for key, value in given.values.items():
        _set_printed(table, seat, key, value)


def deal(table: Table) -> None:
    for seat in table.state.alive():
        table.set_count(seat, "level", 1)
        table.draw(seat, table.state.count(seat, "pa"))


def offer_rollbacks(table: Table) -> None:
    """The first player takes all of theirs first (102.4)."""
    for seat in table.state.alive():
        if not table.state.notes.get(f"kept.{seat}") and table.state.within("hand", seat):
            label = Text("Rollback: draw {n}", "Rollback : piocher {n}").format(n=_next_size(table, seat))
            options = [option("keep", steps.KEEP), option("mulligan", label)]
            table.ask(seat, form("mulligan", Text("Your opening hand.", "Votre main de départ."), options))
            return


def answer_rollback(table: Table, seat: int, given: Answer) -> None:
    notes = table.state.notes
    if given.option == "keep":
        notes[f"kept.{seat}"] = True
        table.log(steps.KEEPS, seat)
        return
    table.log(Text("{who} takes a Rollback.", "{who} effectue un Rollback."), seat)
    table.shuffle_into_deck(seat, "hand")
    table.draw(seat, _next_size(table, seat))
    notes[f"rollbacks.{seat}"] = notes.get(f"rollbacks.{seat}", 0) + 1


def _next_size(table: Table, seat: int) -> int:
    return table.state.count(seat, "pa") - int(table.state.notes.get(f"rollbacks.{seat}", 0))


def _set_printed(table: Table, seat: int, key: str, value: int) -> None:
    table.set_count(seat, key, value)
    if key == "pv":
        table.set_count(seat, "max_pv", value)
