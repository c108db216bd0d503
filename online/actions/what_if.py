"""“What happens if?”: a judge explores a position, set up by hand or taken from a game."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.permissions import Permission, require
from decklists.queries.catalogues import catalogue_of
from engine.referee.explore import Exploration, explore
from engine.referee.positions import NAMES, seats_in_position, take_position
from engine.referee.state import RefereeState
from engine.table.faces import Face, Json
from engine.table.parts import OPEN_BOOK
from online import history
from online.actions.check_in import open_replay
from online.models import Game
from tournaments.models import Event
from web.errors import ActionRefusedError
from web.throttle import Throttle

MOST_BRANCHES = 3000
"""Far fewer than the command tries, since the server has a hall to answer."""
EXPLORATIONS = Throttle("what-if", 30, 60)


class GamePosition(NamedTuple):
    """A step of a game, as a position."""

    position: Json
    state: RefereeState

    @property
    def faces(self) -> list[Face]:
        """The game's cards play as they did there, Uniques included."""
        return list(self.state.setup.faces.values())

    @property
    def names(self) -> list[str]:
        """Of the position's first and second player."""
        return [self.state.name(seat) for seat in seats_in_position(self.state)]


def position_in_game(actor: User, game: Game, step: int | None = None) -> GamePosition:
    """Take a position from a game. It shows every card, so it is allowed and logged as a judge's replay is."""
    if open_replay(actor, game.room, game) != OPEN_BOOK:
        why = _("A position shows hidden cards. Open the hidden zones at the table first.")
        raise ActionRefusedError(why, "not_inspecting")
    last = history.latest_state(game)
    state = history.state_at(game, last.version if step is None else min(step, last.version), last)
    if not isinstance(state, RefereeState):
        raise ActionRefusedError(_("This game was not refereed."), "not_refereed")
    return GamePosition(take_position(state), state)


def explore_position(
    actor: User, event: Event, position: Json, taken: GamePosition | None = None, names: Sequence[str] = NAMES
) -> Exploration:
    require(actor, Permission.JUDGE, event)
    if not EXPLORATIONS.count(str(actor.pk)):
        raise ActionRefusedError(_("You have asked too many questions. Wait a minute."), "too_fast")
    catalogue = catalogue_of(event.game, event.organisation_id)
    return explore(event.game, catalogue, position, MOST_BRANCHES, taken.faces if taken else (), names)
