"""The verbs of the vocabulary that move cards between hands, decks and discard piles."""

from collections import Counter

from engine.games.mage_noir.referee import board, mana, zones
from engine.games.mage_noir.referee.events import PhasedOut
from engine.games.mage_noir.referee.script import Node, Number, Run, asking, op
from engine.games.mage_noir.referee.terms import YOU, matches
from engine.table.state import EVERYONE, Card
from engine.table.steps import DISCARDS
from engine.text import Text

_TAKE = Text("Choose what you take from your deck.", "Choisissez ce que vous prenez dans votre deck.")
_SEARCH = Text("Do you search your deck?", "Cherchez-vous dans votre deck ?")
_ORDER = Text(
    "Order the cards that go under your deck: the last is the bottom card.",
    "Ordonnez les cartes qui vont sous votre deck : la dernière sera tout en dessous.",
)
_LOOKS = Text("{who} looks at {cards}.", "{who} regarde {cards}.")
_UNDER = Text("{who} puts {cards} at the bottom of their deck.", "{who} met {cards} sous son deck.")
_ON_TOP = Text("{who} puts {cards} on top of their deck.", "{who} met {cards} sur son deck.")
_SHUFFLES_IN = Text("{who} shuffles {cards} into their deck.", "{who} mélange {cards} dans son deck.")


@op
def draw(run: Run, n: Number, who: Node = YOU) -> None:
    zones.draw(run.table, run.player(who), run.count(n))


@op
def discard(run: Run, n: Number, who: Node = YOU) -> bool:
    """Discard from the hand, and return whether there were that many cards."""
    wanted = run.count(n)
    return len(zones.choose_discards(run.table, run.player(who), wanted, wanted)) == wanted


@op
def discard_any(run: Run, who: Node) -> None:
    seat = run.player(who)
    zones.choose_discards(run.table, seat, 0, len(run.table.state.zones[f"hand.{seat}"]))


@op
def discard_excess(run: Run) -> None:
    zones.discard_excess(run.table, run.seat)


@op
def discard_top(run: Run, n: Number) -> None:
    run.table.send(run.table.top(f"deck.{run.seat}", run.count(n)), f"discard.{run.seat}", DISCARDS, run.seat)


@asking("Choose the player who is phased out.", "Choisissez le joueur qui est déphasé.")
def phase_out(run: Run, n: Number, who: Node, *, yields_mana: bool = False) -> None:
    """Discard from the bottom of a deck (3.2.8). The cards' costs may be added to the Available Ether."""
    table, seat = run.table, run.player(who)
    count = max(0, table.value("phase_out", run.seat, run.number(n)))
    table.log(Text("{who} is phased out by {n}.", "{who} subit Déphase {n}."), seat, n=count, cite="3.2.8")
    cards = table.send(table.bottom(f"deck.{seat}", count), f"discard.{seat}", DISCARDS, seat)
    if yields_mana:
        costs = sum((Counter(board.script(card)["cost"]) for card in cards), Counter[str]())
        mana.add_to_ether(table, run.seat, mana.create(table, costs))
    table.emit(PhasedOut(seat, run.card, count))


@asking("Choose what returns to its owner’s hand.", "Choisissez ce qui retourne dans la main de son propriétaire.")
def retrieve(run: Run, what: Node) -> None:
    """Return cards from a discard pile to their owner's hand."""
    zones.to_hand(run.table, run.cards(what))


@asking("Choose what is shuffled into the deck.", "Choisissez ce qui est mélangé dans le deck.")
def shuffle_in(run: Run, what: Node, who: Node = YOU) -> None:
    """Shuffle cards of the player's discard pile into their deck."""
    seat = run.player(who)
    run.table.send(run.cards(what), f"deck.{seat}", _SHUFFLES_IN, seat)
    run.table.shuffle(f"deck.{seat}")


@op
def last_discarded(run: Run, n: Number, who: Node) -> list[Card]:
    return run.table.state.within("discard", run.player(who))[::-1][: run.count(n)]


