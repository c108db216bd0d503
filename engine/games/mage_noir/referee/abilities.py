"""The lasting part of the vocabulary: triggers, keywords, and what changes costs, damage and rules.

A word decorated with `@ability` is written as `{"has": its name, ...}` and becomes the kernel's abilities. The plain
functions at the end give text that the rules read from the card itself, wherever it is.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Concatenate

from engine.games.mage_noir.referee import board, events, mana, zones
from engine.games.mage_noir.referee.events import Damaging, Discarding, Happening
from engine.games.mage_noir.referee.script import Arguments, Node, Number, Run, call, mentions, write_calls
from engine.games.mage_noir.referee.terms import SELF, YOU, matches
from engine.referee.abilities import Ability, Modifier, Replacement, Trigger
from engine.referee.table import RefereedTable
from engine.table.state import Card
from engine.text import Text

Bound = Mapping[str, Any]
BUILDERS: dict[str, Callable[..., Ability]] = {}
_DAMAGE_STEPS: dict[str, tuple[str, int, Callable[[int, int], int]]] = {
    "increase": ("damage", 0, lambda dealt, n: dealt + max(0, n)),
    "weaken": ("damage", 1, lambda dealt, n: min(dealt, max(0, dealt - n))),
    "cap": ("damage", 2, lambda dealt, n: min(dealt, n)),
    "reduce": ("reduced", 0, lambda dealt, n: min(dealt, max(0, dealt - n))),
}
_RESCUE = Text(
    "Pay {n} Water Mana to return {card} to your hand instead of discarding it?",
    "Payer {n} Mana Eau pour renvoyer {card} dans votre main au lieu de la défausser ?",
)


def ability(function: Callable[Concatenate[Bound, Arguments], Ability]) -> Callable[Arguments, Node]:
    BUILDERS[function.__name__] = function
    return write_calls("has", function)


def build(nodes: Iterable[Node], bound: Bound) -> list[Ability]:
    return [call(BUILDERS[node["has"]], bound, node) for node in nodes if node.get("has") in BUILDERS]


def _modifier(
    bound: Bound, quantity: str, of: Node, when: Node | None, change: Callable[[Run, Any, Any], Any], layer: int = 0
) -> Modifier:
    def apply(table: RefereedTable, source: Card, subject: Any, value: Any) -> Any:
        run = Run(table, source, bound)
        return change(run, subject, value) if matches(run, of, subject) and run.holds(when) else value

    return Modifier(quantity, apply, layer)


# Triggers


@ability
def on(
    bound: Bound,
    event: str,
    *effects: Node,
    of: Node | None = None,
    by: Node | None = None,
    when: Node | None = None,
    element: str = "",
) -> Ability:
    """After an event that happens to `of` and is caused `by` a card. `element` is one that a trade must involve."""
    refers = mentions(list(effects), "bound", "amount")

    def facts(happening: Happening) -> Bound:
        return {"it": happening.subject, "cause": happening.cause, "amount": happening.amount, **bound}

    def triggers(table: RefereedTable, source: Card, happening: Happening) -> bool:
        run = Run(table, source, facts(happening))
        involved = not element or element in getattr(happening, "elements", ())
        return (
            involved and matches(run, of, happening.subject) and matches(run, by, happening.cause) and run.holds(when)
        )

    def bind(table: RefereedTable, source: Card, happening: Happening) -> dict[str, Any]:
        scheduled = not bound and isinstance(happening, events.TurnStarted | events.TurnEnded)
        return {
            **(facts(happening) if refers else {}),
            "numbers": Run(table, source, bound).numbers,
            "in_play": scheduled,
        }

    return Trigger(events.EVENTS[event], triggers, list(effects), bind=bind)


@ability
def whenever(bound: Bound, condition: Node, *effects: Node) -> Ability:
    """At once, whenever the condition holds. The effects must end it."""

    def holds(table: RefereedTable, source: Card, _: Happening) -> bool:
        return board.is_controlled(table, source) and Run(table, source, bound).holds(condition)

    return Trigger(events.Checked, holds, list(effects), at_once=True)


@ability
def once_drained(bound: Bound, element: str, *effects: Node) -> Ability:
    """As soon as the last Mana of this element, or of any, leaves the card (9.2)."""

    def triggers(table: RefereedTable, source: Card, event: Happening) -> bool:
        after, before = event.subject, event.cause
        assert not isinstance(after, int)
        assert before is not None
        return after.id == source.id and bool(mana.locked(before, element)) and not mana.locked(after, element)

    def bind(table: RefereedTable, source: Card, _: Happening) -> dict[str, Any]:
        return {"numbers": Run(table, source, bound).numbers}

    return Trigger(events.Drained, triggers, list(effects), bind=bind)


def at_start(*effects: Node, when: Node | None = None) -> Node:
    return on("turn_started", *effects, of=YOU, when=when)


def on_entering(*effects: Node) -> Node:
    return on("entered", *effects, of=SELF)


def once_used(*effects: Node) -> Node:
    return on("used", *effects, of=SELF)


# Keywords, names and rules


@ability
def keyword(bound: Bound, name: str, of: Node = SELF, *, when: Node | None = None) -> Ability:
    """A keyword of cards, or a rule that holds for a player."""
    return _modifier(bound, name, of, when, lambda run, subject, value: True)


@ability
def transmutable_if(bound: Bound, word: str, when: Node | None, of: Node = SELF) -> Ability:
    return _modifier(bound, "words", of, when, lambda run, card, words: [*words, word])


@ability
def loses_word(bound: Bound, word: str, when: Node) -> Ability:
    return _modifier(bound, "words", SELF, when, lambda run, card, words: [each for each in words if each != word])


@ability
def more(bound: Bound, quantity: str, n: Number, of: Node = YOU, *, when: Node | None = None) -> Ability:
    return _modifier(bound, quantity, of, when, lambda run, subject, value: value + run.count(n))


@ability
def fewer(bound: Bound, quantity: str, n: Number) -> Ability:
    return _modifier(bound, quantity, YOU, None, lambda run, subject, value: value - run.count(n))


@ability
def hand_limit(bound: Bound, n: Number) -> Ability:
    """Set the hand limit. Of two such rules the later holds (4.6)."""
    return _modifier(bound, "hand_limit", YOU, None, lambda run, subject, value: run.count(n))


@ability
def even_trades(bound: Bound, element: str) -> Ability:
    return _modifier(bound, "even_trades", YOU, None, lambda run, subject, value: (*value, element))


# Costs


@ability
def cheaper(bound: Bound, n: Number, element: str, of: Node, *, when: Node | None = None) -> Ability:
    """Lower a cost in this element or, without one, in the spell's own."""

    def change(run: Run, card: Card, cost: dict[str, int]) -> dict[str, int]:
        key = element or board.script(card)["element"]
        return cost | {key: cost.get(key, 0) - run.count(n)}

    return _modifier(bound, "cost", of, when, change)


