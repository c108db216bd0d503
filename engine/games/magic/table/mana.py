"""Choose the permanents that pay a mana cost, and tap them (601.2g-h)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.games.magic.cards.characteristics import BASIC_TYPES, symbols
from engine.games.magic.table import permanents
from engine.games.magic.table.oracle import COLOURS, ManaAbility
from engine.table import aids
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

POOL = {letter: counter for counter, letter in COLOURS.items()} | {"C": "colorless"}
_KINDS = "".join(POOL)
_MOST_SOURCES = 40
_MOST_SYMBOLS = 20
# What the search avoids spending, in rising order: a source, its choice of colours, its other uses, life, the card.
_SOURCE, _COLOUR, _OTHER_USE, _CREATURE, _LIFE, _SACRIFICE = 10, 1, 3, 8, 30, 200

Need = tuple[int, ...]
"""The mana still owed: one amount for each of `_KINDS`, then the generic amount."""


class Use(NamedTuple):
    """One way to get mana from one source."""

    mana: str
    price: int
    card: int | None = None
    """None for mana that is already in the pool."""
    life: int = 0
    taps: bool = False
    sacrifices: bool = False


class Payment(NamedTuple):
    uses: tuple[Use, ...]
    life: int
    """Paid for Phyrexian symbols."""
    surplus: str


def plan(
    state: State, seat: int, cost: str, *, x: int = 0, extra: int = 0, types: Iterable[str] = (), keep: int = 0
) -> Payment | None:
    """The cheapest way to pay, or None. `extra` changes the generic part, and `keep` is a card that cannot help."""
    sources = [uses for card, uses in _list_sources(state, seat, frozenset(types)) if card != keep]
    sources.sort(key=lambda uses: min(use.price for use in uses))
    return _solve(
        tuple(_ways_to_owe(cost, x, extra).items()), tuple(sources[:_MOST_SOURCES]), state.count(seat, "life")
    )


def pay(table: Table, seat: int, payment: Payment) -> None:
    state, used = table.state, [use for use in payment.uses if use.card is not None]
    cards = [state.cards[use.card] for use in used if use.card is not None]
    if cards:
        table.log(
            Text("{who} pays with {cards}.", "{who} paie avec {cards}."), seat, kind="minor", cards=table.glimpse(cards)
        )
    for use, card in zip(used, cards, strict=True):
        if use.sacrifices:
            table.move(card, f"discard.{card.owner}")
        elif use.taps:
            table.change(card, tapped=True)
    for use in payment.uses:
        if use.card is None:
            table.add_count(seat, POOL[use.mana], -1)
    for letter in payment.surplus:
        table.add_count(seat, POOL[letter], 1)
    pay_life(table, seat, payment.life + sum(use.life for use in used))


def pay_life(table: Table, seat: int, amount: int) -> None:
    if amount:
        text = Text("{who} pays {n} life, and has {left}.", "{who} paie {n} en points de vie. Il lui en reste {left}.")
        table.log(text, seat, kind="damage", n=amount, left=table.add_count(seat, "life", -amount))


def has_source(state: State, seat: int) -> bool:
    """Whether the player has an untapped land, or any other mana that the table knows of."""
    lands = [card for card in permanents.controlled(state, seat) if card.kind in ("land", "") and not card.tapped]
    return bool(lands or _list_sources(state, seat, frozenset()))


def _list_sources(state: State, seat: int, spell: frozenset[str]) -> list[tuple[int | None, tuple[Use, ...]]]:
    own, prepaid = permanents.controlled(state, seat), aids.prepaid(state, seat)
    types = Counter(word for card in own for word in permanents.oracle_of(card).types)
    every_land = _granted_to_lands(state)
    sources: list[tuple[int | None, tuple[Use, ...]]] = [
        (None, (Use(letter, 0),))
        for letter, counter in POOL.items()
        for _ in range(min(_MOST_SOURCES, state.count(seat, counter)))
    ]
    for card in own:
        oracle = permanents.oracle_of(card)
        can_tap = card.id in prepaid or not (card.tapped or permanents.is_summoning_sick(state, card))
        abilities = [
            ability
            for ability in (*oracle.mana, *(every_land if card.kind == "land" else ()))
            if (can_tap or not ability.taps)
            and all(any(types[word] for word in choices) for choices in ability.needs)
            and all(spell & set(choices) for choices in ability.only_for)
        ]
        if uses := _list_uses(card, abilities, types, is_prepaid=card.id in prepaid):
            sources.append((card.id, uses))
    return sources


def _list_uses(
    card: Card, abilities: Sequence[ManaAbility], types: Counter[str], *, is_prepaid: bool
) -> tuple[Use, ...]:
    colours = {letter for ability in abilities for mana in ability.yields for letter in mana} - {"C"}
    price = _SOURCE + _COLOUR * len(colours) + _OTHER_USE * bool(permanents.oracle_of(card).abilities)
    price = 0 if is_prepaid else price + _CREATURE * permanents.is_creature(card)
    return tuple(
        Use(
            mana * (min(_MOST_SOURCES, types[ability.for_each]) if ability.for_each else 1),
            price + _LIFE * ability.life + _SACRIFICE * (ability.sacrifices and not is_prepaid),
            card.id,
            ability.life,
            ability.taps,
            ability.sacrifices,
        )
        for ability in abilities
        for mana in ability.yields
    )


def _granted_to_lands(state: State) -> list[ManaAbility]:
    found = [permanents.oracle_of(card).find(r"^Each land is an? (\w+) in addition") for card in state.in_play()]
    return [ManaAbility((BASIC_TYPES[each[1]],)) for each in found if each and each[1] in BASIC_TYPES]


def _ways_to_owe(cost: str, x: int, extra: int) -> dict[Need, int]:
    """What is owed for each way to read the hybrid and Phyrexian symbols (107.4e-f), with the life that it takes."""
    ways: dict[Need, int] = {(0,) * (len(_KINDS) + 1): 0}
    for symbol in symbols(cost)[:_MOST_SYMBOLS]:
        longer: dict[Need, int] = {}
        for need, life in ways.items():
            for half in symbol.split("/"):
                owed = list(need)
                if half in POOL:
                    owed[_KINDS.index(half)] += 1
                elif half != "P":
                    owed[-1] += int(half) if half.isdecimal() else x if half in "XYZ" else 1
                paid = life + 2 * (half == "P")
                longer[tuple(owed)] = min(paid, longer.get(tuple(owed), paid))
        ways = longer
    cheapest_last = sorted(ways.items(), key=lambda way: -way[1])
    return {(*need[:-1], max(0, need[-1] + extra)): life for need, life in cheapest_last}


def _spend(need: Need, mana: str) -> tuple[Need, str]:
    owed, surplus = list(need), ""
    for letter in mana:
        at = _KINDS.index(letter)
        if owed[at] or owed[-1]:
            owed[at if owed[at] else -1] -= 1
        else:
            surplus += letter
    return tuple(owed), surplus


@lru_cache(maxsize=4096)
def _solve(ways: tuple[tuple[Need, int], ...], sources: tuple[tuple[Use, ...], ...], life: int) -> Payment | None:
    """Dynamic programming over the sources: keep the cheapest payment that leaves each amount owed."""
    best = {need: (_LIFE * paid, Payment((), paid, "")) for need, paid in ways if not paid or paid < life}
    for uses in sources:
        for need, (price, payment) in list(best.items()):
            spare_life = life - payment.life - sum(use.life for use in payment.uses)
            for use in uses:
                left, surplus = _spend(need, use.mana)
                total = price + use.price + len(surplus)
                is_safe = not use.life or use.life < spare_life
                if left != need and is_safe and (left not in best or total < best[left][0]):
                    best[left] = total, Payment((*payment.uses, use), payment.life, payment.surplus + surplus)
    return next((payment for need, (_, payment) in best.items() if not any(need)), None)
