"""Combat damage (510): the table proposes an assignment, and the attacker deals it as it is or changes it."""

from collections.abc import Iterator, Mapping

from engine.games.magic.table import permanents, variants
from engine.games.magic.table.combat import target_of
from engine.table import aids, combat, turns
from engine.table.actions.request import Request
from engine.table.aids import aid_action, offer
from engine.table.combat import Hit, add_counters, blockers_of, current, marked, note
from engine.table.faces import Json
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text

_STRIKES_FIRST = {"first strike", "double strike"}


def is_due(state: State) -> bool:
    return bool(marked(state, "attacking")) and not current(state).get("dealt")


def propose(state: State) -> list[Hit]:
    """The damage of the next combat damage step, which kills as many blockers as it can."""
    strikers, hits = _strikers(state), []
    for attacker in marked(state, "attacking"):
        blockers = blockers_of(state, attacker)
        if attacker.id in strikers:
            hits += _assign(state, attacker, blockers)
        hits += [Hit(blocker, attacker, _power(state, blocker)) for blocker in blockers if blocker.id in strikers]
    return hits


def ask_to_deal(table: Table, request: Request) -> None:
    """Deal the damage now or, if the other players have yet to pass, as soon as they do without playing anything."""
    state, hits = table.state, propose(table.state)
    combat.require_moment(_is_to_deal(state, request.seat))
    amounts = {hit.key: 0 for hit in hits} if request.flag("prevented") else combat.read_amounts(request, hits)
    _warn_of_assignment(table, hits, combat.reassign(hits, amounts))
    if request.flag("prevented"):
        text = Text("{who} says that no combat damage is dealt.", "{who} annonce un combat sans blessures.")
        table.log(text, request.seat, kind="override")
    note(state, amounts=amounts)
    if state.phase == "damage" and "first" not in current(state):
        begin_step(table)
        turns.give_priority(state, state.active)
    else:
        turns.pass_priority(table)


def begin_step(table: Table) -> None:
    state = table.state
    if (amounts := current(state).get("amounts")) is not None and is_due(state):
        _deal(table, amounts)
    note(state, totals=_totals(state))


def repeats_step(table: Table) -> bool:
    """Whether damage is still owed now that everybody has passed. Players who applied it by hand are believed."""
    state = table.state
    if not is_due(state):
        return False
    if current(state).get("amounts") is None:
        if current(state).get("totals") != _totals(state) or "damage" in state.seats[state.active].by_hand:
            text = Text("Combat damage is left to the players.", "Les blessures de combat sont laissées aux joueurs.")
            table.log(text, kind="minor")
            return False
        note(state, amounts={})
    return True


def offers(state: State, seat: int) -> Iterator[Json]:
    if not _is_to_deal(state, seat):
        return
    hits = propose(state)
    label = Text("Deal first-strike damage", "Infliger l’initiative") if _is_first_strike(state) else None
    fields = combat.hit_fields(state, hits)
    is_unknown = any(permanents.size(state, hit.source)[0] is None for hit in hits)
    yield offer(
        label or Text("Deal the damage", "Infliger les blessures"),
        aid_action("damage"),
        primary=True,
        fields=fields if is_unknown else [],
        detail=combat.describe_hits(state, hits).to_json(),
    )
    if hits:
        yield offer(combat.CHANGE, aid_action("damage"), fields=fields)
        yield offer(Text("No damage", "Aucune blessure"), aid_action("damage", prevented=True))


def _is_to_deal(state: State, seat: int) -> bool:
    is_open = state.priority == seat and not (state.zones["stack"] or state.prompts or current(state).get("declaring"))
    return is_open and seat in turns.active_seats(state) and state.phase in ("blockers", "damage") and is_due(state)


def _fighters(state: State) -> list[Card]:
    return [*marked(state, "attacking"), *marked(state, "blocking")]


def _is_first_strike(state: State) -> bool:
    return "first" not in current(state) and any(
        permanents.keywords(state, c) & _STRIKES_FIRST for c in _fighters(state)
    )


def _strikers(state: State) -> list[int]:
    """List the creatures that deal damage in the next combat damage step (510.4)."""
    if _is_first_strike(state):
        return [card.id for card in _fighters(state) if permanents.keywords(state, card) & _STRIKES_FIRST]
    first = current(state).get("first", [])
    return [c.id for c in _fighters(state) if c.id not in first or "double strike" in permanents.keywords(state, c)]


def _power(state: State, card: Card) -> int:
    return max(0, permanents.size(state, card)[0] or 0)


