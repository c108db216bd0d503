"""A penalty that is changed late never makes up a result, and staff are told what it leaves to decide."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from accounts.actions.organisations import remove_member
from accounts.models import Role
from judging.actions.floor import call_judge, claim_call, count_turn, watch_table
from judging.actions.penalties import Decision, amend_penalty, appeal_penalty, rescind_penalty
from judging.models import Call
from judging.queries.penalties import Record, effects_of
from tests.support.api import Api, failure
from tests.support.factories import finish_round, make_event, make_user, owner_of, start_round
from tests.support.floor import refused
from tests.support.forms import Person
from tests.support.judging import judge_event, open_hall
from tests.support.penalty_tables import GL, W
from tests.support.structures import change, make_team_event
from tournaments.actions.events import finish_event, remove_staff
from tournaments.actions.latecomers import undrop_entry
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_round
from tournaments.actions.stages import make_cut
from tournaments.actions.take_back import restore_round, take_back_round
from tournaments.actions.teams import enter_seat_results
from tournaments.queries.consistency import problems_of
from tournaments.queries.standings import final_standings
from tournaments.scores import Score

pytestmark = pytest.mark.django_db


def next_round(hall):
    finish_round(hall.event.rounds.published().last())
    return start_round(hall.event)


def rescind(hall, penalty):
    rescind_penalty(hall.head_judge, penalty, "Mistake")


def kinds(event):
    event.refresh_from_db()
    return [problem.kind for problem in problems_of(event)]


@pytest.mark.parametrize("reported", [(1, 2), (2, 1)])
@pytest.mark.parametrize("amended", [False, True])
def test_lifting_an_old_game_loss_asks_for_the_true_result(reported, amended):
    hall = open_hall(rounds=2, cut=0)
    penalty = hall.give(0, "3.4")
    enter_result(hall.judge, hall.match, Score.of(reported))
    finish_round(next_round(hall))
    if amended:
        amend_penalty(hall.head_judge, penalty, Decision("2.5", reason="Milder"))
    else:
        rescind(hall, penalty)
    assert [tuple(result.wins) for result in hall.match.results.all()] == [reported]
    with refused("result_in_doubt"):
        finish_event(hall.head_judge, hall.event)
    judge = Person(hall.judge, hall.event)
    for page in (judge.read("control"), judge.read("judging:floor"), judge.read("judging:penalty", penalty.number)):
        assert "rests on a penalty that has changed" in page
    judge.form("choice", "result", hall.match_id).send(choice="2-0")
    assert (hall.score(), kinds(hall.event)) == (((2, 0), "WL"), [])
    finish_event(hall.head_judge, hall.event)


def test_no_cut_or_finish_while_an_earlier_match_is_empty():
    hall = open_hall(rounds=3, cut=2)
    penalty = hall.give(0, "3.2")
    finish_round(next_round(hall))
    rescind(hall, penalty)
    staff, api, path = Person(hall.head_judge, hall.event), Api(hall.head_judge), f"events/{hall.event.slug}/"
    for page in (staff.read("control"), staff.read("results")):
        assert ("has no result. Enter the true one." in page, "Every result is in" in page) == (True, False)
    draft = pair_round(hall.head_judge, hall.event)
    assert failure(api("POST", f"{path}rounds/{draft.pk}/publish/", {"accept": []})) == (409, "result_missing")
    assert "Publish round 3 anyway" in staff.read("review")
    assert "Round 3 is published" in staff.form(staff.address("publish", draft.pk), "review").send()
    finish_round(hall.event.rounds.published().last())
    (problem,) = api.get(f"{path}progress/")["problems"]
    assert (problem["kind"], problem["match"], problem["blocks"]) == (
        "result_missing",
        hall.match_id,
        ["cut", "finish"],
    )
    assert [failure(api("POST", path + step)) for step in ("cut/", "finish/")] == [(409, "result_missing")] * 2
    Person(hall.judge, hall.event).form("choice", "result", hall.match_id).send(choice="2-1")
    assert hall.score() == ((2, 1), "WL")
    make_cut(hall.head_judge, hall.event)


def test_a_floor_judge_is_not_offered_a_correction_that_would_be_forbidden(hall):
    judge = Person(hall.judge, hall.event)
    form = judge.form("choice", "result", hall.match_id)
    next_round(hall)
    page = judge.read("result", hall.match_id)
    assert ("Ask a scorekeeper" in page, 'name="choice"' in page) == (True, False)
    assert "round 1 is over" in form.send(choice="2-1", seen_version=hall.match.version, reason="Wrong")


def test_a_replaced_result_comes_back_only_under_the_same_penalties(hall):
    penalty = hall.give(0, "3.4")
    enter_result(hall.judge, hall.match, Score.of([2, 1]))
    amend_penalty(hall.head_judge, penalty, Decision("4.8", reason="Admitted it"))
    rescind(hall, penalty)
    assert hall.score() is None


def test_a_bracket_stops_while_a_lifted_loss_decides_one_of_its_matches():
    event = make_event(walk_ins=8, level="competitive")
    change(event, 1, system="single_elimination")
    hall = judge_event(event)
    penalty = hall.give(0, "3.2")
    finish_round(next_round(hall))
    rescind(hall, penalty)
    with refused("result_in_doubt"):
        pair_round(hall.head_judge, event)
    enter_result(hall.head_judge, hall.match, Score.of([1, 2]))
    pair_round(hall.head_judge, event)


def test_a_finished_event_has_no_champion_while_a_result_is_in_doubt(client):
    hall = open_hall(players=2, rounds=1, cut=0)
    penalty = hall.give(0, "3.2")
    finish_event(hall.head_judge, hall.event)
    rescind(hall, penalty)
    page = client.get(f"/events/{hall.event.slug}/standings/").text
    assert ("Provisional standings" in page, "Champion" in page) == (True, False)
    enter_result(hall.head_judge, hall.match, Score.of([2, 0]))
    assert final_standings(hall.event).champion == hall.players[0].entry


@pytest.mark.parametrize("by_seat", [True, False])
def test_lifting_an_old_duel_loss_asks_for_the_true_result(by_seat):
    hall = judge_event(make_team_event(4, team_size=3, level="competitive"))
    penalty = hall.give(0, "3.2")
    enter_seat_results(hall.judge, hall.match, {1: Score.of([2, 0]), 2: Score.of([0, 2])})
    next_round(hall)
    rescind(hall, penalty)
    assert kinds(hall.event) == ["result_in_doubt"]
    with refused("not_current"):
        enter_seat_results(hall.judge, hall.match, {1: Score.of([2, 1])})
    if by_seat:
        enter_seat_results(hall.judge, hall.match, {0: Score.of([2, 1])})
    else:
        enter_result(hall.judge, hall.match, Score.of([2, 1]))
    assert not hall.match.seat_results.filter(is_current=True, kind="penalty").exists()
    assert (hall.score(), kinds(hall.event)) == (((2, 1), "WL"), [])


def test_a_restored_round_follows_the_penalties_of_the_meantime(hall):
    penalty = hall.give(0, "3.2")
    round_ = hall.match.round
    other = round_.matches.get(table=2)
    finish_round(round_)
    take_back_round(hall.head_judge, round_, "Too early")
    rescind(hall, penalty)
    hall.players.append(other.entries[0].players.get())
    later = hall.give(2, "3.2")
    restore_round(hall.head_judge, round_)
    later.refresh_from_db()
    assert (hall.score(), other.result.kind, later.falls_in) == (None, "played", 2)


def test_lifting_a_disqualification_rounds_later_counts_the_missed_rounds(hall):
    penalty = hall.give(0, "4.8")
    next_round(hall)
    rescind(hall, penalty)
    assert hall.event.rounds.get(number=2).matches.get(seats__entry=hall.players[0].entry).result.kind == "missed"


def test_a_loss_after_the_last_match_says_that_it_has_no_effect():
    hall = open_hall(rounds=1, cut=0)
    finish_round(hall.match.round)
    form = Person(hall.judge, hall.event).form("offence", "judging:issue", hall.players[0].pk, infraction="3.4")
    pages = [form.send(), Person(hall.players[0].user, hall.event).read("seat")]
    assert [("no effect" in page, "counts in round 2" in page) for page in pages] == [(True, False)] * 2
    assert Api(hall.judge).get(f"events/{hall.event.slug}/penalties/")["results"][0]["has_no_effect"]


@pytest.mark.parametrize(("later", "proposed"), [(timedelta(minutes=4), GL), (timedelta(hours=9), W)])
def test_a_ladder_resets_after_a_night_and_not_at_midnight(later, proposed, monkeypatch):
    hall = open_hall(time_zone="Europe/Paris")
    late_evening = datetime(2030, 5, 4, 23, 58, tzinfo=ZoneInfo("Europe/Paris"))
    hall.give(0, "3.3")
    hall.event.rounds.update(published_at=late_evening - timedelta(minutes=30))
    hall.event.penalties.update(issued_at=late_evening)
    monkeypatch.setattr("django.utils.timezone.now", lambda: late_evening + later)
    assert Record(hall.players[0]).propose("3.3").sanction == proposed


def test_rescinding_a_warning_under_an_upgrade_tells_the_head_judge(hall):
    warning, upgraded = hall.give(0, "3.3"), hall.give(0, "3.3")
    head = Person(hall.head_judge, hall.event)
    answer = head.form(head.address("judging:rescind", warning.number), "judging:penalty", warning.number).send(
        reason="No"
    )
    for page in (answer, head.read("judging:floor"), head.read("control")):
        assert "was upgraded for an earlier penalty that has changed" in page
    listed = Api(hall.head_judge).get(f"events/{hall.event.slug}/penalties/", unfounded=True)["results"]
    assert [each["number"] for each in listed] == [upgraded.number]
    head.form("offence", "judging:penalty", upgraded.number).send(reason="The first one fell")
    assert ("was upgraded for" in head.read("control"), effects_of(hall.match).wins) == (False, (0, 0))


def test_an_appeal_shows_a_badge_and_an_unchanged_penalty_is_upheld(hall):
    penalty = hall.give(0, "2.5")
    appeal_penalty(hall.players[0].user, penalty)
    head = Person(hall.head_judge, hall.event)
    for route in ("judging:board", "results"):
        assert 'aria-label="1 appeal awaits the head judge">1<' in head.read(route)
    assert "Upheld on appeal" in head.form("offence", "judging:penalty", penalty.number).send(
        reason="Heard", notes="More"
    )


@pytest.mark.parametrize("of_event", [True, False])
def test_a_withdrawn_judge_leaves_their_call_and_their_table(hall, of_event):
    judge, owner = make_user("Gone"), owner_of(hall.event)
    grant = (hall.event if of_event else hall.event.organisation).staff.create(user=judge, role=Role.JUDGE)
    claim_call(judge, call_judge(hall.players[0].user, hall.match))
    watch_table(judge, hall.match)
    player = Person(hall.players[0].user, hall.event)
    assert "Gone is coming to your table" in player.read("seat")
    (remove_staff if of_event else remove_member)(owner, grant)
    assert ("is coming" in player.read("seat"), Call.objects.get().judge, hall.match.watch.judge) == (False, None, None)


def test_time_given_during_a_call_is_not_offered_again(hall):
    call = call_judge(hall.judge, hall.match)
    Call.objects.update(opened_at=call.opened_at - timedelta(seconds=190))
    judge = Person(hall.judge, hall.event)
    before = judge.form("seen_minutes", "judging:table", hall.match_id)
    hall.give(0, "2.5", extension_minutes=4)
    assert (before["minutes"], judge.form("seen_minutes", "judging:table", hall.match_id)["minutes"]) == (["4"], ["0"])
    assert Api(hall.judge).get(f"events/{hall.event.slug}/calls/")["results"][0]["minutes_owed"] == 0
    assert "has been given 4 min" in before.send()
    assert hall.match.extension == timedelta(minutes=4)


def test_no_turn_is_shown_past_the_last(hall):
    count_turn(hall.judge, hall.match, 7)
    page = Person(hall.judge, hall.event).read("judging:board")
    assert ("The extra turns are over" in page, "Turn 7" in page, "Next turn" in page) == (True, False, False)


def test_somebody_who_missed_the_round_before_a_cut_stays_dropped():
    hall = open_hall(rounds=2, cut=2)
    penalty = hall.give(0, "4.8")
    finish_round(next_round(hall))
    make_cut(hall.head_judge, hall.event)
    rescind(hall, penalty)
    assert (hall.statuses()[0], kinds(hall.event)) == ("dropped", ["result_missing"])
    with refused("after_cut"):
        undrop_entry(hall.head_judge, hall.players[0].entry)


def test_lifting_a_leaders_disqualification_after_the_cut_asks_about_the_cut():
    hall = open_hall(rounds=1, cut=2)
    enter_result(hall.judge, hall.match, Score.of([2, 0]))
    finish_round(hall.match.round)
    penalty = hall.give(0, "4.8")
    make_cut(hall.head_judge, hall.event)
    rescind(hall, penalty)
    assert f"Should be in: {hall.players[0].name}." in Person(hall.head_judge, hall.event).read("control")
    with refused("wrong_cut"):
        pair_round(hall.head_judge, hall.event)


def test_an_old_loss_that_becomes_a_disqualification_points_at_todays_table(hall):
    penalty = hall.give(0, "3.2")
    match = next_round(hall).matches.get(seats__entry=hall.players[0].entry)
    amend_penalty(hall.head_judge, penalty, Decision("4.8", reason="It was on purpose"))
    assert [(each.kind, each.match) for each in problems_of(hall.event)] == [("left_at_table", match)]
