import json

import pytest

from engine.files.public_file import read_event
from tests.support.api import Api
from tests.support.factories import finish_round, make_event, owner_of, play_round, start_round
from tests.support.floor import entry, round_of
from tournaments.actions.adjustments import adjust_points, take_back_adjustment
from tournaments.actions.events import copy_event, finish_event
from tournaments.actions.registration import add_walk_ins
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_round
from tournaments.actions.stages import add_stage, keep_cut, make_cut
from tournaments.actions.take_back import reopen_cut, take_back_round
from tournaments.exports import public_file_of
from tournaments.queries.consistency import problems_of
from tournaments.queries.recomputation import recompute
from tournaments.queries.rounds import draft_misses_results
from tournaments.queries.stages import next_stage, planned_rounds
from tournaments.queries.standings import final_standings, standings_of
from tournaments.scores import Score
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db


def points_of(event, after=None):
    return {row.entry.number: row.standing.points for row in standings_of(event, after).rows}


def after_round_1(**details):
    """Entries 1 and 2 have won."""
    event = make_event(walk_ins=4, **details)
    finish_round(round_of(event, (1, 3), (2, 4)))
    return event, owner_of(event)


def test_an_adjustment_is_public_logged_and_can_be_taken_back(client):
    event, owner = after_round_1(rounds=3, cut=0)
    path = f"events/{event.slug}/"
    client.get(f"/{path}standings/")
    made = Api(owner)("POST", f"{path}entries/4/adjustments/", {"points": 5, "reason": "Best costume"})
    assert made.status_code == 201
    best = Api().get(f"{path}standings/")["results"][0]
    assert (best["entry"]["number"], best["points"], best["adjustment"]) == (4, 5, 5)
    assert "Best costume" in client.get(f"/{path}standings/").text
    assert event.log.values_list("change", "reason").first() == ("adjustment.made", "Best costume")
    assert read_event(json.dumps(public_file_of(event)).encode()).adjustments == {"P004": 5}

    back = f"{path}adjustments/{made.json()['id']}/take-back/"
    assert [Api(owner)("POST", back, {}).status_code for _try in range(2)] == [200, 409]
    assert points_of(event)[4] == 0
    assert "Best costume" not in client.get(f"/{path}standings/").text
    assert Api().get(f"{path}adjustments/")["results"] == []


@pytest.mark.parametrize(("points", "reason"), [(0, "Why"), (1001, "Why"), (1, " ")])
def test_an_unusable_adjustment_is_refused(points, reason):
    event = make_event(walk_ins=2)
    with pytest.raises(ActionRefusedError):
        adjust_points(owner_of(event), entry(event, 1), points, reason)
    assert not event.adjustments.exists()


def test_a_form_that_is_sent_twice_adjusts_once(client):
    event, owner = after_round_1()
    client.force_login(owner)
    form = {"entry": "p003", "points": "2", "reason": "Bounty", "seen_last": 0}
    _, second = (client.post(f"/events/{event.slug}/control/adjustments/", form) for _try in range(2))
    assert "adjusted meanwhile" in second.text
    assert points_of(event)[3] == 2
    assert f'name="seen_last" value="{event.adjustments.get().pk}"' in second.text


def test_pairing_follows_adjusted_points_and_a_round_can_still_be_checked():
    event, owner = after_round_1(rounds=3, cut=0)
    draft = pair_round(owner, event)
    made = [adjust_points(owner, entry(event, number), points, "House rule") for number, points in ((2, -3), (4, 3))]
    assert draft_misses_results(draft)
    draft.delete()
    second = start_round(event)
    assert [{each.number for each in match.entries} for match in second.matches.all()] == [{1, 4}, {2, 3}]
    finish_round(second)
    take_back_adjustment(owner, made[0])
    assert recompute(second).as_drawn == 2
    adjust_points(owner, entry(event, 3), 1, "Later")
    assert (points_of(event, 1), points_of(event)) == ({1: 3, 2: 3, 3: 0, 4: 3}, {1: 6, 2: 6, 3: 1, 4: 3})


