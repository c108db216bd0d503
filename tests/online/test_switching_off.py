import subprocess
import sys

import pytest

from online import history
from online.actions.check_in import say
from online.models import ChatMessage, Move, Room
from ronde.backups.restoring import restore_backup
from ronde.backups.writing import write_backup
from tests.support.migrated import migrated_folder
from tests.support.online import begin, keep_hands, make_remote_event, users_of
from tests.support.paths import ROOT
from tests.support.processes import environment, run_ronde


@pytest.mark.django_db(transaction=True)
def test_a_site_that_holds_rooms_works_on_without_the_table_and_loses_no_game(tmp_path):
    event = make_remote_event(4)
    room = keep_hands(begin(event.rooms.first()))
    leaver, stayer = users_of(room)
    for user in (leaver, stayer):
        say(user, room, f"Hello from {user.name}", "1")
    moves = Move.objects.count()
    write_backup(tmp_path / "on.zip")

    off = environment(migrated_folder(tmp_path / "site"), RONDE_ONLINE="0")
    assert run_ronde("restore", tmp_path / "on.zip", env=off).returncode == 0
    command = [sys.executable, "-m", "tests.online.switched_off", tmp_path / "off.zip"]
    done = subprocess.run(command, env=off, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=300, check=False)
    assert done.returncode == 0, done.stderr

    restore_backup(tmp_path / "off.zip", replace=True)
    room = Room.objects.get(pk=room.pk)
    assert (event.rounds.count(), Room.objects.count(), Room.objects.filter(finished_at=None).count()) == (2, 2, 0)
    assert history.latest_state(room.game).version + 1 == Move.objects.count() == moves
    names = {player.name for player in history.setup_of(room.game).players}
    assert names & {leaver.name, stayer.name} == {stayer.name}
    assert ChatMessage.objects.get().author == stayer
