"""A call about one room."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404

from accounts.api.calls import Call
from accounts.models import TokenScope
from accounts.permissions import Permission, may
from online.models import Room
from online.queries.access import find_place
from online.queries.rooms import detailed_rooms

PRESENT = (TokenScope.PLAY, TokenScope.JUDGING)
"""The scopes of an endpoint that calls `require_presence`."""


class RoomCall(Call):
    prefix = "rooms/<slug:room>/"
    room: Room

    def open(self, parameters: dict[str, Any]) -> None:
        self.room = get_object_or_404(detailed_rooms(), key=parameters.pop("room"))

    def require_presence(self) -> None:
        """A player of the room, or a judge of its event."""
        if find_place(self.room, self.actor):
            is_present = self.has_scope(TokenScope.PLAY)
        else:
            is_present = self.room.event is not None and may(self.actor, Permission.JUDGE, self.room.event)
        if not is_present:
            raise PermissionDenied
