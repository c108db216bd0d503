"""Preparing a spell (2.2): naming its components, working out its cost, and locking that Mana under it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product
from typing import NamedTuple

from engine.games.mage_noir.components import name_needs
from engine.games.mage_noir.referee import board, mana, zones
from engine.games.mage_noir.referee.abilities import gifts
from engine.games.mage_noir.referee.events import Entered, Prepared, Used
from engine.games.mage_noir.referee.script import Node, Run, memorise, mentions, number_changes, settle
from engine.games.mage_noir.referee.terms import matches
from engine.games.mage_noir.table.mana import ELEMENTS, name_mana
from engine.referee.refusals import Refusal
from engine.referee.table import RefereedTable
from engine.table.state import Card
from engine.text import Text, join

_MAGE_ONLY = Refusal("2.2.3", Text("Only a Mage Noir can prepare it.", "Seul un Mage Noir peut préparer ce sort."))
_NOT_FROM_THERE = Refusal(
    "2.2.1",
    Text("It cannot be prepared from there now.", "Ce sort ne peut pas être préparé depuis cette zone pour l’instant."),
)
_NO_COMPONENTS = Text(
    "It needs these components, channelled or in play as Permanents or Equipment: {needs}.",
    "Il faut ces composants, canalisés ou en jeu comme Permanents ou Équipements : {needs}.",
)
_NO_MANA = Text("It costs {cost}, and you lack {missing}.", "Ce sort coûte {cost}, et il vous manque {missing}.")
_WHICH_COMPONENTS = Text("Which components do you use for {card}?", "Quels composants utilisez-vous pour {card} ?")
_IN_ORDER = Text("In what order do they change its numbers?", "Dans quel ordre modifient-ils ses nombres ?")
_HASTEN = Text(
    "Pay {n} more Water Mana so that {card} does not have Slowcast?",
    "Payer {n} Mana Eau de plus pour que {card} n’ait pas Lent ?",
)


class Plan(NamedTuple):
    """One way to meet a spell's need for components."""

    parts: tuple[tuple[str, Card], ...]
    """Each word, and a card that stands for it. One card may stand for several words."""
    discarding: str = ""
    """The element of a card to discard from the hand."""

    @property
    def cards(self) -> list[Card]:
        return list({card.id: card for _, card in self.parts}.values())


def refusal(table: RefereedTable, card: Card) -> Refusal | None:
    if not _is_at_hand(table, card):
        return _NOT_FROM_THERE
    if board.text_of(table, card, "mage_only") and not board.is_mage_noir(table, card.owner):
        return _MAGE_ONLY
    costs = []
    for plan in _plans(table, card):
        costs.append(_cost(table, card, plan))
        if costs[-1] <= _funds(table, card):
            return None
    if not costs:
        return Refusal("2.2.2", _NO_COMPONENTS, {"needs": name_needs(board.script(card)["needs"])})
    cost = min(costs, key=Counter.total)
    return Refusal("2.2.3", _NO_MANA, {"cost": name_mana(cost), "missing": name_mana(cost - _funds(table, card))})


def _is_at_hand(table: RefereedTable, card: Card) -> bool:
    if card.zone == f"hand.{card.owner}":
        return True
    again = card.serial in board.this_turn(table, "replayed", ())
    permits = board.text_of(table, card, "from_discard") if card.zone == f"discard.{card.owner}" else ()
    return any(Run(table, card).holds(node["when"]) and not (node["once"] and again) for node in permits)


def _requirements(table: RefereedTable, card: Card) -> Iterator[tuple[Mapping[str, int], str]]:
    """Each set of components that will do, with the element of the card to discard for it (2.2.1)."""
    run, printed = Run(table, card), board.script(card)["needs"]
    spared = table.value("repeats_spared", card, 0) if printed else 0
    needs = Counter({word: n - spared if n > 1 else n for word, n in printed.items()})
    skipped = sum(
        run.count(node["n"]) for node in board.text_of(table, card, "fewer_components") if run.holds(node["when"])
    )
    skipped *= board.applications(table, card) if skipped else 0
    for kept in dict.fromkeys(combinations(needs.elements(), max(0, (+needs).total() - skipped))):
        yield Counter(kept), ""
    for node in board.text_of(table, card, "other_components"):
        if run.holds(node["when"]) and (not node["discarding"] or _discardable(table, card, node["discarding"])):
            yield node["needs"], node["discarding"]


def _discardable(table: RefereedTable, card: Card, element: str) -> list[Card]:
    hand = table.state.within("hand", card.owner)
    return [other for other in hand if other.id != card.id and board.script(other)["element"] == element]


