import json
import re
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Role
from engine.files.public_file import read_event
from tests.support.factories import finish_round, make_event, make_staff, make_user
from tests.support.floor import at, draft_of, entry, logged, refused, round_of, win
from tournaments.actions.drops import drop_entry
from tournaments.actions.repairs import swap_entries
from tournaments.actions.reports import accept_reports, report_result
from tournaments.actions.results import clear_result, enter_result
from tournaments.actions.rounds import (
    discard_draft,
    extend_match,
    pair_again,
    pair_round,
    pause_clock,
    publish_round,
    set_clock,
    start_clock,
)
from tournaments.clock import clock_of
from tournaments.log_wording import with_scores_worded
from tournaments.models import Match, Result, Round
from tournaments.scores import Score
from web.database import MANY_ROWS

pytestmark = pytest.mark.django_db


@pytest.fixture
def duel(owner):
    zoe, malo = make_user("Zoé"), make_user("Malo")
    event = make_event(owner, players=[zoe, malo], walk_ins=2)
    return at(round_of(event, (1, 2), (3, 4)), 1), zoe, malo


def test_situation_5_a_failed_pairing_leaves_no_round(owner):
    event = make_event(owner, walk_ins=5)
    with patch.object(Result.objects, "bulk_create", side_effect=MemoryError), pytest.raises(MemoryError):
        pair_round(owner, event)
    assert (Round.objects.count(), Match.objects.count(), event.log.filter(change="round.paired").count()) == (0, 0, 0)
    assert pair_round(owner, event).number == 1


def test_situation_7_a_draft_shows_to_nobody_until_it_is_published(owner, client):
    zoe = make_user("Zoé")
    event = make_event(owner, players=[zoe], walk_ins=1)
    draft = pair_round(owner, event)
    client.force_login(zoe)

    def shown():
        return [
            "P001" in client.get(f"/events/{event.slug}/{page}/").text for page in ("seat", "pairings", "projector")
        ]

    assert shown() == [False, False, False]
    assert client.get(f"/events/{event.slug}/control/review/").status_code == 403
    with pytest.raises(PermissionDenied):
        report_result(zoe, at(draft, 1), Score.of([2, 0]))
    publish_round(owner, draft)
    assert shown() == [True, True, True]


def test_a_round_is_paired_once_published_once_and_only_after_the_last_result(owner):
    event = make_event(owner, walk_ins=4, rounds=2)
    draft = pair_round(owner, event)
    with refused("cannot_pair"):
        pair_round(owner, event)
    again = pair_again(owner, draft, "Asked")
    with refused("not_draft"):
        publish_round(owner, draft)
    publish_round(owner, again)
    for action in (publish_round, discard_draft):
        with refused("not_draft"):
            action(owner, again)
    with refused("cannot_pair"):
        pair_round(owner, event)
    assert list(event.rounds.values_list("number", "status")) == [(1, "discarded"), (1, "published")]


def test_a_draft_is_not_published_once_a_player_left_or_a_result_was_cleared(owner):
    event = make_event(owner, walk_ins=4, rounds=2)
    first = round_of(event, (1, 2), (3, 4))
    finish_round(first)
    draft = pair_round(owner, event)
    clear_result(owner, at(first, 1))
    with refused("results_missing"):
        publish_round(owner, draft)
    win(first, 1)
    drop_entry(owner, entry(event, 4))
    with refused("stale"):
        publish_round(owner, draft)


def test_situation_12_a_report_is_confirmed_by_the_opponent(duel):
    match, zoe, malo = duel
    assert [report_result(zoe, match, Score.of([1, 2])) for _ in range(2)] == ["waiting", "waiting"]
    assert report_result(malo, match, Score.of([1, 2])) == "confirmed"
    assert match.result.score.describe(match.entries) == "Malo wins 2–1"
    with refused("recorded"):
        report_result(zoe, match, Score.of([2, 1]))


def test_situation_12_reports_that_disagree_go_to_staff(duel, owner, client):
    match, zoe, malo = duel
    report_result(zoe, match, Score.of([2, 0]))
    assert report_result(malo, match, Score.of([0, 2])) == "conflict"
    assert (accept_reports(owner, match.round), match.result) == (0, None)
    client.force_login(owner)
    assert client.get(f"/events/{match.round.event.slug}/control/").context["conflicts"] == [match]
    enter_result(owner, match, Score.of([0, 2]))
    assert match.reports.count() == 0


def test_situation_12_both_players_forms_name_the_winner_alike(duel, client):
    match, *players = duel
    for player in players:
        client.force_login(player)
        page = client.get(f"/events/{match.round.event.slug}/seat/").text
        choices = dict(re.findall(r'type="radio" name="choice" value="([^"]+)"[^>]*><span[^>]*>([^<]+)', page))
        assert (choices["2-1"], choices["1-2"]) == ("Zoé wins 2–1", "Malo wins 2–1")


def test_situation_13_a_stale_form_is_refused_and_shows_what_changed(duel, owner, client):
    match, event = duel[0], duel[0].round.event
    enter_result(make_staff(event, Role.SCOREKEEPER), match, Score.of([2, 1]), seen_version=0)
    client.force_login(owner)
    reply = client.post(f"/events/{event.slug}/results/{match.pk}/", {"choice": "0-2", "seen_version": 0})
    assert reply.context["form"].non_field_errors() == ["Not saved: meanwhile, scorekeeper entered “Zoé wins 2–1”."]
    assert [result.wins for result in match.results.all()] == [[2, 1]]