def test_the_cut_follows_adjusted_points():
    event, owner = after_round_1(rounds=1, cut=2)
    adjust_points(owner, entry(event, 4), 4, "Bonus")
    adjust_points(owner, entry(event, 1), -1, "Late")
    assert [each.entry.number for each in make_cut(owner, event).qualifiers.all()] == [4, 2]


def test_an_adjustment_after_the_finish_changes_a_swiss_events_champion():
    event, owner = after_round_1(rounds=1, cut=0)
    finish_event(owner, event)
    adjust_points(owner, entry(event, 4), 4, "Bonus")
    assert event.placings.values_list("entry__number", "points").get(is_champion=True) == (4, 4)


def _adjust(event, owner):
    adjust_points(owner, entry(event, 4), 4, "Bonus")


def _correct(event, owner):
    match = event.rounds.get(number=1).matches.get(seats__entry__number=4)
    enter_result(owner, match, Score.of([2 * (each.number == 4) for each in match.entries]), reason="Slip")


@pytest.mark.parametrize("change", [_adjust, _correct])
def test_a_finished_event_whose_cut_became_wrong_has_no_champion_until_staff_keep_it(client, change):
    event, owner = after_round_1(rounds=1, cut=2)
    playoff = make_cut(owner, event)
    play_round(event)
    finish_event(owner, event)

    def champions():
        shown = ">Champion<" in client.get(f"/events/{event.slug}/standings/").text
        return final_standings(event).champion, shown, event.placings.filter(is_champion=True).count()

    assert champions() == (entry(event, 1), True, 1)
    change(event, owner)
    assert champions() == (None, False, 0)
    keep_cut(owner, playoff, "The final was played")
    assert champions() == (entry(event, 1), True, 1)


def test_an_adjustment_that_changes_the_cut_stops_the_playoff_until_it_is_taken_back():
    event, owner = after_round_1(rounds=1, cut=2)
    make_cut(owner, event)
    _adjust(event, owner)
    with pytest.raises(ActionRefusedError, match="Should be in: P004"):
        pair_round(owner, event)
    take_back_adjustment(owner, event.adjustments.get())
    assert pair_round(owner, event).number == 2


@pytest.mark.parametrize(("players", "rounds"), [(2, 1), (4, 3), (8, 3), (9, 4), (40, 4)])
def test_a_shop_evening_has_three_or_four_rounds_and_no_cut(players, rounds):
    event = make_event(walk_ins=players, preset="shop_evening")
    assert (planned_rounds(event.stages.first()), next_stage(event)) == (rounds, None)


def test_a_copy_of_a_shop_evening_follows_its_own_attendance():
    start_round(quiet := make_event(walk_ins=4, preset="shop_evening"))
    busy = copy_event(owner_of(quiet), quiet, name="Next week", starts_at=quiet.starts_at)
    add_walk_ins(owner_of(quiet), busy, list("ABCDEFGHI"))
    assert (planned_rounds(busy.stages.first()), next_stage(busy)) == (4, None)


def test_an_adjustment_outlives_the_round_after_which_it_was_made():
    event, owner = after_round_1(rounds=3, cut=0)
    second = play_round(event)
    _adjust(event, owner)
    take_back_round(owner, second, "Wrong pairings")
    again = start_round(event)
    shown = {seat["entry"]: seat["points"] for table in again.snapshot.tables for seat in table["seats"]}
    finish_round(again)
    assert shown == points_of(event, 1) == {1: 3, 2: 3, 3: 0, 4: 4}


def test_a_cut_that_is_made_again_is_watched_for_the_second_days_adjustments():
    event, owner = after_round_1(rounds=1, cut=0)
    day_2 = add_stage(owner, event, "swiss", admission="rank", cut=2)
    make_cut(owner, event)
    play_round(event)
    made = adjust_points(owner, entry(event, 2), -4, "Late")
    reopen_cut(owner, day_2, "Wrong pairings")
    assert 2 not in [each.entry.number for each in make_cut(owner, event).qualifiers.all()]
    take_back_adjustment(owner, made)
    assert [problem.kind for problem in problems_of(event)] == ["wrong_cut"]
