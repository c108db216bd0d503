import re
from datetime import timedelta
from html import unescape
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from accounts.actions.organisations import invite_member
from accounts.actions.people import password_link
from accounts.models import Role, User
from notifications.models import OutboxMessage
from notifications.outbox import deliver_due
from ronde import settings as site_settings
from ronde.cli import main
from tests.support.api import Api, failure
from tests.support.factories import PASSWORD, make_event, make_user, owner_of
from tests.support.forms import Person
from tournaments.actions.events import invite_staff
from tournaments.actions.registration import join_as_guest

pytestmark = pytest.mark.django_db

NEW = {"password1": "a-brand-new-password", "password2": "a-brand-new-password"}


@pytest.mark.parametrize("way", ["page", "reset", "api"])
def test_a_new_password_revokes_every_token(client, way):
    sam = make_user()
    program, bystander = Api(sam), Api(make_user())
    if way == "page":
        client.force_login(sam)
        client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW})
    elif way == "reset":
        client.post(client.get(password_link(sam)).url, NEW)
    else:
        Api(sam)("PUT", "me/password/", {"password": PASSWORD, "new_password": NEW["password1"]})
    assert failure(program("GET", "me/")) == (401, "bad_token")
    assert (sam.api_tokens.count(), bystander("GET", "me/").status_code) == (0, 200)


def test_a_stronger_hash_of_the_same_password_revokes_nothing(settings):
    program = Api(sam := make_user())
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher", *settings.PASSWORD_HASHERS]
    assert User.objects.get(pk=sam.pk).check_password(PASSWORD)
    assert User.objects.get(pk=sam.pk).password.startswith("scrypt")
    assert program("GET", "me/").status_code == 200


def test_without_a_mail_server_a_reset_says_whom_to_ask_and_writes_no_link(client):
    make_user("Camille", is_administrator=True)
    address = {"email": make_user().email}
    assert "administrator: Camille" in client.post("/accounts/password/reset/", address).text
    assert failure(Api()("POST", "password-resets/", address)) == (409, "no_mail_server")
    assert not OutboxMessage.objects.exists()


def test_without_a_mail_server_no_invitation_or_private_link_is_printed(settings, capfd):
    settings.EMAIL_BACKEND = site_settings.EMAIL_BACKEND
    event = make_event(walk_ins=1, lists="required")
    event.players.update(email="walker@example.org")
    staff = Person(owner_of(event), event)
    form = staff.form("role", "staff")
    assert "This site sends no email" in form.send(email="judge@example.org")
    invite_member(owner_of(event), event.organisation, Role.JUDGE, "other@example.org")
    assert "Remind" not in staff.read("decklists:staff")
    assert failure(Api(owner_of(event))("POST", f"events/{event.slug}/decklists/remind/")) == (409, "no_mail_server")
    deliver_due()
    assert "http" not in "".join(capfd.readouterr())


def test_without_a_mail_server_an_address_changes_at_once_on_proof(client):
    sam, other = make_user(), make_user()
    client.force_login(sam)
    assert "reauthenticate" in client.post("/accounts/email/", {"email": "thief@example.org"}).url
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert "already uses" in client.post("/accounts/email/", {"email": other.email.upper()}).text
    assert "new@example.org" in client.post("/accounts/email/", {"email": "New@example.org"}, follow=True).text
    Api(sam)("PUT", "me/email/", {"password": PASSWORD, "email": "newer@example.org"})
    client.cookies.clear()
    signs_in = [
        client.post("/accounts/login/", {"login": address, "password": PASSWORD}).status_code == 302
        for address in (sam.email, "new@example.org", "newer@example.org")
    ]
    assert (signs_in, OutboxMessage.objects.exists()) == ([False, False, True], False)


@pytest.mark.parametrize("way", ["page", "api"])
def test_with_a_mail_server_an_unverified_address_stays_until_the_new_one_is_confirmed(client, settings, way):
    settings.MAIL_SERVER = "smtp://unused"
    client.force_login(sam := make_user())
    client.get("/accounts/email/")
    for address in ("typo@example.org", "new@example.org"):
        if way == "page":
            client.post("/accounts/email/", {"email": address, "action_add": ""})
        else:
            Api(sam)("PUT", "me/email/", {"password": PASSWORD, "email": address})
    assert "new@example.org is not confirmed yet" in client.get("/accounts/email/").text
    assert User.objects.get(pk=sam.pk).email == sam.email
    mail = OutboxMessage.objects.get(payload__to="new@example.org").payload
    client.post(re.search(r"http\S+/confirm-email/\S+", mail["body"])[0])
    assert User.objects.get(pk=sam.pk).email == "new@example.org"
    assert [each.email for each in sam.emailaddress_set.all()] == ["new@example.org"]


