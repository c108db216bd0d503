"""Two people act at once, in threads on the real database. Each race is run again without the guard, and is then lost.

The first is stopped once it has made its checks. The second then runs until it waits for the lock, or to its end.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from functools import partial

import pytest
from django.db import DatabaseError, connection, transaction
from django.test import override_settings

from accounts.actions.personal_data import delete_account
from accounts.models import Role
from accounts.tasks import forget_stale_rows
from decklists.actions.lists import submit_list
from judging.actions.penalties import Decision, issue_penalty
from payments.actions.ledger import record_payment, record_refund
from payments.actions.online import connect_stripe, reconcile, start_checkout
from payments.actions.prizes import add_prize, hand_over
from tests.support.api import Api
from tests.support.decks import LEGAL, make_list_event, player_of
from tests.support.directory import confirm_everybody
from tests.support.factories import make_event, make_staff, make_user, owner_of, play_round
from tests.support.floor import at, draft_of, entry, meetings, round_of
from tests.support.money import give_credit
from tests.support.stripe import KEY, shared_stand_in
from tournaments import exports, personal_data
from tournaments.actions.events import copy_event, delete_event, finish_event
from tournaments.actions.latecomers import add_late_entry
from tournaments.actions.registration import NewEntry, Person, add_walk_ins, register
from tournaments.actions.repairs import swap_entries
from tournaments.actions.reports import report_result
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_round, publish_round
from tournaments.models import Event
from tournaments.scores import Score
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db(transaction=True)

PATIENCE = 60
DONE = "done"
FIRST_WINS, SECOND_WINS = Score.of([2, 0]), Score.of([0, 2])


class Race:
    def __init__(self, *, guarded):
        self.guarded, self.checked, self.go_on = guarded, threading.Event(), threading.Event()

    def run(self, first, second, *, until_commit=False):
        """How each ended: done, a refusal's code, or a database error's class."""
        with ThreadPoolExecutor(2) as pool:
            leader = pool.submit(
                self._attempt,
                partial(self._hold_commit, first) if until_commit else first,
                None if until_commit else self._stop_at_first_write,
            )
            leader.add_done_callback(lambda _future: self.checked.set())
            self._wait(self.checked)
            follower = pool.submit(self._attempt, second, self._give_way_at_the_lock)
            follower.add_done_callback(lambda _future: self.go_on.set())
            return [leader.result(), follower.result()]

    def _attempt(self, action, watcher):
        connection.ensure_connection()
        if not self.guarded and connection.vendor == "sqlite":
            # SQLite has no row locks: there the guard is that a transaction takes the write lock as it begins.
            connection.transaction_mode = None
        connection.execute_wrappers += [watcher] if watcher else []
        try:
            action()
        except ActionRefusedError as refusal:
            return refusal.code
        except DatabaseError as error:
            return type(error).__name__
        finally:
            connection.close()
        return DONE

    def _hold_commit(self, action):
        with transaction.atomic():
            action()
            self._stop()

    def _stop_at_first_write(self, execute, sql, *arguments):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            self._stop()
        return execute(sql, *arguments)

    def _give_way_at_the_lock(self, execute, sql, *arguments):
        # Without the guard, the first holds no lock on this one's account or organisation, so nothing waits there.
        is_free = not self.guarded and 'FROM "accounts_' in sql
        if sql == "BEGIN IMMEDIATE" or (sql.endswith("FOR NO KEY UPDATE") and not is_free):
            self.go_on.set()
        return execute(sql, *arguments)

    def _stop(self):
        self.checked.set()
        self._wait(self.go_on)

    def _wait(self, signal):
        if not signal.wait(PATIENCE):
            raise TimeoutError


def own(row):
    """Each request reads its own copy."""
    return type(row).objects.get(pk=row.pk)


def duel(**details):
    ada, basile = make_user("Ada"), make_user("Basile")
    event = make_event(players=[ada, basile], walk_ins=2, **details)
    return event, ada, basile, at(round_of(event, (1, 2), (3, 4)), 1)


def last_place(race):
    event = make_event(walk_ins=1, capacity=2)
    ends = race.run(*(partial(register, make_user(name), own(event)) for name in ("Ada", "Basile")))
    assert ends == [DONE, DONE]
    assert dict(event.entries.values_list("name", "status")) == {"P001": "active", "Ada": "active", "Basile": "waiting"}


def pairing_twice(race):
    event = make_event(walk_ins=4)
    ends = race.run(*(partial(pair_round, owner_of(event), own(event)) for _click in range(2)))
    assert ends == [DONE, "cannot_pair"]
    assert event.rounds.get().matches.count() == 2


def two_reports_that_differ(race):
    _event, ada, basile, match = duel(reporting=Event.Reporting.SINGLE)
    ends = race.run(
        partial(report_result, ada, own(match), FIRST_WINS), partial(report_result, basile, own(match), SECOND_WINS)
    )
    assert ends == [DONE, "recorded"]
    assert match.results.get().score == FIRST_WINS


def two_reports_that_agree(race):
    _event, ada, basile, match = duel()
    reports = (partial(report_result, player, own(match), FIRST_WINS) for player in (ada, basile))
    assert race.run(*reports, until_commit=True) == [DONE, DONE]
    assert [result.score for result in match.results.all()] == [FIRST_WINS]


def result_against_re_pair(race):
    event, _ada, _basile, match = duel()
    ends = race.run(
        partial(swap_entries, owner_of(event), own(match.round), entry(event, 2), entry(event, 3), "Wrong seats"),
        partial(enter_result, make_staff(event, Role.SCOREKEEPER), own(match), FIRST_WINS, seen_version=0),
    )
    assert ends == [DONE, "gone"]
    assert (meetings(match.round), match.round.matches.outstanding().count()) == ([[1, 3], [2, 4]], 2)


def list_against_deadline(race):
    ada = make_user("Ada")
    event = make_list_event(ada, walk_ins=1)
    draft = draft_of(event, (1, 2))
    ends = race.run(
        partial(submit_list, ada, own(player_of(event, ada)), LEGAL),
        partial(publish_round, owner_of(event), own(draft)),
    )
    assert ends == [DONE, DONE]
    assert event.decklists.get().submitted_at <= own(draft).published_at


def deadline_against_list(race):
    ada = make_user("Ada")
    event = make_list_event(ada, walk_ins=1)
    draft = draft_of(event, (1, 2))
    ends = race.run(
        partial(publish_round, owner_of(event), own(draft)),
        partial(submit_list, ada, own(player_of(event, ada)), LEGAL),
    )
    assert (ends, event.decklists.count()) == ([DONE, "lists_locked"], 0)


def penalty_against_result(race):
    """The match is over when the penalty comes, so the loss falls on the next one."""
    event, ada, _basile, match = duel(level="competitive")
    loss = Decision("4.2")
    ends = race.run(
        partial(enter_result, owner_of(event), own(match), FIRST_WINS),
        partial(issue_penalty, make_staff(event, Role.JUDGE), own(player_of(event, ada)), loss),
    )
    assert ends == [DONE, DONE]
    assert (match.results.get().score, event.penalties.get().falls_in) == (FIRST_WINS, 2)


def paying_twice(race):
    event = make_event(walk_ins=1, entry_fee=Decimal(5))
    tills = (
        partial(record_payment, owner_of(event), own(entry(event, 1)), Decimal(5), way) for way in ("cash", "card")
    )
    assert (race.run(*tills), event.payments.count()) == ([DONE, "more_than_owed"], 1)


def a_prize_twice(race):
    event = make_event(walk_ins=2, rounds=1, cut=0)
    add_prize(owner_of(event), event, first_rank=1, amount=Decimal(5))
    play_round(event)
    finish_event(owner_of(event), event)
    ends = race.run(*(partial(hand_over, owner_of(event), own(entry(event, 1))) for _click in range(2)))
    assert (ends, event.organisation.customers.get().balance) == ([DONE, "handed_over"], 5)


def a_webhook_against_the_players_return(race):
    ada, stripe = make_user("Ada"), shared_stand_in()
    event = make_event(players=[ada], entry_fee=Decimal(5))
    with override_settings(STRIPE_API_URL=stripe.url):
        connect_stripe(owner_of(event), event.organisation, KEY)
        checkout = start_checkout(ada, player_of(event, ada))
        stripe.pay(checkout.session_id)
        ends = race.run(partial(reconcile, own(checkout)), partial(reconcile, own(checkout)))
    assert (ends, event.payments.count()) == ([DONE, DONE], 1)


def a_payment_against_deleting(race):
    event = make_event(walk_ins=1, entry_fee=Decimal(5))
    owner = owner_of(event)
    pay = partial(record_payment, owner, own(entry(event, 1)), Decimal(5), "cash")
    assert race.run(pay, partial(delete_event, owner, own(event))) == [DONE, "holds_money"]


def refunding_twice(race):
    event = make_event(walk_ins=1, entry_fee=Decimal(5))
    record_payment(owner_of(event), entry(event, 1), Decimal(5), "cash")
    tills = (partial(record_refund, owner_of(event), own(entry(event, 1)), Decimal(5), "cash") for _till in range(2))
    assert (race.run(*tills), event.payments.count()) == ([DONE, "more_than_paid"], 2)


def two_payment_pages(race):
    ada = make_user("Ada")
    event = make_event(players=[ada], entry_fee=Decimal(5))
    with override_settings(STRIPE_API_URL=shared_stand_in().url):
        connect_stripe(owner_of(event), event.organisation, KEY)
        ends = race.run(*(partial(start_checkout, ada, own(player_of(event, ada))) for _click in range(2)))
    assert (ends, entry(event, 1).checkouts.count()) == ([DONE, DONE], 1)


RACES = [
    *(a_payment_against_deleting, refunding_twice, two_payment_pages),
    *(paying_twice, a_prize_twice, a_webhook_against_the_players_return),
    *(last_place, pairing_twice, two_reports_that_differ, result_against_re_pair),
    *(list_against_deadline, deadline_against_list, penalty_against_result),
]
# SQLite lets nobody write while another's write awaits its commit, so this control needs PostgreSQL.
ON_POSTGRESQL = pytest.param(two_reports_that_agree, marks=pytest.mark.services)


@pytest.mark.parametrize("scenario", [*RACES, two_reports_that_agree])
def test_the_lock_settles_the_race(scenario):
    scenario(Race(guarded=True))


@pytest.mark.parametrize("scenario", [*RACES, ON_POSTGRESQL])
def test_the_race_is_lost_without_the_lock(scenario, monkeypatch):
    monkeypatch.setattr("tournaments.locking.lock", lambda event: event.refresh_from_db())
    # Advancing the event's version would lock its row too.
    monkeypatch.setattr("tournaments.live.refresh", lambda event, **whose: None)
    with pytest.raises(AssertionError):
        scenario(Race(guarded=False))


@pytest.mark.services
@pytest.mark.parametrize("guarded", [True, False])
def test_the_customers_lock_keeps_credit_from_paying_two_events(guarded, monkeypatch):
    event = make_event(walk_ins=1, entry_fee=Decimal(5))
    owner, customer = owner_of(event), give_credit(entry(event, 1), 5)
    entries = [
        entry(event, 1),
        *add_walk_ins(owner, copy_event(owner, event, name="B", starts_at=event.starts_at), ["P001"]),
    ]
    confirm_everybody(entries[1].event)
    race = Race(guarded=guarded)

    def give_way_at_the_customer(execute, sql, *arguments):
        if '"payments_customer"' in sql and sql.endswith("FOR NO KEY UPDATE" if guarded else '"id" = %s'):
            race.go_on.set()
        return execute(sql, *arguments)

    race._give_way_at_the_lock = give_way_at_the_customer
    if not guarded:
        monkeypatch.setattr("payments.actions.credit.lock_customer", lambda row: row.refresh_from_db())
    ends = race.run(
        *(partial(record_payment, owner, own(each), Decimal(5), "credit") for each in entries), until_commit=True
    )
    assert (ends, customer.lines.count()) == (([DONE, "not_enough_credit"], 2) if guarded else ([DONE, DONE], 3))


def registration_against_deletion(race):
    ada, event = make_user("Ada"), make_event()
    ends = race.run(partial(register, own(ada), own(event)), partial(delete_account, own(ada)))
    assert ends == [DONE, DONE]
    assert event.entries.get().name.startswith("Anonymous")


@pytest.mark.parametrize("guarded", [True, False])
def test_the_account_lock_keeps_a_name_from_outliving_its_deletion(guarded, monkeypatch):
    if guarded:
        registration_against_deletion(Race(guarded=True))
        return
    for module in ("tournaments.actions.registration", "accounts.actions.personal_data"):
        monkeypatch.setattr(f"{module}.lock_account", lambda _user: None)
    monkeypatch.setattr("accounts.personal_data.lock_organisations", lambda _ids: None)
    with pytest.raises(AssertionError):
        registration_against_deletion(Race(guarded=False))


def meanwhile(action):
    """Run it to its end on another connection."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: (action(), connection.close())).result(PATIENCE)


