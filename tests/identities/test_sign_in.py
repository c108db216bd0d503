import json

import pytest
from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount, SocialToken
from django.contrib.auth import get_user
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from playwright.sync_api import expect

from accounts.actions.people import password_link, set_second_factor
from accounts.actions.personal_data import delete_account, export_account
from accounts.models import User
from identities.actions import choose_mentions, disconnect
from identities.models import Mention
from notifications.models import Delivery, Topic
from notifications.webhooks import discord_messages, mention
from ronde.backups.restoring import restore_backup
from ronde.backups.writing import write_backup
from tests.support.api import code_now
from tests.support.browser import form_on
from tests.support.factories import PASSWORD, make_event, make_user, start_round
from tests.support.floor import refused
from tests.support.provider import DISCORD_ID, TOKEN
from tournaments.actions.registration import join_as_guest

pytestmark = pytest.mark.django_db


def come_by(provider, client, name="discord", **more):
    leaving = client.post("/accounts/providers/sign-in/", {"provider": name, **more})
    return client.get(provider.way_back(leaving), follow=True)


def sign_up(client, page, **typed):
    return client.post("/accounts/providers/sign-up/", form_on(page, "email") | typed, follow=True)


def connect(provider, user, name="discord"):
    client = Client()
    client.force_login(user)
    asked = client.post("/accounts/providers/connect/", {"provider": name})
    assert asked.url.startswith("/accounts/reauthenticate/")
    leaving = client.post(asked.url, {"password": PASSWORD})
    return client.get(provider.way_back(leaving), follow=True)


def link(user, uid=DISCORD_ID):
    SocialAccount.objects.create(user=user, provider="discord", uid=uid, extra_data={"name": user.name})
    return user


def test_nothing_is_offered_without_keys(client):
    assert "Discord" not in client.get("/accounts/login/").text
    assert client.post("/accounts/providers/sign-in/", {"provider": "discord"}).status_code == 404
    assert client.get("/accounts/google/login/callback/?code=1&state=1").status_code == 404


@pytest.mark.parametrize("name", ["discord", "google"])
def test_a_newcomer_signs_up_then_in_and_no_token_is_kept(provider, client, name):
    page = come_by(provider, client, name, next="/profile/")
    assert TOKEN not in repr([each.get_decoded() for each in Session.objects.all()])
    assert sign_up(client, page).request["PATH_INFO"] == "/profile/"
    user = get_user(client)
    assert (user.name, user.email, user.has_usable_password()) == ("Zoé", "zoe@example.org", False)
    assert EmailAddress.objects.get().verified
    come_by(provider, other := Client(), name)
    assert get_user(other) == user
    assert (SocialAccount.objects.get().extra_data, SocialToken.objects.count()) == ({"name": "Zoé"}, 0)


def test_another_address_than_the_providers_is_not_verified(provider, client):
    sign_up(client, come_by(provider, client), email="Other@example.org")
    assert get_user(client).email == "other@example.org"
    assert list(EmailAddress.objects.values_list("email", "verified")) == [("other@example.org", False)]


@pytest.mark.parametrize("name", ["discord", "google"])
@pytest.mark.parametrize("verification", ["none", "optional"])
def test_an_address_joins_no_account(provider, client, settings, name, verification):
    settings.ACCOUNT_EMAIL_VERIFICATION = verification
    ada = make_user("Ada")
    provider.person["email"] = ada.email.upper()
    assert "This address has an account" in sign_up(client, come_by(provider, client, name)).text
    assert (get_user(client).is_anonymous, SocialAccount.objects.count(), User.objects.count()) == (True, 0, 1)
    assert User.objects.get().check_password(PASSWORD)


def test_connecting_asks_for_the_password_and_takes_nobody_elses_account(provider, client):
    ada, basile = make_user("Ada"), make_user("Basile")
    assert "Connected as Zoé" in connect(provider, ada).text
    assert "already connected to another Ronde account" in connect(provider, basile).text
    come_by(provider, client)
    assert (get_user(client), EmailAddress.objects.filter(email="zoe@example.org").count()) == (ada, 0)
    provider.person["id"] = "2"
    assert "Disconnect it first" in connect(provider, ada).text

    asked = client.post("/accounts/providers/disconnect/", {"provider": "discord"})
    assert SocialAccount.objects.count() == 1
    client.post(asked.url, {"password": PASSWORD})
    assert SocialAccount.objects.count() == 0


def test_without_a_password_one_keeps_a_way_in_and_can_add_a_second_factor(provider, client):
    sign_up(client, come_by(provider, client))
    with refused("no_password"):
        disconnect(get_user(client), "discord")
    asked = client.get("/accounts/2fa/totp/activate/")
    assert asked.url.startswith("/accounts/password/set/")
    asked = client.post(asked.url, {"password1": PASSWORD, "password2": PASSWORD}, follow=True)
    page = client.post(asked.redirect_chain[-1][0], {"password": PASSWORD}, follow=True)
    assert (page.status_code, page.request["PATH_INFO"]) == (200, "/accounts/2fa/totp/activate/")


