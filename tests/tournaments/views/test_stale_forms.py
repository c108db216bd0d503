"""Forms for results, rounds and stages that are sent late, twice, or with a slip of the finger."""

from datetime import timedelta

import pytest

from tests.support.api import Api, failure
from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round, start_round
from tests.support.floor import at, refused
from tests.support.forms import Person
from tests.support.structures import change, make_team_event, stage_of
from tournaments.actions.events import update_event
from tournaments.actions.registration import register
from tournaments.actions.repairs import move_match, swap_entries
from tournaments.actions.reports import accept_reports, report_result
from tournaments.actions.results import clear_result, enter_result
from tournaments.actions.teams import enter_seat_results
from tournaments.queries.teams import seat_duels
from tournaments.scores import Score

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    event = make_event(players=[make_user(name) for name in ("Ada", "Basile", "Chloé", "Dmitri")])
    start_round(event)
    return event


@pytest.fixture
def staff(event):
    return Person(owner_of(event), event)


def table(event, number=1):
    return at(event.rounds.published().last(), number)


def users_at(match):
    return [entry.players.get().user for entry in match.entries]


def test_drawn_games_do_not_follow_into_a_corrected_score(event, staff):
    staff.form("choice", "result", table(event).pk).send(choice="1-0", draws=1)
    staff.form("choice", "result", table(event).pk).send()
    assert str(table(event).result) == "1–0–1"
    staff.form("choice", "result", table(event).pk).send(choice="2-0", replace="on")
    assert str(table(event).result) == "2–0"


def test_an_unlikely_score_is_confirmed(event, staff):
    form = staff.form("choice", "result", table(event).pk)
    assert ("which is unlikely" in form.send(choice="2-1", draws=9), table(event).result) == (True, None)
    form.again().send(confirmed="on")
    assert str(table(event).result) == "2–1–9"
    api, path = Api(owner_of(event)), f"events/{event.slug}/matches/{table(event, 2).pk}/result/"
    assert failure(api("PUT", path, {"wins": [2, 1], "draws": 9})) == (409, "unlikely_score")
    for body in (
        {"wins": [2, 1], "draws": 1},
        {"wins": [0, 0], "draws": 3},
        {"wins": [2, 1], "draws": 9, "confirmed": True},
    ):
        assert api("PUT", path, body).status_code == 200


def test_an_unlikely_report_waits_for_the_opponent(event):
    update_event(owner_of(event), event, reporting="single")
    first, second = users_at(table(event))
    assert report_result(first, table(event), Score.of([2, 1], 9)) == "waiting"
    assert accept_reports(owner_of(event), table(event).round) == 0
    assert report_result(second, table(event), Score.of([2, 1], 9)) == "confirmed"


def test_a_mistyped_table_number_replaces_nothing(event, staff):
    enter_result(owner_of(event), table(event), Score.of([2, 0]))
    form = staff.form("choice", "result", table(event).pk)
    assert ("this table already has" in form.send(choice="0-2"), str(table(event).result)) == (True, "2–0")
    form.again().send(replace="on")
    assert str(table(event).result) == "0–2"


def test_a_table_number_typed_for_the_round_before_opens_nothing(event, staff):
    finish_round(table(event).round)
    start_round(event)
    page = staff.read("results", table=1, round=1)
    assert ("now in round 2" in page, 'name="choice"' in page) == (True, False)


def test_an_extension_follows_the_match_and_stops_with_the_round(event, staff):
    match = table(event)
    form = staff.form("minutes", "result", match.pk)
    move_match(owner_of(event), match, 2)
    form.send(minutes=3)
    finish_round(match.round)
    start_round(event)
    assert "round 1 is over" in form.send(minutes=5)
    assert [each.extension for each in match.round.matches.all()] == [timedelta(), timedelta(minutes=3)]


@pytest.mark.parametrize("route", ["pair", "finish"])
def test_a_control_page_left_open_neither_pairs_nor_finishes(event, staff, route):
    finish_round(table(event).round)
    form = staff.form(staff.address(route), "control")
    play_round(event)
    assert "now in round 2" in form.send()
    path = f"events/{event.slug}/{'rounds' if route == 'pair' else route}/"
    assert failure(Api(owner_of(event))("POST", path, {"seen_round": 1})) == (409, "stale")
    event.refresh_from_db()
    assert (event.status, event.rounds.count()) == ("running", 2)


def test_a_late_entry_from_the_round_before_keeps_its_name(event, staff):
    form = staff.form("name1", "late_entry")
    finish_round(table(event).round)
    start_round(event)
    assert "now in round 2" in form.send(name1="Zed")
    assert "Zed is in" in form.again().send()


def test_a_late_entry_sent_twice_adds_nobody_unless_it_is_a_namesake(event, staff):
    form = staff.form("name1", "late_entry")
    form.send(name1="Zoé")
    page = form.send(name1="zoe")
    assert ("Zoé is already in this event." in page, "somebody else" in page, event.entries.count()) == (True, True, 5)
    assert "zoe (2) is in" in form.again().send(is_namesake="on")


@pytest.mark.parametrize("second", [(), (1,)])
def test_draws_that_leave_out_different_players_are_in_conflict(second):
    event = make_event(players=[make_user() for _ in range(4)], format_key="commander")
    start_round(event)
    users, draw = users_at(table(event)), Score.of([0] * 4, 1)
    report_result(users[0], table(event), draw.without([2]))
    assert report_result(users[2], table(event), draw.without(second)) == "conflict"
    assert (accept_reports(owner_of(event), table(event).round), table(event).in_conflict) == (0, True)
    assert report_result(users[2], table(event), draw.without([2])) == "confirmed"


