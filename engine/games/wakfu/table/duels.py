"""The target of an attack, legal attackers and blockers, and the damage of duels (702-708)."""

from collections.abc import Iterator

from engine.games.wakfu.table import combat as declarations
from engine.games.wakfu.table import fighters
from engine.games.wakfu.table.fighters import force, has_keyword
from engine.table import aids, combat
from engine.table.actions.request import Request
from engine.table.aids import aid_action, offer, pass_offer
from engine.table.combat import Fault, Hit, blockers_of, current, marked, note
from engine.table.faces import Json
from engine.table.forms import Answer
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

_NO_FIGHTER = Text("Only Heroes and Allies in the Monde fight.", "Seuls les Héros et Alliés du Monde combattent.")


def attack(table: Table, seat: int, given: Answer) -> None:
    _attack(table, seat, given.cards, None)


def block(table: Table, seat: int, given: Answer) -> None:
    _block(table, seat, given.cards, None)


def attack_with(table: Table, request: Request) -> None:
    card = request.own_in_play()
    combat.require_moment("attacking" not in card.marks)
    _attack(table, request.seat, [card], request.in_play("target") if request.has("target") else None)


def block_with(table: Table, request: Request) -> None:
    card = request.own_in_play()
    combat.require_moment("blocking" not in card.marks or table.state.phase == "actions")
    if "blocking" in card.marks:  # 705.4
        combat.face_off(table, card, request.in_play("target"))
        table.log(
            Text("{who} reassigns {cards}.", "{who} réaffecte {cards}."), request.seat, cards=table.glimpse([card])
        )
    else:
        _block(table, request.seat, [card], request.in_play("target"))


def strike_back(table: Table, request: Request) -> None:
    """The defender chooses which free attacker the target hits (707.1)."""
    combat.require_moment(request.own_in_play() == _target(table.state))
    attacker = request.in_play("target")
    note(table.state, strikes=attacker.id)
    text = Text("{who}’s target will strike back at {cards}.", "La Cible de {who} ripostera sur {cards}.")
    table.log(text, request.seat, cards=table.glimpse([attacker]))


def resolve(table: Table, request: Request) -> None:
    """Deal the damage of every duel, and then that of the free attackers and the target."""
    state = table.state
    combat.require_moment(_is_to_resolve(state, request.seat))
    proposed = _propose(state)
    hits = combat.reassign(proposed, combat.read_amounts(request, proposed))
    for source in {hit.source.id: hit.source for hit in hits}.values():
        amounts = [hit.amount for hit in hits if hit.source == source and hit.amount]
        is_fair = sum(amounts) == force(state, source) and (len(amounts) == 1 or has_keyword(source, "Géant"))
        rule = Text("{card} deals its Force to one card.", "{card} inflige sa Force à une seule carte.")
        table.warn(is_fair or not force(state, source), rule, "706.2", card=source.public_name)
    with aids.undoable(table, Text("Combat damage", "Dommages de combat"), *state.alive()):
        for hit in _after_resistance(state, hits):
            combat.log_hit(table, hit)
            _apply(table, hit)
    beaten = fighters.destroy_the_beaten(table)
    note(state, dealt=True, beaten=[[card.id, card.controller, card.value("xp") or 0] for card in beaten])
    combat.leave_last_word(state, request.seat)


def end_combat(table: Table) -> None:
    """Experience comes at the end (708.2), for the Allies that were not brought back."""
    state = table.state
    in_play, attacking = {card.id for card in state.in_play()}, state.setup.team(state.active)
    beaten = [(seat, xp) for card, seat, xp in current(state).get("beaten", []) if card not in in_play]
    fighters.gain_xp(table, state.active, sum(xp for seat, xp in beaten if seat not in attacking))
    if (defender := current(state).get("defender")) in state.alive():
        fighters.gain_xp(table, defender, sum(xp for seat, xp in beaten if seat in attacking))
    combat.clear_arrows(state)
    state.notes["turn"].pop("combat", None)


