"""A judge's form acts on the match that it showed, or is refused and keeps what was typed."""

from datetime import timedelta

import pytest

from decklists.actions.lists import submit_list
from judging.actions.deck_checks import start_check
from judging.actions.penalties import Decision, amend_penalty
from judging.queries.penalties import current_match, effects_of
from tests.support.api import Api, failure
from tests.support.factories import finish_round, start_round
from tests.support.forms import Person
from tests.support.judging import LIST, give_lists
from tournaments.actions.results import enter_result
from tournaments.models import Match
from tournaments.scores import Score

pytestmark = pytest.mark.django_db


@pytest.fixture
def judge(hall):
    return Person(hall.judge, hall.event)


def next_round(hall):
    finish_round(hall.match.round)
    start_round(hall.event)
    return current_match(hall.players[0])


def test_a_penalty_form_from_the_round_before_decides_nothing(hall, judge):
    form = judge.form("offence", "judging:issue", hall.players[0].pk, infraction="3.4")
    match = next_round(hall)
    assert "now plays another match (Round 2" in form.send(played="1-1", minutes=5, notes="Seen by me")
    assert hall.event.penalties.count() == 0
    form.again().send()
    assert (hall.event.penalties.get().ruling.notes, sum(effects_of(match).wins), match.result) == (
        "Seen by me",
        1,
        None,
    )
    assert not Match.objects.filter(extension__gt=timedelta()).exists()


def test_a_penalty_form_is_told_of_a_result_that_came_meanwhile(hall, judge):
    form = judge.form("offence", "judging:issue", hall.players[0].pk, infraction="3.4")
    enter_result(hall.head_judge, hall.match, Score.of([2, 0]))
    assert "wins 2–0" in form.send()
    assert "It counts in round 2" in form.again().send()


def test_the_api_names_the_match_of_a_penalty(hall):
    api, path = Api(hall.judge), f"events/{hall.event.slug}/players/{hall.players[0].pk}/penalties/"
    match = next_round(hall)
    assert failure(api("POST", path, {"code": "3.4", "seen_match": hall.match_id})) == (409, "stale")
    assert api("POST", path, {"code": "3.4", "seen_match": match.pk, "seen_version": 0}).status_code == 201


def test_a_deck_check_from_the_round_before_brings_neither_its_score_nor_its_time(hall, judge):
    check = start_check(hall.judge, hall.match)[0]
    form = judge.form("offence", "judging:deck_check", check.pk)
    match = next_round(hall)
    api, path = Api(hall.judge), f"events/{hall.event.slug}/deck-checks/{check.pk}/finish/"
    assert failure(api("POST", path, {"penalty": {"code": "3.4", "played": [1, 1]}})) == (409, "stale")
    assert failure(api("POST", path, {"extension_minutes": 5})) == (409, "not_current")
    assert "now plays another match" in form.send(offence="3.4/", played="1-1", notes="59 cards")
    form.again().send()
    check.refresh_from_db()
    assert (check.notes, sum(effects_of(match).wins), match.result) == ("59 cards", 1, None)
    assert not Match.objects.filter(extension__gt=timedelta()).exists()


def test_a_deck_check_does_not_put_an_older_list_back(hall, judge):
    give_lists(hall)
    form = judge.form("offence", "judging:deck_check", start_check(hall.judge, hall.match)[0].pk)
    submit_list(hall.head_judge, hall.players[0], LIST.replace("52", "53"), reason="A fix")
    assert "was changed meanwhile" in form.send(offence="")
    assert hall.players[0].decklists.count() == 2


def test_a_deck_check_sent_untouched_records_no_finding(hall, judge):
    check = start_check(hall.judge, hall.match)[0]
    assert "Choose a finding" in judge.form("notes", "judging:deck_check", check.pk).send()
    check.refresh_from_db()
    assert check.finished_at is None


def test_an_old_table_starts_no_check_of_todays(hall, judge):
    at_table, typed = judge.form("match", "judging:table", hall.match_id), judge.form("table", "judging:deck_checks")
    next_round(hall)
    assert "Only a table of the current round" in at_table.send(match=hall.match_id)
    assert "now in round 2" in typed.send(table=1)
    assert (hall.event.deck_checks.count(), "Check the decks" in judge.read("judging:table", hall.match_id)) == (
        0,
        False,
    )


def test_a_stale_rescission_says_what_changed_and_can_be_sent_again(hall):
    penalty, head = hall.give(0, "2.5"), Person(hall.head_judge, hall.event)
    form = head.form(head.address("judging:rescind", penalty.number), "judging:penalty", penalty.number)
    amend_penalty(hall.head_judge, penalty, Decision("3.4", reason="Worse"))
    assert "changed this penalty: Game Loss" in form.send(reason="It never happened")
    form.again().send()
    assert (penalty.ruling.is_rescinded, penalty.ruling.reason) == (True, "It never happened")


def test_a_report_filled_in_before_a_game_loss_was_lifted_is_refused(hall):
    penalty = hall.give(0, "3.4")
    form = Person(hall.players[1].user, hall.event).form("choice", "seat")
    amend_penalty(hall.head_judge, penalty, Decision("2.5", reason="Milder"))
    assert "Report again" in form.send(choice="0-2")
    assert not hall.match.reports.exists()
