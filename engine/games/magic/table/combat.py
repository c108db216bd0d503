"""Declaring attackers and blockers (508, 509)."""

from collections.abc import Iterator

from engine.games.magic.table import permanents
from engine.table import combat, turns
from engine.table.actions.cards import set_mark
from engine.table.actions.request import Request
from engine.table.aids import aid_action, offer, pass_offer
from engine.table.combat import Fault, blockers_of, current, marked, note
from engine.table.faces import Json
from engine.table.forms import Answer
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

_NOT_A_CREATURE = Text("{card} is not a creature.", "{card} n’est pas une créature.")


def attack(table: Table, seat: int, given: Answer) -> None:
    _declare_attackers(table, seat, given.cards, None)


def block(table: Table, seat: int, given: Answer) -> None:
    _declare_blockers(table, seat, given.cards, None)


def attack_with(table: Table, request: Request) -> None:
    """Attack with one `card`, or else with all that may, against a `seat` or a planeswalker (`target`)."""
    state, seat = table.state, request.seat
    cards = [request.own_in_play()] if request.has("card") else _able_attackers(state, seat)
    combat.require_moment(cards and not any("attacking" in card.marks for card in cards))
    target = (
        request.in_play("target") if request.has("target") else request.player("seat") if request.has("seat") else None
    )
    _declare_attackers(table, seat, cards, target)
    if not request.has("card") and state.phase == "attackers" and not state.prompts:
        turns.pass_priority(table)


def block_with(table: Table, request: Request) -> None:
    card = request.own_in_play()
    combat.require_moment("blocking" not in card.marks)
    _declare_blockers(table, request.seat, [card], request.in_play("target"))


def end_blocks(table: Table, request: Request) -> None:
    """Finish declaring, and pass for the rest of the combat unless somebody plays something."""
    state, seat = table.state, request.seat
    combat.require_moment(_is_to_block(state, seat))
    note(state, declared=[*current(state).get("declared", []), seat])
    state.yielding = sorted({*state.yielding, seat})
    if not any(card.controller == seat for card in marked(state, "blocking")):
        table.log(Text("{who} does not block.", "{who} ne bloque pas."), seat)
    turns.pass_priority(table)


def begin_blocks(state: State) -> None:
    """Defenders declare before anybody has priority (509.1), so the table waits for them first."""
    done = current(state).get("declared", [])
    note(state, declaring=[seat for seat in _defenders(state) if seat not in done and _able_blockers(state, seat)])


def follow_blocks(table: Table) -> None:
    """A defender's pass ends their declaration. After the last one, the attacker has priority (509.4)."""
    state = table.state
    if state.phase != "blockers" or not current(state).get("declaring") or state.zones["stack"]:
        return
    left = [seat for seat in current(state)["declaring"] if seat not in state.passed and seat not in state.yielding]
    left = [seat for seat in left if not state.seats[seat].out]
    note(state, declaring=left)
    turns.give_priority(state, left[0] if left else state.active)
    for attacker in [] if left else marked(state, "attacking"):
        blockers = blockers_of(state, attacker)
        if len(blockers) == 1 and "menace" in permanents.keywords(state, attacker):
            rule = Text("{card} has menace: it takes two blockers.", "{card} a la menace : il faut deux bloqueurs.")
            table.warn(False, rule, "702.111b", seat=blockers[0].controller, card=attacker.public_name)


def end_combat(state: State) -> None:
    """Defenders who passed for the combat are waited for again."""
    state.yielding = [seat for seat in state.yielding if seat not in current(state).get("declared", [])]
    combat.clear_arrows(state)
    state.notes["turn"].pop("combat", None)


def target_of(state: State, attacker: Card) -> Card | int | None:
    """The player or planeswalker that it attacks, or None once that has left."""
    end = combat.faced_by(state, attacker)
    if "card" in end:
        card = state.cards.get(end["card"])
        if card is None or not state.setup.zones[card.zone].in_play:
            return None
        if "Planeswalker" in permanents.oracle_of(card).types:
            return card
    seat: int | None = end.get("seat", next(iter(state.rivals(attacker.controller)), None))
    return None if seat is None or state.seats[seat].out else seat


def offers(state: State, seat: int) -> Iterator[Json]:
    if state.priority != seat or state.zones["stack"] or state.prompts:
        return
    if seat in turns.active_seats(state) and state.phase in ("main", "combat", "attackers"):
        yield from _attack_offers(state, seat)
    elif _is_to_block(state, seat):
        yield from _block_offers(state, seat)


def _declare_attackers(table: Table, seat: int, cards: list[Card], target: Card | int | None) -> None:
    state, is_aided = table.state, table.setup.edition > 1
    rule = Text(
        "Attackers are declared in your declare attackers step.",
        "On attaque pendant son étape de déclaration des attaquants.",
    )
    in_time = seat in turns.active_seats(state) and not state.zones["stack"]
    if in_time and state.phase in ("main", "combat") and state.priority == seat and _may_skip_ahead(state, seat):
        turns.enter_phase(table, "attackers")
    table.require(in_time and state.phase == "attackers", rule, "508.1")
    rule = Text("A tapped creature cannot attack.", "Une créature engagée ne peut pas attaquer.")
    table.require(not any(card.tapped for card in cards), rule, "508.1a")
    for card in cards:
        is_vigilant = "vigilance" in (permanents.keywords(state, card) if is_aided else card.marks)
        set_mark(table, table.change(card, tapped=not is_vigilant), "attacking")
        if is_aided and (fault := _why_no_attack(state, card)):
            table.warn(False, *fault, card=card.public_name)
        if target is not None:
            combat.face_off(table, card, target)
    table.log(Text("{who} attacks with {cards}.", "{who} attaque avec {cards}."), seat, cards=table.glimpse(cards))
    turns.open_responses(state, seat)


