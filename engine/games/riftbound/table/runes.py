"""Channelling and recycling runes, paying energy and power with them, and burning out (163, 416, 430, 431)."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from engine.games.riftbound.printing import FRENCH_DOMAINS
from engine.games.riftbound.table import battlefields
from engine.games.riftbound.table.units import printed_keywords
from engine.table import aids
from engine.table.actions.cards import attach_to
from engine.table.actions.request import Request, malformed
from engine.table.aids import aid_action, offer
from engine.table.faces import Json
from engine.table.forms import LIMIT, Answer, choice, number
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

DOMAINS = {"Fury": "red", "Calm": "green", "Mind": "blue", "Body": "orange", "Chaos": "purple", "Order": "yellow"}
"""Each with the tone that stands for it on a face."""
_RESOURCES = {"energy": Text("Energy", "Énergie"), "power": Text("Power", "Essence runique")}
_EQUIP = re.compile(r"^\[Equip\] (?:\{(\d)\})?\{(\D+?)\}(?: \(|\s*$)", re.MULTILINE)
_ADDS = re.compile(r"\{↷\}: \[Reaction\] — \[Add\] \{(\w+|◆)\}")
_RECYCLES = Text("{who} recycles {cards}.", "{who} recycle {cards}.")


class Cost(NamedTuple):
    energy: int
    power: int
    domains: tuple[str, ...] = ()
    """The tones of the runes that can pay the power; any, if there is none."""


class Payment(NamedTuple):
    exhausted: list[Card]
    recycled: list[Card]
    pool: dict[str, int]


def channel(table: Table, seat: int, count: int) -> None:
    text = Text("{who} channels {cards}.", "{who} canalise {cards}.")
    table.send(table.top(f"rune_deck.{seat}", count), f"runes.{seat}", text, seat)


def channel_by_hand(table: Table, seat: int, given: Answer) -> None:
    channel(table, seat, given.values["count"])


def recycle(table: Table, seat: int, given: Answer) -> None:
    for card in table.shuffled(given.cards):
        deck = "rune_deck" if card.role == "rune" else "deck"
        table.send([card], f"{deck}.{card.owner}", _RECYCLES, seat, depth=LIMIT)


def answer_burn_out(table: Table, seat: int, given: Answer) -> None:
    burn_out(table, seat, int(given.option), given.form["missing"])


def burn_out(table: Table, seat: int, rival: int, missing: int) -> None:
    """Recycle the trash and give a rival a point (431.2), again and again while the deck stays empty (431.3)."""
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


def recycle_for_power(table: Table, seat: int, given: Answer) -> None:
    """A rune recycled by hand adds power (163.2.b), which the next cost uses first."""
    if runes := sum(card.zone == f"runes.{seat}" for card in given.cards):
        table.add_count(seat, "power", runes)
    recycle(table, seat, given)


def warn_of_timing(table: Table, seat: int, card: Card) -> None:
    rule = Text(
        "Without Action or Reaction, a card is played in your main phase; only a Reaction answers a chain.",
        "Sans Action ni Réaction, on joue pendant sa phase principale ; seule une Réaction répond à une chaîne.",
    )
    table.warn(_is_in_time(table.state, seat, card), rule, "308-310")


def pay_for_card(table: Table, request: Request, card: Card) -> None:
    """Hiding a card costs one power, and playing it from there nothing (811). The action's values change the cost."""
    if not aids.wants_payment(table, request) or card.face_down:
        return
    given, is_hidden = request.part("values"), request.flag("face_down")
    cost = Cost(0, 1) if is_hidden else _printed_cost(card)
    accelerates = request.flag("accelerate") and not is_hidden  # 805
    energy, power = (given.number(key, -99, 99, 0) + accelerates for key in ("energy", "power"))
    if accelerates:
        table.change(next(each for each in table.state.cards.values() if each.serial == card.serial), tapped=False)
    name = card._replace(face_down=is_hidden).public_name
    _pay(table, request.seat, cost._replace(energy=cost.energy + energy, power=cost.power + power), name)


def pay_by_hand(table: Table, request: Request) -> None:
    """Pay any cost, such as an ability's, in one gesture."""
    given = request.part("values")
    domain = [None, *DOMAINS.values()][given.number("domain", 0, len(DOMAINS), 0)]
    cost = Cost(given.number("energy", 0, 99, 0), given.number("power", 0, 99, 0), (domain,) if domain else ())
    _pay(table, request.seat, cost, Text("a cost", "un coût"))


def equip(table: Table, request: Request) -> None:
    """Attach an Equipment to a unit, and pay its Equip cost (818)."""
    gear = request.own_in_play()
    cost = _equip_cost(gear)
    if cost is None:
        raise malformed("card")
    attach_to(table, request.seat, gear, request.in_play("target"))
    if aids.wants_payment(table, request):
        _pay(table, request.seat, cost, gear.public_name)


