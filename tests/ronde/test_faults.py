"""The server's own commands on a real PostgreSQL, Redis and Celery, each of which the tests break in turn."""

import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx
import psycopg
import pytest
from celery import Celery
from kombu import Connection
from redis import Redis
from websockets.sync.client import connect

from tests.support.deployment import deployed
from tests.support.factories import PASSWORD
from tests.support.mail import mail_server
from tests.support.migrated import migrated_folder
from tests.support.organiser import EMAIL, Organiser
from tests.support.processes import environment, run_ronde, serving, setup_link, wait_until

FACE = {"name": "Fresh", "layout": "normal", "type": "Instant", "colorIdentity": [], "legalities": {"modern": "Legal"}}
CARD_FILE = json.dumps({"meta": {"date": "2026-06-01"}, "data": {"Fresh": [FACE]}})
ROUND_ROWS = (
    "SELECT (SELECT count(*) FROM tournaments_round), (SELECT count(*) FROM tournaments_match),"
    " (SELECT count(*) FROM tournaments_seat)"
)


class Site:
    def __init__(self, server, organiser, mail):
        self.server, self.organiser, self.mail = server, organiser, mail
        self.query = server.postgres.query

    def invite(self, event, address):
        self.organiser.send_form(f"{event}settings/staff/", role="judge", email=address).raise_for_status()

    def give_the_worker(self, name, countdown=None):
        with Celery(set_as_current=False) as sender, Redis.from_url(self.server.redis.url) as redis:
            options = {"global_keyprefix": "ronde:"}
            with Connection(self.server.redis.url, transport_options=options) as broker:
                sender.send_task(name, countdown=countdown, connection=broker, ignore_result=True)
            wait_until(lambda: redis.llen("ronde:celery") == 0)

    def round_rows(self):
        return self.query(ROUND_ROWS)[0]


def the_server_runs_an_event(site):
    # As an earlier release may have left in Redis. Beat finds the messages that it stood for.
    site.give_the_worker("accounts.tasks.deliver_outbox")
    event = site.organiser.create_event(4)
    address = f"{site.server.sockets_url.replace('http', 'ws')}/sockets{event}"
    with connect(address, origin=site.server.url, proxy=None) as socket:
        site.organiser.start_round(event)
        assert json.loads(socket.recv(30))["type"] == "refresh"
    site.invite(event, "judge@example.org")
    assert site.mail.recipients.get(timeout=60) == "judge@example.org"
    (backup,) = wait_until(lambda: list(site.server.folder.glob("worker/backups/*-round.zip")))
    wait_until(lambda: backup.name in site.organiser.get("/administration/status/").text)
    refused = run_ronde("restore", "--replace", backup, env=site.server.environment("elsewhere"))
    assert (refused.returncode, "Ronde is running" in refused.stderr) == (2, True)


def a_card_file_reaches_a_worker_that_shares_no_disk_with_the_web(site):
    fields = {"csrfmiddlewaretoken": site.organiser.cookies["csrftoken"]}
    cards = {"files": ("cards.json", CARD_FILE)}
    site.organiser.post("/administration/catalogues/magic/upload/", data=fields, files=cards).raise_for_status()
    wait_until(lambda: site.query("SELECT 1 FROM decklists_catalogue WHERE job = 'none'"))
    assert site.query("SELECT size FROM decklists_edition WHERE is_current") == [(1,)]


def web_killed_while_it_pairs_leaves_no_half_round(site):
    event, before = site.organiser.create_event(8), site.round_rows()
    with psycopg.connect(site.server.postgres.url) as blocker, ThreadPoolExecutor() as threads:
        # The round and its matches are written by the time the seats wait for this lock.
        blocker.execute("LOCK tournaments_seat IN SHARE MODE")
        pairing = threads.submit(site.organiser.send_form, f"{event}control/pair/")
        wait_until(lambda: site.query("SELECT 1 FROM pg_locks WHERE NOT granted"))
        site.server.kill("web")
        assert isinstance(pairing.exception(), httpx.TransportError)
    site.server.start("web")
    assert site.round_rows() == before
    site.organiser.start_round(event)
    assert site.round_rows() == (before[0] + 1, before[1] + 4, before[2] + 8)


