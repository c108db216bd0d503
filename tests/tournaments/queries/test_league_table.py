from decimal import Decimal

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from accounts.actions.organisations import create_organisation
from engine.imported import read_standings
from tests.support.api import Api
from tournaments.actions.directory import add_profile, identify_player, merge_profiles, undo_merge
from tournaments.actions.imported import import_standings
from tournaments.actions.leagues import adjust_league_points, save_league, take_back_league_adjustment, weigh_event
from tournaments.exports import league_rows
from tournaments.models import Entry, Event, Placing, Player, Profile
from tournaments.queries.leagues import league_table

pytestmark = pytest.mark.django_db


@pytest.fixture
def league(owner):
    shop = create_organisation(owner, "The Shop")
    league = save_league(owner, shop, None, name="Winter", events=[])
    for name, rows in (("One", "1,Ana,20\n2,Bo,6\n3,Cy,3\n4,Di,0"), ("Two", "1,Cy,6\n2,Bo,3\n3,Di,1.5")):
        standings = read_standings(f"Rank,Name,Points\n{rows}")
        import_standings(owner, shop, standings, name=name, game_key="other", league=league)
    return league


def totals(league):
    return [(line.rank, line.name, line.total) for line in league_table(league).lines]


def test_weights_and_adjustments_change_the_table_at_once(owner, league):
    assert totals(league) == [(1, "Ana", 20), (2, "Bo", 9), (2, "Cy", 9), (4, "Di", 1.5)]
    weigh_event(owner, league, league.events.get(name="Two"), Decimal("1.5"))
    made = adjust_league_points(owner, league, Profile.objects.get(name="Ana"), -9, "Late")
    assert totals(league) == [(1, "Cy", 12), (2, "Ana", 11), (3, "Bo", 10.5), (4, "Di", 2.25)]
    take_back_league_adjustment(owner, made)
    weigh_event(owner, league, league.events.get(name="Two"), Decimal(1))
    assert totals(league) == [(1, "Ana", 20), (2, "Bo", 9), (2, "Cy", 9), (4, "Di", 1.5)]


def test_an_adjustment_follows_a_players_last_result_or_says_that_it_does_not_count(owner, league, client):
    ana, known = Player.objects.get(name="Ana"), add_profile(owner, league.organisation, "Ana Ruiz")
    adjust_league_points(owner, league, ana.profile, -9, "Late")
    identify_player(owner, ana, known)
    assert totals(league)[0] == (1, "Ana", 11)

    other = add_profile(owner, league.organisation, "A. R.")
    adjust_league_points(owner, league, other, 100, "Has not played yet")
    merge_profiles(owner, known, other)
    adjust_league_points(owner, league, other, 2, "Helped")
    undo_merge(owner, known)
    assert totals(league)[0] == (1, "Ana", 13)
    client.force_login(owner)
    page = client.get(reverse("tournaments:league_points", args=[league.organisation.slug, league.slug])).text
    assert (page.count("does not count"), "A. R. has no result" in page) == (1, True)


@pytest.mark.parametrize(
    ("places", "expected"),
    [(1, "tied tied out out"), (2, "in in out out"), (9, "in in in out"), (0, "out out out out")],
)
def test_the_line_skips_those_who_came_too_seldom_and_settles_no_tie(owner, league, places, expected):
    path = f"organisations/{league.organisation.slug}/series/{league.slug}/"
    assert Api(owner)("PATCH", path, {"min_events": 2, "qualifying_places": places}).status_code == 200
    rows = Api().get(f"{path}standings/")["results"]
    assert [(row["rank"], row["name"], row["events_missing"]) for row in rows] == [
        (1, "Bo", 0),
        (1, "Cy", 0),
        (3, "Di", 0),
        (4, "Ana", 1),
    ]
    assert [row["qualification"] for row in rows] == expected.split()
    league.refresh_from_db()
    words = {"in": "Above the line", "tied": "Tied at the line", "out": ""}
    assert [row[-1] for row in league_rows(league)[1:]] == [*map(words.get, expected.split()[:3]), "1 event short"]


def seeded_league(owner, events, players):
    """Each event has ten players, and each player one event."""
    shop = create_organisation(owner, f"Shop of {events}")
    made = Event.objects.bulk_create(
        Event(organisation=shop, slug=f"e{events}-{at}", name=f"E{at}", game_key="other", status="finished")
        for at in range(events)
    )
    people = Profile.objects.bulk_create(Profile(organisation=shop, name=f"P{at}") for at in range(players))
    entries = Entry.objects.bulk_create(
        Entry(event=made[at % events], number=at, name=f"P{at}", folded_name=f"p{at}") for at in range(players)
    )
    Player.objects.bulk_create(
        Player(event=entry.event, entry=entry, name=entry.name, profile=profile)
        for entry, profile in zip(entries, people, strict=True)
    )
    Placing.objects.bulk_create(
        Placing(event=entry.event, entry=entry, rank=1 + at // events, points=at) for at, entry in enumerate(entries)
    )
    return save_league(owner, shop, None, name="Long", events=made)


def test_a_league_takes_as_many_queries_at_ten_times_the_size_even_at_its_first_view(owner, client):
    counts = []
    for events, players in ((50, 500), (500, 5000)):
        league = seeded_league(owner, events, players)
        client.get(league.organisation.get_absolute_url() + "series/")
        with CaptureQueriesContext(connection) as queries:
            assert f"P{players - 1}" in client.get(league.get_absolute_url()).text
        counts.append(len(queries))
    assert counts[0] == counts[1] < 20
