"""The verbs of the vocabulary that pay, take and move Mana. An empty `element` means any."""

from collections import Counter
from collections.abc import Mapping

from engine.games.mage_noir.referee import board, mana, zones
from engine.games.mage_noir.referee.script import Node, Number, Run, asking, op
from engine.games.mage_noir.referee.terms import SELF, YOU
from engine.games.mage_noir.table.mana import ELEMENTS, name_mana
from engine.table.state import Card
from engine.text import Text

_WHICH = Text("Which Mana do you use?", "Quelle Mana utilisez-vous ?")
_WHICH_MOVES = Text("Which Mana leaves {card}?", "Quelle Mana quitte {card} ?")
_PAY = Text("Pay {mana}", "Payer {mana}")
_DO_NOT_PAY = Text("Do not pay", "Ne pas payer")
_HOW_MUCH = Text("How much Mana do you move from {card}?", "Combien de Mana déplacez-vous depuis {card} ?")


@op
def pay(run: Run, n: Number, element: str = "", who: Node = YOU) -> bool:
    """Pay as much as the player can, and return whether it was all paid."""
    seat, price = run.player(who), run.count(n)
    paid = mana.choose_mana(run.table, seat, _WHICH, mana.reserve(run.table, seat, element), price)
    mana.pay(run.table, seat, paid)
    return paid.total() == price


@op
def may_pay(run: Run, n: Number, element: str, question: Mapping[str, str], also: str = "") -> bool:
    """Offer to pay `n` Mana of the elements listed, and as many of the element `also`."""
    held, price = mana.reserve(run.table, run.seat), run.count(n)
    ways = [way + Counter({also: price} if also else {}) for way in mana.parts(mana.only(held, element), price)]
    ways = [way for way in ways if way <= held]
    labels = {at: _PAY.format(mana=name_mana(way)) for at, way in enumerate(ways)} | {len(ways): _DO_NOT_PAY}
    answer = run.table.choose_one(run.seat, Text.from_json(question).format(card=run.card.face.name), labels)
    if answer < len(ways):
        mana.pay(run.table, run.seat, ways[answer])
    return answer < len(ways)


TO_KEEP = Text("Do you pay to keep {card}?", "Payez-vous pour garder {card} ?").to_json()
FOR_EFFECT = Text("Do you pay for the effect of {card}?", "Payez-vous pour l’effet de {card} ?").to_json()


@asking("Choose the Permanent whose cost you pay.", "Choisissez le Permanent dont vous payez le coût.")
def pay_to_destroy(run: Run, what: Node) -> None:
    for card in run.cards(what):
        cost = Counter[str](board.script(card)["cost"])
        if cost <= mana.reserve(run.table, run.seat) and run.table.current(card):
            mana.pay(run.table, run.seat, cost)
            zones.discard(run.table, [card])


@op
def take(run: Run, n: Number, element: str, *, up_to: bool = False) -> None:
    """Take Mana from the Available Ether."""
    mana.take_from_ether(run.table, run.seat, element, run.count(n), up_to=up_to)


@op
def conjure(run: Run, n: Number, element: str = "") -> None:
    """Move Mana from the Infinite Ether to your reserve."""
    text, total = Text("Take a Mana, {n} of {total}.", "Prenez une Mana, {n} sur {total}."), run.count(n)
    taken = Counter(
        element or run.table.choose_one(run.seat, text.format(n=at + 1, total=total), ELEMENTS) for at in range(total)
    )
    mana.receive(run.table, run.seat, mana.create(run.table, taken))


@op
def grow(run: Run, n: Number, element: str) -> None:
    """Lock Mana from the Infinite Ether under this card."""
    for card in run.cards(SELF):
        mana.lock(run.table, card, mana.create(run.table, +Counter({element: run.count(n)})))


@op
def release(run: Run, n: Number | None, element: str = "", under: Node = SELF) -> None:
    """Release `n` Mana from each card, or all of it if `n` is None."""
    for card in run.cards(under):
        held = mana.locked(card, element)
        text = _WHICH_MOVES.format(card=card.face.name)
        count = held.total() if n is None else run.count(n)
        mana.release(run.table, card, mana.choose_mana(run.table, run.seat, text, held, count))


