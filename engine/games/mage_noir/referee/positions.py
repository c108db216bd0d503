"""Mage Noir's part of a judge's position: its keys, and how they are read and written."""

from collections import Counter

from engine.errors import InputError
from engine.games.mage_noir.referee import board, mana, moves, turns
from engine.games.mage_noir.referee.abilities import gifts
from engine.games.mage_noir.referee.script import memorise, memory
from engine.games.mage_noir.table.mana import ELEMENTS
from engine.referee.fields import Field, MoveForm
from engine.referee.rules import Find
from engine.referee.state import Move
from engine.referee.table import RefereedTable
from engine.table.faces import Json
from engine.table.state import Card
from engine.text import Text

_HEALTH = Field("health", Text("HP", "PV"))
_FLAGS = {"channelled": "channelled", "prepared_this_turn": "fresh", "used_this_turn": "used"}
_STATUSES = {key: name for key, name in board.MARKS.items() if key not in (*_FLAGS.values(), "announced", "active")}
_FOR_THE_TURN = ("indestructible", "sand", "silenced")
PLAYER_FIELDS = (
    _HEALTH,
    Field("mage_noir", Text.same("Mage Noir"), "flag"),
    Field("zenith", Text("At Zenith", "Au Zénith"), "flag"),
    Field("mana", Text("Mana reserve", "Réserve de Mana"), "amounts", ELEMENTS),
)
CARD_FIELDS = (
    Field("channelled", board.MARKS["channelled"], "flag"),
    Field("mana", Text("Locked Mana", "Mana verrouillée"), "amounts", ELEMENTS),
    _HEALTH,
    Field("prepared_this_turn", board.MARKS["fresh"], "flag"),
    Field("used_this_turn", board.MARKS["used"], "flag"),
    Field("gained", Text("Has gained", "A gagné"), "choices", _STATUSES),
    Field(
        "components",
        Text("Prepared with", "Préparé avec"),
        "json",
        control="rows",
        parts=(Field("", Text("Component", "Composant"), "card", required=True),),
        default="",
    ),
)
_PILES = tuple(Field("", Text.same("Pile {n}").format(n=n), "amounts", ELEMENTS) for n in (1, 2))
SHARED_FIELDS = (
    Field(
        "ether", Text("Available Ether", "Éther Disponible"), "json", control="series", parts=_PILES, default=[{}, {}]
    ),
)
MOVE_FORMS = (
    *(MoveForm(kind, moves.LABELS[kind]) for kind in ("prepare", "channel", "activate")),
    MoveForm("use", Text("Use the ability of", "Utiliser la capacité de")),
    MoveForm(
        "trade",
        Text("Trade Mana", "Échanger de la Mana"),
        False,
        (Field("for", Text("For", "Contre"), "choice", ELEMENTS),),
    ),
    MoveForm("end_turn", moves.LABELS["end_turn"], takes_card=False),
)
_BAD_ETHER = Text(
    "ether must be a list of two piles, each an object with a number from 0 to 999 for some of: {choices}.",
    "ether doit être une liste de deux piles, chacune un objet qui donne un nombre de 0 à 999 à : {choices}.",
)
_NO_CHANNELLING = Text(
    "{card} cannot be channelled: it is no plain Spell.",
    "{card} ne peut pas être canalisé : ce n’est pas un simple Sort.",
)
_ABSENT = Text("{who} has no {card} there.", "{who} n’a pas de {card} à cet endroit.")


def read_card(table: RefereedTable, card: Card, entry: Json) -> None:
    """Set up a card in play. The Mana under it gives its X, and its health if that is printed as X."""
    if not board.is_controlled(table, card):
        return
    printed = board.script(card)
    marks = [mark for key, mark in _FLAGS.items() if entry.get(key)] + entry.get("gained", [])
    is_fallen_wall = board.kind(card) == "permanent" and "channelled" in marks
    if board.kind(card) != "spell" and "channelled" in marks and not board.text_of(table, card, "loses_word"):
        raise InputError(_NO_CHANNELLING.format(card=card.face.name))
    defaults: Json = {"mana": {} if is_fallen_wall else printed["cost"]}
    counters = mana.create(table, mana.only((defaults | entry)["mana"]))
    if printed["health"] is not None and not is_fallen_wall:
        counters["health"] = entry["health"] if "health" in entry else printed["health"] or counters["mineral"]
        memorise(table, card, has_health=True)
    table.change(card, marks=tuple(sorted(set(marks))), counters=dict(+counters))
    for mark in (mark for mark in marks if mark in _FOR_THE_TURN):
        table.add_lasting(card, [], "turn", marked=card.id, mark=mark)
    if board.text_of(table, card, "costs_x"):
        memorise(table, card, x=counters[printed["element"]])