def _plans(table: RefereedTable, card: Card) -> Iterator[Plan]:
    """Yield the ways to meet the card's need for components (2.2.2), one for each distinct outcome."""
    extra, seen = table.value("extra_time", card.owner, 0), set()
    if not extra and not board.script(card)["needs"]:
        yield Plan(())
        return
    held = [other for other in board.in_play(table, card.owner) if board.is_component(other)]
    for needs, discarding in _requirements(table, card):
        for groups in product(*(_fillings(table, held, word, n) for word, n in needs.items())):
            parts = tuple((word, other) for word, group in zip(needs, groups, strict=True) for other in group)
            spare = [c for c in held if extra and "time" in board.words(table, c) and ("time", c) not in parts]
            for added in (more for n in range(extra + 1) for more in combinations(spare, n)):
                plan = Plan((*parts, *(("time", other) for other in added)), discarding)
                relevant = sorted(board.likeness(table, other) for other in plan.cards if _matters(table, other, card))
                if (key := (discarding, *relevant)) not in seen:
                    seen.add(key)
                    yield plan


def _fillings(table: RefereedTable, held: Sequence[Card], word: str, count: int) -> Iterator[tuple[Card, ...]]:
    """The groups that make up that many components, with no card to spare."""
    able = [(card, board.copies_counted(table, card)) for card in held if word in board.words(table, card)]
    for size in range(1, count + 1):
        for group in combinations(able, size):
            weights = [weight for _, weight in group]
            if sum(weights) - min(weights) < count <= sum(weights):
                yield tuple(card for card, _ in group)


def _matters(table: RefereedTable, component: Card, card: Card) -> bool:
    """Whether using this component, rather than another with the same word, changes anything."""
    reacts = any(node["event"] == "used" for node in board.text_of(table, component, "on"))
    if reacts or gifts(table, component, card) or _is_forged(table, component, card):
        return True
    return mentions(board.script(card), "used", "apply_used")


def _is_forged(table: RefereedTable, component: Card, card: Card) -> bool:
    """Whether making this Equipment consumes the component (3.2.5)."""
    if board.kind(card) != "equipment":
        return False
    if board.kind(component) != "equipment":
        return board.has(table, component, "forge")
    spares = (
        Run(table, each).holds(node["when"])
        for each in (card, component)
        for node in board.text_of(table, each, "spares_equipment")
    )
    return not any(spares)


def _gained(table: RefereedTable, card: Card, components: Sequence[Card]) -> list[Node]:
    return [node for component in components for node in gifts(table, component, card)]


def _cost(table: RefereedTable, card: Card, plan: Plan) -> mana.Mana:
    """Nothing changes a cost of X, and no element costs less than 0 (2.4)."""
    cost: dict[str, int] = dict(board.script(card)["cost"])
    if board.text_of(table, card, "costs_x"):
        return Counter()
    gained = _gained(table, card, plan.cards)
    run = Run(table, card, {"numbers": number_changes(gained)})
    for node in (*board.printed_text(table, card), *gained):
        if node.get("has") == "discount" and run.holds(node["when"]):
            cost[node["element"]] = cost.get(node["element"], 0) - run.count(node["n"])
    return mana.only(table.value("cost", card, cost))


def _lenders(table: RefereedTable, card: Card) -> list[Card]:
    """The cards whose Mana may pay for this one."""
    run = Run(table, card)
    return [
        c
        for node in board.text_of(table, card, "pays_from")
        if run.holds(node["when"])
        for c in run.cards(node["under"])
    ]


def _funds(table: RefereedTable, card: Card) -> mana.Mana:
    return sum(map(mana.locked, _lenders(table, card)), mana.reserve(table, card.owner))


def prepare(table: RefereedTable, card: Card) -> None:
    seat, printed = card.owner, board.script(card)
    plan = _choose_plan(table, card)
    components = _in_order(table, card, plan.cards)
    gained, cost, x = _gained(table, card, components), _cost(table, card, plan), 0
    if plan.discarding:
        text = Text("Choose the card that you discard.", "Choisissez la carte que vous défaussez.")
        able = _discardable(table, card, plan.discarding)
        zones.discard_from_hand(table, seat, table.choose_cards(seat, text, able, 1, 1, always=True))
    if board.text_of(table, card, "costs_x"):
        x = table.choose_number(
            seat, Text("Choose X.", "Choisissez X."), 0, table.state.count(seat, printed["element"])
        )
        cost = +Counter({printed["element"]: x})
    paid = _collect(table, card, cost)
    hastened = _hasten(table, card)
    paid += hastened or Counter()
    if card.zone != f"hand.{seat}":
        board.note_turn(table, "replayed", [*board.this_turn(table, "replayed", ()), card.serial])
    text = Text("{who} prepares {card} for {mana}.", "{who} prépare {card} pour {mana}.")
    table.log(text, seat, kind="play", card=card.face.name, mana=name_mana(paid), cite="2.2.4")
    if components:
        table.log(
            Text("Components: {cards}.", "Composants : {cards}."), seat, kind="minor", cards=components, cite="2.3"
        )
    forged = [component for component in components if _is_forged(table, component, card)]
    extra_health = table.value("extra_health", card, 0) if printed["health"] else 0
    card = zones.place(table, card, "fresh", *["never_slow"] * (hastened is not None))
    table.source = card = table.change(
        card, counters=dict(Counter(card.counters) + paid + Counter(health=extra_health))
    )
    used = [{"word": w, "id": c.id, "serial": c.serial, "name": board.script(c)["name"]} for w, c in plan.parts]
    if gained or x or mentions(printed, "used", "apply_used"):
        memorise(table, card, gained=gained, used=used, x=x)
    _arrive(table, card, components, forged)


