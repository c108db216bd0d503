"""An event's games stay, under the alias. The person's messages and practice rooms go with the account."""

import json
from typing import Any

from django.db.models import Q

from accounts.models import User
from online import history
from online.live import announce_move
from online.models import ChatMessage, EnteredUnique, Game, Move, Place, Room
from tournaments.personal_data import Renaming
from tournaments.queries.history import players_of

HANDLED = frozenset({"online.Place.user", "online.ChatMessage.author", "online.EnteredUnique.user"})


def export(user: User) -> dict[str, Any]:
    places = Place.objects.filter(Q(user=user) | Q(player__user=user))
    entered = EnteredUnique.objects.filter(Q(user=user) | Q(player__user=user))
    return {
        "rooms": list(places.values("room__event__name", "room__opened_at", "checked_in_at", "own_list")),
        "chat": list(ChatMessage.objects.filter(author=user).values("room__event__name", "at", "text")),
        "uniques": list(entered.values("event__name", "reference", "details")),
    }


def erase(user: User, alias: str) -> None:
    Room.objects.filter(event=None, places__user=user).delete()
    user.practice_uniques.all().delete()


def erase_in_event(renaming: Renaming) -> None:
    user = renaming.user
    # As `person_at` names a judge.
    judged = Move.objects.filter(role="judge", name__endswith=f" #{user.pk}")
    rooms = renaming.event.rooms.all()
    renaming.replace_in(ChatMessage.objects.filter(room__in=rooms), "text")
    renaming.replace_in(rooms.exclude(trouble=""), "trouble")
    as_judge = judged.filter(game__room__in=rooms)
    renaming.also_as(name.rpartition(" #")[0] for name in as_judge.values_list("name", flat=True))
    played = rooms.filter(places__player__in=players_of(user))
    for game in Game.objects.filter(Q(room__in=played) | Q(pk__in=as_judge.values("game"))):
        _rename_in(game, renaming, user)


def _rename_in(game: Game, renaming: Renaming, user: User) -> None:
    setup = json.loads(game.setup)
    for seat in game.room.places.filter(player__in=players_of(user)).values_list("seat", flat=True):
        if seat is not None:
            renaming.also_as([setup["players"][seat]["name"]])
            setup["players"][seat]["name"] = renaming.alias
    game.setup = history.write_json(setup)
    game.rewrites += 1
    game.save(update_fields=["setup", "rewrites"])
    renaming.replace_in(game.moves.filter(role="judge"), "name")
    for move in game.moves.only("events", "snapshot"):
        stored = (move.events, move.snapshot)
        events, snapshot = (text and history.write_json(_reword(json.loads(text), renaming)) for text in stored)
        if (events, snapshot) != stored:
            game.moves.filter(pk=move.pk).update(events=events, snapshot=snapshot)
    announce_move(game.room)


def _reword(value: Any, renaming: Renaming, key: str = "") -> Any:
    """Replace a name in a stored game.

    Sentences and judges only: a player may bear the name of a zone or a counter, and the game must still replay.
    """
    if isinstance(value, dict):
        return {name: _reword(each, renaming, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_reword(each, renaming, key) for each in value]
    is_wording = key in ("en", "fr", "signature", "waived") or (isinstance(value, str) and " #" in value)
    return renaming.replace(value) if is_wording else value
