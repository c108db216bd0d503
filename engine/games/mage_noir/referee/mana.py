"""Mana on its way between the reserves, the cards and the two piles of the Available Ether."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations_with_replacement, islice

from engine.games.mage_noir.referee import board
from engine.games.mage_noir.referee.events import Drained, Traded
from engine.games.mage_noir.table.mana import ELEMENTS, PILES, name_mana
from engine.referee.table import RefereedTable
from engine.table import parts as table_parts
from engine.table.state import Card, State
from engine.text import Text

Mana = Counter[str]
_LONGEST_LIST = 12
_HOW_MUCH = Text("{question} How much {element}?", "{question} Combien de Mana {element} ?")
_TWO_PILES = Text("Left: {left}. Right: {right}", "Gauche : {left}. Droite : {right}")
_SHARE_OUT = Text("How does {mana} go to the two piles?", "Comment répartissez-vous {mana} entre les deux piles ?")
_FIRST_PILE = Text(
    "The piles are equal. Which one comes first?", "Les piles sont égales. Par laquelle commencez-vous ?"
)
_TO_PILE = Text("Which Mana goes to this pile? ({pile})", "Quelle Mana va dans cette pile ? ({pile})")
_ADD = Text("Add a Mana, {n} of {total}. ({pile})", "Ajoutez une Mana, {n} sur {total}. ({pile})")
_PILE_WITH = Text("{pile}: {mana}", "{pile} : {mana}")
_IN_ETHER = Text("Ether: {element} ({pile})", "Éther : {element} ({pile})")
_PILE_KEYS = [{element: f"{side}_{element}" for element in ELEMENTS} for side in ("left", "right")]
ETHER_COUNTERS = tuple(
    table_parts.Counter(key, _IN_ETHER.format(pile=pile, element=ELEMENTS[element]), quiet=True)
    for pile, keys in zip(PILES, _PILE_KEYS, strict=True)
    for element, key in keys.items()
)
"""The piles are counters of the first seat, so that a judge can correct them like any other."""


def only(held: Mapping[str, int], elements: str = "") -> Mana:
    """The Mana among some counters: of these elements, or of any."""
    return Counter({key: held[key] for key in elements.split() or ELEMENTS if held.get(key, 0) > 0})


def reserve(table: RefereedTable, seat: int, elements: str = "") -> Mana:
    return only(table.state.seats[seat].counters, elements)


def locked(card: Card, elements: str = "") -> Mana:
    return only(card.counters, elements)


def piles(state: State) -> list[dict[str, int]]:
    counters = state.seats[0].counters
    return [{element: counters[key] for element, key in keys.items() if counters.get(key)} for keys in _PILE_KEYS]


def ether(table: RefereedTable) -> list[Mana]:
    return [Counter(pile) for pile in piles(table.state)]


def parts(pool: Mana, count: int) -> Iterator[Mana]:
    """Every way to take that many Mana."""
    if not count:
        yield Counter()
    elif count <= pool.total():
        key = next(key for key in ELEMENTS if pool[key])
        others = Counter({other: n for other, n in pool.items() if other != key})
        for taken in range(min(count, pool[key]), -1, -1):
            for rest in parts(others, count - taken):
                yield rest + Counter({key: taken})


def choose_mana(table: RefereedTable, seat: int, text: Text, pool: Mana, count: int) -> Mana:
    """That many Mana of the pool, or all of it."""
    count = min(count, pool.total())
    ways = list(islice(parts(pool, count), _LONGEST_LIST + 1))
    if len(ways) <= _LONGEST_LIST:
        return ways[table.choose_one(seat, text, dict(enumerate(map(name_mana, ways))))]
    chosen, left = Counter[str](), pool.total()
    for key, held in only(pool).items():
        left, wanted = left - held, count - chosen.total()
        question = _HOW_MUCH.format(question=text, element=ELEMENTS[key])
        chosen[key] = table.choose_number(seat, question, max(0, wanted - left), min(held, wanted))
    return +chosen


def create(table: RefereedTable, mana: Mana) -> Mana:
    """Take Mana from the Infinite Ether. The running total lets a check find that none was lost."""
    table.remember("created", table.state.notes.get("created", 0) + mana.total())
    return mana


def gain(table: RefereedTable, seat: int, mana: Mana) -> None:
    for key, count in mana.items():
        table.add_count(seat, key, count)


def spend(table: RefereedTable, seat: int, mana: Mana) -> Mana:
    for key, count in mana.items():
        table.add_count(seat, key, -count)
    return mana


def pay(table: RefereedTable, seat: int, mana: Mana) -> None:
    if mana:
        table.log(Text("{who} pays {mana}.", "{who} paie {mana}."), seat, mana=name_mana(mana))
        add_to_ether(table, seat, spend(table, seat, mana))


def lock(table: RefereedTable, card: Card, mana: Mana) -> None:
    for key, count in mana.items():
        table.add_counter(card, key, count)
    if mana:
        text = Text("{mana} is locked under {card}.", "{card} verrouille {mana}.")
        table.log(text, card.controller, kind="minor", mana=name_mana(mana), card=card)


def unlock(table: RefereedTable, card: Card, mana: Mana) -> Mana:
    before = table.state.cards[card.id]
    for key, count in mana.items():
        table.emit(Drained(card := table.add_counter(card, key, -count), before))
        before = card
    return mana


def release(table: RefereedTable, card: Card, mana: Mana, *, ask: bool = True) -> None:
    if mana:
        text = Text("{card} releases {mana}.", "{card} libère {mana}.")
        table.log(text, card.controller, kind="minor", card=card, mana=name_mana(mana), cite="6.5")
        add_to_ether(table, card.controller, unlock(table, card, mana), ask=ask)


def add_to_ether(table: RefereedTable, seat: int, mana: Mana, *, ask: bool = True) -> None:
    """One Mana to each pile in turn, the smaller first. The player chooses their order, unless `ask` is off."""
    if not mana:
        return
    half = (mana.total() + 1) // 2
    firsts, shares = _smaller_piles(table), list(islice(parts(mana, half), _LONGEST_LIST + 1))
    if not ask:
        lefts = [_left_share(firsts[0], Counter(list(only(mana).elements())[::2]), mana)]
    elif len(shares) > _LONGEST_LIST:
        first = _choose_first(table, seat)
        lefts = [_left_share(first, choose_mana(table, seat, _TO_PILE.format(pile=PILES[first]), mana, half), mana)]
    else:
        lefts = [_left_share(first, share, mana) for first in firsts for share in shares]
    left, right = ether(table)
    ends = [[left + share, right + (mana - share)] for share in lefts]
    labels = {
        at: _TWO_PILES.format(left=name_mana(share), right=name_mana(mana - share))
        for at, share in enumerate(lefts)
        if ends[at] not in ends[:at] and ends[at][::-1] not in ends[:at]
    }
    set_ether(table, ends[table.choose_one(seat, _SHARE_OUT.format(mana=name_mana(mana)), labels)])


def take_from_ether(table: RefereedTable, seat: int, element: str, count: int, *, up_to: bool) -> None:
    """Take Mana of one element from either pile, or from both."""
    left, right = ether(table)
    most = min(count, left[element] + right[element])
    labels = {
        (n, total - n): _TWO_PILES.format(left=name_mana({element: n}), right=name_mana({element: total - n}))
        for total in range(most, -1 if up_to else most - 1, -1)
        for n in range(max(0, total - right[element]), min(total, left[element]) + 1)
    }
    text = Text("Which Mana do you take from the Ether?", "Quelle Mana prenez-vous dans l’Éther ?")
    taken = [Counter({element: n}) for n in table.choose_one(seat, text, labels)]
    set_ether(table, [left - taken[0], right - taken[1]])
    receive(table, seat, taken[0] + taken[1])


def receive(table: RefereedTable, seat: int, mana: Mana) -> None:
    gain(table, seat, mana)
    table.log(Text("{who} takes {mana}.", "{who} prend {mana}."), seat, mana=name_mana(mana))


def add_gathered(table: RefereedTable, seat: int) -> None:
    """The first half of the gathering phase: three Mana of any elements, and the Vegetal that a card adds."""
    free, vegetal = max(0, table.value("gathered", seat, 3)), max(0, table.value("gathered_vegetal", seat, 0))
    total, added = free + vegetal, Counter[str]()
    first = _choose_first(table, seat) if total % 2 else _smaller_piles(table)[0]
    for at in range(total):
        pile = (first + at) % 2
        choices = ELEMENTS if vegetal - added["vegetal"] < total - at else {"vegetal": ELEMENTS["vegetal"]}
        key = table.choose_one(seat, _ADD.format(n=at + 1, total=total, pile=PILES[pile]), choices)
        held = ether(table)
        held[pile] += create(table, Counter([key]))
        added[key] += 1
        set_ether(table, held)
        board.end_look_ahead(table)
    text = Text("{who} adds {mana} to the Ether.", "{who} ajoute {mana} à l’Éther.")
    table.log(text, seat, kind="minor", mana=name_mana(added))


def take_pile(table: RefereedTable, seat: int) -> None:
    held = ether(table)
    labels = {at: _PILE_WITH.format(pile=PILES[at], mana=name_mana(held[at])) for at in range(1 + (held[0] != held[1]))}
    pile = table.choose_one(seat, Text("Which pile do you take?", "Quelle pile prenez-vous ?"), labels)
    set_ether(table, [Counter() if at == pile else held[at] for at in range(2)])
    receive(table, seat, held[pile])


def tradable(table: RefereedTable) -> list[str]:
    """List the elements of the larger pile, from which a trade takes."""
    held = piles(table.state)
    most = max(sum(pile.values()) for pile in held)
    return [key for key in ELEMENTS if any(pile.get(key) and sum(pile.values()) == most for pile in held)]


def trade_offers(table: RefereedTable, seat: int, wanted: str) -> list[tuple[str, ...]]:
    """Two Mana for one, or one for one where a card allows it for an element that changes hands."""
    held, cheap = reserve(table, seat), table.value("even_trades", seat, tuple[str, ...]())
    even = [(key,) for key in held if key != wanted and (key in cheap or wanted in cheap)]
    pairs = (pair for pair in combinations_with_replacement(held, 2) if pair[0] != pair[1] or held[pair[0]] > 1)
    return [*even, *pairs]


def trade(table: RefereedTable, seat: int, wanted: str) -> None:
    offers, held, taken = trade_offers(table, seat, wanted), ether(table), Counter([wanted])
    text = Text("What do you give for {mana}?", "Que donnez-vous contre {mana} ?").format(mana=name_mana(taken))
    given = Counter(table.choose_one(seat, text, {offer: _name_offer(offer) for offer in offers}))
    text = Text("With which pile do you trade?", "Avec quelle pile échangez-vous ?")
    pile = table.choose_one(seat, text, {1 - n: PILES[1 - n] for n in _smaller_piles(table) if held[1 - n][wanted]})
    held[pile] = held[pile] - taken + spend(table, seat, given)
    set_ether(table, held)
    gain(table, seat, taken)
    text = Text("{who} trades {given} for {taken}.", "{who} échange {given} contre {taken}.")
    table.log(text, seat, given=name_mana(given), taken=name_mana(taken), cite="4.1")
    table.emit(Traded(seat, elements=(wanted, *given)))


@cache
def _name_offer(offer: tuple[str, ...]) -> Text:
    return name_mana(Counter(offer))


def _smaller_piles(table: RefereedTable) -> list[int]:
    """Return the smaller pile, or both when they have the same size and different Mana."""
    left, right = ether(table)
    return [0, 1] if left.total() == right.total() and left != right else [int(right.total() < left.total())]


def _choose_first(table: RefereedTable, seat: int) -> int:
    return table.choose_one(seat, _FIRST_PILE, {pile: PILES[pile] for pile in _smaller_piles(table)})


def _left_share(first: int, share: Mana, mana: Mana) -> Mana:
    return mana - share if first else share


def set_ether(table: RefereedTable, held: list[Mana]) -> None:
    counters = table.state.seats[0].counters
    for keys, pile in zip(_PILE_KEYS, held, strict=True):
        counters.update({key: pile[element] for element, key in keys.items() if pile[element] or key in counters})