def test_without_a_password_a_mailed_code_guards_the_account(provider, client, settings):
    settings.MAIL_SERVER = "smtp://unused"
    sign_up(client, come_by(provider, client))
    assert client.get("/profile/data/download/").url.startswith("/accounts/reauthenticate/code/")


def test_a_second_factor_is_still_asked(provider, client):
    ada = link(make_user("Ada"))
    set_second_factor(ada, "A" * 32)
    assert come_by(provider, client).request["PATH_INFO"] == "/accounts/2fa/authenticate/"
    assert get_user(client).is_anonymous
    client.post("/accounts/2fa/authenticate/", {"code": code_now("A" * 32)})
    assert get_user(client) == ada


def test_a_suspended_account_stays_out(provider, client):
    link(make_user("Ada", is_active=False))
    assert come_by(provider, client).request["PATH_INFO"] == "/accounts/inactive/"
    assert "_auth_user_id" not in client.session


def test_a_password_reset_leaves_an_earlier_holder_no_way_in(provider, client):
    address = client.get(password_link(link(make_user("Ada")))).url
    assert "was disconnected" in client.post(address, {"password1": PASSWORD, "password2": PASSWORD}, follow=True).text
    assert not SocialAccount.objects.exists()


def test_a_guest_stays_signed_in_or_takes_their_entry_along(provider, client):
    event = make_event()
    guest = join_as_guest(event, "Zoé")
    back = provider.way_back(client.post("/accounts/providers/sign-in/", {"provider": "discord"}))
    client.force_login(guest)
    assert "already signed in" in client.get(back, follow=True).text
    assert client.post("/accounts/providers/connect/", {"provider": "discord"}).status_code == 403
    assert get_user(client) == guest

    client.post(reverse("tournaments:take_account"))
    sign_up(client, come_by(provider, client))
    assert event.players.get().user.email == "zoe@example.org"


def test_a_refusal_a_fault_and_another_browsers_answer_sign_nobody_in(provider, client):
    link(make_user("Ada"))
    back = provider.way_back(Client().post("/accounts/providers/sign-in/", {"provider": "discord"}))
    assert "did not confirm" in client.get(back, follow=True).text
    provider.person["id"] = None
    assert "did not confirm" in come_by(provider, client).text
    provider.refuses = True
    assert "was cancelled" in come_by(provider, client).text
    assert get_user(client).is_anonymous


def test_pairings_mention_exactly_those_who_asked(provider):
    ada, basile = link(make_user("Ada")), link(make_user("Basile"), "22")
    event = make_event(players=[ada, basile, make_user("<@22> @everyone")], walk_ins=1)
    event.organisation.webhooks.create(url="http://127.0.0.1:9/", style="discord", topics=[Topic.ROUND_PUBLISHED])
    choose_mentions(ada, wanted=True)
    start_round(event)
    body = json.loads(Delivery.objects.get().body)
    assert body["allowed_mentions"] == {"parse": [], "users": [DISCORD_ID]}
    assert (f"Ada <@{DISCORD_ID}>" in body["content"], "<@22>" in body["content"]) == (True, False)

    assert export_account(ada)["connected_accounts"] == [
        {"provider": "discord", "uid": DISCORD_ID, "name": "Ada", "mentions": True}
    ]
    delete_account(ada)
    assert DISCORD_ID not in Delivery.objects.get().body
    assert (SocialAccount.objects.get().user, Mention.objects.count()) == (basile, 0)


@pytest.mark.parametrize("first", [1, 10**18])
def test_many_mentions_keep_within_discords_limits(first):
    ids = [str(first + number) for number in range(300)]
    messages = discord_messages(f"A {mention(each)}" for each in ids)
    assert [each for message in messages for each in message["allowed_mentions"]["users"]] == ids
    assert all(len(each["content"]) <= 2000 and len(each["allowed_mentions"]["users"]) <= 100 for each in messages)


@pytest.mark.django_db(transaction=True)
def test_a_restored_site_signs_the_same_people_in(provider, client, tmp_path):
    ada = link(make_user("Ada"))
    choose_mentions(ada, wanted=True)
    write_backup(tmp_path / "site.zip")
    disconnect(ada, "discord")
    restore_backup(tmp_path / "site.zip", replace=True)
    come_by(provider, client)
    assert (get_user(client), Mention.objects.count()) == (ada, 1)


@pytest.mark.django_db(transaction=True)
def test_a_browser_goes_to_the_provider_and_back_under_the_content_security_policy(provider, visit):
    page = visit("/accounts/login/?next=/profile/", phone=True, language="fr", java_script_enabled=False)
    page.get_by_role("button", name="Continuer avec Discord").click()
    expect(page.locator("[name=name]")).to_have_value("Zoé")
    page.get_by_role("button", name="Créer mon compte").click()
    page.get_by_role("button", name="Me mentionner").click()
    expect(page.get_by_role("button", name="Ne plus me mentionner")).to_be_visible()
    assert User.objects.get().language == "fr"