def test_situation_13_a_form_opened_before_a_repair_scores_nobody(duel, owner, client):
    match, zoe, _malo = duel
    event = match.round.event
    swap_entries(owner, match.round, entry(event, 2), entry(event, 3), "Asked")
    for user, path in ((owner, f"results/{match.pk}"), (zoe, f"seat/{match.pk}/report")):
        client.force_login(user)
        reply = client.post(f"/events/{event.slug}/{path}/", {"choice": "2-0", "seen_version": 0}, follow=True)
        assert "Not saved" in reply.text
    assert Result.objects.count() == 0


@pytest.mark.parametrize("score", [Score.of([2, 2]), Score.of([3, 0]), Score.of([2]), Score.of([1, 0], 10)])
def test_an_impossible_score_is_refused(duel, owner, score):
    with refused("bad_score"):
        enter_result(owner, duel[0], score)


def test_situation_18_each_table_has_its_clock_through_a_pause(duel, owner):
    match, round_, start = duel[0], duel[0].round, timezone.now()

    def minutes_in(minutes):
        return patch("django.utils.timezone.now", return_value=start + timedelta(minutes=minutes))

    def clocks():
        return [str(clock_of(round_, at(round_, table).extension)) for table in (1, 2)]

    with minutes_in(0):
        start_clock(owner, round_)
    with minutes_in(20):
        extend_match(make_staff(round_.event, Role.JUDGE), match, 7, "Deck check")
        pause_clock(owner, round_)
    with minutes_in(30):
        assert clocks() == ["37:00", "30:00"]
        start_clock(owner, round_)
    with minutes_in(62):
        assert clocks() == ["5:00", "+2:00"]
        set_clock(owner, round_, 10)
    with minutes_in(63):
        assert clocks() == ["16:00", "9:00"]
    assert logged(round_.event, "clock.extended") == ("+0 min", "+7 min", "Deck check")
    with refused("bad_time"):
        set_clock(owner, round_, -1)


def test_the_log_says_who_when_before_and_after(duel, owner):
    match, event = duel[0], duel[0].round.event
    keeper, start = make_staff(event, Role.SCOREKEEPER), timezone.now()
    enter_result(owner, match, Score.of([2, 0]))
    enter_result(keeper, match, Score.of([1, 1], 1))
    clear_result(keeper, match)
    drop_entry(duel[1], entry(event, 1))
    changes = event.log.filter(at__range=(start, timezone.now())).reverse()
    assert [
        (each.actor_name, each.change, *map(with_scores_worded, (each.before, each.after))) for each in changes
    ] == [
        ("Owner", "result.entered", None, "Zoé wins 2–0"),
        ("scorekeeper", "result.corrected", "Zoé wins 2–0", "Draw 1–1–1"),
        ("scorekeeper", "result.cleared", "Draw 1–1–1", None),
        ("Zoé", "entry.dropped", {"status": "active"}, {"status": "dropped"}),
    ]


def test_pairing_and_publishing_4096_players_takes_no_more_queries_than_64(owner, settings):
    settings.MAIL_SERVER = "smtp://mail.example.org"

    def statements(size):
        event = make_event(owner, walk_ins=size)
        event.players.update(email="player@example.org")
        with CaptureQueriesContext(connection) as queries:
            publish_round(owner, pair_round(owner, event))
        heads = [re.sub(r"\d+", "", query["sql"][:45]) for query in queries]
        if size > MANY_ROWS and connection.vendor == "postgresql":
            heads.remove(next(head for head in heads if head.startswith("ANALYZE")))
        # A bulk insert's batches follow one another.
        single = [head for head, last in zip(heads, ["", *heads], strict=False) if head != last or "INSERT" not in head]
        return len(single), len(heads) - len(single)

    (small, _), (large, batches) = statements(64), statements(4096)
    assert large == small
    assert batches < 100


def test_the_149_player_event_replays_to_its_published_standings_page(owner, client, shared):
    content = next(shared.glob("data/magic/events/*-149p-*.json")).read_bytes()
    real = read_event(content)
    event = make_event(owner, walk_ins=149, rounds=real.rounds, cut=0)
    number = {each.name: each.number for each in event.entries.all()}
    for index in range(1, real.rounds + 1):
        played = [match for match in real.played if match.round == index]
        for leaver in event.entries.active().exclude(name__in=[name for match in played for name in match.entries]):
            drop_entry(owner, leaver)
        round_ = draft_of(event, *([number[name] for name in match.entries] for match in played))
        publish_round(owner, round_)
        for match, result in zip(round_.matches.order_by("id"), played, strict=True):
            if match.table:
                enter_result(owner, match, Score.of(result.wins, result.draws))
    pages = "".join(client.get(f"/events/{event.slug}/standings/", {"page": page}).text for page in (1, 2))
    rows = re.findall(r">(P\d{3})<.*?<strong>(\d+)</strong>(.*?)</tr>", pages, re.S)
    shown = [(name, int(points), *map(float, re.findall(r"\d+\.\d\d", rest))) for name, points, rest in rows]
    published = {row["player"]: row for row in json.loads(content)["published"]}
    assert sorted(row[0] for row in shown) == sorted(published)
    for (name, *figures), in_that_place in zip(shown, published.values(), strict=True):
        # Players level on everything may stand in either order.
        for row in (published[name], in_that_place):
            assert figures == pytest.approx(
                [row["points"], *(100 * row[key] for key in ("omw", "gw", "ogw"))], abs=0.0051
            )