@asking("Choose a player’s discard pile.", "Choisissez la défausse d’un joueur.")
def swap_discards(run: Run, who: Node) -> None:
    table, zone = run.table, f"discard.{run.player(who)}"
    ids = table.state.zones[zone]
    if len(ids) > 1:
        text = Text("Choose the two cards that change places.", "Choisissez les deux cartes qui échangent leur place.")
        first, second = table.choose_cards(run.seat, text, table.state.within(zone), 2, 2)
        table.state.zones[zone] = tuple({first.id: second.id, second.id: first.id}.get(card, card) for card in ids)
        text = Text("{who} swaps {cards} in a discard pile.", "{who} intervertit {cards} dans une défausse.")
        table.log(text, run.seat, cards=[first, second])


@op
def search(run: Run, n: Number, among: Node, to: str = "hand", *, optional: bool = False) -> None:
    """Take cards from your deck and shuffle it. They go `to` your `hand`, on `top`, or into play `blank`."""
    table, seat, deck, count = run.table, run.seat, f"deck.{run.seat}", run.count(n)
    if (to == "hand" and zones.is_hand_closed(table, seat)) or (optional and not table.may(seat, _SEARCH)):
        return
    found = sorted((card for card in table.state.within(deck) if matches(run, among, card)), key=lambda c: c.face.key)
    offered = [card for at, card in enumerate(found) if at < count or found[at - count].face.key != card.face.key]
    taken = table.choose_cards(seat, _TAKE, table.look(seat, offered), count, count, always=bool(offered and count))
    taken = [table.move(card, "stack") for card in table.reveal(seat, taken)]
    table.shuffle(deck)
    table.log(Text("{who} shuffles their deck.", "{who} mélange son deck."), seat, kind="minor")
    if to == "hand":
        zones.to_hand(table, taken)
    elif to == "top":
        table.send(taken, deck, _ON_TOP, seat, shown_to=(EVERYONE,))
    else:
        for card in taken:
            zones.put_in_play(table, card, "blank")


@op
def look(run: Run, end: str, *, takes: Node | None = None) -> None:
    """Look at the `top` or `bottom` card of your deck. If it is one that the effect `takes`, it goes to your hand."""
    table, deck = run.table, f"deck.{run.seat}"
    cards = _look(run, table.top(deck, 1) if end == "top" else table.bottom(deck, 1))
    zones.to_hand(table, table.reveal(run.seat, [card for card in cards if takes and matches(run, takes, card)]))


@op
def scry(run: Run) -> None:
    """Look at your top card, which you may put at the bottom."""
    text = Text("Put {card} at the bottom of your deck?", "Mettre {card} sous votre deck ?")
    for card in _look(run, run.table.top(f"deck.{run.seat}", 1)):
        if run.table.may(run.seat, text.format(card=card.face.name)):
            _put_under(run, [card])


@op
def dig(run: Run, depth: Number, n: Number, among: Node) -> None:
    """Look at your top cards and take up to that many of some kind. The rest go to the bottom."""
    table, seat = run.table, run.seat
    cards = _look(run, table.top(f"deck.{seat}", run.count(depth)))
    able = [card for card in cards if matches(run, among, card) and not zones.is_hand_closed(table, seat)]
    taken = table.choose_cards(seat, _TAKE, able, 0, run.count(n), always=bool(cards))
    rest = [card for card in cards if card not in taken]
    zones.to_hand(table, table.reveal(seat, taken))
    _put_under(run, table.choose_cards(seat, _ORDER, rest, len(rest), len(rest), ordered=True))


def _look(run: Run, cards: list[Card]) -> list[Card]:
    seen = run.table.look(run.seat, cards)
    if seen:
        run.table.log(_LOOKS, run.seat, kind="minor", cards=seen)
    return seen


def _put_under(run: Run, cards: list[Card]) -> None:
    deck = f"deck.{run.seat}"
    run.table.send(cards, deck, _UNDER, run.seat, depth=len(run.table.state.zones[deck]), shown_to=(run.seat,))