def write_card(table: RefereedTable, card: Card) -> Json:
    if not board.is_controlled(table, card):
        return {}
    details = {
        **{key: mark in card.marks for key, mark in _FLAGS.items()},
        "gained": [mark for mark in card.marks if mark in _STATUSES],
        "components": [part["name"] for part in memory(table, card).get("used", ())],
    }
    health = {"health": board.health(card)} if board.has_health(card) else {}
    return {key: value for key, value in details.items() if value} | {"mana": dict(mana.locked(card)), **health}


def arrange(table: RefereedTable, position: Json, find: Find) -> None:
    """Set up the players and the Ether. Unless the position says, a player is at Zenith if their spells balance."""
    table.state.phase, table.state.order = "main", [0, 1]
    for seat, player in enumerate(position["players"]):
        held = board.in_play(table, seat)
        table.set_count(seat, "health", player.get("health", turns.STARTING_HEALTH))
        table.set_count(seat, "mage_noir", int(player.get("mage_noir") or "ritual" in map(board.kind, held)))
        table.set_count(seat, "zenith", int(player.get("zenith", turns.is_balanced(table, seat))))
        mana.gain(table, seat, mana.create(table, mana.only(player.get("mana", {}))))
        for card, entry in zip(held, player.get("board", ()), strict=True):
            if isinstance(entry, dict) and entry.get("components"):
                _read_components(table, card, entry["components"], find)
    mana.set_ether(table, [mana.create(table, pile) for pile in _read_ether(position.get("ether") or [{}, {}])])
    table.then("settle")


def _read_components(table: RefereedTable, card: Card, names: list[str], find: Find) -> None:
    """Give a card what its components gave it, and point at a copy of each in play or in the discard pile."""
    near = board.in_play(table, card.owner) + table.state.within("discard", card.owner)
    gained, used = [], []
    for face in map(find, names):
        absent = Card(0, 0, face, card.owner, card.owner, f"discard.{card.owner}")
        copy = next((other for other in near if board.script(other) == face.script), absent)
        gained += gifts(table, absent, card)
        word = next((word for word in board.script(card)["needs"] if word in face.script["words"]), "")
        used.append({"word": word, "id": copy.id, "serial": copy.serial, "name": face.script["name"]})
    memorise(table, card, gained=gained, used=used)


def _read_ether(piles: object) -> list[mana.Mana]:
    def is_pile(pile: object) -> bool:
        return isinstance(pile, dict) and all(
            k in ELEMENTS and type(n) is int and 0 <= n <= 999 for k, n in pile.items()
        )

    if not isinstance(piles, list) or len(piles) != 2 or not all(map(is_pile, piles)):
        raise InputError(_BAD_ETHER.format(choices=", ".join(ELEMENTS)))
    return [+Counter[str](pile) for pile in piles]


def write_player(table: RefereedTable, seat: int) -> Json:
    return {
        "health": table.state.count(seat, "health"),
        "mage_noir": board.is_mage_noir(table, seat),
        "zenith": bool(table.state.count(seat, "zenith")),
        "mana": dict(mana.reserve(table, seat)),
    }


def read_move(table: RefereedTable, seat: int, data: Json, find: Find) -> list[Move]:
    kind = next(form.key for form in MOVE_FORMS if data.get(form.key))
    if kind == "end_turn":
        return [Move(kind)]
    if kind == "trade":
        meant = [Move(kind, option=key) for key in ELEMENTS if data.get("for", key) == key]
    else:
        face = find(data[kind])
        zones = ("hand", "discard") if kind == "prepare" else ("board", "discard", "hand")
        copies = [
            card for zone in zones for card in table.state.within(zone, seat) if board.script(card) == face.script
        ]
        if not copies:
            table.refuse("2.2.1" if kind == "prepare" else "10.1", _ABSENT, who=table.state.name(seat), card=face.name)
        # Copies in the discard pile differ by their place in it.
        kept = board.distinct(table, copies) + [card for card in copies if card.zone == f"discard.{seat}"]
        meant = list(dict.fromkeys(Move(kind, card.id) for card in kept))
    refusals = [moves.refusal(table, seat, move) for move in meant]
    if first := all(refusals) and refusals[0]:
        table.refuse(first.rule, first.text, **first.values)
    return [move for move, refusal in zip(meant, refusals, strict=True) if refusal is None]
