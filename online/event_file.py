"""What this app puts in an event file."""

import json

from decklists.models import Decklist
from online import models
from tournaments.transfer.parts import Part

PARTS = [
    Part(models.RemoteSettings),
    Part(models.Room, own_to_site=("key",), check=lambda room: room.format),
    Part(models.Place, "room__event", keys_in_json={("presented", "list"): Decklist}),
    Part(models.Game, "room__event", check=lambda game: json.loads(game.setup)),
    Part(models.Move, "game__room__event"),
]
LEFT_OUT = {
    models.ChatMessage: "It belongs to its author's account.",
    models.Inspection: "It belongs to a judge's account, and the log already tells of it.",
}
