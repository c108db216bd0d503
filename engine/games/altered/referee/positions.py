"""Altered's part of a judge's position: what it may say, how it is set up, and how a game is written as one."""

from collections.abc import Sequence

from engine.cards.card import Card as Printed
from engine.errors import InputError
from engine.games.altered import vocabulary as v
from engine.games.altered.referee import board as b
from engine.games.altered.referee import day, passives, playing
from engine.games.altered.referee import wording as w
from engine.games.altered.referee.faces import ORB
from engine.games.altered.referee.uniques import ENTRY_FIELDS, UNIQUES, write_elements
from engine.referee.fields import Field, MoveForm, check_object, expected
from engine.referee.rules import Find
from engine.referee.state import Move
from engine.referee.table import RefereedTable
from engine.table.faces import Json
from engine.table.state import Card
from engine.text import Text

ZONES = ("hand", "deck", "reserve", "discard", "landmarks", *b.SIDES)
SIDE_NAMES = {
    "hero_expedition": Text("Hero Expedition", "Expédition Héros"),
    "companion_expedition": Text("Companion Expedition", "Expédition Compagnon"),
}
STATUSES = {status: w.NAMES[status] for status in ("anchored", "asleep", "fleeting")}
CARD_FIELDS = (
    Field("boosts", Text.same("Boosts")),
    Field("counters", Text("Other counters", "Autres marqueurs")),
    Field("statuses", Text("Statuses", "Statuts"), "choices", STATUSES),
    Field("exhausted", Text("Exhausted", "Épuisée"), "flag"),
)
_TERRAINS = {terrain: w.NAMES[terrain] for terrain in v.TERRAINS}
_DISTANCES = {str(n): Text.same(str(n)) for n in range(b.LAST_REGION + 1)}
_REGION_NAMES = {str(at): Text("Region {n}", "Région {n}").format(n=at + 1) for at in range(b.LAST_REGION + 1)}
_TUMULTS = {
    str(at): Text("Regions {a} and {b}", "Régions {a} et {b}").format(a=2 * at + 2, b=2 * at + 3) for at in range(3)
}
PLAYER_FIELDS = (
    Field("hero", Text("Hero", "Héros"), "card"),
    Field("mana", Text("Ready Mana Orbs", "Orbes de Mana redressés")),
    Field("orbs", Text("All Mana Orbs", "Tous les Orbes de Mana")),
    Field(
        "advance",
        Text("Regions moved", "Régions parcourues"),
        "numbers",
        control="series",
        parts=tuple(Field("", name, choices=_DISTANCES, control="index") for name in SIDE_NAMES.values()),
        default=[0, 0],
    ),
    Field("ascended", Text("Ascended", "Élevée"), "choices", SIDE_NAMES),
    Field("passed", Text("Has passed", "A passé"), "flag"),
)
SHARED_FIELDS = (
    Field(
        "phase",
        Text.same("Phase"),
        "choice",
        {"afternoon": Text("Afternoon", "Après-midi"), "noon": Text("Noon", "Midi")},
    ),
    Field("day", Text("Day (2 if left out)", "Jour (2 par défaut)")),
    Field("first", Text("First player", "Premier Joueur"), control="seat"),
    Field("turn", Text("Player to move", "Joueur qui a la main"), control="seat"),
    Field("arena", Text("In the Arena", "Dans l’Arène"), "flag"),
    Field("face_down", Text("Tumults face down", "Tumultes face cachée"), "numbers", _TUMULTS, "indexes"),
    Field(
        "regions",
        Text("Terrains, from the Hero’s end", "Terrains, en partant du côté Héros"),
        "json",
        control="series",
        parts=tuple(Field("", name, "choices", _TERRAINS) for name in _REGION_NAMES.values()),
        default=[list(v.TERRAINS)] * 8,
    ),
    Field(
        "markers",
        Text("Terrain Markers", "Marqueurs de Terrain"),
        "json",
        control="rows",
        parts=(
            Field("region", Text("Region", "Région"), choices=_REGION_NAMES, control="index", required=True),
            Field("terrain", Text.same("Terrain"), "choice", _TERRAINS, required=True),
        ),
        default={},
    ),
    Field(
        "cards",
        Text("Uniques (named elsewhere by their reference)", "Uniques (désignées ailleurs par leur référence)"),
        "json",
        control="rows",
        parts=ENTRY_FIELDS,
        default={"elements": {}},
    ),
)
_ORIGINS = {"hand": Text("Hand", "Main"), "reserve": Text("Reserve", "Réserve")}
MOVE_FORMS = (
    MoveForm(
        "play",
        Text("Play", "Jouer"),
        fields=(
            Field("from", Text("From", "Depuis"), "choice", _ORIGINS),
            Field("to", Text("To", "Vers"), "choice", SIDE_NAMES | {"landmarks": Text("Landmarks", "Repères")}),
        ),
    ),
    MoveForm("use", Text("Use a quick action", "Utiliser une action rapide")),
    MoveForm("support", Text("Use a support ability", "Utiliser une capacité de soutien")),
    MoveForm("pass", Text("Pass", "Passer"), takes_card=False),
)
_ABSENT = Text("{card} is not in that zone.", "{card} n’est pas dans cette zone.")
_NO_ACTION = Text("{card} has no such quick action.", "{card} n’a pas d’action rapide de ce type.")
_WRONG_PLACE = Text("{card} does not go there.", "{card} ne se joue pas à cet endroit.")
_MISPLACED = Text("{card} cannot be in {zone}.", "{card} ne peut pas être dans {zone}.")
_FITTING = {"hero": ("hero",), "landmarks": ("landmark",), **dict.fromkeys(b.SIDES, ("character", "gear"))}
_REGIONS = Text("eight lists taken from: forest, mountain, water", "huit listes prises parmi : forest, mountain, water")
_CARDS = Text(
    "a list of Uniques, each with a `reference` and its numbers and text in `elements`",
    "une liste d’Uniques, chacune avec sa `reference`, et ses valeurs et son texte dans `elements`",
)
_MARKERS = Text(
    "a list of objects with a `region` from 0 to 7 and a `terrain`",
    "une liste d’objets avec une `region` de 0 à 7 et un `terrain`",
)


