import re

import pytest
from django.test import Client
from django.urls import reverse

from accounts.models import User
from notifications.models import OutboxMessage
from tests.support.factories import PASSWORD, make_event, make_user, owner_of, play_round
from tournaments.actions.entries import update_player
from tournaments.actions.events import renew_join_code, update_event
from tournaments.actions.guests import mail_private_links, relink_player, revoke_private_link
from tournaments.actions.registration import add_walk_ins, register
from tournaments.links import link_path
from web import throttle

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    return make_event(walk_ins=2)


@pytest.fixture
def player(event):
    return event.players.get(name="P001")


@pytest.fixture
def still_clock(monkeypatch):
    monkeypatch.setattr(throttle, "time", lambda: 0)


def plays(client, event):
    """The name of the entry whose seat this browser sees."""
    page = client.get(reverse("tournaments:seat", args=[event.slug]))
    return re.search(r'<h2 class="eyebrow">([^<]+)', page.text)[1] if page.status_code == 200 else None


def test_a_phone_joins_by_name_alone(client, event):
    typed = f" {event.join_code[:4].lower()}-{event.join_code[4:]} "
    assert client.get(reverse("tournaments:enter_code"), {"code": typed}).url == event.join_path
    client.post(event.join_path, {"name": "Zoé"})
    assert plays(client, event) == "Zoé"
    client.post(event.join_path, {"name": "Zoé again"})
    assert event.entries.count() == 3
    assert event.join_code not in client.get(event.get_absolute_url()).text


@pytest.mark.parametrize(
    ("site", "said"),
    [
        *((site, ["--host"]) for site in ("http://127.0.0.1:8000", "http://localhost", "http://[::1]:8000")),
        *((site, ["Wi-Fi"]) for site in ("http://192.168.1.5:8000", "http://shop.local")),
        ("https://localhost.example.org", []),
    ],
)
def test_the_poster_says_what_a_phone_needs_to_open_it(client, event, settings, site, said):
    settings.PUBLIC_URL = site
    client.force_login(owner_of(event))
    page = client.get(reverse("tournaments:poster", args=[event.slug])).text
    assert [words for words in ("--host", "Wi-Fi") if words in page] == said


def test_a_namesake_is_asked_before_joining(client, event):
    register(make_user("Ana"), event)
    assert "already registered with an account" in client.post(event.join_path, {"name": "ana"}).text
    assert "already on the list?" in client.post(event.join_path, {"name": "p001"}).text
    client.post(event.join_path, {"name": "p001", "namesake": ""})
    assert plays(client, event) == "p001 (2)"


def test_an_old_code_or_an_event_without_guests_makes_no_guest(client, event):
    old = event.join_path
    renew_join_code(owner_of(event), event)
    assert client.post(old, {"name": "Zoé"}).status_code == 404
    update_event(owner_of(event), event, allows_guests=False)
    assert client.post(event.join_path, {"name": "Zoé"}).url == f"{reverse('account_login')}?next={event.join_path}"
    assert not User.objects.filter(email=None).exists()


@pytest.mark.usefixtures("still_clock")
def test_wrong_codes_and_new_guests_are_throttled_by_address(event, monkeypatch):
    monkeypatch.setattr("tournaments.views.guests.NEW_GUESTS", throttle.Throttle("new-guests", 2, 60))
    assert [Client().post(event.join_path, {"name": name}).status_code for name in "ABC"] == [302, 302, 429]
    assert [Client().get("/join/WRONG/").status_code for _try in range(31)] == [404] * 30 + [429]
    assert Client(REMOTE_ADDR="192.0.2.7").post(event.join_path, {"name": "D"}).status_code == 302


def test_a_mail_scanner_uses_nothing_up_and_two_devices_share_a_link(event, player):
    scanner, phone, laptop = Client(), Client(), Client()
    assert scanner.get(link_path(player)).status_code == 200
    assert (plays(scanner, event), User.objects.filter(email=None).count()) == (None, 0)
    for device in (phone, laptop):
        device.post(link_path(player))
    assert [plays(phone, event), plays(laptop, event)] == ["P001", "P001"]


