"""Who is in a bracket, where a drop places somebody, and who is champion."""

import pytest

from tests.support.api import Api, failure
from tests.support.factories import finish_round, make_event, owner_of, play_round, start_round
from tests.support.floor import entry, meetings, refused, round_of, win
from tests.support.forms import Person
from tests.support.structures import change, stage_of
from tournaments.actions.drops import drop_entry
from tournaments.actions.events import finish_event, reopen_event
from tournaments.actions.latecomers import readmit_entry, undrop_entry
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_again, pair_round, publish_round
from tournaments.actions.stages import make_cut
from tournaments.actions.take_back import restore_round, take_back_round
from tournaments.queries.consistency import problems_of
from tournaments.queries.rounds import Step, progress_of
from tournaments.queries.standings import final_standings
from tournaments.scores import Score
from tournaments.systems import bracket_of

pytestmark = pytest.mark.django_db


def bracket(size, system="single_elimination", rounds=0):
    """Entry 1 wins whatever it plays."""
    event = make_event(walk_ins=size)
    change(event, 1, system=system)
    for _ in range(rounds):
        play_round(event)
    return event, owner_of(event)


def play_out(event):
    while progress_of(event).step == Step.PAIR:
        play_round(event)
    finish_event(owner_of(event), event)
    return final_standings(event)


@pytest.mark.parametrize("reinstate", [readmit_entry, undrop_entry])
def test_a_reinstated_finalist_plays_the_final(reinstate):
    event, owner = bracket(4, rounds=1)
    drop_entry(owner, entry(event, 1))
    draft = pair_round(owner, event)
    reinstate(owner, entry(event, 1))
    with refused("stale"):
        publish_round(owner, draft)
    publish_round(owner, final := pair_again(owner, draft))
    finish_round(final)
    assert (len(meetings(final)[0]), play_out(event).champion) == (2, entry(event, 1))


@pytest.mark.parametrize("reinstate", [readmit_entry, undrop_entry])
def test_the_unbeaten_player_comes_back_until_the_grand_final_is_published_without_her(reinstate):
    event, owner = bracket(8, "double_elimination", rounds=4)
    drop_entry(owner, entry(event, 1))
    reinstate(owner, entry(event, 1))
    drop_entry(owner, entry(event, 1))
    play_round(event)
    reinstate(owner, entry(event, 1))
    drop_entry(owner, entry(event, 1))
    start_round(event)
    with refused("bracket"):
        reinstate(owner, entry(event, 1))


@pytest.mark.parametrize(("size", "wins", "places"), [(8, 3, {2}), (16, 2, {5, 6}), (8, 1, {5, 6})])
def test_a_drop_from_double_elimination_is_a_series_of_forfeits(size, wins, places):
    event, owner = bracket(size, "double_elimination", rounds=wins)
    drop_entry(owner, entry(event, 1))
    ranks = {row.entry.number: row.rank for row in play_out(event).rows}
    assert ranks[1] in places


def test_finishing_before_the_final_asks_who_won(client):
    event, owner = bracket(4, rounds=1)
    staff = Person(owner, event)
    form = staff.form(staff.address("finish"), "control")
    assert "Nobody has won the final" in form.send()
    form.having = "winner"
    page = form.again().send()
    event.refresh_from_db()
    assert ("Shared first place" in page, "Champion" in page + client.get(event.get_absolute_url()).text) == (
        True,
        False,
    )
    assert [row["rank"] for row in Api().get(f"events/{event.slug}/standings/")["results"]] == [1, 1, 3, 4]


def test_staff_may_name_a_winner_when_both_lose_the_final():
    event, owner = bracket(4, rounds=1)
    final = start_round(event).matches.get()
    enter_result(owner, final, Score.all_lose(2))
    assert [problem.kind for problem in problems_of(event)] == ["no_winner"]
    api, path, chosen = Api(owner), f"events/{event.slug}/finish/", final.entries[1]
    beaten = event.entries.exclude(seats__match=final).first()
    assert failure(api("POST", path, {"winner": beaten.number})) == (409, "not_a_leader")
    assert api("POST", path, {"winner": chosen.number}).status_code == 200
    standings = final_standings(event)
    assert (standings.champion, [row.rank for row in standings.rows]) == (chosen, [1, 2, 3, 4])
    reopen_event(owner, event)
    standings = play_out(event)
    assert (standings.champion, [row.rank for row in standings.rows]) == (None, [1, 1, 3, 4])


def test_two_finalists_who_drop_share_first_place():
    event, owner = bracket(4, rounds=1)
    for key in bracket_of(stage_of(event, 1)).leaders:
        drop_entry(owner, entry(event, key))
    standings = play_out(event)
    assert (standings.champion, [row.rank for row in standings.rows]) == (None, [1, 1, 3, 4])


