"""Might, standard moves, combat damage and recalls. Each is started by a player, and no card effect is played."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache

from engine.games.riftbound.table import battlefields
from engine.games.riftbound.table.battlefields import is_unit
from engine.games.riftbound.table.opening import fields
from engine.table import aids, combat, turns
from engine.table.actions.request import Request
from engine.table.aids import aid_action, offer
from engine.table.faces import Json
from engine.table.forms import LIMIT, Answer, form, number, option
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text, join

_KEYWORD = re.compile(r"\[([\w-]+)(?: (\d))?\]")
_KEYWORD_LINE = re.compile(rf"(?:{_KEYWORD.pattern}[ ,]*)+")
_KILLED = Text("Killed: {cards}.", "Élimination : {cards}.")
_RECALL = Text("Recall", "Rappeler")


@lru_cache(maxsize=4096)
def printed_keywords(text: str) -> Counter[str]:
    """The keywords that stand alone on a line, with their values. One inside a sentence has a condition."""
    found: Counter[str] = Counter()
    for line in re.sub(r"\([^()]*\)", "", text).splitlines():
        if _KEYWORD_LINE.fullmatch(line.strip()):
            found += Counter({keyword: int(value or 1) for keyword, value in _KEYWORD.findall(line)})
        elif line.startswith("I must be assigned combat damage last."):
            found["Backline"] = 1
    return found


def keywords(state: State, card: Card) -> Counter[str]:
    """Its own, and those of its Equipment (718.3)."""
    shown = [each for each in (card, *state.attached_to(card)) if not each.face_down]
    return sum((printed_keywords(each.showing.text.en) for each in shown), Counter())


def might(state: State, card: Card) -> int | None:
    """With buffs (703), Equipment (718.4) and, in a combat, Assault or Shield (807, 814). None if it is not known."""
    base = card.value("might")
    if base is None and not card.showing.stats.isdecimal():
        return None
    total = int(card.showing.stats) if base is None else base
    total += card.counters.get("buff", 0) + card.counters.get("might", 0) - card.counters.get("weakened", 0)
    total += sum(gear.value("bonus") or 0 for gear in state.attached_to(card))
    if _combat_zone(state) == card.zone:
        total += keywords(state, card)["Assault" if card.controller in _attacking_team(state) else "Shield"]
    return total


def total_might(state: State, units: list[Card]) -> int:
    """What they deal: nothing while stunned (423.1.b), and never less than 0 (143.2.b)."""
    return sum(max(0, might(state, unit) or 0) for unit in units if "stunned" not in unit.marks)


def caption(state: State) -> Text | None:
    if not _combat_zone(state):
        return None
    attackers, defenders = (total_might(state, _side(state, attacks=attacks)) for attacks in (True, False))
    return Text("Might {a} against {d}", "Puissance {a} contre {d}").format(a=attackers, d=defenders)


def check_move(table: Table, before: Card, after: Card) -> None:
    """Mark a move that is not a standard one (144). A conquest that follows from it is scored only on request."""
    if (
        before.zone == after.zone
        or not is_unit(after)
        or not all(_is_on_board(table.state, c) for c in (before, after))
    ):
        return
    if fault := _why_no_move(table.state, table.actor.seat, before, after.zone):
        table.warn(False, *fault)
        if battlefields.controller(table.state, after.zone) not in table.setup.team(after.controller):
            table.state.notes["turn"][f"doubtful.{after.zone}"] = True


def ask_about_temporary(table: Table, seat: int) -> None:
    """Offer to kill the Temporary cards, which die before battlefields are scored (816.1.b)."""
    state = table.state
    if (cards := _temporary(state, seat)) and not state.notes["turn"].get("temporary"):
        state.notes["turn"]["temporary"] = True
        text = Text("Temporary (816), before you score: {names}.", "Temporaire (816), avant de marquer : {names}.")
        options = [
            option("kill", Text("Kill", "Éliminer")),
            option("keep", Text("A card says otherwise", "Une carte en décide autrement"), override=True),
        ]
        table.ask(seat, form("temporary", text.format(names=join(card.public_name for card in cards)), options))


def answer_temporary(table: Table, seat: int, given: Answer) -> None:
    if given.option == "kill":
        _kill(table, _temporary(table.state, seat))


def kill(table: Table, request: Request) -> None:
    _kill(table, [request.in_play()])


def recall(table: Table, request: Request) -> None:
    """Send one `card` to its base as it is (449) or, to end a combat, the `attackers` or else the defenders."""
    state = table.state
    if not request.has("card"):
        combat.require_moment(_is_over(state, request.seat))
    cards = [request.in_play()] if request.has("card") else _side(state, attacks=request.flag("attackers"))
    with aids.undoable(table, Text("Recall", "Rappel"), *state.alive()):
        for card in cards:
            table.send([card], f"base.{card.controller}", battlefields.RECALLED, card.controller)
    if not request.has("card"):
        turns.pass_priority(table)


def assign(table: Table, request: Request) -> None:
    """Assign one side's damage. Once both have, it is dealt together (460.2), and units with lethal damage die."""
    state, seat = table.state, request.seat
    combat.require_moment(seat in _to_assign(state))
    attacks, given = seat in _attacking_team(state), request.part("values")
    amounts = {key: given.number(key, 0, LIMIT, n) for key, n in _propose(state, attacks=attacks).items()}
    _warn_of_assignment(table, amounts, attacks=attacks)
    table.log(Text("{who} assigns: {said}.", "{who} attribue : {said}."), seat, said=_describe_damage(state, amounts))
    # Against a single unit the defender has nothing to choose.
    is_forced = len(_side(state, attacks=True)) == 1 and _is_known(state)
    if attacks and not is_forced:
        combat.note(state, assigned=amounts)
        turns.give_priority(state, _to_assign(state)[0])
        return
    _deal(table, amounts | (_propose(state, attacks=False) if attacks else combat.current(state)["assigned"]))


