"""The effects that are a single step: each chooses its cards and makes its change."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import actions
from engine.games.altered.referee import board as b
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.choices import able_for, choose, is_possible
from engine.games.altered.referee.events import Acted, Arrived, Moved, Travelled
from engine.games.altered.referee.scope import Scope
from engine.games.altered.referee.triggers import triggers_of
from engine.referee.state import Option
from engine.table.state import Card
from engine.text import Text, join

_HOW_MANY = Text("How many?", "Combien ?")
_WHICH_COUNTER = Text("Which kind of counter?", "Quel type de marqueur ?")
_WHICH_ABILITY = Text("Which ability activates?", "Quelle capacité s’active ?")
_WHICH_DIE = Text("Which die do you keep?", "Quel dé gardez-vous ?")
_WHICH_REGION = Text("On which region?", "Sur quelle région ?")
_WHICH_MARKER = Text("Which Terrain Marker?", "Quel Marqueur de Terrain ?")
_SPARE_MANA = Text(
    "Do you want to keep its Mana, by readying another Orb?",
    "Voulez-vous garder son Mana, en redressant un autre Orbe ?",
)
_REGION = Text("Region {n}: {terrains}", "Région {n} : {terrains}")
_PAYS = Text("{who} pays {n}.", "{who} paie {n}.")
_ROLLS = Text("{who} rolls: {dice}.", "{who} lance : {dice}.")
_RESULT = Text("The result becomes {n}.", "Le résultat passe à {n}.")
_ASCENDS = Text("{zone} ascends.", "{zone} s’élève.")
_MARKS = Text("{who} puts a {terrain} marker on region {n}.", "{who} place un marqueur {terrain} sur la région {n}.")
_LASTS = Text("{card}: {what}", "{card} : {what}")
_AFTER_YOU = Text("{who} ends the turn without passing.", "{who} termine son tour sans passer.")
_FIRST = Text("{who} becomes the first player.", "{who} devient Premier Joueur.")
_WINS = Text("{who} wins with {card}.", "{who} gagne grâce à {card}.")
_REPLACES = Text("The effect of {card} applies instead.", "L’effet de {card} s’applique à la place.")
_ACTIVATES = Text("An ability of {card} activates.", "Une capacité de {card} s’active.")
_SUBTYPES = Text("{card} gains the subtypes of {cards}.", "{card} gagne les sous-types de {cards}.")


def _select(scope: Scope, effect: v.Select) -> bool:
    if isinstance(effect.what, v.Expeditions):
        scope.expeditions = scope.where(effect.what)
        return bool(scope.expeditions)
    return bool(choose(scope, effect.what))


def _move(scope: Scope, effect: v.Move) -> bool:
    able = able_for(scope, effect)
    cards = [card for card in choose(scope, effect.what) if not able or able(card)]
    event = scope.event
    if isinstance(event, Moved) and event.card and [card.id for card in cards] == [event.card.id]:
        scope.event, scope.redirected = replace(event, zone=f"{effect.to}.{event.card.owner}"), True
        return True
    if effect.how == "draw":
        return actions.draw(scope, cards)
    # Which Orb goes and which Mana is lost are separate choices (3.2.9.e).
    for orb in [card for card in cards if b.key_of(card.zone) == "mana" and not card.tapped]:
        spent = [other for other in scope.state.within(orb.zone) if other.tapped]
        if spent and scope.table.may(scope.actor, _SPARE_MANA):
            scope.table.change(spent[0], tapped=False)
    return send(scope, effect, cards)


def send(scope: Scope, effect: v.Move, cards: Sequence[Card]) -> bool:
    def destination(card: Card) -> str:
        if effect.to != "expedition":
            return f"{effect.to}.{card.owner}"  # 1.4.3
        scope.purpose = Text("{card}:", "{card} :").format(card=card.face.name)
        return scope.choose_expeditions([f"{side}.{scope.actor}" for side in b.SIDES])[0]

    trips = [(card, destination(card)) for card in cards]
    actions.move(scope, trips, effect.how, scope.amount(effect.depth) - 1)
    return bool(cards) or (isinstance(effect.what, v.Pick) and effect.what.most is None)


def _gain(scope: Scope, effect: v.Gain) -> bool:
    cards = choose(scope, effect.what)
    amount = scope.amount(effect.amount) if cards else 0

    def room(card: Card) -> int:
        if effect.maximum is None:
            return amount
        extra = scope.board.rule("higher maximum", scope.seat) if scope.support else 0
        return min(amount, effect.maximum + extra - card.counters.get(effect.counter, 0))

    actions.add_counters(scope, [(card, effect.counter, room(card)) for card in cards])
    return bool(cards)


def _counter_of(scope: Scope, card: Card) -> str:
    names = {name: w.counters(1, name) for name in sorted(card.counters)}
    return scope.table.choose_one(scope.actor, _WHICH_COUNTER, names) if names else ""


def _take_counters(scope: Scope, card: Card, name: str, count: int) -> int:
    if name:
        return actions.remove_counters(scope.table, card, name, count)
    taken = 0
    while taken < count and scope.known(card).counters:
        kinds = scope.known(card).counters
        step = count - taken if len(kinds) == 1 else 1
        taken += actions.remove_counters(scope.table, card, _counter_of(scope, scope.known(card)), step)
    return taken


def _lose(scope: Scope, effect: v.Lose) -> bool:
    scope.removed = 0
    for card in choose(scope, effect.what):
        held = scope.value(card, effect.counter)
        count = held if effect.amount is None else min(held, effect.amount)
        if effect.up_to:
            count = scope.table.choose_number(scope.actor, scope.question(_HOW_MANY), 0, count)
        scope.removed += _take_counters(scope, card, effect.counter, count)
    return scope.removed > 0


def _spend(scope: Scope, effect: v.Spend) -> bool:
    able, it = able_for(scope, effect), scope.it
    cards = [card for card in choose(scope, effect.what, able) if able and able(card)]
    scope.it = it
    for card in cards:
        count = effect.amount
        if count is None:
            count = scope.table.choose_number(
                scope.actor, scope.question(_HOW_MANY), 0, scope.value(card, effect.counter)
            )
        scope.that_many = _take_counters(scope, card, effect.counter, count)
    return bool(cards)


def _distribute(scope: Scope, effect: v.Distribute) -> bool:
    cards = [card for _ in range(effect.amount) for card in choose(scope, effect.among)]
    each = {card.id: card for card in cards}
    return actions.add_counters(scope, [(card, "boost", cards.count(card)) for card in each.values()])


def _status(scope: Scope, effect: v.Status) -> bool:
    what = effect.what
    if isinstance(what, v.Pick) and what.cards.places and what.cards.places[0].zone == "mana":
        # One Orb is as good as another (3.2.9.e).
        cards = [orb for orb in scope.search(what.cards) if orb.tapped != effect.on][: scope.amount(what.most or 0)]
    else:
        cards = choose(scope, what, able_for(scope, effect))
    return actions.set_status(scope, cards, effect.status, effect.on)


def _act(scope: Scope, effect: v.Act) -> bool:
    table, cards = scope.table, choose(scope, effect.what)
    travelling = [card for card in cards if card.zone in b.EXPEDITIONS]
    match effect.verb:
        case "augment":
            actions.add_counters(scope, [(card, _counter_of(scope, card), 1) for card in cards if card.counters])
        case "double":
            actions.add_counters(scope, [(card, "boost", card.counters.get("boost", 0)) for card in cards])
        case "switch" | "defect":
            across = b.BESIDE if effect.verb == "switch" else b.FACING
            actions.move(scope, [(card, across[card.zone]) for card in travelling])
        case "take":
            theirs = [card for card in cards if card.controller != scope.actor]
            actions.move(scope, [(card, b.FACING.get(card.zone, f"landmarks.{scope.actor}")) for card in theirs])
        case "bring":
            mine = scope.where(v.Expeditions("mine", pick=1)) if travelling else ()
            actions.move(scope, [(card, zone) for card in travelling for zone in mine if zone != card.zone])
        case "swap boosts" if len(cards) == 2:
            fewer, more = sorted(cards, key=lambda card: card.counters.get("boost", 0))
            gap = more.counters.get("boost", 0) - fewer.counters.get("boost", 0)
            actions.add_counters(scope, [(fewer, "boost", actions.remove_counters(table, more, "boost", gap))])
        case "subtypes" if cards and (me := scope.live(scope.source)):
            gained = scope.state.notes.get("subtypes", {})
            new = [*b.definition(cards[0]).subtypes, *gained.get(str(cards[0].id), ()), *gained.get(str(me.id), ())]
            table.remember("subtypes", gained | {str(me.id): new})
            table.log(_SUBTYPES, card=me, cards=cards)
        case "reveal":
            scope.it = scope.shown = table.reveal(cards[0].owner, cards) if cards else []
        case "look":
            scope.it = scope.shown = table.look(scope.actor, cards)
    return bool(cards)


def _exchange(scope: Scope, effect: v.Exchange) -> bool:
    if not is_possible(scope, effect):
        return False  # 7.3.9.b
    pair = [*choose(scope, effect.first), *choose(scope, effect.second)]
    actions.move(scope, [(card, other.zone) for card, other in zip(pair, reversed(pair), strict=True)])
    return True


def _draw(scope: Scope, effect: v.Draw) -> bool:
    return actions.draw(scope, actions.top_cards(scope.table, scope.actor, scope.amount(effect.amount)))


def _resupply(scope: Scope, effect: v.Resupply) -> bool:
    scope.it = actions.resupply(scope, effect.exhausted)
    return True


def _create(scope: Scope, effect: v.Create) -> bool:
    where = effect.where
    assert effect.token is not None
    assert where is not None
    zones = scope.zones([where]) if isinstance(where, v.Place) else scope.where(where)
    count = scope.amount(effect.amount)
    # A Gigantic Character's Expeditions are one place, in which each token's is chosen (7.4.4.h).
    if zones and (effect.spread or (isinstance(where, v.Expeditions) and where.side in ("mine", "its", "facing"))):
        sites = [scope.choose_expeditions(zones)[0] for _ in range(count)]
    else:
        sites = [zone for zone in zones for _ in range(count)]
    scope.it = actions.create(scope, effect.token, sites)
    return bool(scope.it)


def _activate(scope: Scope, effect: v.Activate) -> bool:
    table, cards = scope.table, scope.meant(effect.what) if effect.as_mine else choose(scope, effect.what)
    for card in cards:
        if effect.as_mine:
            printed = [a for a in b.definition(card).abilities if isinstance(a, v.Reaction)]
            held = [(scope.known(scope.source), triggers_of(a)) for a in printed if a.trigger.event == effect.symbol]
        else:
            held = actions.symbol_abilities(table, card, effect.symbol)
        if effect.one:
            options = [Option(trigger.label or card.face.name) for _, trigger in held]
            held = [held[at] for at in table.choose(scope.actor, _WHICH_ABILITY, options)]
        for source, trigger in held:
            table.log(_ACTIVATES, card=source, cite="7.3.1")
            table.trigger(source, trigger, Arrived(effect.symbol, card=source))
    return bool(cards)


def _advance(scope: Scope, effect: v.Advance) -> bool:
    scope.expeditions = zones = scope.where(effect.where)
    if effect.regions < 0:
        return bool(actions.move_backward(scope.table, zones))
    return bool(actions.move_forward(scope.table, scope.seat, dict.fromkeys(zones, ())))


def _ascend(scope: Scope, effect: v.Ascend) -> bool:
    table, zones = scope.table, scope.where(effect.where)
    for zone in zones:
        if table.replace(Travelled("ascend", zone=zone), b.seat_of(zone)):
            table.set_count(b.seat_of(zone), b.ascended_key(zone), 1)
            table.log(_ASCENDS, zone=table.zone_name(zone))
    return bool(zones)


def _marker(scope: Scope, effect: v.Marker) -> bool:
    table, state, seat = scope.table, scope.state, scope.actor
    markers, me = list(state.notes["markers"]), scope.known(scope.source)

    def name(region: int, terrains: Sequence[str]) -> Text:
        return _REGION.format(n=region + 1, terrains=w.terrains(terrains))

    if not is_possible(scope, effect):
        return False
    if effect.how == "move":
        mine = scope.where(v.Expeditions("mine", pick=1))
        if not mine:
            return False
        able = {
            at: name(m["region"], [m["terrain"]]) for at, m in enumerate(markers) if m["terrain"] in effect.terrains
        }
        terrain, region = (
            markers.pop(table.choose_one(seat, _WHICH_MARKER, able))["terrain"],
            b.region_of(state, mine[0]),
        )
    else:
        held = effect.terrains or [terrain for terrain in v.TERRAINS if terrain in me.counters]
        terrain = table.choose_one(seat, _WHICH_MARKER, {terrain: w.NAMES[terrain] for terrain in held})
        regions = {at: name(at, scope.board.regions[at]) for at in b.visible_regions(state)}
        region = table.choose_one(seat, scope.question(_WHICH_REGION), regions)
        if effect.how == "mine":
            table.add_counter(me, terrain, -1)
    table.remember("markers", [*markers, {"region": region, "terrain": terrain, "stamp": state.next_id}])
    table.log(_MARKS, seat, terrain=w.NAMES[terrain], n=region + 1)
    return True


def _pay(scope: Scope, effect: v.Pay) -> bool:
    table, amount, ready = scope.table, scope.amount(effect.amount), len(b.ready_orbs(scope.state, scope.actor))
    if effect.chosen:
        scope.that_many = amount = table.choose_number(scope.actor, scope.question(_HOW_MANY), 0, min(amount, ready))
    if amount <= ready:
        actions.pay(table, scope.actor, amount)
        table.log(_PAYS, scope.actor, n=amount, cite="6.4")
    return amount <= ready


def _adjust(scope: Scope, effect: v.Adjust) -> bool:
    if scope.event and (scope.event.name == "roll") == (effect.what == "result"):
        scope.event = replace(scope.event, amount=scope.event.amount + effect.amount)
    if effect.what == "result":
        scope.result += effect.amount
        scope.table.log(_RESULT, n=scope.result, cite="7.3.19.c")
    return True


def _roll(scope: Scope) -> None:
    table, seat = scope.table, scope.actor
    dice = [table.roll(6) + 1 for _ in range(1 + scope.board.rule("extra die", seat))]
    table.log(_ROLLS, seat, kind="reveal", dice=join(map(str, dice)), cite="7.3.19")
    kept = table.choose_one(seat, _WHICH_DIE, {die: Text.same(str(die)) for die in sorted(dice)})
    event = table.replace(Acted("roll", seat, amount=kept), seat)
    scope.result = event.amount if event else kept
    table.replace(Acted("rolled", seat, amount=scope.result), seat)
    table.emit(Acted("roll", seat, amount=scope.result))


def do(scope: Scope, effect: v.Do) -> bool | None:
    table, state, seat = scope.table, scope.state, scope.actor
    match effect.verb:
        case "roll":
            _roll(scope)
        case "instead":
            scope.cancelled = not scope.redirected
            table.log(_REPLACES, card=scope.source, cite="6.2.b")
            return None
        case "after you" if state.phase == "afternoon":
            table.remember("turn ends", True)
            table.log(_AFTER_YOU, state.priority, cite="7.3.2")
        case "pass":
            if not actions.can_pass(table, seat):
                return False
            actions.pass_turns(table, seat)
        case "become first" if state.active != seat:
            state.active = seat
            table.remember("first player", seat)  # Passive abilities may depend on it.
            table.log(_FIRST, seat)
        case "win":
            table.end_game(seat, _WINS.format(who=state.name(seat), card=scope.source.face.name))
    return True


def _lasting(scope: Scope, effect: v.Lasting) -> bool:
    """Start a lasting effect. “This turn” needs a turn, and “this Afternoon” one that is not over (2.2.14)."""
    phase = scope.state.phase
    if (effect.duration == "turn" and phase != "afternoon") or (
        effect.duration != "day" and phase in ("dusk", "night")
    ):
        return False
    source = scope.source._replace(controller=scope.actor)
    bound = {"they": list(scope.they), "expeditions": list(scope.expeditions), "once": effect.once}
    scope.table.add_lasting(source, b.encode((effect,)), effect.duration, **bound)
    scope.table.log(_LASTS, card=source, what=w.summary((effect,)), cite="2.2.14")
    return True


STEPS: dict[type, Callable[[Scope, Any], bool | None]] = {
    v.Select: _select,
    v.Move: _move,
    v.Gain: _gain,
    v.Lose: _lose,
    v.Spend: _spend,
    v.Distribute: _distribute,
    v.Status: _status,
    v.Act: _act,
    v.Exchange: _exchange,
    v.Draw: _draw,
    v.Resupply: _resupply,
    v.Create: _create,
    v.Activate: _activate,
    v.Advance: _advance,
    v.Ascend: _ascend,
    v.Marker: _marker,
    v.Pay: _pay,
    v.Adjust: _adjust,
    v.Lasting: _lasting,
}
