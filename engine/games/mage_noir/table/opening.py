"""Starting health, the Animal and the two opening hands (7.1)."""

from engine.table import steps
from engine.table.forms import Answer, form, option
from engine.table.table import Table
from engine.text import Text

_HANDS = ("first_hand", "second_hand")


def take_seats(table: Table) -> None:
    for seat in table.state.alive():
        table.set_count(seat, "pv", 20)
    steps.choose_starter(table)


def deal_two_hands(table: Table) -> None:
    if not table.once("hands"):
        return
    for seat in table.state.alive():
        animals = [card for card in table.state.within("deck", seat) if card.face.kind == "animal"]
        table.send(
            animals[:1], f"animal.{seat}", Text("{who} sets their Animal aside.", "{who} met son Animal de côté."), seat
        )
        table.shuffle(f"deck.{seat}")
        for hand in _HANDS:
            for card in table.top(f"deck.{seat}", 5):
                table.move(card, f"{hand}.{seat}")
        options = [
            option(_HANDS[0], Text("Keep the first", "Garder la première")),
            option(_HANDS[1], Text("Keep the second", "Garder la seconde")),
        ]
        text = Text("Keep one of these two hands.", "Gardez l’une de ces deux mains.")
        table.ask(seat, form("mulligan", text, options, shows=[f"{hand}.{seat}" for hand in _HANDS]))


def keep_hand(table: Table, seat: int, given: Answer) -> None:
    kept = table.state.within(given.option, seat)
    table.send(kept, f"hand.{seat}", Text("{who} keeps {cards}.", "{who} garde {cards}."), seat)
    table.shuffle_into_deck(seat, _HANDS[1 - _HANDS.index(given.option)])
    text = Text("{who} puts their Animal on top of their deck.", "{who} pose son Animal sur le dessus de son deck.")
    table.send(table.state.within("animal", seat), f"deck.{seat}", text, seat)