def test_the_standings_decide_if_everyone_leaves_after_the_cut():
    event = make_event(walk_ins=4, rounds=2, cut=2)
    play_round(event)
    play_round(event)
    for qualifier in make_cut(owner_of(event), event).qualifiers.all():
        drop_entry(owner_of(event), qualifier.entry)
    assert play_out(event).champion == entry(event, 1)


def wrong_cut():
    """Entries 1 and 3 are in the final, but 4 had really beaten 3."""
    event = make_event(walk_ins=4, rounds=1, cut=2)
    first = round_of(event, (1, 2), (3, 4))
    finish_round(first)
    make_cut(owner_of(event), event)
    play_round(event)
    assert problems_of(event) == []
    win(first, 4, reason="Reversed")
    return event, Person(owner_of(event), event)


def test_a_correction_after_the_cut_offers_to_make_it_again():
    event, staff = wrong_cut()
    assert "Should be in: P004. Should be out: P003." in staff.read("control")
    with refused("wrong_cut"):
        finish_event(owner_of(event), event)
    assert "Review the cut" in staff.form("again", "control").send(reason="Wrong player", again="")
    make_cut(owner_of(event), event)
    with refused("stale"):
        restore_round(owner_of(event), event.rounds.get(status="taken_back"))
    assert meetings(start_round(event)) == [[1, 4]]


@pytest.mark.parametrize(("number", "kinds"), [(1, ["wrong_cut"]), (4, [])])
def test_somebody_reinstated_after_the_cut_is_not_left_out_of_it_in_silence(number, kinds):
    event = make_event(walk_ins=4, rounds=1, cut=2)
    finish_round(round_of(event, (1, 2), (3, 4)))
    drop_entry(owner_of(event), entry(event, number))
    make_cut(owner_of(event), event)
    undrop_entry(owner_of(event), entry(event, number))
    assert [problem.kind for problem in problems_of(event)] == kinds


def test_staff_may_keep_a_cut_with_a_reason():
    event, staff = wrong_cut()
    staff.form("again", "control").send(reason="P004 has gone home")
    assert (problems_of(event), play_out(event).champion) == ([], entry(event, 1))


def test_a_cut_is_not_made_again_from_a_page_left_open_while_a_colleague_settled_it():
    event, staff = wrong_cut()
    form = staff.form("again", "control")
    form.send(reason="Wrong player", again="")
    make_cut(owner_of(event), event)
    final = play_round(event)
    assert "changed this meanwhile" in form.send(reason="Wrong player", again="")
    assert event.rounds.published().last() == final


def test_a_cut_is_kept_only_for_the_change_that_staff_were_shown():
    event, staff = wrong_cut()
    form, api, path = staff.form("again", "control"), Api(owner_of(event)), f"events/{event.slug}/"
    body = {"reason": "P004 has gone home", "seen": api.get(f"{path}progress/")["problems"][0]["fingerprint"]}
    win(event.rounds.get(number=1), 2, reason="Reversed too")
    assert "changed this meanwhile" in form.send(reason=body["reason"])
    assert failure(api("POST", f"{path}stages/2/cut/keep/", body)) == (409, "stale")
    assert final_standings(event).champion is None


def test_a_restored_first_round_brings_its_own_bracket_back():
    event, owner = bracket(8)
    first = play_round(event)
    drawn = bracket_of(stage_of(event, 1))
    take_back_round(owner, first, "Too early")
    pair_round(owner, event)
    restore_round(owner, first)
    assert bracket_of(stage_of(event, 1)) == drawn


@pytest.mark.parametrize(("wins", "level"), [((0, 0, 0, 0), 3), ((1, 0, 0, 0), 0)])
def test_a_first_place_that_the_lot_decided_says_so(client, wins, level):
    event = make_event(walk_ins=4, format_key="commander", rounds=1, cut=0)
    enter_result(owner_of(event), start_round(event).matches.get(), Score.of(wins, draws=int(not any(wins))))
    assert len(play_out(event).lost_the_lot) == level
    assert ("A draw of lots decided first place" in client.get(event.get_absolute_url()).text) == bool(level)


@pytest.mark.parametrize("system", ["single_elimination", "double_elimination"])
def test_a_winner_who_drops_with_the_last_report_is_champion(system):
    event, owner = bracket(2, system, rounds=int(system == "double_elimination"))
    final = start_round(event)
    drop_entry(owner, entry(event, 1))
    finish_round(final)
    assert play_out(event).champion == entry(event, 1)
