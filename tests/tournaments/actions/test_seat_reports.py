import pytest
from django.test import Client
from django.urls import reverse

from judging.actions.penalties import Decision, issue_penalty
from tests.support.factories import make_event, make_user, owner_of, start_round
from tournaments.actions.registration import NewEntry, Person, add_entries
from tournaments.actions.results import enter_result
from tournaments.actions.teams import accept_seat_reports, enter_seat_results, report_seat_result
from tournaments.queries.repairs import is_open
from tournaments.queries.teams import seat_duels
from tournaments.scores import Score
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db
WIN, LOSS = Score.of([2, 0]), Score.of([1, 2])


def trios(**details):
    """The match, and for each seat its two players' accounts."""
    event = make_event(team_size=3, **details)
    teams = [NewEntry([Person(team + n, user=make_user(team + n)) for n in "123"], team) for team in "XY"]
    add_entries(owner_of(event), event, teams)
    match = start_round(event).matches.get()
    return match, [[player.user for player in duel.players] for duel in seat_duels(match)]


def scores(match):
    return [duel.score for duel in seat_duels(match)]


def test_each_player_reports_their_own_duel_and_the_team_s_result_follows():
    match, seats = trios()
    slug = match.round.event.slug
    report = reverse("tournaments:report_seat", args=[slug, match.pk])
    one, other = Client(), Client()
    one.force_login(seats[1][0])
    other.force_login(seats[1][1])
    seat, unfolded = reverse("tournaments:seat", args=[slug]), f'id="duel-report-{match.pk}-new" open>'
    assert unfolded in one.get(seat).text
    words = f"{seats[1][0].name} wins 2–0"
    assert f"You reported “{words}”" in one.post(report, {"choice": "2-0"}, follow=True).text
    assert f"Reported by {seats[1][0].name}" in other.get(seat).text
    assert unfolded not in other.get(seat).text
    assert not is_open(match)
    assert "The result is recorded." in other.post(report, {"choice": "2-0"}, follow=True).text
    assert (scores(match), match.result) == ([None, WIN, None], None)

    assert [report_seat_result(user, match, WIN) for user in seats[0]] == ["waiting", "confirmed"]
    assert match.result.score == Score.of([2, 0])
    assert [report_seat_result(user, match, LOSS) for user in seats[2]] == ["waiting", "confirmed"]
    assert (match.result.score, match.seat_reports.count()) == (Score.of([2, 1]), 0)


def test_staff_see_conflicts_and_accept_the_rest(client):
    match, seats = trios()
    event = match.round.event
    report_seat_result(seats[0][0], match, WIN)
    assert report_seat_result(seats[0][1], match, LOSS) == "conflict"
    report_seat_result(seats[1][1], match, LOSS)
    client.force_login(owner_of(event))
    assert client.get(reverse("tournaments:control", args=[event.slug])).text.count(">Conflict<") == 1
    client.post(reverse("tournaments:accept_seat_reports", args=[event.slug, match.round_id]))
    assert scores(match) == [None, LOSS, None]
    enter_seat_results(owner_of(event), match, {0: WIN})
    assert match.seat_reports.count() == 0


def test_a_duel_s_report_replaces_nothing_that_staff_entered():
    match, seats = trios(reporting="single")
    assert report_seat_result(seats[0][0], match, WIN) == "confirmed"
    with pytest.raises(ActionRefusedError, match="already recorded"):
        report_seat_result(seats[0][1], match, LOSS)
    with pytest.raises(ActionRefusedError, match="cannot happen"):
        report_seat_result(seats[1][0], match, Score.of([3, 0]))
    enter_result(owner_of(match.round.event), match, LOSS)
    with pytest.raises(ActionRefusedError, match="Only the staff"):
        report_seat_result(seats[1][0], match, WIN)


def test_a_report_that_a_penalty_overtook_does_not_hold_up_the_others():
    match, seats = trios(level="competitive")
    event = match.round.event
    report_seat_result(seats[0][0], match, WIN)
    report_seat_result(seats[1][0], match, WIN)
    issue_penalty(owner_of(event), event.players.get(user=seats[0][0]), Decision("3.1"))
    assert accept_seat_reports(owner_of(event), match.round) == 1
    assert scores(match) == [None, WIN, None]