@ability
def dearer_for_it(bound: Bound, n: Number, element: str) -> Ability:
    """Raise the cost of the spells of the player that the effect targeted."""

    def apply(table: RefereedTable, source: Card, card: Card, cost: dict[str, int]) -> dict[str, int]:
        added = Run(table, source, bound).count(n) if card.owner == bound["it"] else 0
        return cost | {element: cost.get(element, 0) + added}

    return Modifier("cost", apply)


@ability
def free(bound: Bound, of: Node, *, when: Node) -> Ability:
    return _modifier(bound, "cost", of, when, lambda run, card, cost: {}, layer=1)


# Damage


@ability
def damage_rule(
    bound: Bound,
    how: str,
    n: Number,
    *,
    by: Node | None = None,
    to: Node | None = None,
    when: Node | None = None,
    activated: bool = False,
) -> Ability:
    """`increase`, `weaken` and `cap` change each instance at step 3 of 5.1, and `reduce` at step 4."""
    quantity, layer, change = _DAMAGE_STEPS[how]

    def apply(table: RefereedTable, source: Card, event: Damaging, dealt: int) -> int:
        run = Run(table, source, bound)
        concerned = (
            matches(run, by, event.cause) and matches(run, to, event.subject) and (event.activated or not activated)
        )
        return change(dealt, run.count(n)) if concerned and run.holds(when) else dealt

    return Modifier(quantity, apply, layer)


@ability
def ignores(bound: Bound, n: Number, *, by: Node | None = None) -> Ability:
    """Ignore up to `n` damage to its player each turn. `n` is worked out at the turn's first damage."""

    def applies(table: RefereedTable, source: Card, event: Damaging) -> bool:
        return event.subject == source.controller and matches(Run(table, source, bound), by, event.cause)

    def apply(table: RefereedTable, source: Card, event: Damaging) -> Damaging:
        left = board.this_turn(table, f"ignores.{source.id}", None)
        left = Run(table, source, bound).count(n) if left is None else left
        ignored = max(0, min(left, event.amount))
        board.note_turn(table, f"ignores.{source.id}", left - ignored)
        if ignored:
            text = Text("{card} ignores {n} damage.", "{card} ignore {n} de dégâts.")
            table.log(text, source.controller, kind="minor", card=source, n=ignored, cite="5.2")
        return replace(event, amount=event.amount - ignored)

    return Replacement(Damaging, applies, apply)


# Instead of being discarded