def test_a_stale_structure_does_not_undo_a_colleagues_change(event, staff):
    form, version = staff.form("stage", "structure"), stage_of(event, 1).version
    change(event, 1, planned_rounds=4)
    assert "Rounds: 4" in form.send(**{"stage-1-round_minutes": 40})
    api, path = Api(owner_of(event)), f"events/{event.slug}/stages/1/"
    assert failure(api("PATCH", path, {"planned_rounds": 3, "seen_version": version})) == (409, "stale")
    assert failure(api("PATCH", f"{path}scoring/", {"win": 4, "seen_version": version})) == (409, "stale")
    form.again().send(**{"stage-1-planned_rounds": 4})
    assert (stage_of(event, 1).planned_rounds, stage_of(event, 1).round_minutes) == (4, 40)


def test_a_ticked_drop_holds_when_the_report_is_refused(event):
    form = Person(users_at(table(event))[0], event).form("choice", "seat")
    enter_result(owner_of(event), table(event), Score.of([0, 2]))
    page = form.send(choice="2-0", drop="on")
    assert ("is already recorded" in page, "You have dropped from the event." in page) == (True, True)


def test_the_api_names_the_version_of_a_report(event):
    enter_result(owner_of(event), table(event), Score.of([0, 2]))
    clear_result(owner_of(event), table(event))
    api, path = Api(users_at(table(event))[0]), f"events/{event.slug}/matches/{table(event).pk}/reports/"
    assert failure(api("POST", path, {"wins": [2, 0], "seen_version": 0})) == (409, "stale")
    assert api("POST", path, {"wins": [2, 0]}).status_code == 200


@pytest.fixture
def trios():
    event = make_team_event(2, team_size=3)
    start_round(event)
    return event


def seats(event):
    return [duel.score and duel.score.wins for duel in seat_duels(table(event))]


def test_a_team_result_and_its_seats_agree_or_one_replaces_the_other(trios):
    owner, won = owner_of(trios), Score.of([2, 0])
    enter_seat_results(owner, table(trios), {0: won, 1: won, 2: won})
    enter_result(owner, table(trios), Score.of([0, 3]))
    assert (seats(trios), table(trios).result.wins) == ([None] * 3, [0, 3])
    enter_seat_results(owner, table(trios), {0: Score.of([0, 2]), 1: Score.of([1, 2])})
    assert table(trios).result.wins == [0, 3]
    enter_seat_results(owner, table(trios), {1: won})
    assert table(trios).result is None
    enter_result(owner, table(trios), Score.of([2, 1]))
    assert seats(trios) == [(0, 2), (2, 0), None]


def test_a_team_cannot_report_against_its_recorded_seats(trios):
    user = make_user()
    table(trios).entries[1].players.filter(position=0).update(user=user)
    enter_seat_results(owner_of(trios), table(trios), {0: Score.of([2, 0])})
    with refused("contradicts_seats"):
        report_result(user, table(trios), Score.of([0, 3]))


def test_stale_seats_say_what_came_meanwhile_and_keep_what_was_chosen(trios):
    form = Person(owner_of(trios), trios).form("seats-A", "result", table(trios).pk)
    enter_seat_results(owner_of(trios), table(trios), {0: Score.of([2, 0], 1)})
    assert "wins 2–0–1" in form.send(**{"seats-B": "1-2"})
    form.again().send()
    assert [str(duel.score) for duel in seat_duels(table(trios))] == ["2–0–1", "1–2", "None"]


def test_a_form_for_a_table_that_was_paired_again_says_so(event, staff):
    old, player = table(event), Person(users_at(table(event))[0], event)
    forms = [
        staff.form("absent", "result", old.pk),
        staff.form("minutes", "judging:table", old.pk),
        player.form("question", "seat"),
    ]
    swap_entries(owner_of(event), old.round, old.entries[0], table(event, 2).entries[0], "Brothers")
    for form, way_back in zip(forms, ("control", "control", "seat"), strict=True):
        page = form.person.post(form.action, form).text
        said = ("Nothing was saved", "This table has been paired again", f'primary" href="{staff.address(way_back)}"')
        assert [words in page for words in said] == [True] * 3


def test_a_draft_is_seated_again_only_on_purpose():
    event = make_event(walk_ins=8, format_key="draft")
    staff, seats = Person(owner_of(event), event), stage_of(event, 1).draft_seats
    form = staff.form(staff.address("seat_pods"), "control")
    form.send()
    first = set(seats.all())
    assert ("seated meanwhile" in form.send(), set(seats.all())) == (True, first)
    staff.form("again", "control").send(again="")
    assert (seats.count(), event.log.filter(change="stage.draft_seated").count()) == (8, 2)


def test_control_removes_only_as_many_absentees_as_it_showed():
    event = make_event(players=[make_user()], walk_ins=2, check_in="desk")
    staff = Person(owner_of(event), event)
    form = staff.form(staff.address("remove_absent"), "control")
    register(make_user(), event)
    assert ("are now 2, not 1" in form.send(), event.entries.active().count()) == (True, 4)
    assert "2 entries withdrawn" in form.again().send()