def _lethal(state: State, source: Card, card: Card) -> int:
    toughness = permanents.size(state, card)[1]
    needed = _power(state, source) if toughness is None else max(0, toughness - card.counters.get("damage", 0))
    return min(1, needed) if "deathtouch" in permanents.keywords(state, source) else needed  # 702.2c


def _assign(state: State, attacker: Card, blockers: list[Card]) -> list[Hit]:
    """A creature stays blocked when its blockers leave (509.1h), and then only trample deals damage (702.19e)."""
    was_blocked = blockers or {"card": attacker.id} in current(state).get("faces", {}).values()
    ordered = sorted(blockers, key=lambda blocker: _lethal(state, attacker, blocker))
    targets: list[Card | int] = list(ordered)
    lethal = [_lethal(state, attacker, blocker) for blocker in ordered]
    behind = target_of(state, attacker)
    if behind is not None and (not was_blocked or "trample" in permanents.keywords(state, attacker)):
        targets, lethal = [*targets, behind], [*lethal, 0]
    shares = combat.share_out(_power(state, attacker), lethal)
    return [Hit(attacker, target, share) for target, share in zip(targets, shares, strict=True)]


def _warn_of_assignment(table: Table, proposed: list[Hit], chosen: list[Hit]) -> None:
    state = table.state
    for source in {hit.source.id: hit.source for hit in proposed}.values():
        hits = [hit for hit in chosen if hit.source == source]
        total, power = sum(hit.amount for hit in hits), permanents.size(state, source)[0]
        if not any(hit.amount for hit in chosen) or power is None:
            continue
        rule = Text("{card} assigns damage equal to its power.", "{card} assigne autant de blessures que sa force.")
        table.warn(total == max(0, power), rule, "510.1a", card=source.public_name)
        blockers = [
            (hit.target, hit.amount) for hit in hits if isinstance(hit.target, Card) and "blocking" in hit.target.marks
        ]
        short = [amount for blocker, amount in blockers if amount < _lethal(state, source, blocker)]
        rule = Text(
            "{card} assigns lethal damage to a blocker before going past it.",
            "{card} assigne des blessures mortelles à un bloqueur avant d’aller plus loin.",
        )
        tramples = total > sum(amount for _, amount in blockers)
        is_in_order = not short if tramples else sum(map(bool, short)) <= 1
        table.warn(is_in_order, rule, "702.19b" if tramples else "510.1c", card=source.public_name)


def _deal(table: Table, amounts: Mapping[str, int]) -> None:
    state = table.state
    hits = combat.reassign(propose(state), amounts)
    if _is_first_strike(state):
        note(state, amounts=None, first=_strikers(state))
    else:
        note(state, amounts=None, dealt=True)
    with aids.undoable(table, Text("Combat damage", "Blessures de combat"), *state.alive()):
        for hit in hits:
            is_prevented = isinstance(hit.target, Card) and permanents.is_protected(state, hit.target, hit.source)
            if hit.amount and not is_prevented:
                combat.log_hit(table, hit)
                _apply(table, hit)
    if marked(state, "blocking"):  # So that the attacker can still undo it, or apply what a death triggers.
        state.yielding = [seat for seat in state.yielding if seat != state.active]


def _apply(table: Table, hit: Hit) -> None:
    """Apply the results of damage: life, poison, loyalty or counters (120.3)."""
    source, target, amount = hit
    keywords = permanents.keywords(table.state, source)
    if "lifelink" in keywords:
        life = table.add_count(source.controller, "life", amount)
        text = Text("Lifelink: {who} has {life} life.", "Lien de vie : {who} passe à {life}.")
        table.log(text, source.controller, kind="minor", life=life)
    if isinstance(target, int):
        toxic = sum(int(keyword[-1]) for keyword in keywords if keyword.startswith("toxic"))
        if poison := toxic + amount * ("infect" in keywords):
            table.add_count(target, "poison", poison)
        if "infect" not in keywords:
            table.add_count(target, "life", -amount)
        if key := variants.damage_counter(table.setup, source):
            table.add_count(target, key, amount)
    elif "Planeswalker" in permanents.oracle_of(target).types and not permanents.is_creature(target):
        add_counters(table, target, "loyalty", -amount)
    else:
        add_counters(table, target, "-1/-1" if keywords & {"infect", "wither"} else "damage", amount)
        if "deathtouch" in keywords:
            table.change(target, values={**table.state.cards[target.id].values, f"{permanents.THIS_TURN}touched": 1})


def _totals(state: State) -> list[int]:
    """What applying damage by hand would change."""
    players = [state.count(seat, key) for seat in state.setup.seats for key in ("life", "poison")]
    return [*players, len(_fighters(state)), sum(sum(card.counters.values()) for card in state.in_play())]