@ability
def rescues(bound: Bound, water: Number, of: Node, *, activated: bool = False) -> Ability:
    """Its player may pay to take the card back, or only one that has just been `activated`."""

    def price(table: RefereedTable, source: Card) -> mana.Mana:
        return +Counter(water=Run(table, source, bound).count(water))

    def applies(table: RefereedTable, source: Card, event: Discarding) -> bool:
        seat = source.controller
        concerned = (event.activated or not activated) and matches(Run(table, source, bound), of, event.subject)
        return concerned and price(table, source) <= mana.reserve(table, seat) and not zones.is_hand_closed(table, seat)

    def apply(table: RefereedTable, source: Card, event: Discarding) -> Discarding | None:
        card = event.subject
        assert not isinstance(card, int)
        if not table.may(source.controller, _RESCUE.format(n=price(table, source).total(), card=card.face.name)):
            return event
        mana.pay(table, source.controller, price(table, source))
        zones.leave(table, card, "hand")
        return None

    return Replacement(Discarding, applies, apply)


@ability
def instead_of_discard(bound: Bound, of: Node, *effects: Node, when: Node) -> Ability:
    def applies(table: RefereedTable, source: Card, event: Discarding) -> bool:
        run = Run(table, source, bound)
        return board.is_controlled(table, source) and matches(run, of, event.subject) and run.holds(when)

    def apply(table: RefereedTable, source: Card, event: Discarding) -> None:
        run = Run(table, source, bound)
        for effect in effects:
            run(effect)

    return Replacement(Discarding, applies, apply)


# Text that the rules read from the card


def usable(
    en: str,
    fr: str,
    *effects: Node,
    needs: Node | None = None,
    timing: str = "main",
    once: bool = False,
    zone: str = "board",
) -> Node:
    """An ability and its button.

    `timing` is `main` for its player's main phase, `turn` for their turn, `any` for any time (4.3), `damage` for any
    time when only the moment before damage is worth a question, and `always` when it is free and so used at once.
    """
    details = {"needs": needs, "timing": timing, "once": once, "zone": zone}
    return {"has": "ability", "label": Text(en, fr).to_json(), "effects": list(effects), **details}


def discount(n: Number, element: str, when: Node | None = None) -> Node:
    return {"has": "discount", "n": n, "element": element, "when": when}


def other_components(needs: Mapping[str, int], *, when: Node | None = None, discarding: str = "") -> Node:
    """Another way to prepare the card, which may take discarding a card of some element."""
    return {"has": "other_components", "needs": dict(needs), "when": when, "discarding": discarding}


def fewer_components(n: Number, when: Node) -> Node:
    return {"has": "fewer_components", "n": n, "when": when}


def pays_from(under: Node, when: Node) -> Node:
    return {"has": "pays_from", "under": under, "when": when}


def from_discard(when: Node, *, once: bool = False) -> Node:
    return {"has": "from_discard", "when": when, "once": once}


def gives(*text: Node, to: str = "", passed_on: bool = False) -> Node:
    """Give text to the spell, or only the `to` kind of spell, that uses it as a component. It may be passed on."""
    return {"has": "gives", "text": list(text), "to": to, "passed_on": passed_on}


def numbers(how: str, by: Number) -> Node:
    """`add` to, `reduce` (not below 0) or `multiply` each number that the card prints."""
    return {"has": "numbers", "how": how, "by": by}


def spares_equipment(when: Node) -> Node:
    """Neither it nor Equipment that it uses is consumed as a component (3.2.5)."""
    return {"has": "spares_equipment", "when": when}


def lifts_slowcast(water: Number) -> Node:
    return {"has": "lifts_slowcast", "water": water}


def counts_twice(n: Number) -> Node:
    return {"has": "counts_twice", "n": n}


def transmutable(*words: str) -> Node:
    return {"has": "transmutable", "words": list(words)}


def gifts(table: RefereedTable, component: Card, spell: Card) -> list[Node]:
    """What a spell gains from one of its components."""
    gained: list[Node] = []
    own: Sequence[Node] = Run(table, component).numbers
    for node in board.text_of(table, component, "gives"):
        if node["to"] in ("", board.kind(spell)):
            gained += [*node["text"], node] if node["passed_on"] else node["text"]
    return [node | {"numbers": own} if node.get("has") == "numbers" else node for node in gained]


MAGE_ONLY: Node = {"has": "mage_only"}
COSTS_X: Node = {"has": "costs_x"}
WAIVER: Node = {"has": "waiver"}
APPLIES_IF_DISCARDED: Node = {"has": "applies_if_discarded"}
QUICKCAST, SLOWCAST, PROTECTOR = keyword("quick"), keyword("slow"), keyword("protector")
FORGE, UNIQUE, AUTUMN = keyword("forge"), keyword("unique"), keyword("autumn")
