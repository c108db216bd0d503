"""Staff who play in an event learn no more of its lists than its other players."""

import gzip
import re
from unittest.mock import patch

import pytest
import segno
from django.test import Client
from django.urls import reverse

from accounts.models import Role
from decklists.actions.lists import submit_list
from online import history
from online.actions.check_in import open_replay
from tests.support.api import ENDPOINTS, Api, address
from tests.support.decks import LEGAL, make_list_event
from tests.support.event_file import bring_in
from tests.support.factories import make_user, owner_of, play_round
from tests.support.floor import refused
from tests.support.leaks import text_of
from tests.support.online import act, begin, keep_hands, make_remote_event, next_game, users_of
from tests.support.routes import page_routes
from tournaments.actions.drops import drop_entry
from tournaments.actions.files import export_event
from tournaments.actions.guests import relink_player
from tournaments.actions.stages import make_cut

pytestmark = pytest.mark.django_db


def routes_that_show(secret, world, user):
    client, api, found = Client(), Api(user, ["lists", "judging", "organise"]), set()
    client.force_login(user)
    for route in page_routes():
        if "GET" in route.methods and "event" in route.parameters:
            found |= {route.name} if secret in text_of(client.get(world.address(route, world.shop.running))) else set()
    names = world.shop.ids | world.site_ids | {"event": world.shop.running.slug}
    for name, endpoint in ENDPOINTS.items():
        if endpoint.method == "GET" and ("decklists/" in endpoint.route or "deck-checks/" in endpoint.route):
            found |= {name} if secret in text_of(api("GET", address(endpoint, names))) else set()
    return found


def test_no_page_or_endpoint_shows_an_owner_who_plays_another_list(world):
    owner, event, secret = world.users["owner"], world.shop.running, world.shop.secret("listplayer")
    assert {"decklists:list", "decklists:enter", "judging:deck_check", "list_decklists"} <= routes_that_show(
        secret, world, owner
    )
    relink_player(owner, event.players.get(entry__number=4), owner)
    assert routes_that_show(secret, world, owner) == set()
    with refused("staff_playing"):
        export_event(owner, event)


def test_they_see_what_they_entered_and_everything_once_they_cannot_come_back(client, owner):
    event = make_list_event(owner, zoe := make_user(), owner=owner, walk_ins=1, rounds=1, cut=2)
    hers = submit_list(zoe, event.players.get(user=zoe), LEGAL).get_absolute_url()
    typed = submit_list(owner, event.players.get(user=None), LEGAL).get_absolute_url()
    client.force_login(owner)
    assert [client.get(path).status_code for path in (hers, typed)] == [404, 200]
    play_round(event)
    drop_entry(owner, event.entries.get(players__user=owner))
    assert client.get(hers).status_code == 404
    make_cut(owner, event)
    assert client.get(hers).status_code == 200


@pytest.mark.parametrize("way", ["entry", "links", "api"])
def test_a_private_link_that_they_hand_out_never_shows_them_the_guests_list(client, owner, way):
    event = make_list_event(owner, owner=owner, walk_ins=1)
    guest, mine = event.players.get(user=None), f"/events/{event.slug}/my-list/"
    submit_list(owner, guest, "60 Mountain")
    client.force_login(owner)
    if way == "api":
        shown = Api(owner)("POST", f"events/{event.slug}/players/{guest.pk}/link/").text
    else:
        with patch("segno.make_qr", wraps=segno.make_qr) as drawn:
            client.get(reverse(f"tournaments:{way}", args=[event.slug, guest.entry.number][: 1 + (way == "entry")]))
        shown = str(drawn.call_args_list)
    (link,) = set(re.findall(r"/me/[\w-]+/", shown))
    early, phone, late = Client(), Client(), Client()
    early.post(link)
    phone.post(link)
    phone.post(mine, {"text": LEGAL})
    assert "does not open your list" in late.post(link, follow=True).text
    assert Client().post(link.rpartition("-")[0] + "/").status_code == 404
    assert ["Test Bolt" in each.get(mine).text for each in (early, phone, late)] == [False, True, False]
    assert phone.get(link).url == f"/events/{event.slug}/seat/"


def test_they_judge_other_tables_without_seeing_hidden_cards():
    event = make_remote_event(4)
    own, other = event.rooms.all()
    judge, other = users_of(own)[0], keep_hands(begin(other))
    event.staff.create(user=judge, role=Role.JUDGE)
    with refused("staff_playing"):
        act(judge, other, "inspect")
    act(judge, other, "pause")
    assert not history.latest_state(other.game).inspectors
    other.games.update(finished_at=other.opened_at)
    assert open_replay(judge, other, other.games.get()).role == "spectator"


@pytest.mark.parametrize("finished_games", [0, 1])
def test_an_export_withholds_a_running_game_which_is_dealt_again(finished_games):
    event = make_remote_event()
    room = keep_hands(begin(event.rooms.get()))
    users = users_of(room)
    if finished_games:
        act(users[0], room, "concede")
        next_game(room)
    room.refresh_from_db()
    data = export_event(owner_of(event), event)
    assert history.setup_of(room.game).seed.encode() not in gzip.decompress(data)

    copy = bring_in(data)
    for player, user in zip(copy.players.order_by("name"), sorted(users, key=str), strict=True):
        relink_player(owner_of(copy), player, user)
    (next_game if finished_games else begin)(copy.rooms.get())
    assert [game.finished_at is None for game in copy.rooms.get().games.order_by("number")] == [
        False
    ] * finished_games + [True]