@op
def release_beyond(run: Run, n: Number) -> None:
    held, text = mana.locked(run.now), _WHICH_MOVES.format(card=run.card.face.name)
    mana.release(run.table, run.now, mana.choose_mana(run.table, run.seat, text, held, held.total() - run.count(n)))


@asking("Choose the card under which the Mana goes.", "Choisissez la carte sous laquelle va la Mana.")
def lock_from_reserve(run: Run, n: Number, element: str, under: Node) -> None:
    table = run.table
    if mana.reserve(table, run.seat, element):
        for card in run.cards(under):
            chosen = mana.choose_mana(table, run.seat, _WHICH, mana.reserve(table, run.seat, element), run.count(n))
            mana.lock(table, card, mana.spend(table, run.seat, chosen))


@asking("Choose the card under which the Mana goes.", "Choisissez la carte sous laquelle va la Mana.")
def move_mana(run: Run, n: Number | None, element: str, source: Node, under: Node) -> None:
    """Move `n` Mana from under one card to under another, or all of it if `n` is None."""
    for giver in run.cards(source):
        held = mana.locked(giver, element)
        for card in run.cards(under)[:1] if held else ():
            moved = held if n is None else Counter({element: min(run.count(n), held.total())})
            mana.lock(run.table, card, mana.unlock(run.table, giver, +moved))


@op
def absorb(run: Run, element: str, among: Node) -> None:
    """Move any amount from under other cards to under this one."""
    for card in run.cards(among) if run.cards(SELF) else ():
        text = _HOW_MUCH.format(card=card.face.name)
        moved = +Counter({element: run.table.choose_number(run.seat, text, 0, mana.locked(card)[element])})
        mana.lock(run.table, run.card, mana.unlock(run.table, card, moved))


@op
def distribute(run: Run, among: Node) -> None:
    """Share the Mana under this card between some cards and your reserve."""
    table, seat, others = run.table, run.seat, run.cards(among)
    text = Text(
        "Choose the cards that receive some of the Mana. The rest goes to your reserve.",
        "Choisissez les cartes qui reçoivent de la Mana. Le reste va dans votre réserve.",
    )
    receivers = table.choose_cards(seat, text, others, 0, mana.locked(run.now).total())
    for at, card in enumerate(receivers):
        held = mana.locked(run.now)
        text = Text("How much Mana goes under {card}?", "Combien de Mana va sous {card} ?").format(card=card.face.name)
        count = table.choose_number(seat, text, 1, held.total() - (len(receivers) - at - 1))
        mana.lock(table, card, mana.unlock(table, run.now, mana.choose_mana(table, seat, _WHICH, held, count)))
    if rest := mana.locked(run.now):
        mana.receive(table, seat, mana.unlock(table, run.now, rest))


@op
def swappable(run: Run, among: Node) -> list[Card]:
    """The cards that lock a Mana for which your reserve has a different one."""
    held = mana.reserve(run.table, run.seat)
    return [card for card in run.cards(among) if any(a != b for a in mana.locked(card) for b in held)]


@asking("Choose the spell with which you trade.", "Choisissez le sort avec lequel vous échangez.")
def swap_mana(run: Run, under: Node) -> None:
    table, seat = run.table, run.seat
    label = Text("Give {given}, take {taken}", "Donner {given}, prendre {taken}")
    for card in run.cards(under):
        labels = {
            (given, taken): label.format(given=ELEMENTS[given], taken=ELEMENTS[taken])
            for given in mana.reserve(table, seat)
            for taken in mana.locked(card)
            if given != taken
        }
        given, taken = table.choose_one(seat, Text("Which Mana do you trade?", "Quelle Mana échangez-vous ?"), labels)
        mana.lock(table, card, mana.spend(table, seat, Counter([given])))
        mana.receive(table, seat, mana.unlock(table, card, Counter([taken])))
