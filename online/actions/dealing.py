"""Starting a game. The caller holds the room's lock."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from engine.errors import InputError
from engine.table.dealing import seat_player
from engine.table.machine import next_setup, start
from engine.table.parts import SERVER
from engine.table.setup import Player, Setup
from engine.text import Text
from online import history
from online.models import Game, Place, Room
from online.queries.decks import current_deck
from online.queries.settings import shows_images

_NO_LIST = Text("{name} has no decklist.", "{name} n’a pas de liste.")


def deal(room: Room, places: Sequence[Place]) -> Game:
    """The server draws the seed, and shows only its hash until the lists may be seen."""
    seed, images = secrets.token_hex(32), shows_images(room)
    players = tuple(_seat(room, place, images) for place in places)
    if room.game:
        setup = next_setup(history.latest_state(room.game), seed, players)
    else:
        chooser = _seat_of(places, _best_seed(room, places))
        setup = Setup(room.game_key, room.format_key, seed, players, chooser, judged=room.event_id is not None)
    if (penalised := _seat_of(places, room.penalties.get("chooser"))) is not None:
        setup = replace(setup, chooser=penalised)
    step = start(setup)
    game = room.games.create(
        number=room.game.number + 1 if room.game else 1,
        seed_hash=setup.seed_hash,
        setup=history.write_json(setup.to_json()),
    )
    history.append(game, "deal", SERVER, None, step)
    for seat, place in enumerate(places):
        place.seat = seat
    Place.objects.bulk_update(places, ["seat"])
    return game


def _seat(room: Room, place: Place, images: bool) -> Player:
    deck = current_deck(place)
    if deck is None:
        raise InputError(_NO_LIST.format(name=place.name))
    return seat_player(room.card_game, place.name, place.side, deck, images=images)


def _best_seed(room: Room, places: Sequence[Place]) -> int | None:
    """In a playoff, the side that ranked higher chooses who starts (MTR 2.2)."""
    if room.match is None or not room.match.round.stage.is_elimination:
        return None
    sides = {place.player.entry_id: place.side for place in places if place.player}
    best = room.match.round.stage.qualifiers.filter(entry_id__in=sides).order_by("seed").first()
    return sides[best.entry_id] if best else None


def _seat_of(places: Sequence[Place], side: int | None) -> int | None:
    return next((seat for seat, place in enumerate(places) if place.side == side), None)
