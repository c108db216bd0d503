import re

import pytest
from django.urls import reverse

from engine.pairing.draw import Draw
from engine.results import Outcome, Played
from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round, start_round
from tests.support.structures import STRUCTURES, change, stage_of
from tournaments.actions.latecomers import add_late_entry
from tournaments.actions.registration import NewEntry, Person
from tournaments.actions.repairs import swap_entries
from tournaments.actions.results import enter_result
from tournaments.actions.rounds import pair_again, pair_round, publish_round
from tournaments.queries.brackets import drawn_bracket
from tournaments.queries.recomputation import recompute
from tournaments.queries.standings import cut_chances, standings_of
from tournaments.scores import Score

pytestmark = pytest.mark.django_db


def url(name, event, *arguments):
    return reverse(f"tournaments:{name}", args=[event.slug, *arguments])


def words(response):
    assert response.status_code == 200
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def test_a_row_opens_on_the_sums_behind_its_tiebreakers(client):
    event = make_event(walk_ins=2)
    play_round(event)
    page = words(client.get(url("standings", event), {"open": "1"}))
    assert "Opponents’ match-win percentage P002 0/3 Floor 33.33%" in page
    assert "Game-win percentage P001 6/6 100.00%" in page


def test_standings_follow_a_correction_and_can_be_read_after_any_round(client):
    event = make_event(walk_ins=2, rounds=2)
    match = play_round(event).matches.get()
    play_round(event)
    assert "1 P001 6 2–0–0" in words(client.get(url("standings", event)))
    reversed_score = Score.of(match.result.wins[::-1])
    enter_result(owner_of(event), match, reversed_score, reason="Reversed")
    assert "1 P002 3 1–0–0" in words(client.get(url("standings", event), {"after": "1"}))


def test_an_edited_scoring_is_labelled_as_a_house_rule(client):
    event = make_event(walk_ins=2)
    play_round(event)
    client.force_login(owner_of(event))
    scoring = url("scoring", event, stage_of(event, 1).pk)
    form = {"win": 2, "draw": 1, "loss": 0, "bye": 2, "floor": "0,25", "tiebreaker_0": "gw", "tiebreaker_2": "omw"}
    assert "House rule" not in words(client.get(url("standings", event)))
    assert "must be worth more" in words(client.post(scoring, form | {"loss": 2}))
    assert "once each" in words(client.post(scoring, form | {"tiebreaker_1": "gw"}))
    assert "floor must be" in words(client.post(scoring, form | {"floor": "1/0"}))
    client.post(scoring, form)
    assert "Win 2, draw 1, loss 0, bye 2. Ties: GW , OMW , a draw of lots. House rule" in words(
        client.get(url("standings", event))
    )
    client.post(scoring, {"preset": "mtr"})
    assert "House rule" not in words(client.get(url("standings", event)))


def test_chances_appear_only_around_the_last_round(client):
    zoe = make_user("Zoé")
    event = make_event(players=[zoe], walk_ins=7, rounds=3, cut=4)
    entry = event.entries.get(number=1)
    client.force_login(zoe)
    play_round(event)
    assert cut_chances(entry) is None
    assert "My chances" not in words(client.get(url("seat", event)))
    play_round(event)
    assert not cut_chances(entry).is_paired
    last = start_round(event)
    assert "My chances" in words(client.get(url("seat", event)))
    assert "Estimate If I win 100% If I draw 100% If I lose" in words(client.get(url("chances", event)))
    assert cut_chances(standings_of(event).rows[-1].entry).chances.win == 0
    change(event, 2, admission="points", cut=8)
    assert "If I win 100% If I draw 0% If I lose 0%" in words(client.get(url("chances", event)))
    finish_round(last)
    assert cut_chances(entry) is None


def test_a_round_is_recomputed_on_the_results_as_they_stood(client):
    event = make_event(walk_ins=12)
    owner = owner_of(event)
    first, second = play_round(event), play_round(event)
    for match in first.matches.all():
        enter_result(owner, match, Score.of(match.result.wins[::-1]), reason="Reversed")
    assert "Every match is the one that the seed gives." in words(client.get(url("check_round", event, 2)))
    add_late_entry(owner, event, NewEntry([Person("Late")]))
    assert [(change.names, change.is_manual) for change in recompute(second).added] == [(["Late"], True)]

    data = client.get(url("round_draw", event, 2)).json()
    played = [Played(number, tuple(keys), tuple(map(Outcome, outcomes))) for number, keys, outcomes in data["played"]]
    assert [list(table) for table in Draw.from_json(data["draw"]).tables(played, data["seed"])] == data["tables"][:6]


def test_swaps_discarded_drafts_and_tampering_all_show(client):
    event = make_event(walk_ins=8)
    owner = owner_of(event)
    discarded = pair_round(owner, event)
    round_ = pair_again(owner, discarded)
    assert client.get(url("check_round", event, 1)).status_code == 404
    publish_round(owner, round_)
    one, two, three, four = round_.matches.with_details()
    swap_entries(owner, round_, one.entries[0], two.entries[0], "Brothers")
    page = words(client.get(url("check_round", event, 1), {"draft": discarded.pk}))
    assert "Matches as drawn: 2. Changed since: 2." in page
    assert (page.count("Paired by staff"), page.count("Unexplained")) == (2, 0)
    assert f"Discarded {discarded.seed}" in page
    three.seats.filter(position=0).update(match=four, position=2)
    assert words(client.get(url("check_round", event, 1))).count("Unexplained") == 2


def test_a_double_elimination_is_drawn_in_three_parts_once_published(client):
    event = STRUCTURES["double_elimination"](6)
    draft = pair_round(owner_of(event), event)
    assert "P001" not in words(client.get(url("bracket", event)))
    publish_round(owner_of(event), draft)
    sections = drawn_bracket(stage_of(event, 1))
    assert [(section.title, [len(column.matches) for column in section.columns]) for section in sections] == [
        ("Winners’ bracket", [4, 2, 1]),
        ("Losers’ bracket", [2, 2, 1, 1]),
        ("Grand final", [1, 1]),
    ]
    assert [column for section in sections for column in section.columns if column.is_final] == sections[2].columns[1:]
    assert words(client.get(url("bracket", event))).count("Bye") == 4
