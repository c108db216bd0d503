"""What a permanent is now (power, toughness, keywords), and the state-based actions that remove one (704.5)."""

import re
from collections import defaultdict

from engine.games.magic.table import oracle
from engine.games.magic.table.oracle import KEYWORDS, Oracle
from engine.table import aids
from engine.table.actions.request import Request
from engine.table.combat import add_counters
from engine.table.faces import BLANK, Face, Json
from engine.table.forms import Answer, choice, form, number, option, pick
from engine.table.state import Card, State
from engine.table.table import Table
from engine.text import Text, join

THIS_TURN = "turn:"
"""Starts the keys of a card's values that end with the turn (514.2)."""
BASE_VALUES = {"power": Text("Power", "Force"), "toughness": Text("Toughness", "Endurance")}
BOOST = Text("Until end of turn…", "Jusqu’à la fin du tour…")
BOOST_FIELDS = [
    number("power", Text("Power + or −", "Force + ou −"), 0, -99, 99),
    number("toughness", Text("Toughness + or −", "Endurance + ou −"), 0, -99, 99),
    choice("keyword", Text("Gains", "Acquiert"), [Text.same("—"), *KEYWORDS.values()]),
]
_FACE_DOWN = Face(BLANK, type_line=Text.same("Creature"), stats="2/2")  # 708.2a
_COUNTER = re.compile(r"([+-]\d\d?)/([+-]\d\d?)")


def face_of(card: Card) -> Face:
    return _FACE_DOWN if card.face_down else card.showing


def oracle_of(card: Card) -> Oracle:
    return oracle.read(face_of(card))


def on_battlefield(state: State) -> list[Card]:
    cards = [card for key in ("battlefield", "lands") for seat in state.setup.seats for card in state.within(key, seat)]
    return [card for card in cards if "phased" not in card.marks]


def controlled(state: State, seat: int) -> list[Card]:
    return [card for card in on_battlefield(state) if card.controller == seat]


def is_creature(card: Card) -> bool:
    """Printed so, or given a toughness by a player: an animated land, a crewed Vehicle, a token made by hand."""
    types = oracle_of(card).types
    is_custom = types == {"Token"} and "/" in card.face.stats
    return "Creature" in types or is_custom or "toughness" in card.values


def may_fight(card: Card) -> bool:
    """A creature, or a card whose type the catalogue does not give."""
    return is_creature(card) or (not oracle_of(card).types and card.kind != "land")


def is_summoning_sick(state: State, card: Card) -> bool:
    """Whether it is a creature without haste that its player has not controlled since their turn began (302.6)."""
    is_new = card.id not in state.notes.get(f"held.{card.controller}", ()) and "spared" not in card.marks
    return is_new and is_creature(card) and "haste" not in keywords(state, card)


def note_held(state: State, seat: int) -> None:
    """Record what a player controls as their turn begins."""
    state.notes[f"held.{seat}"] = [card.id for card in state.in_play() if card.controller == seat]


def keywords(state: State, card: Card) -> set[str]:
    """Printed, marked, held as a counter, given until end of turn, or granted by an Aura or Equipment."""
    given = {*card.marks, *card.counters, *(key.removeprefix(THIS_TURN) for key in card.values)}
    granted = {keyword for worn in state.attached_to(card) for keyword in oracle_of(worn).grants}
    return set(oracle_of(card).keywords) | granted | (given & KEYWORDS.keys())


def size(state: State, card: Card) -> tuple[int | None, int | None]:
    """Power and toughness. One that is printed as * is unknown until a player enters it."""
    printed = face_of(card).stats.partition("/")[::2] if "/" in face_of(card).stats else ("", "")
    changes = [oracle_of(worn).bonus for worn in state.attached_to(card)]
    for name, count in card.counters.items():
        if found := _COUNTER.fullmatch(name):
            changes.append((int(found[1]) * count, int(found[2]) * count))

    def current(at: int, key: str) -> int | None:
        base = card.values.get(key, int(printed[at]) if printed[at].isdecimal() else None)
        return None if base is None else base + card.values.get(THIS_TURN + key, 0) + sum(c[at] for c in changes)

    return current(0, "power"), current(1, "toughness")


def colours(card: Card) -> set[str]:
    face = face_of(card)
    if "devoid" in oracle.read(face).keywords:  # 702.114a
        return set()
    named = {colour for colour, letter in oracle.COLOURS.items() if letter in face.cost}
    return named | ({face.tone} if not card.serial and face.tone in oracle.COLOURS else set())


def is_protected(state: State, card: Card, source: Card) -> bool:
    """Whether the card has protection from this source (702.16)."""
    qualities = {*colours(source), "creatures", "everything"}
    return any(f"protection from {quality}" in keywords(state, card) for quality in qualities)


def boost(table: Table, request: Request) -> None:
    card, given = request.in_play(), request.part("values")
    power, toughness = given.number("power", -99, 99, 0), given.number("toughness", -99, 99, 0)
    gained = [None, *KEYWORDS][given.number("keyword", 0, len(KEYWORDS), 0)]
    changes = {"power": power, "toughness": toughness, **({gained: 1} if gained else {})}
    values = {THIS_TURN + key: card.values.get(THIS_TURN + key, 0) + n for key, n in changes.items() if n}
    label = Text("Change to {card}", "Modification de {card}").format(card=card.public_name)
    with aids.undoable(table, label, request.seat):
        table.change(card, values={**card.values, **values})
    said = join([f"{power:+}/{toughness:+}", *([KEYWORDS[gained]] if gained else [])])
    text = Text("{who} gives {cards} {said} until end of turn.", "{who} donne {said} à {cards} jusqu’à la fin du tour.")
    table.log(text, request.seat, cards=table.glimpse([card]), said=said)


