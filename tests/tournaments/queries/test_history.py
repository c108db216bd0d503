"""A person's totals, decks and head-to-head, and what a long season costs in queries."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from decklists.actions.lists import submit_list
from tests.support.api import Api
from tests.support.decks import LEGAL
from tests.support.directory import fill_season, next_event, walk_in
from tests.support.factories import finish_round, make_event, make_user, owner_of, play_round
from tests.support.floor import round_of
from tournaments.actions.events import finish_event
from tournaments.actions.registration import register
from tournaments.models import Event

pytestmark = pytest.mark.django_db


def test_totals_decks_and_opponents_add_up(client):
    ada = make_user("Ada")
    first = make_event(players=[ada], walk_ins=2, rounds=2, cut=0)
    owner = owner_of(first)
    submit_list(ada, ada.players.get(), LEGAL, name="Burn")
    finish_round(round_of(first, (1, 2), (3,)))
    finish_round(round_of(first, (2, 3), (1,)))
    finish_event(owner, first)
    for details in ({}, {"game": "riftbound", "format_key": "standard"}):
        event = next_event(first, rounds=1, cut=0, **details)
        walk_in(event, "P001")
        player = register(ada, event).players.get()
        if not details:
            submit_list(ada, player, LEGAL, name="burn")
        play_round(event)
        finish_event(owner, event)
    elsewhere = next_event(first, name="Last season")
    register(ada, elsewhere)
    Event.objects.filter(pk=elsewhere.pk).update(status="finished", imported_from="sheet")
    elsewhere.placings.create(entry=elsewhere.entries.get(), rank=3, points=6, wins=2, losses=1)

    api = Api(ada)
    totals = [
        (each["game"], each["events"], each["imported"], *each["record"].values(), each["win_rate"])
        for each in api.get("me/history/totals/")["results"]
    ]
    assert totals == [("magic", 3, 1, 3, 2, 0, 60.0), ("riftbound", 1, 0, 0, 1, 0, None)]
    (opponent,), (deck,) = (api.get(f"me/history/{part}/")["results"] for part in ("opponents", "decks"))
    assert (opponent["name"], *opponent["record"].values()) == ("P001", 1, 2, 0)
    assert (deck["name"], deck["events"], *deck["record"].values()) == ("burn", 2, 1, 1, 0)
    assert [each["rank"] for each in api.get("me/history/")["results"] if each["is_imported"]] == [3]
    client.force_login(ada)
    page = client.get("/profile/history/").text
    assert (page.count("Matches won"), page.count(">Imported<")) == (1, 1)


@pytest.mark.once
def test_ten_times_the_season_takes_as_many_queries(client):
    counts = []
    for events, players in ((1, 20), (50, 500), (500, 5000)):
        shop, regular = fill_season(events, players)
        base, own = f"/organisations/{shop.slug}/players/", regular.profiles.get().pk
        pages = ["", "?order=events&q=a", f"{own}/", "players.csv"]
        visits = [(shop.staff.get().user, base + each) for each in pages]
        visits += [(regular, f"/profile/history/{each}") for each in ("", "opponents/")]
        counts.append([])
        for user, path in visits:
            client.force_login(user)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200
            counts[-1].append(len(queries))
    assert counts[1] == counts[2]