def offers(state: State, seat: int) -> Iterator[Json]:
    held = [card for key in ("hand", "champion") for card in state.within(key, seat) if card.kind]
    for card in held:
        action, payment = {"type": "play", "card": card.id}, _plan(state, seat, _printed_cost(card))
        is_due = payment and state.priority == seat and _is_in_time(state, seat, card)
        taps = [rune.id for rune in (*payment.exhausted, *payment.recycled)] if payment else []
        yield offer(aids.PLAY, action, card, quick=aids.PLAY if is_due else None, taps=taps, usual=True)
        if printed_keywords(card.face.text.en)["Accelerate"]:
            yield offer(Text("Play with Accelerate", "Jouer avec Accélération"), action | {"accelerate": True}, card)
    yield from aids.cost_offers(held, [number(key, label, 0, -99, 99) for key, label in _RESOURCES.items()])
    own = [card for card in state.in_play() if card.controller == seat]
    wearers = [card for card in own if battlefields.is_unit(card) and not card.zone.startswith(("champion", "runes"))]
    for gear in [card for card in own if wearers and not card.host and _equip_cost(card)]:
        label = Text("Equip", "Équiper")
        is_due = state.active == seat and state.phase == "main" and not state.zones["stack"]
        yield offer(label, aid_action("equip", gear), gear, quick=label if is_due else None, targets=wearers)
    amounts = [number(key, label, 0, 0, 99) for key, label in _RESOURCES.items()]
    domains = [Text("Any", "Indifférent"), *(Text(name, FRENCH_DOMAINS[name]) for name in DOMAINS)]
    asked = [*amounts, choice("domain", Text("Domain", "Domaine"), domains)]
    yield offer(Text("Pay…", "Payer…"), aid_action("pay"), fields=asked)


def _is_in_time(state: State, seat: int, card: Card) -> bool:
    found = printed_keywords(card.showing.text.en)
    if card.face_down or not card.kind or found["Reaction"] or found["Quick-Draw"] or found["Ambush"]:
        return True
    is_own_main = state.active == seat and state.phase == "main"
    return not state.zones["stack"] and (is_own_main or bool(found["Action"] and state.phase == "showdown"))


def _printed_cost(card: Card) -> Cost:
    """The catalogue does not say which domain a two-domain card's power needs, so either pays."""
    values = card.showing.values
    return Cost(values.get("energy", 0), values.get("power", 0), tuple(t for t in DOMAINS.values() if t in values))


def _equip_cost(card: Card) -> Cost | None:
    found = None if card.face_down else _EQUIP.search(card.showing.text.en)
    return Cost(int(found[1] or 0), 1, (DOMAINS[found[2]],) if found[2] in DOMAINS else ()) if found else None


def _plan(state: State, seat: int, cost: Cost) -> Payment | None:
    """Use the pool and what was exhausted by hand, then runes. A rune gives energy before it is recycled for power."""
    runes = state.within("runes", seat)
    by_hand = [state.cards.get(card) for card in aids.prepaid(state, seat)]
    added = [found[1] for card in by_hand if card and not card.face_down and (found := _ADDS.search(card.face.text.en))]
    # A card that is no longer there was a rune, since recycled.
    energy = cost.energy - sum(card is None or card in runes for card in by_hand) - added.count("1")
    power = cost.power - sum(symbol != "1" for symbol in added)
    pool = {key: max(0, min(owed, state.count(seat, key))) for key, owed in (("energy", energy), ("power", power))}
    energy, power = max(0, energy - pool["energy"]), max(0, power - pool["power"])
    copies = Counter(rune.face.tone for rune in runes)
    fitting = [rune for rune in runes if not cost.domains or rune.face.tone in ("", *cost.domains)]
    recycled = sorted(fitting, key=lambda rune: (not rune.tapped, -copies[rune.face.tone]))[:power]
    exhausted = sorted((rune for rune in runes if not rune.tapped), key=lambda rune: rune not in recycled)[:energy]
    return Payment(exhausted, recycled, pool) if (len(exhausted), len(recycled)) == (energy, power) else None


def _pay(table: Table, seat: int, cost: Cost, what: Text) -> None:
    payment = _plan(table.state, seat, cost)
    rule = Text(
        "The runes do not pay {energy} energy and {power} power.",
        "Les runes ne paient pas {energy} en énergie et {power} en essence runique.",
    )
    table.warn(payment, rule, "357", energy=cost.energy, power=cost.power)
    if payment is None:
        return
    with aids.undoable(table, aids.PAYMENT.format(card=what), seat):
        for key, amount in payment.pool.items():
            table.add_count(seat, key, -amount)
        for rune in payment.exhausted:
            table.change(rune, tapped=True)
        if payment.exhausted:
            table.log(table.rules.tap_lines[0], seat, kind="minor", cards=table.glimpse(payment.exhausted))
        table.send(payment.recycled, f"rune_deck.{seat}", _RECYCLES, seat, kind="minor", depth=LIMIT)