def end_turn(table: Table) -> None:
    for card in table.state.in_play():
        if any(key.startswith(THIS_TURN) for key in card.values):
            table.change(card, values={key: n for key, n in card.values.items() if not key.startswith(THIS_TURN)})


def describe(state: State, card: Card) -> Json:
    if "Planeswalker" in oracle_of(card).types and "loyalty" in card.counters:
        return {"stats": str(card.counters["loyalty"])}
    if not is_creature(card):
        return {}
    power, toughness = ("*" if value is None else value for value in size(state, card))
    tags = [name for key, name in KEYWORDS.items() if THIS_TURN + key in card.values]
    if card.controller == state.active and is_summoning_sick(state, card):
        tags.append(Text("New", "Nouvelle"))
    return {"stats": f"{power}/{toughness}", "tags": [tag.to_json() for tag in tags]}


def check_state(table: Table) -> None:
    """Apply the state-based actions until none is left. A player who switched them off keeps every card."""
    state = table.state
    for seat in state.alive():
        own = {card.id for card in state.in_play() if card.controller == seat}
        state.notes[f"held.{seat}"] = [card for card in state.notes.get(f"held.{seat}", []) if card in own]
    while True:
        cards = [card for card in on_battlefield(state) if "state" not in state.seats[card.controller].by_hand]
        for card in cards:
            if both := min(card.counters.get("+1/+1", 0), card.counters.get("-1/-1", 0)):  # 704.5q
                add_counters(table, card, "+1/+1", -both)
                add_counters(table, card, "-1/-1", -both)
        # An Aura or planeswalker that was put into play by hand is left alone until it has had a host or loyalty.
        settled = state.notes.get("settled", [])
        state.notes["settled"] = [c.id for c in cards if c.id in settled or c.host or c.counters.get("loyalty")]
        doomed = {card.id: why for card in cards if (why := _why_it_goes(state, state.cards[card.id]))}
        if not aids.remove_unless_spared(table, doomed):
            break
    _check_legends(table)


def answer_legend(table: Table, seat: int, given: Answer) -> None:
    state = table.state
    twins = [state.cards[card] for card in given.form["twins"]]
    if given.option == "all":
        state.notes["legends"] = sorted({*state.notes.get("legends", []), *given.form["twins"]})
        return
    text = Text("Legend rule (704.5j): {cards} leaves play.", "Règle de légende (704.5j) : {cards} quitte le jeu.")
    gone = [card for card in twins if card.id != given.cards[0].id]
    table.send(gone, f"discard.{seat}", text, seat, kind="damage")


def _why_it_goes(state: State, card: Card) -> Text | None:
    types, is_settled = oracle_of(card).types, card.id in state.notes["settled"]
    if "Planeswalker" in types and is_settled and not card.counters.get("loyalty"):
        return Text("no loyalty (704.5i)", "plus de loyauté (704.5i)")
    if "Aura" in types and is_settled and not card.host:
        return Text("it enchants nothing (704.5m)", "elle n’enchante plus rien (704.5m)")
    toughness = size(state, card)[1] if is_creature(card) else None
    # A printed toughness of 0 is raised by the card's own text, which the player has yet to apply.
    is_unread = face_of(card).stats.endswith("/0") and "toughness" not in card.values and "+1/+1" not in card.counters
    if toughness is None or is_unread:
        return None
    if toughness <= 0:
        return Text("no toughness (704.5f)", "endurance nulle (704.5f)")
    if "indestructible" in keywords(state, card):  # 702.12b
        return None
    if card.counters.get("damage", 0) >= toughness:
        return Text("lethal damage (704.5g)", "blessures mortelles (704.5g)")
    return Text("deathtouch (704.5h)", "contact mortel (704.5h)") if f"{THIS_TURN}touched" in card.values else None


def _check_legends(table: Table) -> None:
    state = table.state
    for seat in state.alive():
        by_name = defaultdict(list)
        for card in controlled(state, seat):
            if "Legendary" in oracle_of(card).types and "state" not in state.seats[seat].by_hand:
                by_name[card.showing.name].append(card.id)
        allowed = set(state.notes.get("legends", []))
        clash = next(((name, ids) for name, ids in by_name.items() if len(ids) > 1 and set(ids) - allowed), None)
        if clash is None:
            table.withdraw("legend", seat)
            continue
        text = Text(
            "Legend rule (704.5j): which {name} stays?", "Règle de légende (704.5j) : quel {name} gardez-vous ?"
        )
        options = [
            option("keep", Text("Keep this one", "Garder celui-ci")),
            option("all", Text("A card lets me keep them", "Une carte me permet de les garder"), override=True),
        ]
        cards = pick([f"battlefield.{seat}", f"lands.{seat}"], 1, 1) | {"cards": clash[1]}
        table.ask(seat, form("legend", text.format(name=clash[0]), options, cards=cards, twins=clash[1]))
