from dataclasses import dataclass
from functools import cached_property

from accounts.models import User
from accounts.permissions import Actor, Permission, permissions_of
from tournaments.models import Event, Player


@dataclass
class Viewer:
    """Who is looking at an event, for the length of one request."""

    event: Event
    actor: Actor

    @cached_property
    def can(self) -> dict[str, bool]:
        """For templates: `{% if viewer.can.run_rounds %}`."""
        return dict.fromkeys(permissions_of(self.actor, self.event), True)

    def may(self, permission: Permission) -> bool:
        return permission in self.can

    @cached_property
    def player(self) -> Player | None:
        if not isinstance(self.actor, User):
            return None
        return self.event.players.filter(user=self.actor).select_related("entry").first()