def offers(state: State, seat: int) -> Iterator[Json]:
    target, attackers = _target(state), marked(state, "attacking")
    free = [card for card in attackers if not blockers_of(state, card)]
    if target and target.controller == seat and len(free) > 1 and force(state, target):
        yield offer(Text("Strike back at…", "Riposter sur…"), aid_action("strike_back", target), target, targets=free)
    if state.priority != seat or state.zones["stack"] or state.prompts:
        return
    if state.phase == "actions":
        for card in [c for c in marked(state, "blocking") if c.controller == seat]:
            legal = [attacker for attacker in attackers if not _why_no_block(state, card, attacker)]
            if legal and combat.faced_by(state, card).get("card") not in [attacker.id for attacker in attackers]:
                yield offer(combat.BLOCK, aid_action("block", card), card, quick=combat.BLOCK, targets=legal)
    elif state.phase == "resolution":
        yield from _resolution_offers(state, seat)
    elif state.active == seat:
        yield from _attack_offers(state, seat)
    elif state.phase == "blockers":
        yield from _block_offers(state, seat)


def _legal_targets(state: State, seat: int) -> list[Card]:
    """List what may be attacked, the Havre Sac first (702.2)."""
    cards = [card for rival in state.rivals(seat) for card in state.within("world", rival)]
    return sorted((c for c in cards if c.role == "bag" or fighters.is_fighter(c)), key=lambda card: card.role != "bag")


def _target(state: State) -> Card | None:
    card = state.cards.get(current(state).get("target", 0))
    return card if card and state.setup.zones[card.zone].in_play else None


def _attack(table: Table, seat: int, cards: list[Card], chosen: Card | None) -> None:
    state = table.state
    declarations.declare_attackers(table, seat, cards)
    legal = _legal_targets(state, seat)
    target = chosen or _target(state) or next(iter(legal), None)
    for card in cards:
        if fault := _why_no_attack(state, card):
            table.warn(False, *fault)
    if target is None:
        return
    if target != _target(state):
        rule = Text(
            "The target is an opponent’s Havre Sac, or their Hero or Ally in the Monde.",
            "La Cible est un Havre Sac adverse, ou un Héros ou Allié adverse dans le Monde.",
        )
        table.warn(target in legal, rule, "702.2")
        table.log(Text("The target is {cards}.", "La Cible est {cards}."), seat, cards=table.glimpse([target]))
        note(state, target=target.id, defender=target.controller)
    for card in marked(state, "attacking"):
        combat.face_off(table, card, target)


def _block(table: Table, seat: int, cards: list[Card], attacker: Card | None) -> None:
    declarations.declare_blockers(table, seat, cards)
    attackers = [attacker] if attacker else marked(table.state, "attacking")
    for card in cards if len(attackers) == 1 else []:
        combat.face_off(table, card, attackers[0])
        if fault := _why_no_block(table.state, card, attackers[0]):
            table.warn(False, *fault)


def _why_no_attack(state: State, card: Card) -> Fault | None:
    if not fighters.can_fight(card):
        return _NO_FIGHTER, "703.1"
    if card.id not in state.notes["turn"].get("present", ()) and not has_keyword(card, "Agressivité"):
        return Text(
            "An Ally does not attack on the turn it appears.", "Un Allié n’attaque pas le tour où il apparaît."
        ), "303.3"
    return None


def _why_no_block(state: State, card: Card, attacker: Card) -> Fault | None:
    if not fighters.can_fight(card):
        return _NO_FIGHTER, "704.1"
    if card.id == current(state).get("target"):
        return Text("The target does not block.", "La Cible ne bloque pas."), "704.3"
    if has_keyword(attacker, "Agilité") and not has_keyword(card, "Agilité"):
        return Text("Only Agilité blocks Agilité.", "Il faut Agilité pour bloquer Agilité."), "704.5"
    return None


def _lethal(state: State, source: Card, card: Card) -> int:
    left = state.count(card.controller, "pv") if card.role == "hero" else force(state, card) or 0
    return max(1, left - card.counters.get("damage", 0)) + fighters.resistance(state, card, source)


def _best_first(state: State, source: Card, cards: list[Card]) -> list[Card]:
    """Those that it can destroy come first, by the Experience that they give."""
    strength = force(state, source) or 0
    return sorted(cards, key=lambda card: (_lethal(state, source, card) > strength, -(card.value("xp") or 0)))


