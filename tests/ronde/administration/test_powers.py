import re
from importlib import import_module

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.test import Client
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from accounts.models import Organisation, User
from judging.actions.floor import call_judge, claim_call
from ronde.administration.actions import hide_event, suspend_account
from tests.support.api import Api, failure
from tests.support.factories import PASSWORD, make_event, make_staff, make_user, owner_of, start_round
from tests.support.online import PATIENCE, session_of
from tournaments.actions.events import update_event

pytestmark = pytest.mark.django_db


@pytest.fixture
def administrator(db):
    return make_user("Camille", is_administrator=True, may_create_organisations=False)


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def creates_organisations(user):
    """By each of the three ways, which must agree."""
    before, client = Organisation.objects.count(), browser_of(user)
    client.post("/organisations/new/", {"name": "Mine"})
    Api(user)("POST", "organisations/", {"name": "Mine"})
    user.membership_set.all().delete()
    client.post("/events/new/", {"name": "Mine"})
    return {0: False, 3: True}[Organisation.objects.count() - before]


def test_somebody_who_signs_up_cannot_publish_and_is_told_whom_to_ask(client, administrator):
    client.post("/accounts/signup/", {"name": "Sam", "email": "sam@example.org", "password1": PASSWORD})
    assert not creates_organisations(User.objects.get(name="Sam"))
    assert creates_organisations(administrator)
    assert "New event" not in client.get("/").text
    assert "administrator: Camille" in client.get("/events/new/").text


def test_the_administrator_allows_one_account_or_anyone(administrator):
    sam, other = (make_user(may_create_organisations=False) for _ in range(2))
    desk = browser_of(administrator)
    desk.post(f"/administration/accounts/{sam.pk}/allow/")
    assert [creates_organisations(sam), creates_organisations(other)] == [True, False]
    Api(administrator)("PATCH", f"administration/accounts/{sam.pk}/", {"may_create_organisations": False})
    assert not creates_organisations(sam)
    desk.post("/administration/", {"organisers": "anyone"})
    assert creates_organisations(other)


def test_an_upgrade_lets_owners_go_on_and_finds_their_time_zone():
    player = make_user()
    event = make_event(players=[player], time_zone="Europe/Paris")
    User.objects.update(may_create_organisations=False)
    Organisation.objects.update(time_zone="")
    import_module("accounts.migrations.0005_owners_keep_organising").keep_what_owners_had(apps, None)
    assert list(User.objects.filter(may_create_organisations=True)) == [owner_of(event)]
    assert Organisation.objects.get().time_zone == "Europe/Paris"


def test_a_hidden_event_opens_only_to_its_own_people(client, administrator):
    player = make_user()
    event = make_event(players=[player], name="Cheap Pills")
    browser_of(administrator).post(f"/administration/events/{event.slug}/hide/")

    assert not any("Cheap Pills" in client.get(path).text for path in ("/", event.organisation.get_absolute_url()))
    assert Api().get("events/")["count"] == 0
    for path in (event.get_absolute_url(), f"/events/{event.slug}/players/", f"/api/v1/events/{event.slug}/"):
        assert client.get(path).status_code == 404
    assert client.get(event.join_path).status_code == 404
    assert failure(Api(make_user())("POST", f"events/{event.slug}/me/")) == (404, "not_found")
    for user in (player, owner_of(event), administrator):
        assert "has hidden this event" in browser_of(user).get(event.get_absolute_url()).text
    with pytest.raises(ValidationError, match="cannot be listed"):
        update_event(owner_of(event), event, is_listed=True)


@pytest.mark.parametrize("was_listed", [True, False])
def test_an_event_shown_again_is_listed_as_it_was(administrator, was_listed):
    event = make_event(is_listed=was_listed)
    for hidden in (True, True, False):
        hide_event(administrator, event, hidden=hidden)
    assert Api().get(f"events/{event.slug}/")["is_listed"] == was_listed


def test_suspending_ends_sessions_and_tokens_for_good(client, administrator):
    sam, desk = make_user(), browser_of(administrator)
    phone, program = browser_of(sam), Api(sam)
    desk.post(f"/administration/accounts/{sam.pk}/suspend/")
    client.post("/accounts/login/", {"login": sam.email, "password": PASSWORD})
    assert client.get("/profile/").status_code == 302
    desk.post(f"/administration/accounts/{sam.pk}/suspend/", {"undo": ""})
    assert phone.get("/profile/").status_code == 302
    assert failure(program("GET", "me/")) == (401, "bad_token")
    client.post("/accounts/login/", {"login": sam.email, "password": PASSWORD})
    assert client.get("/profile/").status_code == 200


def test_suspending_closes_the_accounts_sockets(site_url, administrator):
    sam = make_user()
    address = f"{site_url.replace('http', 'ws', 1)}/sockets/events/{make_event(players=[sam]).slug}/"
    cookie = {"Cookie": f"sessionid={session_of(sam)}"}
    with connect(address, origin=site_url, additional_headers=cookie, proxy=None) as socket:
        suspend_account(administrator, sam, suspended=True)
        with pytest.raises(ConnectionClosed):
            [socket.recv(PATIENCE) for _message in range(10)]


def test_a_suspended_judges_call_goes_back_to_the_floor(administrator):
    event = make_event(players=[ada := make_user()], walk_ins=1)
    call = call_judge(ada, start_round(event).matches.get(), "Help")
    claim_call(judge := make_staff(event, "judge"), call)
    suspend_account(administrator, judge, suspended=True)
    assert event.calls.get().judge is None


def test_an_administrator_cannot_lock_themselves_out(administrator):
    reply = Api(administrator)("PATCH", f"administration/accounts/{administrator.pk}/", {"is_suspended": True})
    assert failure(reply) == (409, "own_account")


def test_a_password_link_is_shown_once_and_works_once(client, administrator):
    sam, desk = make_user(), browser_of(administrator)
    link = desk.post(f"/administration/accounts/{sam.pk}/password-link/", follow=True).context["secret"]
    assert link not in desk.get("/administration/accounts/").text
    client.post(client.get(link).url, {"password1": "a-brand-new-password", "password2": "a-brand-new-password"})
    assert User.objects.get(pk=sam.pk).check_password("a-brand-new-password")
    assert "no longer works" in Client().get(link, follow=True).text


def test_a_token_alone_gets_no_password_link(administrator):
    reply = Api(administrator)("POST", f"administration/accounts/{make_user().pk}/password-link/")
    assert failure(reply) == (403, "wrong_password")


def test_each_page_of_administration_is_marked_in_its_menu(administrator):
    desk = browser_of(administrator)
    paths = set(re.findall(r'href="(/administration/[^"]*)"', desk.get("/administration/").text))
    assert len(paths) == 9
    for path in paths:
        menu = desk.get(path).text.partition('id="staff-menu"')[2].partition("</nav>")[0]
        assert re.findall(r'href="([^"]*)" aria-current', menu) == [path]