@pytest.mark.parametrize("guarded", [True, False])
@pytest.mark.parametrize("write", ["register", "register page", "profile", "create event"])
def test_a_write_whose_account_is_deleted_meanwhile_is_refused(write, guarded, monkeypatch, client):
    ada, event, deleted = make_user("Ada"), make_event(), []
    event.organisation.staff.create(user=ada, role=Role.ORGANISER)
    api = Api(ada)
    client.force_login(ada)
    api.client.raise_request_exception = client.raise_request_exception = False
    atomic = transaction.Atomic.__enter__

    def delete_before_the_first_transaction(block):
        if not deleted:
            deleted.append(True)
            meanwhile(partial(delete_account, own(ada)))
        return atomic(block)

    if not guarded:
        for module in ("tournaments.actions.registration", "accounts.actions.people"):
            monkeypatch.setattr(f"{module}.lock_account", lambda _user: None)
        for module in ("web.pages", "web.api.errors"):
            monkeypatch.setattr(f"{module}.lost_its_account", lambda *_: False)
    monkeypatch.setattr("tournaments.actions.events.require", lambda *_: None)
    monkeypatch.setattr(transaction.Atomic, "__enter__", delete_before_the_first_transaction)
    new = {"organisation": event.organisation.slug, "name": "Open", "game": "magic", "format": "modern"}
    reply = {
        "register": lambda: api("POST", f"events/{event.slug}/me/"),
        "register page": lambda: client.post(f"/events/{event.slug}/register/"),
        "profile": lambda: api("PATCH", "me/", {"name": "Ada B."}),
        "create event": lambda: api("POST", "events/", new),
    }[write]()
    assert reply.status_code == ((200 if "page" in write else 409) if guarded else 500)
    assert (event.entries.count(), Event.objects.count()) == (0, 1)