def _propose(state: State) -> list[Hit]:
    target, hits, reaching = _target(state), [], []
    for attacker in marked(state, "attacking"):
        blockers, strength = _best_first(state, attacker, blockers_of(state, attacker)), force(state, attacker) or 0
        is_giant = has_keyword(attacker, "Géant")  # 706.4
        victims = [*blockers, *([target] if target and (is_giant or not blockers) else [])]  # 706.3
        shares = combat.share_out(strength, [_lethal(state, attacker, c) if is_giant else strength for c in victims])
        hits += [Hit(attacker, victim, share) for victim, share in zip(victims, shares, strict=True)]
        hits += [Hit(blocker, attacker, force(state, blocker) or 0) for blocker in blockers]
        if target and victims[-1] == target and (shares[-1] or not blockers):
            reaching.append(attacker)
    if target and reaching and fighters.is_fighter(target):  # 707.1
        chosen = [card for card in reaching if card.id == current(state).get("strikes")]
        hits.append(Hit(target, (chosen or _best_first(state, target, reaching))[0], force(state, target) or 0))
    return hits


def _after_resistance(state: State, hits: list[Hit]) -> list[Hit]:
    return [
        hit._replace(amount=max(0, hit.amount - fighters.resistance(state, hit.target, hit.source)))
        for hit in hits
        if hit.amount and isinstance(hit.target, Card)
    ]


def _apply(table: Table, hit: Hit) -> None:
    """Take the damage from a Hero's PV or a Havre Sac's Resistance, or mark it on an Ally (410.2, 410.5, 410.8)."""
    assert isinstance(hit.target, Card)
    if counter := {"hero": "pv", "bag": "resistance"}.get(hit.target.role):
        table.add_count(hit.target.owner, counter, -hit.amount)
    else:
        combat.add_counters(table, hit.target, "damage", hit.amount)


def _is_to_resolve(state: State, seat: int) -> bool:
    is_open = state.active == seat and not (state.zones["stack"] or state.prompts or current(state).get("dealt"))
    return is_open and state.phase == "resolution" and bool(marked(state, "attacking"))


def _idle(state: State, seat: int) -> list[Card]:
    """The cards that could still be sent, within the player's PM."""
    own = state.within("world", seat)
    sent = [card for card in own if set(card.marks) & set(combat.MARKS)]
    return [card for card in own if not card.tapped and card not in sent] if len(sent) < state.count(seat, "pm") else []


def _attack_offers(state: State, seat: int) -> Iterator[Json]:
    may_begin = state.phase == "main" and state.seats[seat].turns > 1 and not state.notes["turn"].get("attacked")
    if may_begin or state.phase == "blockers":
        targets = [] if _target(state) else _legal_targets(state, seat)
        for card in [card for card in _idle(state, seat) if not _why_no_attack(state, card)]:
            yield offer(combat.ATTACK, aid_action("attack", card), card, quick=combat.ATTACK, targets=targets)
    if state.phase == "blockers":
        yield from combat.withdrawal_offers(state, seat)
        yield pass_offer(state, combat.CONFIRM_ATTACK)


def _block_offers(state: State, seat: int) -> Iterator[Json]:
    for card in _idle(state, seat):
        if legal := [attacker for attacker in marked(state, "attacking") if not _why_no_block(state, card, attacker)]:
            yield offer(combat.BLOCK, aid_action("block", card), card, quick=combat.BLOCK, targets=legal)
    yield from combat.withdrawal_offers(state, seat)
    yield pass_offer(state, combat.name_end_of_blocks(state, seat))


def _resolution_offers(state: State, seat: int) -> Iterator[Json]:
    if not _is_to_resolve(state, seat):
        yield pass_offer(state, combat.END_COMBAT)
        return
    hits = _propose(state)
    fields, is_unknown = combat.hit_fields(state, hits), any(force(state, hit.source) is None for hit in hits)
    detail = combat.describe_hits(state, _after_resistance(state, hits)).to_json()
    label = Text("Deal the damage", "Infliger les Dommages")
    yield offer(label, aid_action("resolve"), primary=True, fields=fields if is_unknown else [], detail=detail)
    if hits:
        yield offer(combat.CHANGE, aid_action("resolve"), fields=fields)
