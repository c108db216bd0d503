"""Whether an event fits a trigger, and what the reaction remembers of it."""

from functools import lru_cache, partial
from typing import Any

from engine.games.altered import vocabulary as v
from engine.games.altered.referee import board as b
from engine.games.altered.referee.events import EVENTS, Arrived, Happening, Moved, Played, Travelled
from engine.games.altered.referee.scope import Scope
from engine.games.altered.referee.wording import summary
from engine.referee.abilities import Trigger
from engine.referee.table import RefereedTable
from engine.table.state import Card


def is_self_move(trigger: v.Trigger) -> bool:
    """Whether a trigger is about its own card's arrival in a zone, where it then works (6.3.d)."""
    return trigger.event == "move" and trigger.what == "me" and bool(trigger.to)


def fits_event(scope: Scope, trigger: v.Trigger, event: Happening) -> bool:
    if trigger.event != event.name and not isinstance(event, Moved):
        return False
    if trigger.what == "me" and (event.card is None or event.card.id != scope.source.id):
        return False
    if (trigger.phase and trigger.phase != scope.state.phase) or (trigger.detail not in ("", *event.details)):
        return False
    if trigger.who != "each" and event.seat not in scope.players(trigger.who):
        return False
    if isinstance(event, Moved):
        if not _fits_move(scope, trigger, event):
            return False
    elif trigger.where and event.zone not in scope.where(trigger.where):
        return False
    if trigger.nth and event.card:
        had = event.card.counters.get(trigger.detail, 0)
        return had < trigger.nth <= had + event.amount
    if isinstance(trigger.what, v.Cards):
        card = event.after if trigger.event == "join" else event.card
        where = scope.board.expeditions(event.after) if isinstance(event, Played) and event.after else None
        return card is not None and scope.fits(trigger.what, card, where)
    return True


def _fits_move(scope: Scope, trigger: v.Trigger, event: Moved) -> bool:
    assert event.card is not None
    if trigger.where:
        if scope.source.id in event.giants:
            scope.source = scope.source._replace(marks=(*scope.source.marks, "gigantic"))
        zones = set(scope.where(trigger.where))
        # Several Expeditions are one set: to move within it is neither to join nor to leave (7.4.4.i).
        was, now = not zones.isdisjoint(event.left), not zones.isdisjoint(event.joined)
        return now and not was if trigger.event == "join" else was and not now
    origins, to = scope.zones(trigger.origins), scope.zones(trigger.to)
    left = not origins or (event.card.zone in origins and event.zone not in origins)
    return left and (not to or (event.zone in to and event.card.zone not in to))


@lru_cache(maxsize=4096)
def triggers_of(reaction: v.Reaction) -> Trigger:
    when, bind = partial(_triggers, reaction), partial(_bind, reaction)
    return Trigger(EVENTS[reaction.trigger.event], when, b.encode(reaction.effects), summary(reaction.effects), bind)


def _triggers(reaction: v.Reaction, table: RefereedTable, source: Card, event: Happening) -> bool:
    trigger = reaction.trigger
    if trigger.what == "me" and (event.card is None or event.card.id != source.id):
        return False
    scope = Scope(table, source)
    if not fits_event(scope, trigger, event):
        return False
    if trigger.once and any(fits_event(scope, trigger, other) for other in event.earlier):
        return False
    if trigger.where == v.Expeditions("mine") and isinstance(event, Travelled):
        # Both Expeditions of a Gigantic Character must do it, and the ability triggers once (7.4.4.j).
        alike = {other.zone for other in (*event.earlier, event) if fits_event(scope, trigger, other)}
        if not alike.issuperset(scope.where(trigger.where)):
            return False
    if isinstance(event, Arrived) and scope.board.keyword(source, f"no {event.name}"):
        return False
    return scope.holds(reaction.condition) and scope.amount(reaction.times) > 0


def _expedition_meant(reaction: v.Reaction, scope: Scope, event: Happening) -> str:
    """After “one or more Expeditions”, “it” is any of them that meets the condition which follows."""
    if reaction.trigger.once and isinstance(first := reaction.effects[0], v.If):
        for other in (event, *event.later):
            scope.expeditions = [other.zone]
            if fits_event(scope, reaction.trigger, other) and scope.holds(first.condition):
                return other.zone
    return event.zone


def _bind(reaction: v.Reaction, table: RefereedTable, source: Card, event: Happening) -> dict[str, Any]:
    bound: dict[str, Any] = {"support": True} if reaction.support else {}
    # An ability finds a card that it saw move, but not in a hidden zone (2.1.f).
    after = event.after if event.after and b.key_of(event.after.zone) not in ("hand", "deck") else None
    if event.card and reaction.trigger.what != "me":
        bound |= {"that": [event.card], "it": [after or event.card]}
    elif after and after.id != source.id:
        bound["me"] = after
    if event.name in ("advance", "fail"):
        bound["expeditions"] = [_expedition_meant(reaction, Scope(table, source), event)]
    elif event.name == "roll":
        bound["result"] = event.amount
    elif event.name == "gift":
        bound["gift"] = event.details[0]
    if reaction.times != 1:
        bound["times"] = Scope(table, source).amount(reaction.times)
    return bound
