"""Damage, in the sequence of rule 5.1, and health that is gained or lost."""

from collections.abc import Sequence
from dataclasses import replace

from engine.games.mage_noir.referee import board, casting
from engine.games.mage_noir.referee.events import Damaged, Damaging, Hurt
from engine.games.mage_noir.referee.script import Run, Target
from engine.referee.state import Move
from engine.referee.table import RefereedTable
from engine.text import Text

_REDIRECT = Text(
    "{source} deals {n} damage to {target}. Keep that target, or choose a Protector to take it.",
    "{source} inflige {n} de dégâts à {target}. Gardez cette cible, ou choisissez un Protecteur à sa place.",
)
_GUARD = Text(
    "{source} is about to deal {n} damage to you. Do you protect yourself?",
    "{source} va vous infliger {n} de dégâts. Vous protégez-vous ?",
)
_DEALS = Text("{source} deals {n} damage to {target}.", "{source} inflige {n} de dégâts à {target}.")
_GAINS = Text("{target} gains {n} HP.", "{target} gagne {n} PV.")
_LOSES = Text("{target} loses {n} HP.", "{target} perd {n} PV.")


def controller(target: Target) -> int:
    return target if isinstance(target, int) else target.controller


def can_be_hurt(table: RefereedTable, target: Target) -> bool:
    if isinstance(target, int):
        return True
    return board.is_controlled(table, target) and board.has_health(table.state.cards[target.id])


def deal_damage(run: Run, hits: Sequence[tuple[Target, int]], *, pierces: bool, redirectable: bool) -> int:
    """Deal these instances at once, and return what their own targets took."""
    table, taken = run.table, 0
    pierces = table.value("pierces", run.card, pierces)
    for target, amount in hits:
        if not can_be_hurt(table, target):
            continue
        event = Damaging(target, run.card, amount, run.activated)
        if redirectable and not pierces:
            event = replace(event, subject=_redirect(run, event))
        event = replace(event, amount=table.value("damage", event, amount))
        if not pierces:
            event = _lessen(run, event)
        name = casting.name_target(table, event.subject)
        table.log(_DEALS, run.seat, source=run.card, n=event.amount, target=name, cite="5.1")
        _change_health(table, event.subject, -event.amount)
        table.emit(Damaged(event.subject, run.card, event.amount))
        taken += event.amount if event.subject == target else 0
    return taken


def _redirect(run: Run, event: Damaging) -> Target:
    """All of an opposing instance may go to one Protector (3.2.1)."""
    table, target, seat = run.table, event.subject, controller(event.subject)
    protectors = [
        card
        for card in board.in_play(table, seat)
        if seat != run.seat and board.has_health(card) and board.has(table, card, "protector")
        if isinstance(target, int) or card.id != target.id
    ]
    if not protectors:
        return target
    amount = table.value("damage", event, event.amount)
    text = _REDIRECT.format(source=run.card.face.name, n=amount, target=casting.name_target(table, target))
    chosen = table.choose_target(seat, text, [target, *board.distinct(table, protectors)])
    assert chosen is not None
    if chosen != target:
        text = Text("{who} redirects the damage to {card}.", "{who} redirige les dégâts sur {card}.")
        table.log(text, seat, kind="minor", card=chosen, cite="3.2.1")
    return chosen


def _lessen(run: Run, event: Damaging) -> Damaging:
    """Reduce, then ignore (5.1, step 4). An ability that shields its player is offered at this very moment."""
    table, seat = run.table, event.subject
    event = replace(event, amount=table.value("reduced", event, event.amount))
    event = table.replace(event, controller(seat)) or event
    while isinstance(seat, int) and event.amount > 0:
        shield = board.this_turn(table, f"shield.{seat}")
        if shield > 0:
            board.note_turn(table, f"shield.{seat}", max(0, shield - event.amount))
            event = replace(event, amount=max(0, event.amount - shield))
            continue
        moves = [
            Move("use", card.id)
            for card in board.in_play(table, seat)
            if (ability := casting.ability_of(table, card)) and ability["timing"] == "damage"
            if Run(table, card).holds(ability["needs"])
        ]
        move = table.offer(seat, _GUARD.format(source=run.card.face.name, n=event.amount), moves)
        if move is None or move.card is None:
            break
        with board.own_reactions(table):
            casting.use(casting.announce_ability(table, table.state.cards[move.card]))
        table.source = run.card
    return event


def gain_health(table: RefereedTable, target: Target, amount: int) -> None:
    """Gain health. A negative gain is a loss (10.4)."""
    if amount < 0:
        lose_health(table, target, -amount)
    elif can_be_hurt(table, target):
        gained = _change_health(table, target, amount)
        table.log(_GAINS, controller(target), target=casting.name_target(table, target), n=gained)


def lose_health(table: RefereedTable, target: Target, amount: int) -> None:
    """Lose health. It is not damage, so nothing redirects, reduces or ignores it (3.2.1)."""
    if amount < 0:
        gain_health(table, target, -amount)
    elif can_be_hurt(table, target):
        _change_health(table, target, -amount)
        table.log(_LOSES, controller(target), target=casting.name_target(table, target), n=amount)
        table.emit(Hurt(target, amount=amount))


def _change_health(table: RefereedTable, target: Target, change: int) -> int:
    if isinstance(target, int):
        table.add_count(target, "health", change)
        if change < 0:
            board.note_turn(table, "losses", board.this_turn(table, "losses") + 1)
        return change
    change = min(change, 0) if board.has(table, target, "never_heals") else change
    table.add_counter(target, "health", change)
    return change