def _may_skip_ahead(state: State, seat: int) -> bool:
    """Attacking from the main phase is the usual shortcut, unless an opponent stops at beginning of combat."""
    is_heeded = any("other:combat" in state.seats[rival].stops for rival in state.rivals(seat))
    return not state.prompts and not (state.phase == "main" and is_heeded)


def _declare_blockers(table: Table, seat: int, cards: list[Card], attacker: Card | None) -> None:
    state = table.state
    rule = Text(
        "Blockers are declared in the opponent’s declare blockers step.",
        "On bloque pendant l’étape de déclaration des bloqueurs adverse.",
    )
    table.require(state.phase in ("attackers", "blockers") and seat not in turns.active_seats(state), rule, "509.1")
    rule = Text("A tapped creature cannot block.", "Une créature engagée ne peut pas bloquer.")
    table.require(not any(card.tapped for card in cards), rule, "509.1a")
    if state.phase == "attackers" and state.priority == seat and not state.zones["stack"]:
        turns.enter_phase(table, "blockers")
    for card in cards:
        set_mark(table, card, "blocking")
    table.log(Text("{who} blocks with {cards}.", "{who} bloque avec {cards}."), seat, cards=table.glimpse(cards))
    if table.setup.edition == 1:
        return
    attackers = [attacker] if attacker else marked(state, "attacking")
    for card in cards if len(attackers) == 1 else []:
        combat.face_off(table, card, attackers[0])
        if fault := _why_no_block(state, card, attackers[0]):
            table.warn(False, *fault, card=card.public_name, attacker=attackers[0].public_name)
    if state.phase == "blockers":
        note(state, declaring=list(dict.fromkeys([seat, *current(state).get("declaring", [])])), amounts=None)
        state.yielding, state.passed = [], []


def _why_no_attack(state: State, card: Card) -> Fault | None:
    if not permanents.may_fight(card):
        return _NOT_A_CREATURE, "508.1a"
    if "defender" in permanents.keywords(state, card):
        return Text("{card} has defender.", "{card} a le défenseur."), "702.3b"
    if permanents.is_summoning_sick(state, card):
        return Text("{card} has summoning sickness.", "{card} a le mal d’invocation."), "302.6"
    return None


def _why_no_block(state: State, card: Card, attacker: Card) -> Fault | None:
    own, theirs = permanents.keywords(state, card), permanents.keywords(state, attacker)
    cannot = Text("{card} cannot block {attacker}.", "{card} ne peut pas bloquer {attacker}.")
    if not permanents.may_fight(card):
        return _NOT_A_CREATURE, "509.1a"
    if "flying" in theirs and not own & {"flying", "reach"}:
        return Text("{attacker} flies over {card}.", "{attacker} vole au-dessus de {card}."), "702.9b"
    if permanents.is_protected(state, attacker, card):
        return cannot, "702.16f"
    return (cannot, "509.1b") if "can't block" in own or "can't be blocked" in theirs else None


def _able_attackers(state: State, seat: int) -> list[Card]:
    idle = [card for card in permanents.controlled(state, seat) if not card.tapped and "attacking" not in card.marks]
    return [card for card in idle if not _why_no_attack(state, card)]


def _able_blockers(state: State, seat: int) -> list[Card]:
    return [card for card in permanents.controlled(state, seat) if not card.tapped and permanents.may_fight(card)]


def _attacked_seat(state: State, attacker: Card) -> int | None:
    target = target_of(state, attacker)
    return target.controller if isinstance(target, Card) else target


def _defenders(state: State) -> list[int]:
    attacked = {_attacked_seat(state, card) for card in marked(state, "attacking")}
    return [seat for seat in state.rivals(state.active) if attacked.intersection(state.setup.team(seat))]


def _is_to_block(state: State, seat: int) -> bool:
    if state.priority != seat or state.zones["stack"] or state.prompts:
        return False
    if state.phase == "blockers":
        return seat in current(state).get("declaring", [])
    return state.phase == "attackers" and seat in _defenders(state)


def _attack_offers(state: State, seat: int) -> Iterator[Json]:
    rivals = state.rivals(seat)
    walkers = [
        c for r in rivals for c in permanents.controlled(state, r) if "Planeswalker" in permanents.oracle_of(c).types
    ]
    targets: list[Card | int] = [*rivals, *walkers] if len(rivals) + len(walkers) > 1 else []
    able = _able_attackers(state, seat) if _may_skip_ahead(state, seat) else []
    for card in able:
        yield offer(combat.ATTACK, aid_action("attack", card), card, quick=combat.ATTACK, targets=targets)
    if len(able) > 1:
        yield offer(Text("Attack with all", "Attaque totale"), aid_action("attack"), targets=targets)
    if state.phase == "attackers" and marked(state, "attacking"):
        yield from combat.withdrawal_offers(state, seat)
        yield pass_offer(state, combat.CONFIRM_ATTACK)


def _block_offers(state: State, seat: int) -> Iterator[Json]:
    attackers = [card for card in marked(state, "attacking") if _attacked_seat(state, card) in state.setup.team(seat)]
    for card in [card for card in _able_blockers(state, seat) if "blocking" not in card.marks]:
        if legal := [attacker for attacker in attackers if not _why_no_block(state, card, attacker)]:
            yield offer(combat.BLOCK, aid_action("block", card), card, quick=combat.BLOCK, targets=legal)
    yield from combat.withdrawal_offers(state, seat)
    label = Text("Done for this turn", "Fini pour ce tour")
    yield offer(label, {"type": "pass", "phase": state.phase, "until_end": True})
    yield offer(combat.name_end_of_blocks(state, seat), aid_action("end_blocks"), primary=True)
