"""The opening hand (103.4): declared in turn order, taken together."""

from engine.table import steps
from engine.table.forms import Answer, form, option, pick
from engine.table.log import count_cards
from engine.table.table import Table
from engine.text import Text


def deal(table: Table) -> None:
    table.state.notes["mulligans"] = [{"taken": 0, "said": ""} for _ in table.setup.seats]
    for seat in table.state.alive():
        _draw_hand(table, seat)


def declare(table: Table) -> None:
    state = table.state
    hands = state.notes["mulligans"]
    if all(hands[seat]["said"] for seat in state.alive()):
        for seat in state.alive():
            if hands[seat]["said"] == "mulligan":
                _take(table, seat)
    if state.prompts:
        return
    for seat in state.alive():
        if not hands[seat]["said"]:
            size = count_cards(len(state.within("hand", seat)))
            text = Text("Your opening hand: {size}.", "Votre main de départ : {size}.").format(size=size)
            options = [option("keep", steps.KEEP)]
            if state.within("hand", seat):
                options.append(option("mulligan", Text("Take a mulligan", "Faire un mulligan")))
            table.ask(seat, form("mulligan", text, options))
            return


def answer(table: Table, seat: int, given: Answer) -> None:
    table.state.notes["mulligans"][seat]["said"] = given.option
    takes = Text("{who} takes a mulligan.", "{who} fait un mulligan.")
    table.log(steps.KEEPS if given.option == "keep" else takes, seat)


def answer_bottom(table: Table, seat: int, given: Answer) -> None:
    text = Text(
        "{who} puts {cards} on the bottom of their library.", "{who} met {cards} au-dessous de sa bibliothèque."
    )
    table.send(given.cards, f"deck.{seat}", text, seat, depth=len(table.state.cards))


def hand_size(table: Table, seat: int) -> int:
    return max(0, 7 + int(table.state.notes.get(f"hand modifier.{seat}", 0)))


def _draw_hand(table: Table, seat: int) -> None:
    table.draw(seat, min(hand_size(table, seat), len(table.state.within("deck", seat))))


def _take(table: Table, seat: int) -> None:
    hand = table.state.notes["mulligans"][seat]
    hand.update(taken=hand["taken"] + 1, said="")
    table.shuffle_into_deck(seat, "hand")
    _draw_hand(table, seat)
    free = len(table.setup.players) > 2 or table.setup.format == "brawl"  # 103.4c
    owed = min(hand["taken"] - free, len(table.state.within("hand", seat)))
    if owed:
        text = Text("Put {cards} on the bottom of your library.", "Mettez {cards} au-dessous de votre bibliothèque.")
        table.ask(seat, form("bottom", text.format(cards=count_cards(owed)), cards=pick([f"hand.{seat}"], owed, owed)))
