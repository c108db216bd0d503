import pytest

from judging.actions.penalties import Decision, issue_penalty
from tests.support.factories import owner_of
from tests.support.online import make_remote_event

pytestmark = pytest.mark.django_db


def test_a_game_loss_reaches_its_players_room_only():
    event = make_remote_event(6, team_size=3, level="competitive")
    player = event.rooms.first().match.entries[0].players.get(position=1)
    issue_penalty(owner_of(event), player, Decision("3.4"))
    awarded = {room.board: sum(room.penalties.get("awarded", [])) for room in event.rooms.all()}
    assert awarded == {1: 0, 2: 1, 3: 0}