def offers(state: State, seat: int) -> Iterator[Json]:
    for card in [card for card in state.in_play() if is_unit(card) and _is_on_board(state, card)]:
        if card.counters.get("damage", 0) >= max(1, LIMIT if (now := might(state, card)) is None else now):  # 143.2.a
            yield offer(Text("Kill", "Éliminer"), aid_action("kill", card), card, quick=Text("Kill", "Éliminer"))
        if card.controller == seat:
            yield from _move_offers(state, card)
        if card.zone in fields(state.setup):
            yield offer(_RECALL, aid_action("recall", card), card)
    if seat in _to_assign(state):
        yield from _assignment_offers(state, attacks=seat in _attacking_team(state))
    elif _is_over(state, seat):
        yield from _ending_offers(state)


def _is_on_board(state: State, card: Card) -> bool:
    return card.zone.startswith("base.") or card.zone in fields(state.setup)


def _temporary(state: State, seat: int) -> list[Card]:
    own = [card for card in state.in_play() if card.controller == seat and _is_on_board(state, card) and not card.host]
    return [
        c for c in own if "temporary" in c.marks or (not c.face_down and printed_keywords(c.face.text.en)["Temporary"])
    ]


def _why_no_move(state: State, actor: int | None, card: Card, to: str) -> combat.Fault | None:
    showdown = state.notes.get("showdown", {})
    # Units may be sent one by one, as long as nobody has passed or played since the first.
    joins = state.phase == "showdown" and showdown["zone"] == to and not (state.passed or state.halted)
    if not (actor == state.active == card.controller and (state.phase == "main" or joins)) or state.zones["stack"]:
        rule = Text(
            "A unit moves in its controller’s main phase, with no chain or showdown.",
            "Une unité se déplace pendant la phase principale de son contrôleur, hors chaîne et confrontation.",
        )
        return rule, "144.1"
    if card.tapped:
        return Text("An exhausted unit cannot move.", "Une unité épuisée ne peut pas se déplacer."), "144.2"
    if {card.zone, to} <= set(fields(state.setup)) and not keywords(state, card)["Ganking"]:
        return Text(
            "Only Ganking moves between battlefields.", "Il faut Gank pour changer de champ de bataille."
        ), "144.4"
    return None


def _move_offers(state: State, card: Card) -> Iterator[Json]:
    for zone in [*fields(state.setup), f"base.{card.controller}"]:
        if zone != card.zone and not state.prompts and not _why_no_move(state, card.controller, card, zone):
            label = Text("Move to {site}", "Aller à : {site}").format(site=battlefields.site_name(state, zone))
            yield offer(label, {"type": "move", "cards": [card.id], "to": zone}, card, quick=Text("Move", "Déplacer"))


def _combat_zone(state: State) -> str | None:
    zone = state.notes["showdown"]["zone"] if state.phase in ("showdown", "combat") else None
    return zone if zone and len(battlefields.sides(state, zone)) > 1 else None


def _attacking_team(state: State) -> list[int]:
    return state.setup.team(state.notes["showdown"]["attacker"])


def _side(state: State, *, attacks: bool) -> list[Card]:
    units = filter(is_unit, state.within(state.notes["showdown"]["zone"]))
    return [unit for unit in units if (unit.controller in _attacking_team(state)) == attacks]


def _is_known(state: State) -> bool:
    return all(might(state, unit) is not None for attacks in (True, False) for unit in _side(state, attacks=attacks))


def _to_assign(state: State) -> list[int]:
    """The players who may assign damage now, the attacker first (460.2.c)."""
    known = combat.current(state)
    if (
        state.phase != "combat"
        or not _combat_zone(state)
        or known.get("dealt")
        or state.zones["stack"]
        or state.prompts
    ):
        return []
    return sorted({unit.controller for unit in _side(state, attacks="assigned" not in known)})


def _is_over(state: State, seat: int) -> bool:
    is_idle = state.priority == seat and not (state.zones["stack"] or state.prompts)
    return state.phase == "combat" and is_idle and bool(combat.current(state).get("dealt"))


