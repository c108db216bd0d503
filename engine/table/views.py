"""Filter a state into the JSON that one person may see. Nothing else about a state may leave the server."""

from collections.abc import Mapping

from engine.table import aids, turns
from engine.table.faces import Json
from engine.table.parts import OPEN_BOOK, Person, Place, Sight, Zone
from engine.table.state import Card, State
from engine.text import Text

_CARD_DETAILS = ("tapped", "face_down", "host", "counters", "values", "marks", "note")


def layout(state: State) -> Json:
    """The part of a view that stays the same for the whole game and for everybody."""
    setup, rules = state.setup, state.setup.rules
    return {
        "seed_hash": setup.seed_hash,
        "players": [
            {
                "name": player.name,
                "team": player.team,
                "counters": [
                    {"key": c.key, "name": c.name.to_json(), "main": c.main, "quiet": c.quiet, "tone": c.tone}
                    for c in rules.counters(state, seat)
                ],
            }
            for seat, player in enumerate(setup.players)
        ],
        "zones": [_describe_zone(zone) for zone in setup.zones.values() if zone.place is not Place.NOWHERE],
        "phases": [
            {"key": p.key, "name": p.name.to_json(), "aside": p.aside, "everyone": p.everyone}
            | {"fixed": p.waits or p.instant, "instant": p.instant}
            for p in rules.phases
        ],
        "board": rules.board,
        "plays_from": list(rules.plays_from),
        "tap_words": [word.to_json() for word in rules.tap_words],
        "automatic_steps": _label(rules.automatic_steps),
        "marks": _label(rules.marks),
        "card_counters": _label(rules.card_counters),
        "card_values": _label(rules.card_values),
        "tokens": [{"key": face.key, **face.printed} for face in rules.tokens],
    }


def view(state: State, viewer: Person) -> Json:
    rules, seat = state.setup.rules, viewer.seat
    sees_all = viewer == OPEN_BOOK or (viewer.role == "judge" and viewer.name in state.inspectors)
    faces: Json = {}
    zones = {
        zone.id: {"count": len(state.zones[zone.id]), "cards": _show_zone(state, zone, seat, sees_all, faces)}
        for zone in state.setup.zones.values()
        if zone.place is not Place.NOWHERE
    }
    playing = seat is not None and bool(state.turn) and not state.outcome and not state.seats[seat].out
    return {
        "version": state.version,
        "role": viewer.role,
        "seat": seat,
        "sees_all": sees_all,
        "turn": state.turn,
        "turn_name": rules.turn_name.format(turn=state.turn).to_json(),
        "order": state.order,
        "active": turns.active_seats(state) if state.turn else [],
        "phase": state.phase,
        "priority": state.priority if state.turn and not state.prompts and not state.outcome else None,
        "players": [{"counters": other.counters, "out": other.out} for other in state.seats],
        "zones": zones,
        "faces": faces,
        "captions": {zone: text.to_json() for zone, text in rules.captions(state).items()},
        "panels": rules.panels(state),
        "arrows": state.arrows,
        "prompts": [prompt for prompt in state.prompts if prompt["seat"] == seat],
        "waiting_for": sorted({prompt["seat"] for prompt in state.prompts}),
        "commands": rules.commands(state, seat) if playing and seat is not None else [],
        "offers": rules.offers(state, seat) if playing and seat is not None else [],
        "undoable": aids.list_undoable(state, seat) if playing and seat is not None else [],
        "stops": [] if seat is None else state.seats[seat].stops,
        "by_hand": [] if seat is None else state.seats[seat].by_hand,
        "paused": state.paused,
        "time": state.time,
        "take_back": state.request,
        "outcome": state.outcome,
    }


def _show_zone(state: State, zone: Zone, seat: int | None, sees_all: bool, faces: Json) -> list[Json]:
    shown: list[Json] = []
    if not state.zones[zone.id]:
        return shown
    is_hidden, is_public = zone.sight is Sight.HIDDEN, zone.sight is Sight.PUBLIC
    for depth, card in enumerate(reversed(state.within(zone.id))):
        if is_hidden and not card.shown_to and not sees_all:
            continue
        known = sees_all or state.sees(seat, card)
        if known or is_public:
            shown.append(_show_card(card, known, faces))
            if is_hidden:
                shown[-1]["depth"] = depth
            if zone.in_play and (described := state.setup.rules.describe(state, card)):
                shown[-1] |= {key: value for key, value in described.items() if value}
    shown.reverse()
    if zone.sight is Sight.OWNER and zone.seat != seat:
        shown.sort(key=lambda card: card["id"])
    return shown


def _show_card(card: Card, known: bool, faces: Json) -> Json:
    shown: Json = {"id": card.id, "owner": card.owner, "controller": card.controller}
    for name in _CARD_DETAILS:
        if value := getattr(card, name):
            shown[name] = list(value) if isinstance(value, tuple) else value
    if not card.serial:
        shown["token"] = True
    if known:
        faces[card.face.key] = card.face.printed
        shown["face"] = card.face.key
        extras = {"flipped": card.flipped, "role": card.role, "shown": bool(card.shown_to)}
        shown |= {name: value for name, value in extras.items() if value}
    return shown


def _describe_zone(zone: Zone) -> Json:
    plain = {name: getattr(zone, name) for name in ("id", "key", "seat", "row", "width", "face_down", "apart")}
    return plain | {"name": zone.name.to_json(), "place": zone.place.value, "sight": zone.sight.value}


def _label(texts: Mapping[str, Text]) -> list[Json]:
    return [{"key": key, "name": text.to_json()} for key, text in texts.items()]