def _arrive(table: RefereedTable, card: Card, components: list[Card], forged: list[Card]) -> None:
    """Trigger an arrival. The card's own effects come first, then its components', then what it replaces."""
    heard_by = table.abilities()
    for lasting in table.state.lasting:
        awaited = lasting.bound.get("next_spell")
        if awaited and matches(Run(table, lasting.source), awaited, card):
            table.end_lasting(lasting)
    for event in (Entered(card), *(Used(component, card) for component in components), Prepared(card)):
        with board.own_reactions(table):
            table.emit(event, heard_by)
    zones.discard(table, forged, cite="3.2.5")
    zones.make_room(table, card)
    if board.kind(card) != "spell":
        table.count_resolved(card)
    settle(table)


def _choose_plan(table: RefereedTable, card: Card) -> Plan:
    plans = [plan for plan in _plans(table, card) if _cost(table, card, plan) <= _funds(table, card)]
    labels = {}
    for at, plan in enumerate(plans):
        names = [_describe(other) for other in plan.cards] or [Text("No component", "Aucun composant")]
        discarding = Text("discard a {element} card", "défausser une carte {element}")
        labels[at] = join([*names, *(discarding.format(element=ELEMENTS[key]) for key in plan.discarding.split())])
    secret = any(node["discarding"] for node in board.text_of(table, card, "other_components"))
    return plans[table.choose_one(card.owner, _WHICH_COMPONENTS.format(card=card.face.name), labels, always=secret)]


def _describe(card: Card) -> Text:
    """Copies are told apart by the Mana under them."""
    if mana.locked(card) == Counter(board.script(card)["cost"]):
        return card.face.name
    return Text.same("{card} ({mana})").format(card=card.face.name, mana=name_mana(mana.locked(card)))


def _in_order(table: RefereedTable, card: Card, components: list[Card]) -> list[Card]:
    changers = [each for each in components if number_changes(gifts(table, each, card))]
    if len({each.face.key for each in changers}) < 2:
        return components
    ordered = table.choose_cards(card.owner, _IN_ORDER, changers, len(changers), len(changers), ordered=True)
    return ordered + [each for each in components if each not in changers]


def _collect(table: RefereedTable, card: Card, cost: mana.Mana) -> mana.Mana:
    """Take the cost from the cards that may lend Mana, as the player likes, and the rest from the reserve."""
    seat, owed, lenders = card.owner, Counter(cost), _lenders(table, card)
    for at, lender in enumerate(lenders):
        later = sum(map(mana.locked, lenders[at + 1 :]), mana.reserve(table, seat))
        for key, held in (mana.locked(lender) & owed).items():
            text = Text(
                "How much {element} do you take from {card}?", "Combien de Mana {element} prenez-vous sous {card} ?"
            )
            question = text.format(element=ELEMENTS[key], card=lender.face.name)
            count = table.choose_number(seat, question, max(0, owed[key] - later[key]), held)
            owed -= mana.unlock(table, lender, +Counter({key: count}))
    mana.spend(table, seat, owed)
    return Counter(cost)


def _hasten(table: RefereedTable, card: Card) -> mana.Mana | None:
    """The Water that the player adds so that the spell has no Slowcast, where a card allows it."""
    prices = [
        Run(table, ritual).count(node["water"])
        for ritual in board.in_play(table)
        if board.kind(ritual) == "ritual"
        for node in board.text_of(table, ritual, "lifts_slowcast")
    ]
    if not prices or min(prices) > table.state.count(card.owner, "water"):
        return None
    if not table.may(card.owner, _HASTEN.format(n=min(prices), card=card.face.name)):
        return None
    return mana.spend(table, card.owner, +Counter(water=min(prices)))
