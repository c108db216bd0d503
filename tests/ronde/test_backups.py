import gzip
import json
import os
import threading
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from zipfile import ZipFile

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler
from django.utils import timezone

from accounts.actions.organisations import create_organisation
from accounts.models import User
from engine.errors import InputError
from notifications.actions import save_webhook
from notifications.models import Webhook
from ronde.backups import automatic, writing
from ronde.backups.automatic import take_snapshot
from ronde.backups.restoring import restore_backup, unusable_file_set_aside, was_made_with_another_key
from ronde.backups.writing import write_backup
from ronde.cli import main
from ronde.health import site_status
from ronde.startup import prepare_database
from ronde.tasks import back_up
from tests.support.api import code_now
from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round, start_round
from tests.support.pictures import opened, picture
from tests.support.processes import environment, run_ronde
from tournaments.actions.events import set_picture
from tournaments.models import Event
from web.encryption import decrypt

pytestmark = pytest.mark.django_db(transaction=True)

JUNK = b"not a database" * 100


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
    set_picture(owner_of(event), event, picture())
    play_round(event)
    start_round(event)
    return event


@pytest.fixture
def backup(event, tmp_path):
    write_backup(tmp_path / "site.zip")
    return tmp_path / "site.zip"


def test_a_backup_goes_to_a_damaged_laptop_and_back_unchanged_and_the_event_goes_on(event, backup, tmp_path):
    laptop = environment(tmp_path / "laptop")
    (tmp_path / "laptop").mkdir(exist_ok=True)
    (tmp_path / "laptop" / "ronde.sqlite3").write_bytes(JUNK)
    restored = run_ronde("restore", "--json", "--replace", backup, env=laptop)
    assert (restored.returncode, "another secret key" in restored.stderr) == (0, True), restored.stderr
    assert Path(json.loads(restored.stdout)["replaced_data"]).read_bytes() == JUNK
    assert not any(journal.stat().st_size for journal in tmp_path.glob("laptop/*-wal"))
    assert not was_made_with_another_key(backup)
    rows = json.loads(run_ronde("backup", "--json", tmp_path / "back.zip", env=laptop).stdout)["rows"]
    assert (rows["tournaments.Event"], rows["tournaments.Entry"], rows["tournaments.Match"]) == (1, 7, 8)
    assert contents(tmp_path / "back.zip") == contents(backup)

    make_user("Came later")
    _, kept = restore_backup(tmp_path / "back.zip", replace=True)
    assert [user.name for user in User.objects.all()] == ["Owner"]
    assert len(contents(kept)["accounts.User.jsonl"]) == 2
    assert opened(Event.objects.get().picture.content).size == (40, 20)
    finish_round(event.rounds.last())
    assert start_round(event).number == 3


def test_nothing_is_overwritten_unasked(backup, tmp_path, capsys, settings, monkeypatch):
    monkeypatch.setattr("ronde.cli.commands.backup.start_django", lambda: None)
    os.mkfifo(pipe := tmp_path / "pipe")
    before, key = backup.read_bytes(), settings.DATA_DIR / "secret_key"
    for arguments, cause in (([backup], "already exists"), ([pipe], "a pipe"), (["--replace", key], "own files")):
        assert (main(["backup", *map(str, arguments)]), cause in capsys.readouterr().err) == (2, True)
    assert (backup.read_bytes(), pipe.is_fifo()) == (before, True)
    with pytest.raises(InputError, match="already holds data"):
        restore_backup(backup)

    (neighbour := tmp_path / "new.zip.partial").write_text("mine")
    (link := tmp_path / "latest.zip").symlink_to("new.zip")
    write_backup(link)
    assert (neighbour.read_text(), link.is_symlink(), contents(link)) == ("mine", True, contents(backup))