@pytest.mark.parametrize("guarded", [True, False])
def test_the_public_file_is_read_as_of_one_instant(guarded, monkeypatch):
    event = make_event(walk_ins=4)
    play_round(event)
    names = exports._names

    def read_names_as_a_latecomer_arrives(entries):
        meanwhile(partial(add_late_entry, owner_of(event), own(event), NewEntry([Person("Late")]), seat_now=False))
        return names(entries)

    monkeypatch.setattr(exports, "_names", read_names_as_a_latecomer_arrives)
    if guarded:
        written = exports.public_file_of(event)
        assert (len(written["players"]), len(written["rounds"][0])) == (4, 2)
    else:
        with pytest.raises(KeyError):
            exports.public_file_of.__wrapped__(event)


def test_a_deletion_lets_results_in_between_events_and_is_finished_if_it_is_killed(monkeypatch):
    ada, (_event, *_players, match) = make_user("Ada Leaving"), duel()
    events = [make_event(players=[ada]) for _ in range(3)]
    erase_from, erased = personal_data._erase_from, []

    def enter_a_result_then_die(*arguments):
        if erased:
            meanwhile(partial(enter_result, owner_of(match.round.event), own(match), FIRST_WINS))
            raise KeyboardInterrupt
        erased.append(erase_from(*arguments))

    monkeypatch.setattr(personal_data, "_erase_from", enter_a_result_then_die)
    with pytest.raises(KeyboardInterrupt):
        delete_account(ada)
    monkeypatch.undo()
    assert (match.results.count(), own(ada).is_active) == (1, False)
    assert sum(event.entries.get().name == "Ada Leaving" for event in events) == 2

    forget_stale_rows()
    assert {event.entries.get().name for event in events} == {ada.deletion_alias}
    assert [event.log.filter(change="player.erased").count() for event in events] == [1, 1, 1]
    assert not type(ada).objects.filter(pk=ada.pk).exists()
