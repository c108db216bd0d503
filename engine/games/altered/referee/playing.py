"""Playing a card: the ways in which it can be played, what each costs, and what happens then (section 5)."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import actions, choices
from engine.games.altered.referee import board as b
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.events import Arrived, Played
from engine.games.altered.referee.scope import Scope
from engine.referee.refusals import Refusal
from engine.referee.state import Lasting, Reaction
from engine.referee.table import RefereedTable
from engine.table.state import Card
from engine.text import Text, join

Run = Callable[[Scope, v.Effects], object]
_SCOUTS = (v.Move("me", "reserve", "scout"),)
_UNPLAYABLE = Text("Its text forbids playing it like this now.", "Son texte interdit de la jouer ainsi maintenant.")
_EXHAUSTED = Text("An exhausted card in Reserve cannot be played.", "Une carte épuisée en Réserve ne se joue pas.")
_NO_OPTION = Text("You cannot pay for the lower cost.", "Vous ne pouvez pas payer pour le coût réduit.")
TOO_DEAR = Text(
    "It costs {cost}, and you have {ready} Mana ready.", "Cela coûte {cost}, et il vous reste {ready} Mana."
)
_PLAYS = Text("{who} plays {cards} from {origin} for {cost}.", "{who} joue {cards} depuis {origin} pour {cost}.")
_JOINS = Text("{card} joins: {zone}.", "{card} rejoint : {zone}.")
_ORIGINS = {
    "hand": Text("the hand", "la main"),
    "reserve": Text("the Reserve", "la Réserve"),
    "deck": Text("the deck", "le deck"),
    "discard": Text("the discard pile", "la défausse"),
}
_LABELS = {
    "": Text("Play", "Jouer"),
    "hero_expedition": Text("Play in the Hero Expedition", "Jouer dans l’Expédition Héros"),
    "companion_expedition": Text("Play in the Companion Expedition", "Jouer dans l’Expédition Compagnon"),
    "scout": Text("as a Scout", "en Repérage"),
    "less": Text("at the lower cost", "au coût réduit"),
    "hand": Text("for its Hand Cost", "pour son Coût de Main"),
}


class Way(NamedTuple):
    """One way to play a card."""

    seat: int
    card: Card
    to: str = ""
    """The Expedition, for a card that joins one."""
    option: str = ""
    """`scout`; `less`, by the card's own Option; or `hand`, for its Hand Cost."""
    less: int = 0
    free: bool = False


class Term(NamedTuple):
    """A passive ability that bears on a play."""

    rule: v.OnPlay
    scope: Scope
    lasting: Lasting | None = None


def ways(seat: int, card: Card) -> Iterator[Way]:
    printed = b.script(card.face)
    options = ["", "less"] if _option(card) else [""]
    if "scout" in printed.rules and b.key_of(card.zone) == "hand":
        options.append("scout")
    joins = printed.definition.kind in ("character", "gear")
    for to in [f"{side}.{seat}" for side in b.SIDES] if joins else [""]:
        for option in options:
            yield Way(seat, card, to, option)


def _option(card: Card) -> v.Option | None:
    passives = (ability.passive for ability in b.definition(card).abilities if isinstance(ability, v.Static))
    return next((passive for passive in passives if isinstance(passive, v.Option)), None)


def bears_on(scope: Scope, rule: v.OnPlay, way: Way) -> bool:
    if isinstance(rule.what, str) or way.seat not in scope.players(rule.who):
        return False
    if rule.first and (
        scope.state.phase != "afternoon" or scope.source.id in scope.state.notes["turn"].get("first", ())
    ):
        return False
    return scope.fits(rule.what, way.card, [way.to])


def terms(table: RefereedTable, way: Way) -> list[Term]:
    """List what bears on a play. The card's own abilities work from any zone, and see where it is going (1.2.4.d)."""
    found: list[Term] = table.value("play", way, [])
    for ability in b.definition(way.card).abilities:
        if isinstance(ability, v.Static) and isinstance(ability.passive, v.OnPlay) and ability.passive.what == "me":
            scope = Scope(table, way.card._replace(id=0, zone=way.to or b.LIMBO, controller=way.seat))
            if scope.holds(ability.condition):
                found.append(Term(ability.passive, scope))
    return found


def cost_of(way: Way, found: list[Term]) -> int:
    """Work out the cost: increases, then decreases in the cheapest order, then limits (5.1.2.e)."""
    if way.free or any(term.rule.rule == "free" for term in found):
        return 0
    printed, option = b.script(way.card.face), _option(way.card) if way.option == "less" else None
    cost = printed.definition.costs[b.key_of(way.card.zone) == "reserve" and way.option != "hand"]
    if way.option == "scout":
        cost = printed.rules["scout"]
    changes = [(term.scope.amount(term.rule.change), term.rule.minimum) for term in found]
    for change, minimum in sorted(changes, key=lambda each: (each[0] < 0, -each[1])):
        cost = max(cost + change, min(cost, minimum))
    cost -= way.less + (option.less if option else 0)
    return max(0, cost, *(term.rule.floor for term in found))