def test_a_reset_signs_in_and_leads_back_to_the_event(client, settings):
    settings.MAIL_SERVER = "smtp://unused"
    sam, wanted = make_user(), f"/events/{make_event().slug}/register/"
    forgot = unescape(re.search(r'href="([^"]+)">Forgot', client.get(wanted, follow=True).text)[1])
    assert client.post(forgot, {"email": sam.email}).url == "/accounts/password/reset/done/"
    link = re.search(r"http\S+/reset/key/\S+", OutboxMessage.objects.get().payload["body"])[0]
    client.cookies.clear()
    page = client.get(link, follow=True)
    assert f'name="next" value="{wanted}"' in page.text
    done = client.post(page.request["PATH_INFO"], NEW | {"next": wanted}, follow=True)
    assert (done.request["PATH_INFO"], done.context["user"]) == (wanted, sam)


def test_reloading_after_an_invitation_or_a_token_makes_no_second_one(client):
    event = make_event()
    client.force_login(owner := owner_of(event))
    for path, data, rows in [
        (f"/events/{event.slug}/settings/staff/", {"role": "judge"}, event.staff),
        (f"/organisations/{event.organisation.slug}/staff/", {"role": "judge"}, event.organisation.staff),
        ("/profile/tokens/", {"name": "App", "scopes": "play"}, owner.api_tokens),
    ]:
        before = rows.count()
        page = client.post(path, data, follow=True)
        assert page.redirect_chain == [(path, 302)]
        assert page.context["secret"] in page.text
        assert page.context["secret"] not in client.get(path).text
        assert rows.count() == before + 1


@pytest.mark.parametrize("to_event", [True, False])
def test_a_guest_who_opens_an_invitation_takes_an_account_and_comes_back_to_it(client, to_event):
    event = make_event()
    invite, place = (invite_staff, event) if to_event else (invite_member, event.organisation)
    path = invite(owner_of(event), place, Role.JUDGE).partition("8000")[2]
    client.force_login(join_as_guest(event, "Sam"))
    assert "Staff need an account" in client.get(path).text
    sign_up = client.post(
        re.search(r'class="row fill" method="post" action="(.+?)"', client.post(path).text)[1], {"next": path}
    )
    assert client.post(sign_up.url, {"name": "Sam", "email": "sam@example.org", "password1": PASSWORD}).url == path
    client.post(path)
    assert (
        place.staff.get(role=Role.JUDGE).user == event.players.get().user == User.objects.get(email__startswith="sam")
    )


def test_an_old_invitation_reads_as_expired(client):
    event = make_event()
    invite_staff(owner := owner_of(event), event, Role.JUDGE)
    event.staff.update(created_at=timezone.now() - timedelta(days=15))
    client.force_login(owner)
    assert re.findall(r"Invitation (\w+)<", client.get(f"/events/{event.slug}/settings/staff/").text) == ["expired"]
    assert Api(owner).get(f"events/{event.slug}/staff/")["results"][0]["has_expired"]


def test_an_administrator_who_is_locked_out_gets_a_link_from_the_command(client, capsys, monkeypatch):
    monkeypatch.setattr("ronde.startup.start_django", lambda: None)
    administrator = make_user(is_administrator=True)
    assert main(["password-link", "nobody@example.org"]) == 2
    assert main(["password-link", administrator.email.upper()]) == 0
    client.post(client.get(capsys.readouterr().out.strip()).url, NEW)
    assert User.objects.get().check_password(NEW["password1"])


def test_an_upgrade_gives_back_an_address_that_a_change_erased():
    sam = make_user()
    User.objects.filter(pk=sam.pk).update(email="")
    sam.emailaddress_set.create(email="new@example.org")
    import_module("accounts.migrations.0007_restore_erased_address").restore_address(apps, None)
    assert User.objects.get(pk=sam.pk).email == "new@example.org"