def read_card(table: RefereedTable, card: Card, entry: Json) -> None:
    """Give a card its state. Counters other than boosts take the name that its own text gives them."""
    key, kind = b.key_of(card.zone), b.definition(card).kind
    if kind not in _FITTING.get(key, (kind,)) or (key not in _FITTING and (kind == "hero" or not card.serial)):
        raise InputError(_MISPLACED.format(card=card.face.name, zone=card.zone))
    gains = (node.counter for node in v.walk(b.definition(card)) if isinstance(node, v.Gain))
    names = list(dict.fromkeys(name for name in gains if name != "boost")) or ["counter"]
    counters, others = {"boost": entry.get("boosts", 0)}, entry.get("counters", 0)
    counters |= dict.fromkeys(names[:others], 1) if names[1:] else {names[0]: others}
    table.change(
        card,
        counters={name: count for name, count in counters.items() if count},
        marks=tuple(sorted(set(entry.get("statuses", ())))),
        tapped=entry.get("exhausted", False),
    )


def write_card(card: Card) -> Json:
    boosts = card.counters.get("boost", 0)
    state = {
        "boosts": boosts,
        "counters": sum(card.counters.values()) - boosts,
        "statuses": list(card.marks),
        "exhausted": card.tapped,
    }
    return {key: value for key, value in state.items() if value}


def arrange(table: RefereedTable, position: Json, find: Find) -> None:
    state = table.state
    regions, markers = position.get("regions", [list(v.TERRAINS)] * 8), position.get("markers", [])
    if not isinstance(regions, list) or len(regions) != 8 or not all(map(_is_region, regions)):
        raise expected("regions", _REGIONS)
    places = range(1 if position.get("arena") else 8)
    if not all(isinstance(m, dict) and m.get("region") in places and m.get("terrain") in v.TERRAINS for m in markers):
        raise expected("markers", _MARKERS)
    if max(position.get("face_down") or [0]) > 2:
        raise expected("face_down", Text("a list of numbers from 0 to 2", "une liste de nombres de 0 à 2"))
    day.lay_out(table, [[t for t in v.TERRAINS if t in region] for region in regions], position.get("face_down", []))
    if position.get("arena"):
        day.open_arena(table)
    state.notes["markers"] = [{"region": m["region"], "terrain": m["terrain"], "stamp": 0} for m in markers]
    for seat, player in enumerate(position["players"]):
        _arrange_player(table, seat, player, find)
    if len(state.passed) == 2 or any(position.get(key, 0) > 1 for key in ("first", "turn")):
        raise expected("turn", Text("a player who has not passed: 0 or 1", "un joueur qui n’a pas passé : 0 ou 1"))
    state.order, state.turn, state.active = [0, 1], position.get("day", 2), position.get("first", 0)
    state.phase, state.priority = "afternoon", position.get("turn", state.active)
    if state.priority in state.passed:
        state.priority = 1 - state.priority
    table.remember("giants", [])
    table.remember("giants", sorted(b.look(table).giants))
    table.then("noon" if position.get("phase") == "noon" else "after move")


def given_unique(position: Json, identifier: str) -> Printed | None:
    """Find a card among the position's own `cards`."""
    try:
        for entry in position.get("cards", ()):
            if entry["reference"].upper() == identifier.upper():
                return UNIQUES.from_elements(entry)
    except (LookupError, TypeError, ValueError, AttributeError):
        raise expected("cards", _CARDS) from None
    return None