def refusal(table: RefereedTable, way: Way) -> Refusal | None:
    found = terms(table, way)
    rules = {term.rule.rule for term in found}
    if "forbidden" in rules or b.definition(way.card).kind in ("hero", "mana"):
        return Refusal("1.4.1.a", _UNPLAYABLE)
    if way.card.tapped and "exhausted" not in rules:
        return Refusal("2.4.5.c", _EXHAUSTED)
    cost, ready = cost_of(way, found), len(b.ready_orbs(table.state, way.seat))
    if cost > ready:
        return Refusal("6.4.c", TOO_DEAR, {"cost": cost, "ready": ready})
    if way.option == "less" and (option := _option(way.card)):
        # The card is in Limbo by the time its costs are paid, so it cannot pay for itself.
        others = v.rewrite(option.cost, lambda part: _other_than_me(part) if isinstance(part, v.Cards) else part)
        if not choices.can_pay(Scope(table, way.card._replace(controller=way.seat)), others):
            return Refusal("6.4.c", _NO_OPTION)
    return None


def _other_than_me(cards: v.Cards) -> v.Cards:
    return v.Cards((*cards.tests, v.Is("other")), cards.places, cards.within, cards.also)


def label(table: RefereedTable, way: Way) -> Text:
    return _label(b.key_of(way.to), way.option, cost_of(way, terms(table, way)))


@lru_cache(maxsize=1024)
def _label(place: str, option: str, cost: int) -> Text:
    words = join([_LABELS[place], *([_LABELS[option]] if option else [])], " ")
    return Text.same("{words} ({cost})").format(words=words, cost=cost)


def play(outer: Scope, way: Way, run: Run, perks: v.Effects = ()) -> Card | None:
    """Play a card, and return it as it is once it has resolved."""
    table, seat, card = outer.table, way.seat, way.card
    found, origin = terms(table, way), b.key_of(card.zone)
    cost = cost_of(way, found)
    _use_up(table, found)
    (held,) = actions.move(outer, [(card, b.LIMBO)], "play", by=seat)
    table.log(_PLAYS, seat, kind="play", cards=[held], origin=_ORIGINS.get(origin, origin), cost=cost, cite="5.1.2.d")
    actions.pay(table, seat, cost)
    table.state.notes["played"][seat] += 1
    if origin == "reserve" or any(term.rule.rule == "fleeting" for term in found):
        held = table.set_mark(held, "fleeting")  # 2.4.6
    scope = Scope(table, held)
    asking, table.source = table.source, held
    if way.option == "less" and (option := _option(card)):
        run(scope, option.cost)
        scope.only = option.only
    granted = [(term.scope.source, term.rule.perks) for term in found if term.rule.perks]
    granted += [(outer.source, perks)] if perks else []
    if b.definition(card).kind == "spell":
        after = _resolve_spell(scope, card, granted, run)
    else:
        after = _resolve_permanent(scope, way, granted)
    table.source = asking
    table.count_resolved(card)
    outer.note_move(held, after or held)
    return after


def _use_up(table: RefereedTable, found: list[Term]) -> None:
    for term in found:
        if term.lasting and term.lasting.bound.get("once"):
            table.end_lasting(term.lasting)
        if term.rule.first:
            table.state.notes["turn"].setdefault("first", []).append(term.scope.source.id)


def _resolve_spell(scope: Scope, card: Card, granted: list[tuple[Card, v.Effects]], run: Run) -> Card | None:
    table, held = scope.table, scope.source
    for source, perks in granted:
        run(Scope(table, source, {"it": [held], "from_hand": b.key_of(card.zone) == "hand"}), perks)  # 5.2.4.a
    abilities = b.definition(card).abilities
    for ability in abilities:
        if isinstance(ability, v.SpellEffect):
            run(scope, ability.effects)
    before = table.abilities()
    if now := table.current(held):
        to = "discard" if "fleeting" in now.marks else "reserve"
        arrived = actions.move(scope, [(now, f"{to}.{now.owner}")])
        if v.Static(v.Grant("me", "cooldown")) in abilities:
            actions.set_status(scope, arrived, "exhausted", True)  # 5.2.4.b
    after = scope.live(held)
    table.emit(Played("play", scope.seat, card, after), before)
    return after


def _resolve_permanent(scope: Scope, way: Way, granted: list[tuple[Card, v.Effects]]) -> Card | None:
    table, origin = scope.table, b.key_of(way.card.zone)
    before, zone = table.abilities(), way.to or f"landmarks.{way.seat}"
    table.log(_JOINS, card=scope.source, zone=table.zone_name(zone), cite="5.1.2.i")
    (after,) = actions.move(scope, [(scope.known(scope.source), zone)], "play")
    if origin in ("hand", "reserve"):
        table.emit(Arrived(origin[0], card=after))
    if way.option == "scout" and not b.look(table).keyword(after, "no h"):
        table.add_reaction(Reaction(after, way.seat, b.encode(_SCOUTS), {}, w.summary(_SCOUTS)))  # 7.4.5.c
    table.emit(Played("play", way.seat, way.card, after), before)
    activated = False
    for source, perks in granted:
        # By an official ruling, two effects that activate all its abilities do so once.
        activates = any(isinstance(node, v.Activate) and not node.one for node in v.walk(perks))
        if not (activates and activated):
            bound = {"it": [after], "from_hand": origin == "hand"}
            table.add_reaction(Reaction(source, way.seat, b.encode(perks), bound, w.summary(perks)))  # 5.2.b
        activated = activated or activates
    return after
