"""Channelling, recycling and burning out (416, 430, 431)."""

from engine.games.riftbound.table import battlefields
from engine.table.forms import LIMIT, Answer
from engine.table.table import Table
from engine.text import Text


def channel(table: Table, seat: int, count: int) -> None:
    text = Text("{who} channels {cards}.", "{who} canalise {cards}.")
    table.send(table.top(f"rune_deck.{seat}", count), f"runes.{seat}", text, seat)


def channel_by_hand(table: Table, seat: int, given: Answer) -> None:
    channel(table, seat, given.values["count"])


def recycle(table: Table, seat: int, given: Answer) -> None:
    for card in table.shuffled(given.cards):
        deck = "rune_deck" if card.role == "rune" else "deck"
        table.send(
            [card], f"{deck}.{card.owner}", Text("{who} recycles {cards}.", "{who} recycle {cards}."), seat, depth=LIMIT
        )


def answer_burn_out(table: Table, seat: int, given: Answer) -> None:
    burn_out(table, seat, int(given.option), given.form["missing"])


def burn_out(table: Table, seat: int, rival: int, missing: int) -> None:
    """431.2, again and again while the deck stays empty (431.3)."""
    state = table.state
    table.shuffle_into_deck(seat, "discard")
    gain = 1
    if not state.within("deck", seat):
        best = max((state.count(other, "points") for other in state.rivals(rival)), default=0)
        gain = max(1, max(battlefields.target(table.setup), best + 1) - state.count(rival, "points"))
    text = Text("{who} burns out. Score of {name}: {n}.", "{who} s’exténue. Score de {name} : {n}.")
    table.log(text, seat, kind="reveal", name=state.name(rival), n=table.add_count(rival, "points", gain))
    if state.within("deck", seat):
        table.draw(seat, missing)
