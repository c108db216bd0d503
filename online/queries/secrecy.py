"""What may be shown of a game once it is over."""

from accounts.permissions import Actor
from decklists.queries.lists import lists_in
from decklists.queries.visibility import visible_lists
from online.models import Room
from tournaments.actions.results import is_being_played
from tournaments.models import Round
from tournaments.viewer import Viewer


def may_see_seeds(room: Room, actor: Actor) -> bool:
    """A seed tells the order of every deck, so it waits until the lists may be seen and no rewind can follow."""
    match = room.match
    if not room.finished_at or room.event is None:
        return bool(room.finished_at)
    if match is None or match.round.status != Round.Status.PUBLISHED or is_being_played(match):
        return False
    players = list(room.places.filter(seat__isnull=False).values_list("player_id", flat=True))
    played = lists_in(match.round.stage).filter(player__in=players)
    return visible_lists(Viewer(room.event, actor)).filter(pk__in=played.values("pk")).count() == len(players)
