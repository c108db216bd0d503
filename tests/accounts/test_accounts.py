import re
from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import TOTP
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from accounts.actions.organisations import accept_membership, create_organisation, invite_member, remove_member
from accounts.actions.people import create_first_administrator, create_guest, issue_setup_link
from accounts.models import Membership, Role, User
from accounts.permissions import Permission, may, permissions_of
from notifications.outbox import deliver_due
from ronde.cli import main
from tests.support.api import code_now
from tests.support.factories import PASSWORD, make_event, make_staff, make_user
from tournaments.actions.events import accept_event_role, invite_staff, remove_staff
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db


def token_of(link):
    return link.rstrip("/").rsplit("/", 1)[1]


def sign_in(client, user, password=PASSWORD):
    return client.post("/accounts/login/", {"login": user.email, "password": password})


def test_sign_up_keeps_the_name_on_one_line_and_the_language(client):
    fields = {"name": " Zoé\n Martin ", "email": "Zoe@Example.org", "password1": PASSWORD}
    client.post("/accounts/signup/", fields, headers={"Accept-Language": "fr"})
    assert User.objects.values_list("name", "email", "language", "is_administrator").get() == (
        "Zoé Martin",
        "zoe@example.org",
        "fr",
        False,
    )


def test_a_password_is_reset_by_a_mailed_link(client, mailoutbox, settings):
    settings.MAIL_SERVER = "smtp://unused"
    user = make_user()
    client.post("/accounts/password/reset/", {"email": user.email})
    assert deliver_due() == 1
    form = client.get(re.search(r"http\S+/key/\S+", mailoutbox[0].body)[0]).url
    client.post(form, {"password1": "another-long-password", "password2": "another-long-password"})
    assert sign_in(client, user, "another-long-password").url == "/"


def test_guessing_a_password_is_throttled(client):
    user = make_user()
    for _ in range(5):
        sign_in(client, user, "wrong")
    assert "Too many attempts failed" in sign_in(client, user).text


def test_a_second_factor_is_asked_once_it_is_set(client):
    user, secret = make_user(), "JBSWY3DPEHPK3PXP"
    TOTP.activate(user, secret)
    assert sign_in(client, user).url == "/accounts/2fa/authenticate/"
    assert client.get("/profile/").status_code == 302
    sign_in(client, user)
    client.post("/accounts/2fa/authenticate/", {"code": code_now(secret)})
    assert client.get("/profile/").status_code == 200


def test_the_operator_lets_in_somebody_who_lost_their_second_factor(client, monkeypatch, capsys):
    monkeypatch.setattr("ronde.startup.start_django", lambda: None)
    user, other = make_user("Ada"), make_user("Basile")
    for each in (user, other):
        TOTP.activate(each, "JBSWY3DPEHPK3PXP")
    assert main(["second-factor", "remove", "nobody@example.org"]) == 2
    assert "No account has the address nobody@example.org" in capsys.readouterr().err
    assert main(["second-factor", "remove", user.email.upper()]) == 0
    assert sign_in(client, user).url == "/"
    client.logout()
    assert sign_in(client, other).url == "/accounts/2fa/authenticate/"


def test_the_setup_link_works_once_and_only_the_latest():
    details = {"name": "Owner", "email": "owner@example.org", "password": PASSWORD, "organisation": "Shop"}
    replaced, latest = token_of(issue_setup_link()), token_of(issue_setup_link())
    with pytest.raises(ActionRefusedError):
        create_first_administrator(replaced, **details)
    assert create_first_administrator(latest, **details).is_administrator
    with pytest.raises(ActionRefusedError):
        create_first_administrator(latest, **details | {"email": "second@example.org"})
    assert issue_setup_link() is None


def test_an_invitation_gives_its_role_in_every_event_once(owner, mailoutbox):
    event, judge = make_event(owner), make_user()
    token = token_of(invite_member(owner, event.organisation, Role.JUDGE, "judge@example.org"))
    deliver_due()
    assert (mailoutbox[0].to, token in mailoutbox[0].body) == (["judge@example.org"], True)
    assert permissions_of(judge, event) == set()
    accept_membership(judge, token)
    assert (may(judge, Permission.JUDGE, event), may(judge, Permission.RUN_ROUNDS, event)) == (True, False)
    assert permissions_of(judge, make_event()) == set()
    with pytest.raises(ActionRefusedError):
        accept_membership(make_user(), token)


def test_an_invitation_expires_and_is_not_for_guests(owner):
    token = token_of(invite_member(owner, create_organisation(owner, "Shop"), Role.JUDGE))
    with pytest.raises(PermissionDenied):
        accept_membership(create_guest("Guest"), token)
    Membership.objects.update(created_at=timezone.now() - timedelta(days=15))
    with pytest.raises(ActionRefusedError):
        accept_membership(make_user(), token)


def test_an_event_role_holds_in_that_event_until_it_is_removed(owner):
    event, keeper = make_event(owner), make_user()
    grant = accept_event_role(keeper, token_of(invite_staff(owner, event, Role.SCOREKEEPER)))
    assert (may(keeper, Permission.RUN_ROUNDS, event), permissions_of(keeper, event.organisation)) == (True, set())
    remove_staff(owner, grant)
    assert permissions_of(keeper, event) == set()


def test_nobody_gives_more_than_they_hold(owner):
    event, organiser = make_event(owner), make_user()
    event.organisation.staff.create(user=organiser, role=Role.ORGANISER)
    with pytest.raises(PermissionDenied):
        invite_member(organiser, event.organisation, Role.OWNER)
    with pytest.raises(PermissionDenied):
        remove_member(organiser, event.organisation.staff.get(user=owner))
    with pytest.raises(PermissionDenied):
        invite_staff(make_staff(event, Role.HEAD_JUDGE), event, Role.JUDGE)


def test_the_last_owner_stays(owner):
    shop = create_organisation(owner, "Shop")
    invite_member(owner, shop, Role.OWNER)
    with pytest.raises(ActionRefusedError, match="at least one owner"):
        remove_member(owner, shop.staff.get(user=owner))