def a_worker_killed_in_mid_task_loses_no_message(site):
    site.mail.hang_next = True
    site.invite(site.organiser.create_event(2), "late@example.org")
    assert site.mail.hanging.wait(60)
    # The worker has two processes, and other work passes all the same.
    for _ in range(3):
        site.give_the_worker("notifications.tasks.deliver_mail")
    a_card_file_reaches_a_worker_that_shares_no_disk_with_the_web(site)
    assert site.query("SELECT last_error FROM notifications_outboxmessage") == [("",)]
    site.server.kill("worker")
    # Rather than wait out the minute before the retry.
    site.query("UPDATE notifications_outboxmessage SET due_at = now()")
    site.server.start("worker")
    assert site.mail.recipients.get(timeout=90) == "late@example.org"


def with_redis_down_the_event_goes_on_and_messages_wait(site):
    site.give_the_worker("notifications.tasks.deliver_mail", countdown=3600)
    site.server.redis.crash()
    with Organiser(site.server.url) as newcomer:
        assert newcomer.send_form("/accounts/login/", login=EMAIL, password=PASSWORD).url.path == "/"
    event = site.organiser.create_event(4)
    site.organiser.start_round(event)
    site.organiser.enter_result(event, 1)
    site.invite(event, "patient@example.org")
    assert site.organiser.get("/readyz").json() == {"database": "ok", "redis": "down"}
    assert site.mail.recipients.empty()
    site.server.redis.start()
    assert site.mail.recipients.get(timeout=120) == "patient@example.org"


def postgres_crashed_and_restarted_keeps_what_was_acknowledged(site):
    event = site.organiser.create_event(4)
    site.organiser.start_round(event)
    site.organiser.enter_result(event, 1)
    site.server.postgres.crash()
    assert site.organiser.get("/readyz").status_code == 503
    site.server.postgres.start()
    assert site.organiser.get(f"{event}pairings/").text.count("wins 2–0") == 1
    site.organiser.enter_result(event, 2)
    site.invite(event, "after@example.org")
    assert site.mail.recipients.get(timeout=90) == "after@example.org"


def a_silent_redis_holds_up_nobody(site):
    event = site.organiser.create_event(2)
    site.server.redis.freeze()
    site.invite(event, "unheard@example.org")
    assert "unheard@example.org" in site.organiser.get(f"{event}settings/staff/").text


@pytest.mark.services
def test_the_server_outlives_each_fault_in_turn(tmp_path):
    """One test, because the seven processes take longer to start than the faults take to play."""
    with mail_server() as mail, deployed(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{mail.port}") as server:
        link = server.migrate()
        server.start("web", "sockets", "worker", "beat")
        with Organiser(server.url) as organiser:
            organiser.set_up_site(link)
            site = Site(server, organiser, mail)
            the_server_runs_an_event(site)
            web_killed_while_it_pairs_leaves_no_half_round(site)
            a_worker_killed_in_mid_task_loses_no_message(site)
            with_redis_down_the_event_goes_on_and_messages_wait(site)
            postgres_crashed_and_restarted_keeps_what_was_acknowledged(site)
            a_silent_redis_holds_up_nobody(site)


# At the first seat: write more than SQLite keeps in memory, so that half a round is on the disk, then stall.
BALLAST = 16_000_000
STALL = f"""
CREATE TABLE ballast (weight);
CREATE VIEW long_count AS
    WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < 1e9) SELECT max(n) FROM up;
CREATE TRIGGER stall AFTER INSERT ON tournaments_seat BEGIN
    INSERT INTO ballast VALUES (zeroblob({BALLAST}));
    SELECT * FROM long_count;
END;
"""


@pytest.mark.laptop
def test_a_laptop_killed_while_it_pairs_keeps_its_entries_and_no_half_round(tmp_path):
    env, log = environment(migrated_folder(tmp_path)), tmp_path / "log"
    with serving(env, log) as (process, url), Organiser(url) as organiser, ThreadPoolExecutor() as threads:
        organiser.set_up_site(setup_link(log))
        event = organiser.create_event(8)
        with closing(sqlite3.connect(tmp_path / "ronde.sqlite3", timeout=60)) as database:
            database.executescript(STALL)
        pairing = threads.submit(organiser.send_form, f"{event}control/pair/")
        wait_until(lambda: (tmp_path / "ronde.sqlite3-wal").stat().st_size > BALLAST * 0.7 or pairing.done())
        process.kill()
        assert isinstance(pairing.exception(), httpx.TransportError)
    with closing(sqlite3.connect(tmp_path / "ronde.sqlite3")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("SELECT count(*) FROM tournaments_entry").fetchone() == (8,)
        assert database.execute(ROUND_ROWS).fetchone() == (0, 0, 0)