def _lethal(state: State, unit: Card) -> int:
    return max(1, (might(state, unit) or 0) - unit.counters.get("damage", 0))


def _rank(state: State, unit: Card) -> int:
    """Tanks take damage first, and the Backline last (815, 826)."""
    found = keywords(state, unit)
    return 0 if found["Tank"] else 2 if found["Backline"] else 1


def _propose(state: State, *, attacks: bool) -> dict[str, int]:
    enemies = sorted(_side(state, attacks=not attacks), key=lambda unit: (_rank(state, unit), _lethal(state, unit)))
    shares = combat.share_out(total_might(state, _side(state, attacks=attacks)), [_lethal(state, u) for u in enemies])
    return {str(unit.id): share for unit, share in zip(enemies, shares, strict=True)}


def _describe_damage(state: State, amounts: Mapping[str, int]) -> Text:
    return join(
        Text.same("{name} {n}").format(name=state.cards[int(key)].public_name, n=n) for key, n in amounts.items()
    )


def _warn_of_assignment(table: Table, amounts: Mapping[str, int], *, attacks: bool) -> None:
    state = table.state
    if not _is_known(state):
        return
    total = total_might(state, _side(state, attacks=attacks))
    rule = Text("A side assigns its total Might: {n}.", "Un camp attribue sa puissance totale : {n}.")
    table.warn(sum(amounts.values()) == total, rule, "460.2.c", n=total)
    units = [(state.cards[int(key)], amount) for key, amount in amounts.items()]
    spared = [(unit, amount) for unit, amount in units if amount < _lethal(state, unit)]
    is_wasted = spared and any(amount > _lethal(state, unit) for unit, amount in units)
    rule = Text(
        "A unit takes just lethal damage before another takes any.",
        "Une unité reçoit tout juste des dégâts mortels avant qu’une autre en reçoive.",
    )
    table.warn(sum(bool(amount) for _, amount in spared) <= 1 and not is_wasted, rule, "460.2.c.3")
    skips = any(amount and _rank(state, other) < _rank(state, unit) for unit, amount in units for other, _ in spared)
    rule = Text("Tanks take damage first, and the Backline last.", "Les Tanks d’abord, l’Arrière-ligne en dernier.")
    table.warn(not skips, rule, "460.2.c.5")


def _deal(table: Table, amounts: Mapping[str, int]) -> None:
    state = table.state
    units = [unit for attacks in (True, False) for unit in _side(state, attacks=attacks) if amounts.get(str(unit.id))]
    dying = [u for u in units if might(state, u) is not None and amounts[str(u.id)] >= _lethal(state, u)]
    said = _describe_damage(state, {str(unit.id): amounts[str(unit.id)] for unit in units})
    table.log(Text("Combat damage: {said}.", "Dégâts de combat : {said}."), kind="damage", said=said if units else "0")
    with aids.undoable(table, combat.COMBAT_DAMAGE, *state.alive()):
        for unit in units:
            combat.add_counters(table, unit, "damage", amounts[str(unit.id)])
    _kill(table, dying)
    combat.note(state, dealt=True)
    combat.leave_last_word(state, state.notes["showdown"]["attacker"])


def _kill(table: Table, cards: list[Card]) -> None:
    state = table.state
    for card in [state.cards[card.id] for card in cards]:
        with aids.undoable(table, aids.LOSS.format(card=card.public_name), *state.alive()):
            worn = state.attached_to(card) if card.zone in fields(state.setup) else []
            table.send([card], f"discard.{card.owner}", _KILLED, card.controller, kind="damage")
            for gear in worn:  # 149.3
                table.send([gear], f"base.{gear.controller}", battlefields.RECALLED, gear.controller, kind="minor")


def _assignment_offers(state: State, *, attacks: bool) -> Iterator[Json]:
    amounts = _propose(state, attacks=attacks)
    entries = [number(key, state.cards[int(key)].public_name, amount) for key, amount in amounts.items()]
    label, asked = Text("Assign the damage", "Attribuer les dégâts"), [] if _is_known(state) else entries
    yield offer(
        label, aid_action("assign"), primary=True, fields=asked, detail=_describe_damage(state, amounts).to_json()
    )
    yield offer(combat.CHANGE, aid_action("assign"), fields=entries)


def _ending_offers(state: State) -> Iterator[Json]:
    if not _combat_zone(state):
        yield aids.pass_offer(state, combat.END_COMBAT)
        return
    ours, theirs = (sum(might(state, u) or 0 for u in _side(state, attacks=attacks)) for attacks in (True, False))
    label = Text("Recall the attackers", "Rappeler les attaquants")
    yield offer(label, aid_action("recall", attackers=True), primary=ours <= theirs)  # 461.1.a.2
    label = Text("Recall the defenders", "Rappeler les défenseurs")
    yield offer(label, aid_action("recall", attackers=False), primary=ours > theirs)
