"""Carries out an ability's effects, one step after another (section 6)."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import board as b
from engine.games.altered.referee import choices, playing, steps
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.events import Moved
from engine.games.altered.referee.scope import Scope
from engine.referee.state import Option, Reaction
from engine.table.state import Card
from engine.text import Text

_WHICH_MODE = Text("Choose an effect.", "Choisissez un effet.")
_WHICH_MODE_OR_NONE = Text("Choose an effect, or none.", "Choisissez un effet, ou aucun.")
_HOW = Text("How do you play {card}?", "Comment jouez-vous {card} ?")
_WHICH_TO_PLAY = Text("Choose a card to play.", "Choisissez une carte à jouer.")
_WHICH_TO_PLAY_OR_NONE = Text("Choose a card to play, or none.", "Choisissez une carte à jouer, ou aucune.")
_CHOOSES = Text("{who} chooses: {what}", "{who} choisit : {what}")
_AFTER_REST = Text("After Rest: {what}", "Après le Repos : {what}")
_DECLINES = Text("{who} does not use the option.", "{who} n’utilise pas l’option.")


def run(scope: Scope, effects: v.Effects) -> bool:
    """Run effects in order, and return whether the first was done. A cost that is not paid ends them."""
    first = None
    for at, effect in enumerate(effects):
        if not scope.optional:
            scope.purpose = w.purpose(effects[at : at + 2] if isinstance(effect, v.Select) else (effect,))
        optional = scope.optional
        done = _STEPS[type(effect)](scope, effect)
        scope.optional = False
        if done is not None:
            scope.did = done
        first = scope.did if first is None else first
        if not done and (optional or isinstance(effect, v.Cost)):
            break
    return bool(first)


def _forget(scope: Scope, skipped: v.Effects) -> None:
    """Clear “it” when the step that would have named a card is skipped, so that it means no older card."""
    if any(isinstance(node, v.Pick | v.Top | v.Create) for node in v.walk(skipped)):
        scope.it = ()


def _if(scope: Scope, effect: v.If) -> bool | None:
    did, branch = scope.did, effect.then if scope.holds(effect.condition) else effect.otherwise
    if not branch:
        _forget(scope, effect.then)
    run(scope, branch)
    return scope.did if branch and isinstance(branch[-1], v.May) else did


def _choice_of(effect: v.Effect) -> v.Pick | None:
    """The pick with which a step begins, if declining the step and picking nothing come to the same."""
    if isinstance(effect, v.Cost):
        return _choice_of(effect.effects[0]) if len(effect.effects) == 1 else None
    what = getattr(effect, "what", None)
    return what if isinstance(what, v.Pick) and not what.random and (what.most == 1 or what.least == 0) else None


def _is_possible(scope: Scope, effect: v.Effect) -> bool:
    if isinstance(effect, v.Play) and isinstance(effect.what, str):
        return bool(_playable(scope, effect))
    return choices.is_possible(scope, effect)


def _wants(scope: Scope, effect: v.May) -> bool:
    if not _is_possible(scope, effect.effects[0]):
        return False
    wanted = scope.table.may(scope.actor, w.offer(effect.effects))
    if not wanted:
        scope.table.log(_DECLINES, scope.actor, cite="6.5.c")
    return wanted


def _may(scope: Scope, effect: v.May) -> bool:
    if _choice_of(effect.effects[0]):
        scope.optional, scope.purpose = True, w.permission(effect.effects)
    elif not _wants(scope, effect):
        _forget(scope, effect.effects)
        return False
    return run(scope, effect.effects)


def _cost(scope: Scope, effect: v.Cost) -> bool:
    if not scope.optional and not choices.can_pay(scope, effect.effects):
        return False
    return run(scope, effect.effects)


def _chosen_move(effect: v.Effect) -> v.Move | None:
    """The step or its cost, if that is only to move cards which the player picks."""
    step = effect.effects[0] if isinstance(effect, v.Cost) else effect
    return step if isinstance(step, v.Move) and _choice_of(effect) else None


def _pick_or_not(scope: Scope, move: v.Move) -> list[Card]:
    scope.optional = True
    return choices.choose(scope, move.what)


def _by(scope: Scope, effect: v.By) -> bool:
    """Have players perform effects. All of them decide before any acts (6.1.h)."""
    seats, actor, first = list(scope.players(effect.who)), scope.actor, effect.effects[0]
    together = effect.who == "each" or (len(seats) > 1 and effect.who == "they")
    it, named, did = scope.it, list[Card](), False

    def each(step: Callable[[], Any]) -> list[Any]:
        done = []
        for seat in seats:
            scope.actor, scope.they, scope.it = seat, [seat], it
            done.append(step())
            named.extend(card for card in scope.it if card not in named)
        return done

    if together and isinstance(first, v.Move) and len(effect.effects) == 1:
        scope.purpose = w.purpose(effect.effects)
        chosen = each(lambda: choices.choose(scope, first.what))
        scope.actor = actor
        did = steps.send(scope, first, [card for cards in chosen for card in cards])
    elif together and isinstance(first, v.May) and (move := _chosen_move(first.effects[0])):
        scope.purpose = w.permission(first.effects)
        picked = dict(zip(seats, each(lambda: _pick_or_not(scope, move)), strict=True))
        scope.actor = actor
        did = steps.send(scope, move, [card for cards in picked.values() for card in cards])
        each(lambda: picked[scope.actor] and run(scope, first.effects[1:]))
    elif together and isinstance(first, v.May) and not _choice_of(first.effects[0]):
        wanted = dict(zip(seats, each(lambda: _wants(scope, first)), strict=True))
        did = any(each(lambda: wanted[scope.actor] and run(scope, first.effects)))
    else:
        did = any(each(lambda: run(scope, effect.effects)))
    scope.actor, scope.they, scope.it = actor, seats, named if seats else it
    return did


def _choose(scope: Scope, effect: v.Choose) -> bool:
    """Ask for all the modes, in order, then resolve them (6.5.g)."""
    least, most, chosen = scope.amount(effect.least), scope.amount(effect.most), list[v.Effects]()
    modes = [mode for mode in effect.modes if not isinstance(mode[0], v.Cost | v.Play) or _is_possible(scope, mode[0])]
    while len(chosen) < most:
        low = int(len(chosen) < least)
        options = [Option(w.summary(mode)) for mode in modes]
        answer = scope.table.choose(scope.actor, _WHICH_MODE if low else _WHICH_MODE_OR_NONE, options, low, 1)
        if not answer:
            break
        chosen.append(modes[answer[0]] if effect.repeats else modes.pop(answer[0]))
    for mode in chosen:
        scope.table.log(_CHOOSES, scope.actor, what=w.summary(mode), cite="6.5.g")
        run(scope, mode)
    return bool(chosen)


def _repeat(scope: Scope, effect: v.Repeat) -> bool:
    return any([run(scope, effect.effects) for _ in range(scope.amount(effect.times))])  # noqa: C419


def _for_each(scope: Scope, effect: v.ForEach) -> None:
    asking = scope.table.source
    for card in scope.search(effect.cards):
        scope.it, scope.table.source = [card], card
        run(scope, effect.effects)
    scope.table.source = asking


def _later(scope: Scope, effect: v.Later) -> None:
    table, source = scope.table, scope.source._replace(controller=scope.seat)
    if effect.when == "step" and isinstance(scope.event, Moved):
        event, scope.event = scope.event, None
        scope.event = replace(event, afterwards=(*event.afterwards, partial(_after_step, scope, effect.effects)))
    elif effect.when == "rest" and not scope.state.notes["turn"].get("rested"):
        table.add_lasting(source, b.encode(effect.effects), "rest", **scope.bound())
        table.log(_AFTER_REST, what=w.summary(effect.effects), cite="4.2.d")
    else:
        table.add_reaction(
            Reaction(source, scope.seat, b.encode(effect.effects), scope.bound(), w.summary(effect.effects))
        )


def _after_step(scope: Scope, effects: v.Effects) -> None:
    scope.event = None
    run(scope, effects)


def _ways(scope: Scope, effect: v.Play, card: Card) -> list[playing.Way]:
    if card.zone in (*b.IN_PLAY, b.LIMBO) or b.key_of(card.zone) == "mana":
        return []
    ways = [way._replace(less=effect.less, free=effect.free) for way in playing.ways(scope.actor, card)]
    if effect.either_cost and b.key_of(card.zone) == "reserve":
        ways += [way._replace(option="hand") for way in ways if not way.option]
    allowed = scope.where(effect.where) if effect.where else None
    return [
        way
        for way in ways
        if (allowed is None or way.to in allowed) and not (effect.free and way.option == "less")
        if not playing.refusal(scope.table, way)
    ]


def _playable(scope: Scope, effect: v.Play) -> list[Card]:
    cards = scope.search(effect.what.cards) if isinstance(effect.what, v.Pick) else choices.choose(scope, effect.what)
    return [card for card in cards if _ways(scope, effect, card)]


def _play(scope: Scope, effect: v.Play) -> bool:
    table, what = scope.table, effect.what
    optional, scope.optional = scope.optional, False
    played: list[Card] = []
    for turn in range(scope.amount(what.most or 1) if isinstance(what, v.Pick) else 1):
        cards = _playable(scope, effect)
        if isinstance(what, v.Pick):
            # Nobody is forced to pay a cost (6.4.b).
            ways = (way for card in cards for way in _ways(scope, effect, card))
            forced = not optional and turn < scope.amount(what.least)
            forced = forced and any(not playing.cost_of(way, playing.terms(table, way)) for way in ways)
            secret = any(p.zone == "hand" for p in what.cards.places) and bool(table.state.within("hand", scope.actor))
            text = scope.question(_WHICH_TO_PLAY if forced else _WHICH_TO_PLAY_OR_NONE)
            cards = table.choose_cards(scope.actor, text, cards, int(forced), 1, always=secret)
        if not cards:
            break
        able = _ways(scope, effect, cards[0])
        options = [Option(playing.label(table, way), zone=way.to) for way in able]
        (pick,) = table.choose(scope.actor, _HOW.format(card=table.name_of(cards[0], scope.actor)), options)
        played.append(playing.play(scope, able[pick], run, effect.perks) or cards[0])
    if isinstance(what, v.Pick) or played:
        scope.it = played
    return bool(played)


def _do(scope: Scope, effect: v.Do) -> bool | None:
    if effect.verb == "receive gift":
        return bool(scope.gift) and run(scope, b.decode(scope.gift))
    return steps.do(scope, effect)


_STEPS: dict[type, Callable[[Scope, Any], bool | None]] = {
    **steps.STEPS,
    v.If: _if,
    v.May: _may,
    v.Cost: _cost,
    v.By: _by,
    v.Choose: _choose,
    v.Repeat: _repeat,
    v.ForEach: _for_each,
    v.Later: _later,
    v.Play: _play,
    v.Do: _do,
}
"""A step says whether it was done, or None if “if you do” is not about it."""