def _is_region(region: object) -> bool:
    return isinstance(region, list) and all(terrain in v.TERRAINS for terrain in region)


def _arrange_player(table: RefereedTable, seat: int, player: Json, find: Find) -> None:
    if hero := player.get("hero"):
        entry = hero if isinstance(hero, dict) else {"card": hero}
        check_object(f"players.{seat}.hero", entry, CARD_FIELDS, ("card",))
        read_card(table, table.place(find(entry["card"]), seat, f"hero.{seat}"), entry)
    mana: int = player.get("mana", 0)
    orbs, advance = player.get("orbs", mana), player.get("advance", [0, 0])
    if not mana <= orbs <= 99:
        raise expected(f"players.{seat}.orbs", Text("from `mana` to 99", "compris entre `mana` et 99"))
    if len(advance) != 2 or max(advance) > b.LAST_REGION:
        raise expected(f"players.{seat}.advance", Text("two numbers from 0 to 7", "deux nombres de 0 à 7"))
    for at in range(orbs):
        table.place(ORB, seat, f"mana.{seat}", face_down=True, tapped=at >= mana)
    for side, regions in zip(b.SIDES, advance, strict=True):
        table.set_count(seat, side, regions)
    for side in player.get("ascended", ()):
        table.set_count(seat, b.ascended_key(side), 1)
    if player.get("passed"):
        table.state.passed.append(seat)


def write_player(table: RefereedTable, seat: int) -> Json:
    state = table.state
    heroes = [{"card": hero.face.ref, **write_card(hero)} for hero in state.within("hero", seat)]
    ascended = [side for side in b.SIDES if state.count(seat, b.ascended_key(side))]
    return {
        "hero": heroes[0] if heroes else None,
        "mana": len(b.ready_orbs(state, seat)),
        "orbs": len(state.within("mana", seat)),
        "advance": [state.count(seat, side) for side in b.SIDES],
        **({"ascended": ascended} if ascended else {}),
        **({"passed": True} if state.phase == "afternoon" and seat in state.passed else {}),
    }


def write_shared(table: RefereedTable) -> Json:
    state = table.state
    unusual = {
        "first": state.active,
        "turn": state.priority if state.phase == "afternoon" else 0,
        "arena": b.in_arena(state),
        "face_down": state.notes["face_down"],
        "markers": [{"region": m["region"], "terrain": m["terrain"]} for m in state.notes["markers"]],
    }
    written = {key: value for key, value in unusual.items() if value or (key == "turn" and state.active)}
    uniques = {card.face.ref: card.face for card in state.cards.values() if "_U_" in card.face.ref}
    written |= {"cards": [write_elements(uniques[ref]) for ref in sorted(uniques)]} if uniques else {}
    return {"day": state.turn, **written} | ({} if b.in_arena(state) else {"regions": state.notes["regions"]})


def read_move(table: RefereedTable, seat: int, data: Json, find: Find) -> Sequence[Move]:
    if data.get("pass"):
        return [Move("pass")]
    kind = next(kind for kind in ("play", "use", "support") if data.get(kind))
    face = find(data[kind])
    keys = {"play": [data.get("from", "hand")], "support": ["reserve"], "use": ["hero", "landmarks", *b.SIDES]}[kind]
    cards = [card for key in keys for card in table.state.within(key, seat) if card.face.script == face.script]
    cards = [card for card in cards if card.face.name == face.name and _version(card.face.ref) == _version(face.ref)]
    if not cards:
        table.refuse("5.2.a" if kind == "play" else "5.3.b", _ABSENT, card=face.name)
    if kind != "play":
        moves = [move for card in cards for move in quick_moves(table, card)]
        if not moves:
            table.refuse("5.3.b", _NO_ACTION, card=face.name)
        return moves
    ways = [way for card in cards for way in playing.ways(seat, card)]
    if data.get("to") and ways[0].to:
        ways = [way for way in ways if b.key_of(way.to) == data["to"]]
    if not ways:
        table.refuse("5.2.1.a", _WRONG_PLACE, card=face.name)
    return [Move("play", way.card.id, way.to, way.option) for way in ways]


def _version(identifier: str) -> list[str]:
    """Reduce a reference to its version, since printings of one version are copies of each other."""
    return identifier.split("_")[3:]


def quick_moves(table: RefereedTable, card: Card) -> list[Move]:
    """List the card's quick actions that work in its zone."""
    support = b.key_of(card.zone) == "reserve"
    actions = enumerate(passives.quick_actions(table, card))
    return [Move("use", card.id, option=str(at)) for at, action in actions if action.support == support]
