import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from tests.support.factories import make_event, make_user, owner_of, play_round, start_round
from tests.support.structures import make_team_event, stage_of
from tournaments.actions.events import create_event, finish_event
from tournaments.actions.leagues import save_league
from tournaments.actions.profiles import move_player
from tournaments.actions.registration import add_walk_ins, register
from tournaments.actions.teams import enter_seat_results, set_team_size
from tournaments.models import League
from tournaments.queries.leagues import league_table
from tournaments.queries.teams import seat_duels, seat_results_version
from tournaments.scores import Score
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db

WON, LOST, DRAWN = Score.of((2, 1)), Score.of((0, 2)), Score.of((1, 1))


@pytest.fixture
def trios():
    event = make_team_event(2, team_size=3)
    return owner_of(event), start_round(event).matches.get()


def test_each_player_meets_the_same_seat(trios):
    _, match = trios
    assert [[player.name[-1] for player in duel.players] for duel in seat_duels(match)] == [
        ["A"] * 2,
        ["B"] * 2,
        ["C"] * 2,
    ]
    assert match.round.stage.scoring.tiebreakers == ("omw",)


def test_the_team_result_follows_the_seats(trios):
    owner, match = trios
    steps = [({0: WON}, None), ({1: WON}, "2–0"), ({2: LOST}, "2–1"), ({1: DRAWN}, "1–1–1"), ({2: None}, None)]
    for scores, expected in steps:
        enter_seat_results(owner, match, scores)
        assert (match.result and str(match.result.score)) == expected
    assert match.seat_results.count() == 4


def test_a_stale_seat_form_is_refused(trios):
    owner, match = trios
    seen = seat_results_version(match)
    enter_seat_results(owner, match, {0: WON}, seen_version=seen)
    with pytest.raises(ActionRefusedError, match="meanwhile"):
        enter_seat_results(owner, match, {0: None, 1: LOST}, seen_version=seen)
    assert [duel.score for duel in seat_duels(match)] == [WON, None, None]


def test_the_team_size_is_set_before_anyone_registers():
    event = make_event()
    set_team_size(owner_of(event), event, 3)
    assert (stage_of(event, 1).team_seats, stage_of(event, 1).scoring.tiebreakers) == (3, ("omw",))
    for fixed in (make_event(walk_ins=1), make_event(format_key="commander")):
        with pytest.raises(ActionRefusedError):
            set_team_size(owner_of(fixed), fixed, 3)


@pytest.fixture
def season():
    """Zoé has an account, and staff know that she came once as a walk-in. The last event is not finished."""
    zoe = make_user("Zoé")
    first = make_event(players=[zoe], rounds=1, is_listed=False)
    owner, organisation = owner_of(first), first.organisation
    second, third = (create_event(owner, organisation, name=n, game_key="magic", format_key="modern") for n in "BC")
    add_walk_ins(owner, first, ["Malo"])
    add_walk_ins(owner, second, ["malo", "ZOE"])
    register(zoe, third)
    move_player(second.players.get(name="ZOE"), first.players.get(user=zoe).profile)
    for event in (first, second):
        play_round(event)
        finish_event(owner, event)
    return owner, organisation, [first, second, third]


def test_a_league_totals_finished_events_by_person(season):
    owner, organisation, events = season
    league = save_league(owner, organisation, None, name="Winter", events=events, attendance_points=1, place_points=[5])
    lines = league_table(league).lines
    assert sorted((line.name, line.rank, line.total, [cell.points for cell in line.cells]) for line in lines) == [
        ("ZOE", 1, 10, [9, 1]),
        ("malo", 1, 10, [1, 9]),
    ]


def test_a_league_is_made_in_the_browser_and_keeps_unlisted_events_unlinked(season, client):
    owner, organisation, events = season
    client.force_login(owner)
    url = reverse("tournaments:new_league", args=[organisation.slug])
    form = {"name": "Winter", "attendance_points": 0, "best_events": 1, "events": [event.pk for event in events]}
    assert "whole numbers" in client.post(url, form | {"place_points": "ten"}).text
    client.post(url, form | {"place_points": "10; 6 4"})
    league = League.objects.get()
    assert league.place_points == [10, 6, 4]
    client.logout()
    page = client.get(league.get_absolute_url()).text
    assert [event.slug in page for event in events] == [False, True, True]


def test_a_league_belongs_to_its_organisation(season):
    owner, organisation, events = season
    with pytest.raises(ActionRefusedError, match="own organisation"):
        save_league(owner, organisation, None, name="Winter", events=[make_event()])
    with pytest.raises(PermissionDenied):
        save_league(make_user(), organisation, None, name="Winter", events=events)
