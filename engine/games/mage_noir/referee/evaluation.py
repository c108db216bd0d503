"""How good a position is for the `strong` bot, in points of health. It reads the scripts, so it names no card.

The bot looks one move ahead. So each step towards an effect must gain a little: having the Mana, preparing the spell,
and then channelling or activating it.
"""

from collections import Counter
from collections.abc import Sequence

from engine.games.mage_noir.referee import board, mana
from engine.referee.table import RefereedTable
from engine.table.state import Card

_CARD_IN_HAND = 0.25
_MANA = 0.02
_TURNS_OF_USE = 1.6
_ENDING = 0.005
"""Ending the turn wins a tie, or a trade that costs nothing would be made for ever."""


def evaluate(table: RefereedTable, seat: int) -> float:
    hand = sorted(table.state.within("hand", seat), key=lambda card: (-_worth(card), card.face.key))
    components, wishes = _components(table, seat, hand)
    held, piles = mana.reserve(table, seat), mana.ether(table)
    if table.state.phase == "gather" and table.state.active == seat:
        later = [element for card in table.state.within("deck", seat) for element in board.script(card)["cost"]]
        worse, better = sorted(_funds(held + pile, wishes) + 0.001 * sum(pile[key] for key in later) for pile in piles)
        funds = better + worse / 2  # The other pile may still overtake it.
    else:
        funds = _funds(held, wishes)
    return _standing(table, seat) - _standing(table, 1 - seat) + components + funds + _ENDING * table.stopped


def _standing(table: RefereedTable, seat: int) -> float:
    """What both players can see of one."""
    state = table.state
    health, deck = state.count(seat, "health"), len(state.zones[f"deck.{seat}"])
    total = health - max(0, 8 - health) * 0.4 - max(0, 6 - deck) * 0.8 + 2.5 * board.is_mage_noir(table, seat)
    total += _CARD_IN_HAND * min(7, len(state.zones[f"hand.{seat}"]))
    return total + sum(map(_in_play, board.in_play(table, seat)))


def _in_play(card: Card) -> float:
    """Value a card in play. A spell left waiting counts for little, so that the bot activates it."""
    if "channelled" in card.marks or "blank" in card.marks or board.kind(card) == "ritual":
        return 0.1
    if board.kind(card) == "spell":
        return _worth(card) * (0.1 if "fresh" not in card.marks else 0.8 if board.script(card)["needs"] else 0.5)
    return _TURNS_OF_USE * _worth(card) + 0.3 * board.health(card)


def _worth(card: Card) -> float:
    """Estimate a card's worth from its cost and the components that it needs."""
    printed = board.script(card)
    if printed["kind"] == "spell" and not printed["effects"]:
        return 0
    return float(0.6 + 0.6 * sum(printed["cost"].values()) + 0.9 * sum(printed["needs"].values()))


def _components(table: RefereedTable, seat: int, hand: Sequence[Card]) -> tuple[float, list[Card]]:
    """What the components in play are worth, and the cards of the hand for which Mana is wanted, the best first."""
    needed, users, later = Counter[str](), Counter[str](), Counter[str]()
    for card in hand:
        needed |= board.script(card)["needs"]
        users.update(list(board.script(card)["needs"]))
    for card in table.state.within("deck", seat):
        for word, n in board.script(card)["needs"].items():
            later[word] = max(later[word], n)
    total, supply = 0.0, Counter[str]()
    for card in sorted(board.in_play(table, seat), key=board.is_prepared):
        is_consumed = any(node["event"] == "used" for node in board.text_of(table, card, "on"))
        for word in () if board.kind(card) == "ritual" else board.words(table, card):
            supply[word] += 1
            if supply[word] <= needed[word]:
                value = 1.0 if is_consumed else 1.2 + 0.4 * min(3, users[word])
            else:
                value = 0.7 * (supply[word] <= later[word])
            total += value * (0.6 if board.is_prepared(card) else 1)
    ready = [card for card in hand if Counter(board.script(card)["needs"]) <= supply]
    enabling = [card for card in ready if any(supply[word] < needed[word] for word in board.script(card)["words"])]
    return total, [*enabling, *(card for card in ready if card not in enabling)]


def _funds(held: mana.Mana, wishes: Sequence[Card]) -> float:
    total = _MANA * held.total()
    for card in wishes:
        cost = Counter[str](board.script(card)["cost"])
        total += 0.1 * (cost & held).total() + 0.12 * bool(cost and cost <= held)
        held = held - cost
    return total
