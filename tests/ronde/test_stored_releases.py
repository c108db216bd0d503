"""Each release leaves a database and a backup of its demo in `stored/`, with what they held. All must still open."""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.test import Client

from accounts.actions.tokens import create_token
from accounts.models import TokenScope, User
from decklists.models import Decklist
from judging.models import Penalty
from online import history
from online.models import Game
from payments.models import Payment
from payments.queries.ledger import takings_of
from ronde.backups.restoring import restore_backup
from tests.support.factories import finish_round, owner_of
from tests.support.processes import environment, run_ronde
from tournaments.models import Entry, Event, League
from tournaments.queries.leagues import league_table
from tournaments.queries.standings import final_standings

STORED = Path(__file__).parent / "stored"
FILES = sorted(path.name for path in STORED.iterdir() if ".json" not in path.suffixes)
MOVED = {f"accounts.{name}": f"notifications.{name}" for name in ("Delivery", "OutboxMessage", "Webhook")}
MOVED |= {f"tournaments.{name}": f"notifications.{name}" for name in ("PushKey", "PushSubscription")}
MOVED |= {"tournaments.Series": "tournaments.League", "tournaments.Series_events": "tournaments.League_events"}
CHANGE_WITH_TIME = {"seconds_left", "minutes_owed"}
ASKED_AT = datetime(2026, 12, 29, 18, tzinfo=UTC)
"""The day on which release 1.1.0 gave the stored answers."""
THE_OTHER_GAME = "/api/v1/games/?page_size=4 count: 5 became 6"


def what_the_site_holds():
    return {
        "standings": {
            event.name: [f"{row.entry} {row.standing.points}" for row in final_standings(event).rows]
            for event in Event.objects.filter(status__in=["running", "finished"])
        },
        "lists": [f"{each.status} {each.deck.size('main')}" for each in Decklist.objects.order_by("pk")],
        "penalties": [str(penalty.ruling.sanction) for penalty in Penalty.objects.order_by("pk")],
        "cards_at_tables": [len(history.latest_state(game).cards) for game in Game.objects.order_by("pk")],
        "takings": {event.slug: str(takings_of(event).paid) for event in Event.objects.filter(entry_fee__gt=0)},
        "leagues": {
            league.name: [f"{line.name} {line.total}" for line in league_table(league).lines]
            for league in League.objects.all()
        },
    }


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("name", FILES)
def test_what_a_release_stored_opens_whole_and_its_events_go_on(name, client):
    expected = json.loads((STORED / f"{name.split('-')[0]}.json").read_text(encoding="utf-8"))
    rows, _ = restore_backup(STORED / name)
    assert {label: rows[MOVED.get(label, label)] for label in expected["rows"]} == expected["rows"]
    holds = what_the_site_holds()
    assert {subject: holds[subject] for subject in expected["holds"]} == expected["holds"]
    if "payments.Payment" not in expected["rows"]:
        marked = Entry.objects.filter(is_paid=True).values_list("pk", "event__entry_fee")
        assert sorted(Payment.objects.values_list("entry", "amount")) == sorted(marked) != []

    event = Event.objects.get(name=expected["in_play"])
    finish_round(event.rounds.published().last())
    client.force_login(owner_of(event))
    assert "Every result is in" in client.get(f"{event.get_absolute_url()}control/").text


def differences(before, now, path):
    """Where `now` lacks or changes something of `before`. It may have more keys."""
    if isinstance(before, dict) and isinstance(now, dict):
        for key in before.keys() - CHANGE_WITH_TIME:
            yield from differences(before[key], now.get(key, "missing"), f"{path} {key}")
    elif isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        for old, new in zip(before, now, strict=True):
            yield from differences(old, new, path)
    elif before != now:
        yield f"{path}: {before!r:.80} became {now!r:.80}"


@pytest.mark.django_db(transaction=True)
def test_the_api_answers_about_a_released_database_as_that_release_did(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: ASKED_AT)
    released = json.loads(gzip.decompress((STORED / "1.1.0-api.json.gz").read_bytes()))
    restore_backup(STORED / "1.1.0-database.sqlite3.gz")
    token = create_token(User.objects.get(email=released["caller"]), "Test", TokenScope.values)
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {token}", "Accept-Language": "en"})
    found = (differences(reply, client.get(path).json(), path) for path, reply in released["replies"].items())
    assert {line for lines in found for line in lines} == {THE_OTHER_GAME}

    paths = client.get("/api/v1/schema/").json()["paths"]
    operations = {
        f"{method.upper()} {re.sub('{.+?}', '{}', path)} {operation['operationId']}"
        for path, methods in paths.items()
        for method, operation in methods.items()
    }
    assert set(released["operations"]) - operations == set()


@pytest.mark.laptop
def test_a_laptop_backs_an_earlier_database_up_before_it_migrates_it(tmp_path):
    earlier = gzip.decompress((STORED / "1.0.0-database.sqlite3.gz").read_bytes())
    (tmp_path / "ronde.sqlite3").write_bytes(earlier)
    assert run_ronde("migrate", env=environment(tmp_path)).returncode == 0
    (kept,) = tmp_path.glob("backups/*-before-migration.sqlite3.gz")
    (tmp_path / "kept.sqlite3").write_bytes(gzip.decompress(kept.read_bytes()))

    def count(file, table):
        with closing(sqlite3.connect(tmp_path / file)) as database:
            return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    assert count("kept.sqlite3", "django_migrations") < count("ronde.sqlite3", "django_migrations")
    assert count("kept.sqlite3", "tournaments_entry") == count("ronde.sqlite3", "tournaments_entry") > 0
