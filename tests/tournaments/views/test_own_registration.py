"""What a player's own pages say of their registration, and who may register."""

import pytest
from django.test import Client
from django.urls import reverse

from accounts.actions.people import update_profile
from accounts.actions.personal_data import delete_account
from tests.support.api import Api, failure
from tests.support.factories import make_event, make_user, owner_of, play_round, start_round
from tournaments.actions.drops import drop_entry
from tournaments.actions.entries import update_entry
from tournaments.actions.events import finish_event
from tournaments.actions.leagues import save_league
from tournaments.actions.registration import join_as_guest, register
from tournaments.queries.leagues import league_table

pytestmark = pytest.mark.django_db


def test_a_guest_of_one_event_needs_the_code_of_another(client):
    guest, by_page, by_api = join_as_guest(make_event(), "Sam"), make_event(), make_event()
    client.force_login(guest)
    assert client.post(f"/events/{by_page.slug}/register/").url == reverse("tournaments:enter_code")
    assert by_page.entries.count() == 0
    client.post(by_page.join_path)
    assert by_page.players.get().user == guest

    guest.refresh_from_db()
    api, path = Api(guest), f"events/{by_api.slug}/me/"
    for body in ({}, {"code": by_page.join_code}):
        assert failure(api("POST", path, body)) == (409, "code_needed")
    assert api("POST", path, {"code": by_api.join_code}).status_code == 201


def test_a_guest_who_withdrew_registers_again_without_the_code():
    event = make_event()
    drop_entry(guest := join_as_guest(event, "Sam"), event.entries.get())
    assert register(guest, event).is_active


def test_the_waiting_list_is_mentioned_only_where_the_page_updates_itself(client):
    event = make_event(walk_ins=2, capacity=2)
    client.force_login(make_user())
    assert "Join the waiting list" in client.get(event.get_absolute_url()).text
    seat = client.post(f"/events/{event.slug}/register/", follow=True)
    before, _region, live = seat.text.partition('id="seat"')
    assert ("waiting list" in before, "number 1 on the waiting list" in live) == (False, True)
    drop_entry(owner_of(event), event.entries.get(number=1))
    after = client.get(seat.request["PATH_INFO"]).text
    assert ("waiting list" in after, "You are registered." in after) == (False, True)


def test_somebody_who_dropped_is_not_told_that_they_are_registered(client):
    event = make_event(players=[ada := make_user()], walk_ins=3)
    start_round(event)
    drop_entry(ada, event.entries.get(number=1))
    client.force_login(ada)
    page = client.get(event.get_absolute_url()).text
    assert ("You are registered." in page, "no longer in this event" in page) == (False, True)


def test_a_new_name_reaches_the_events_that_have_not_started(client):
    ada = make_user("Ada")
    coming, left, corrected, running = (make_event(players=[ada], walk_ins=1) for _ in range(4))
    register(ada, trio := make_event(team_size=3), teammates=["Bo", "Cy"])
    drop_entry(ada, left.entries.get(number=1))
    update_entry(owner_of(corrected), corrected.entries.get(number=1), name="Ada L.")
    start_round(running)
    client.force_login(ada)
    client.post("/profile/", {"name": "Ada Byron"})
    names = [event.entries.get(number=1).name for event in (coming, left, corrected, running, trio)]
    assert names == ["Ada Byron", "Ada Byron", "Ada L.", "Ada", "Ada Byron & Bo & Cy"]


def test_registering_again_takes_the_name_that_the_page_promises():
    event = make_event(players=[ada := make_user("Ada")])
    update_entry(owner_of(event), event.entries.get(), name="A.")
    drop_entry(ada, event.entries.get())
    update_profile(ada, name="Ada Byron")
    register(ada, event)
    assert (event.entries.get().name, event.players.get().name) == ("Ada Byron", "Ada Byron")


def test_a_deleted_guest_is_offered_to_nobody(client):
    event = make_event(walk_ins=3)
    client.force_login(guest := join_as_guest(event, "Samira"))
    start_round(event)
    client.post(reverse("tournaments:take_account"))
    assert "Continue as Samira" in client.get("/").text
    delete_account(guest)
    assert "Continue as" not in client.get("/").text
    offered = Client().get(event.join_path, follow=True).context["page"]
    assert [player.name for player in offered] == ["P001", "P002", "P003"]


def test_a_league_tells_namesakes_apart():
    event = make_event(players=[make_user("Zoé Martin"), make_user("Zoe Martin")], rounds=1, cut=0)
    play_round(event)
    finish_event(owner_of(event), event)
    league = save_league(owner_of(event), event.organisation, None, events=[event], name="Cup")
    assert [line.name for line in league_table(league).lines] == ["Zoé Martin", "Zoe Martin (2)"]
