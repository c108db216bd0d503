from typing import Any

from accounts.permissions import Permission, may
from online.live import groups_of
from online.models import Room
from online.queries.access import find_place
from tournaments.sockets import EventSocket


class RoomSocket(EventSocket):
    """Carries "refresh" to a room's pages, and nothing else: each page then asks again, with its permissions."""

    def _groups_to_join(self) -> list[str]:
        scope: Any = self.scope
        actor, room = scope["user"], Room.objects.filter(key=scope["url_route"]["kwargs"]["room"]).first()
        if room is None or not actor.is_authenticated:
            return []
        if room.event and not (find_place(room, actor) or may(actor, Permission.JUDGE, room.event)):
            return []
        return groups_of(room)