def test_a_link_asks_somebody_who_is_signed_in(client, event, player):
    client.force_login(ana := make_user("Ana"))
    link = link_path(player)
    assert "You are signed in as Ana" in client.get(link).text
    client.post(link)
    assert (plays(client, event), client.session["_auth_user_id"]) == (None, str(ana.pk))
    client.post(link, {"as": "self"})
    assert event.players.get(user=ana) == player
    assert Client().post(link).status_code == 404
    assert Client().post(link_path(event.players.get(user=ana))).status_code == 404


def test_revoking_ends_the_link_and_its_phones(client, event, player):
    client.post(old := link_path(player))
    revoke_private_link(owner_of(event), player)
    assert (plays(client, event), client.post(old).status_code) == (None, 404)
    client.post(link_path(player), {"as": "self"})
    assert plays(client, event) == "P001"
    forged = link_path(player).replace(f"/{player.pk}-", f"/{event.players.get(name='P002').pk}-")
    assert Client().post(forged).status_code == 404


def test_a_link_never_opens_a_guests_other_events(event, player):
    other, phone, early, late = make_event(), Client(), Client(), Client()
    early.post(link_path(player))
    phone.post(link_path(player))
    phone.post(other.join_path)
    late.post(link_path(player))
    assert [plays(device, other) for device in (phone, early, late)] == ["P001", None, None]


def test_links_go_by_mail_to_those_who_have_not_opened_theirs(client, event, settings):
    settings.MAIL_SERVER = "smtp://localhost"
    first, second = event.players.all()
    for each in (first, second):
        update_player(owner_of(event), each, email=f"{each.name}@example.org")
    client.post(link_path(first))
    assert mail_private_links(owner_of(event), event) == 1
    mail = OutboxMessage.objects.get().payload
    assert (mail["to"], link_path(second) in mail["body"]) == ("p002@example.org", True)
    assert "example.org" not in str(list(event.log.values()))


@pytest.mark.parametrize("has_account", [False, True])
def test_a_guest_takes_an_account_and_keeps_their_entries(client, event, has_account):
    client.post(event.join_path, {"name": "Zoé"})
    client.post(reverse("tournaments:take_account"))
    if has_account:
        email = make_user("Zoé Martin").email
        client.post(reverse("account_login"), {"login": email, "password": PASSWORD})
    else:
        email = "zoe@example.org"
        client.post(reverse("account_signup"), {"name": "Zoé Martin", "email": email, "password1": PASSWORD})
    assert (event.players.get(name="Zoé").user.email, plays(client, event)) == (email, "Zoé")


def test_a_guest_who_thinks_again_is_not_locked_out(client, event):
    client.post(event.join_path, {"name": "Zoé"})
    assert "Continue as Zoé" in client.post(reverse("tournaments:take_account"), follow=True).text
    client.post(reverse("tournaments:stay_guest"))
    assert plays(client, event) == "Zoé"


def test_situation_23_the_wrong_account_is_relinked_in_one_step(client):
    wrong, right = make_user("Ana"), make_user("Ana")
    event = make_event(players=[wrong], walk_ins=3)
    play_round(event)
    player = event.players.get(user=wrong)
    client.force_login(owner_of(event))
    relink = reverse("tournaments:relink", args=[event.slug, player.pk])
    assert "No account has this email" in client.post(relink, {"email": "who@example.org"}, follow=True).text
    client.post(relink, {"email": right.email.upper()})
    assert (event.players.get(user=right), wrong.players.count()) == (player, 0)
    client.force_login(right)
    line = client.get(reverse("tournaments:history")).context["lines"][0]
    assert (line.player.event, line.record.wins, line.field) == (event, 1, 4)


def test_situation_23_somebody_entered_twice_becomes_one_entry():
    event = make_event()
    (walk_in,) = add_walk_ins(owner_of(event), event, ["Zoé Martin"])
    own = register(zoe := make_user("zoe martin"), event)
    assert own.label == "zoe martin (2)"
    relink_player(owner_of(event), walk_in.players.get(), zoe)
    assert list(event.entries.values_list("status", "players__user")) == [("active", zoe.pk), ("withdrawn", None)]