def test_the_backup_of_an_empty_site_says_so(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("ronde.cli.commands.backup.start_django", lambda: None)
    assert main(["backup", str(tmp_path / "site.zip")]) == 0
    assert "check RONDE_DATA_DIR" in capsys.readouterr().err


def test_a_damaged_database_comes_back_when_the_restore_fails(tmp_path, monkeypatch):
    (file := tmp_path / "ronde.sqlite3").write_bytes(JUNK)
    own = ConnectionHandler({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": file}})["default"]
    monkeypatch.setattr("ronde.backups.restoring.connection", own)
    with suppress(ZeroDivisionError), unusable_file_set_aside() as kept:
        assert (file.exists(), kept.read_bytes()) == (False, JUNK)
        file.write_text("half restored")
        raise ZeroDivisionError
    assert (file.read_bytes(), kept.exists()) == (JUNK, False)


def test_a_database_that_a_later_release_migrated_is_left_alone():
    recorder = MigrationRecorder(connection)
    recorder.record_applied("tournaments", "9999_later")
    try:
        with pytest.raises(InputError, match="later release"):
            prepare_database()
    finally:
        recorder.record_unapplied("tournaments", "9999_later")


@pytest.mark.laptop
def test_a_full_disk_is_not_blamed_on_the_backup(backup):
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA max_page_count = 1")
    longer = rewritten(backup, "tournaments.Event.jsonl", lambda row: row.replace(b"Soir", b"Soir" * 100_000))
    try:
        with pytest.raises(InputError, match=r"could not take the backup \(database or disk is full\)"):
            restore_backup(longer, replace=True)
    finally:
        connection.close()
    assert Event.objects.get().name == "Soirée d’été"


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
    (other := tmp_path / "other.gz").write_bytes(gzip.compress(JUNK))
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


def test_automatic_backups_are_pruned_and_restore_even_unpacked(event, tmp_path, monkeypatch):
    monkeypatch.setattr(automatic, "KEPT_OF_A_KIND", 2)
    snapshots = [take_snapshot("test") for _ in range(3)]
    assert [path.exists() for path in snapshots] == [False, True, True]
    Event.objects.update(name="Changed")
    # The stored releases' snapshots are restored packed.
    unpack = gzip.decompress if connection.vendor == "sqlite" else bytes
    (unpacked := tmp_path / "snapshot").write_bytes(unpack(snapshots[-1].read_bytes()))
    restore_backup(unpacked, replace=True)
    assert Event.objects.get().name == "Soirée d’été"


def test_a_backup_follows_a_round_whose_request_was_lost_and_a_day_with_changes(event, settings, tmp_path, monkeypatch):
    def kinds_after(**delay):
        later = now() + timedelta(**delay)
        monkeypatch.setattr(timezone, "now", lambda: later)
        back_up()
        return [path.name.split("-")[1].split(".")[0] for path in sorted(tmp_path.glob("backups/2*"))]

    settings.DATA_DIR, now = tmp_path, timezone.now
    assert kinds_after() == kinds_after(days=2) == ["round"]
    finish_round(event.rounds.last())
    assert kinds_after(days=3) == ["round", "daily"]


@pytest.mark.parametrize(
    "make", [lambda folder: take_snapshot("test"), lambda folder: write_backup(folder / "test.zip")]
)
def test_secrets_are_stored_encrypted_and_come_back_whole_under_another_key(owner, settings, tmp_path, make):
    settings.DATA_DIR, address, seed = tmp_path, "https://hooks.test/private-part", "JBSWY3DPEHPK3PXP"
    save_webhook(owner, create_organisation(owner, "Shop"), None, url=address)
    TOTP.activate(owner, seed)
    codes = RecoveryCodes.activate(owner).get_unused_codes()
    with connection.cursor() as cursor:
        cursor.execute("SELECT url, data FROM notifications_webhook, mfa_authenticator")
        stored = str(cursor.fetchall())
    assert (stored.count("fernet:"), address in stored, seed in stored) == (4, False, False)
    make(tmp_path)

    settings.SECRET_KEY = "another key, as on another laptop"
    assert not Authenticator.objects.get(type="totp").wrap().validate_code(code_now(seed))
    assert "unreadable_secrets" in [problem["code"] for problem in site_status()["problems"]]
    restore_backup(next(tmp_path.rglob("*test.*")), replace=True)
    assert Webhook.objects.get().url == address
    assert Authenticator.objects.get(type="totp").wrap().validate_code(code_now(seed))
    assert Authenticator.objects.get(type="recovery_codes").wrap().get_unused_codes() == codes


def test_the_database_is_backed_up_before_a_migration_which_encrypts_earlier_secrets(owner, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    Authenticator.objects.create(user=owner, type="totp", data={"secret": "JBSWY3DPEHPK3PXP"})
    recorder = MigrationRecorder(connection)
    # With those that follow it. They change rows only, so they can run again.
    for app, name in MigrationLoader(None).graph.backwards_plan(("accounts", "0006_encrypt_second_factors")):
        recorder.record_unapplied(app, name)
    prepare_database()
    assert len(list(tmp_path.glob("backups/*-before-migration.*"))) == 1
    assert decrypt(stored := Authenticator.objects.get().data["secret"]) == "JBSWY3DPEHPK3PXP" != stored
