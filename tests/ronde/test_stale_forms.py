"""A form or an API write names the version that it showed, and is refused once that has changed."""

import pytest
from django.urls import reverse

from decklists.actions.formats import create_house_format
from tests.support.api import Api, failure
from tests.support.browser import form_on
from tests.support.decks import MAGIC
from tests.support.factories import make_event, make_user
from tournaments.actions.events import create_event
from tournaments.actions.leagues import save_league
from tournaments.actions.registration import register


@pytest.fixture
def event(owner, client):
    client.force_login(owner)
    return make_event(owner, walk_ins=2, time_zone="Europe/Paris", description="Two\nlines", entry_fee=5)


@pytest.fixture
def names(owner, event):
    shop = event.organisation
    return {
        "event": f"events/{event.slug}",
        "shop": f"organisations/{shop.slug}",
        "league": save_league(owner, shop, None, events=[event], name="Cup", place_points=[3, 1]).slug,
        "house": create_house_format(owner, shop, MAGIC, "modern", "Budget").pk,
        "player": event.players.first().pk,
    }


@pytest.mark.parametrize(
    ("path", "theirs", "mine", "said"),
    [
        ("{event}/settings/", {"venue": "Cellar"}, {"name": "Mine"}, "“Venue” is now “Cellar”"),
        ("{event}/settings/", {"starts_at": "2031-05-04T19:00"}, {"level": "competitive"}, "4 May 2031, 19:00"),
        ("{event}/settings/", {"lists_public_after": "on"}, {"venue": "Attic"}, "is now “Yes”"),
        ("{event}/settings/registration/", {"capacity": "16"}, {"check_in_minutes": "45"}, "“Places” is now “16”"),
        ("{event}/settings/hall/", {"table_ranges": "1-8"}, {"form": "hall"}, "is now “1-8”"),
        ("{event}/settings/remote/", {"mode": "table"}, {"match_minutes": "40"}, "is now “On Ronde"),
        ("{event}/desk/1/", {"club": "North"}, {"awarded_byes": "1"}, "“Club” is now “North”"),
        ("{shop}/settings/", {"time_zone": "Asia/Tokyo"}, {"name": "Mine"}, "is now “Asia/Tokyo”"),
        ("{shop}/series/{league}/edit/", {"place_points": "5, 2"}, {"name": "Mine"}, "is now “5, 2”"),
    ],
)
def test_a_page_left_open_says_what_changed_and_then_saves_both_peoples_changes(
    client, names, path, theirs, mine, said
):
    path, button = f"/{path.format(**names)}", {"form": "hall"}
    shown = form_on(client.get(path), "seen_version") | button
    assert client.post(path, shown | theirs).status_code == 302
    assert client.post(path, shown | theirs).status_code == 302, "The same form, sent twice, is not stale."

    refused = client.post(path, shown | mine)
    assert said in refused.text
    assert refused.text.count(" is now ") == 1
    assert client.post(path, form_on(refused, "seen_version") | button).status_code == 302

    saved = form_on(client.get(path), "seen_version") | {"form": ["hall"]}
    assert {name: saved[name][0] for name in theirs | mine} == theirs | mine


def test_an_event_that_joined_a_league_meanwhile_stays_in_it(client, owner, event, names):
    path = "/{shop}/series/{league}/edit/".format(**names)
    shown, league = form_on(client.get(path), "seen_version"), event.leagues.get()
    create_event(owner, event.organisation, name="Next", game_key="magic", format_key="modern", league=league)
    client.post(path, form_on(client.post(path, shown | {"name": "Mine"}), "seen_version"))
    assert (event.leagues.get().name, league.events.count()) == ("Mine", 2)


def test_a_house_format_chosen_meanwhile_is_not_undone(client, event, names):
    path = f"/events/{event.slug}/settings/format/"
    shown = form_on(client.get(path), "seen_version")
    client.post(path, shown | {"modern": names["house"]})
    assert "“Modern” is now “Budget”" in client.post(path, shown).text
    assert event.house_formats.count() == 1


def test_a_size_changed_meanwhile_is_not_put_back(client, names):
    path = "/{shop}/formats/{house}/edit/".format(**names)
    shown = form_on(client.get(path), "sizes-seen_version") | {"form": "sizes"}
    client.post(path, shown | {"sizes-main_min": 40})
    refused = client.post(path, shown | {"sizes-sideboard_max": 7})
    client.post(path, form_on(refused, "sizes-seen_version") | {"form": "sizes"})
    settings = Api().get("{shop}/formats/{house}/".format(**names))["settings"]
    assert (settings["main_min"], settings["sideboard_max"]) == (40, 7)


def test_the_desk_removes_only_as_many_absentees_as_it_showed(client, owner):
    client.force_login(owner)
    event = make_event(owner, players=[make_user()], check_in="desk")
    shown = form_on(client.get(f"/events/{event.slug}/desk/"), "seen_count")
    register(make_user(), event)
    reply = client.post(reverse("tournaments:remove_absent", args=[event.slug]), shown, follow=True)
    assert "are now 2, not 1" in reply.text
    assert failure(Api(owner)("POST", f"events/{event.slug}/desk/remove-absent/", {"seen_count": 1})) == (409, "stale")
    assert event.entries.active().count() == 2


def test_an_account_linked_meanwhile_is_not_replaced(client, event):
    right, wrong, player = make_user(), make_user(), event.players.first()
    shown = form_on(client.get(f"/events/{event.slug}/desk/{player.entry.number}/"), "seen_account")
    for account in (right, wrong):
        client.post(reverse("tournaments:relink", args=[event.slug, player.pk]), shown | {"email": account.email})
    assert event.players.first().user == right


@pytest.mark.parametrize(
    ("method", "path", "first", "second"),
    [
        ("PATCH", "{event}/", {"starts_at": "2031-05-04T19:00+02:00", "entry_fee": "7"}, {"venue": "Attic"}),
        ("PATCH", "{event}/hall/", {"table_ranges": "1-8"}, {"table_ranges": "1-9"}),
        ("PATCH", "{event}/remote/", {"spectators": True}, {"spectator_delay": 5}),
        ("PATCH", "{event}/entries/1/", {"club": "North"}, {"name": "Zoé"}),
        ("PATCH", "{event}/players/{player}/", {"email": "a@example.org"}, {"name": "Zoé"}),
        ("PUT", "{shop}/", {"name": "One"}, {"name": "Two"}),
        ("PATCH", "{shop}/series/{league}/", {"best_events": 2}, {"events": []}),
    ],
)
def test_the_api_refuses_a_stale_version_and_asks_for_none(owner, names, method, path, first, second):
    api, path = Api(owner), path.format(**names)
    read = api(method, path, first).json()["version"]
    latest = api(method, path, second | {"seen_version": read}).json()["version"]
    refused = api(method, path, first | {"seen_version": read})
    assert failure(refused) == (409, "stale")
    assert f": {next(iter(second))}." in refused.json()["error"]["message"]
    assert api(method, path, first | {"seen_version": latest}).status_code == 200


def test_the_api_refuses_a_stale_choice_of_format(owner, names):
    api, path = Api(owner), "{event}/formats/modern/".format(**names)
    seen = {"seen_version": api.get(path)["version"]}
    assert api("PUT", path, {"house": names["house"]} | seen).json()["house"] == names["house"]
    assert failure(api("PUT", path, {"house": None} | seen)) == (409, "stale")
