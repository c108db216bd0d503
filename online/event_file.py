"""What this app puts in an event file."""

import json

from django.db.models import Q
from django.utils import timezone

from decklists.models import Decklist
from online import models
from tournaments.transfer.parts import Part


def _deal_again(room: models.Room) -> None:
    """A room whose running game was withheld goes back to before that game: its check-in, or its sideboarding."""
    if room.game_id or room.finished_at or not (room.has_table and room.started_at):
        return
    room.game = room.games.order_by("number").last()
    room.started_at = room.started_at if room.game else None
    room.save(update_fields=["game", "started_at"])
    room.places.update(ready_for=0)
    if room.game is None:
        room.opened_at = timezone.now()
        room.save(update_fields=["opened_at"])
        room.places.update(checked_in_at=None, seat=None)


# Its seed and its moves tell every hand and the order of every deck.
_RUNNING = Q(finished_at=None, room__finished_at=None)

PARTS = [
    Part(models.RemoteSettings),
    Part(models.Room, own_to_site=("key",), check=lambda room: room.format, resume=_deal_again),
    Part(models.Place, "room__event", keys_in_json={("presented", "list"): Decklist}, shows_lists=True),
    Part(
        models.Game,
        "room__event",
        own_to_site=("rewrites",),
        check=lambda game: json.loads(game.setup),
        withheld=_RUNNING,
        shows_lists=True,
    ),
    Part(models.Move, "game__room__event"),
    Part(models.EnteredUnique),
]
LEFT_OUT = {
    models.ChatMessage: "It belongs to its author's account.",
    models.Inspection: "It belongs to a judge's account, and the log already tells of it.",
}
