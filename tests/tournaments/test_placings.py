"""A finished event's stored placings are its final standings, whatever happens to it afterwards."""

import pytest

from judging.actions.penalties import Decision, issue_penalty, rescind_penalty
from tests.support.event_file import bring_in
from tests.support.factories import make_event, owner_of, play_round
from tournaments.actions.events import finish_event, reopen_event
from tournaments.actions.files import export_event
from tournaments.actions.results import enter_result
from tournaments.models import Placing
from tournaments.placings import store_missing_placings
from tournaments.scores import Score

pytestmark = pytest.mark.django_db


def placed(event):
    return list(event.placings.values_list("entry__name", "rank", "points", "wins", "losses", "is_champion"))


@pytest.fixture
def event():
    event = make_event(walk_ins=2, rounds=1, cut=0)
    play_round(event)
    assert placed(event) == []
    finish_event(owner_of(event), event)
    return event


AS_PLAYED = [("P001", 1, 3, 1, 0, True), ("P002", 2, 0, 0, 1, False)]


def test_placings_follow_a_correction_and_go_when_the_event_is_reopened(event):
    assert placed(event) == AS_PLAYED
    match = event.rounds.get().matches.get()
    enter_result(owner_of(event), match, Score.of([2 * (each.number == 2) for each in match.entries]), reason="Slip")
    assert placed(event) == [("P002", 1, 3, 1, 0, True), ("P001", 2, 0, 0, 1, False)]
    reopen_event(owner_of(event), event)
    assert placed(event) == []


def test_placings_follow_a_disqualification_that_is_rescinded_after_the_finish(event):
    owner = owner_of(event)
    reopen_event(owner, event)
    penalty = issue_penalty(owner, event.players.get(name="P002"), Decision("4.8", notes="Seen by two judges."))
    finish_event(owner, event)
    assert placed(event) == AS_PLAYED[:1]
    rescind_penalty(owner, penalty, "Wrong player")
    assert placed(event) == AS_PLAYED


def test_an_earlier_release_and_an_event_file_get_their_placings(event):
    Placing.objects.all().delete()
    assert placed(bring_in(export_event(owner_of(event), event))) == AS_PLAYED
    Placing.objects.all().delete()
    store_missing_placings()
    assert placed(event) == AS_PLAYED
