import gzip
import json
import threading
from zipfile import ZipFile

import pytest
from django.db import connection

from accounts.models import User
from engine.errors import InputError
from ronde.backups import writing
from ronde.backups.automatic import KEPT_OF_A_KIND, take_snapshot
from ronde.backups.restoring import restore_backup
from ronde.backups.writing import write_backup
from tests.support.factories import finish_round, make_event, make_user, play_round, start_round
from tests.support.processes import environment, run_ronde
from tournaments.models import Event

pytestmark = pytest.mark.django_db(transaction=True)


def contents(path):
    with ZipFile(path) as archive:
        tables = [name for name in archive.namelist() if name.endswith(".jsonl")]
        return {name: [json.loads(line) for line in archive.read(name).splitlines()] for name in tables}


def rewritten(path, name, change):
    with ZipFile(path) as archive, ZipFile(target := path.with_suffix(".changed"), "w") as changed:
        for each in archive.namelist():
            changed.writestr(each, change(archive.read(each)) if each == name else archive.read(each))
    return target


@pytest.fixture
def event():
    event = make_event(walk_ins=7, name="Soirée d’été")
    play_round(event)
    start_round(event)
    return event


@pytest.fixture
def backup(event, tmp_path):
    write_backup(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def test_a_backup_goes_to_a_laptop_and_back_unchanged_and_the_event_goes_on(event, backup, tmp_path):
    laptop = environment(tmp_path / "laptop")
    assert run_ronde("restore", backup, env=laptop).returncode == 0
    rows = json.loads(run_ronde("backup", "--json", tmp_path / "back.zip", env=laptop).stdout)["rows"]
    assert (rows["tournaments.Event"], rows["tournaments.Entry"], rows["tournaments.Match"]) == (1, 7, 8)
    assert contents(tmp_path / "back.zip") == contents(backup)

    make_user("Came later")
    _, kept = restore_backup(tmp_path / "back.zip", replace=True)
    assert [user.name for user in User.objects.all()] == ["Owner"]
    assert len(contents(kept)["accounts.User.jsonl"]) == 2
    finish_round(event.rounds.last())
    assert start_round(event).number == 3


def test_nothing_is_overwritten_unasked(backup, tmp_path):
    before = backup.read_bytes()
    refused = run_ronde("backup", backup, env=environment(tmp_path / "other"))
    assert (refused.returncode, "already exists" in refused.stderr, backup.read_bytes()) == (2, True, before)
    with pytest.raises(InputError, match="already holds data"):
        restore_backup(backup)


def test_a_backup_shows_one_instant_and_holds_up_nobody(event, tmp_path, monkeypatch):
    write_table = writing._write_table

    def play_on():
        finish_round(event.rounds.last())
        connection.close()

    def write_while_playing(archive, label, table):
        if label == "tournaments.Result":
            scorekeeper = threading.Thread(target=play_on)
            scorekeeper.start()
            scorekeeper.join(30)
        return write_table(archive, label, table)

    monkeypatch.setattr(writing, "_write_table", write_while_playing)
    assert write_backup(tmp_path / "site.zip")["tournaments.Result"] == 5
    assert not event.rounds.last().matches.outstanding().exists()


def test_a_damaged_or_later_backup_changes_nothing_and_says_why(backup, tmp_path):
    def refusal(path):
        with pytest.raises(InputError) as refused:
            restore_backup(path, replace=True)
        assert Event.objects.get().entries.count() == 7
        return str(refused.value)

    (cut := tmp_path / "cut.zip").write_bytes(backup.read_bytes()[:-200])
    (other := tmp_path / "other.gz").write_bytes(gzip.compress(b"not a database" * 100))
    for damaged in (cut, other):
        assert "damaged" in refusal(damaged)
    assert "tournaments.Entry" in refusal(
        rewritten(backup, "tournaments.Entry.jsonl", lambda rows: rows.split(b"\n", 1)[1])
    )
    assert "damaged" in refusal(
        rewritten(backup, "tournaments.Event.jsonl", lambda row: b"[999" + row[row.index(b",") :])
    )
    assert "later release" in refusal(rewritten(backup, "manifest.json", lambda text: text.replace(b"0001_", b"9999_")))


def test_a_backup_from_before_a_migration_is_migrated(backup):
    def before_sessions(text):
        manifest = json.loads(text)
        return json.dumps(manifest | {"migrations": [each for each in manifest["migrations"] if each[0] != "sessions"]})

    rows, _ = restore_backup(rewritten(backup, "manifest.json", before_sessions), replace=True)
    assert (rows["tournaments.Entry"], Event.objects.get().name) == (7, "Soirée d’été")


def test_snapshots_are_for_the_laptop_and_restore_like_backups(event):
    snapshots = [take_snapshot("test") for _ in range(KEPT_OF_A_KIND + 1)]
    if connection.vendor != "sqlite":
        assert set(snapshots) == {None}
        return
    assert [path.exists() for path in snapshots] == [False] + [True] * KEPT_OF_A_KIND
    Event.objects.update(name="Changed")
    restore_backup(snapshots[-1], replace=True)
    assert Event.objects.get().name == "Soirée d’été"
