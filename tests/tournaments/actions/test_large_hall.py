"""Actions that touch every table or every round must not keep the event locked for long."""

import json

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from accounts.actions.personal_data import delete_account
from notifications.models import OutboxMessage
from tests.support.factories import finish_round, make_event, make_user
from tests.support.floor import at, entry, round_of
from tournaments.actions import reports
from tournaments.actions.entries import update_entry
from tournaments.actions.latecomers import Missed, add_late_entry
from tournaments.actions.registration import NewEntry, Person
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_again, pair_round
from tournaments.models import Stage
from tournaments.scores import Score
from web.database import MANY_ROWS

FIRST_WINS, SECOND_WINS = Score.of([2, 0]), Score.of([0, 2])


def three_reported_tables(owner):
    players = [make_user() for _ in range(3)]
    round_ = round_of(make_event(owner, players=players, walk_ins=3), (1, 4), (2, 5), (3, 6))
    for table, player in enumerate(players, 1):
        reports.report_result(player, at(round_, table), FIRST_WINS)
    return round_


def scores(round_):
    return [match.result and match.result.score for match in round_.matches.all()]


def statements(action, starting_with, naming):
    with CaptureQueriesContext(connection) as queries:
        action()
    return sum(query["sql"].startswith(starting_with) and naming in query["sql"] for query in queries)


@pytest.mark.django_db(transaction=True)
def test_a_result_entered_while_reports_are_being_accepted_gets_in_and_stays(owner, monkeypatch):
    round_, store_result = three_reported_tables(owner), reports.store_result

    def store_then_let_a_scorekeeper_in(actor, match, score):
        store_result(actor, match, score)
        if match.table == 1:
            transaction.on_commit(lambda: enter_result(owner, at(round_, 2), SECOND_WINS))

    monkeypatch.setattr(reports, "TABLES_A_TURN", 1)
    monkeypatch.setattr(reports, "store_result", store_then_let_a_scorekeeper_in)
    assert reports.accept_reports(owner, round_) == 2
    assert scores(round_) == [FIRST_WINS, SECOND_WINS, FIRST_WINS]
    assert at(round_, 2).results.count() == 1


def test_a_report_that_can_no_longer_stand_does_not_hold_up_the_others(owner):
    round_ = three_reported_tables(owner)
    at(round_, 2).reports.update(wins=[1, 0])
    Stage.objects.update(wins_needed=1)
    assert reports.accept_reports(owner, round_) == 1
    assert scores(round_) == [None, Score.of([1, 0]), None]
    assert at(round_, 1).reports.exists()


def test_the_results_are_read_once_for_a_latecomer_and_not_at_all_for_a_new_name(owner):
    event = make_event(owner, walk_ins=4, rounds=5)
    for tables in ([(1, 2), (3, 4)], [(1, 3), (2, 4)], [(1, 4), (2, 3)]):
        finish_round(round_of(event, *tables))

    def readings(action):
        return statements(action, 'SELECT "tournaments_result"."match_id"', '"outcomes"')

    assert readings(lambda: add_late_entry(owner, event, NewEntry([Person("Late")]), missed=Missed.BYES)) == 1
    assert readings(lambda: update_entry(owner, entry(event, 2), name="Zoé")) == 0
    shown = [
        {seat["name"]: seat["points"] for table in round_.snapshot.tables for seat in table["seats"]}
        for round_ in event.rounds.order_by("number")
    ]
    assert shown == [
        {"P001": 0, "Zoé": 0, "P003": 0, "P004": 0, "Late": 0},
        {"P001": 3, "Zoé": 0, "P003": 3, "P004": 0, "Late": 3},
        {"P001": 6, "Zoé": 3, "P003": 3, "P004": 0, "Late": 6},
    ]


def test_deleting_an_account_rewrites_only_the_waiting_mail_that_names_it(owner, settings):
    settings.MAIL_SERVER = "smtp://unused"
    ada, *others = [make_user(name) for name in ("Ada", "Basile", "Chloé", "Dan")]
    event = make_event(owner, players=[ada, *others])
    event.mails_players = True
    event.save()
    round_of(event, (1, 2), (3, 4))
    assert statements(lambda: delete_account(ada), "UPDATE", "notifications_outboxmessage") == 1
    waiting = [str(message.payload) for message in OutboxMessage.objects.all()]
    assert (len(waiting), [each for each in waiting if "Ada" in each]) == (3, [])


@pytest.mark.services
def test_postgresql_knows_how_large_a_new_round_is_at_once(owner):
    def expected(rows):
        return json.loads(rows.explain(format="json"))[0]["Plan"]["Plan Rows"]

    event = make_event(owner, walk_ins=MANY_ROWS)
    first = pair_round(owner, event)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE tournaments_match, tournaments_seat")
    round_ = pair_again(owner, first)
    sizes = [expected(rows.all()) for rows in (event.players, round_.seats, round_.matches)]
    assert sizes == [MANY_ROWS, MANY_ROWS, MANY_ROWS // 2]


@pytest.mark.services
def test_postgresql_does_not_compile_queries(db):
    with connection.cursor() as cursor:
        assert cursor.execute("SHOW jit").fetchone() == ("off",)
