"""From sign-up to deletion without a browser, and what a token alone cannot do."""

import pytest
from allauth.mfa.models import Authenticator

from accounts.actions.people import issue_setup_link, set_second_factor
from accounts.api.requests import Proof
from accounts.models import StoredReply, User
from notifications.outbox import deliver_due
from tests.support.api import ENDPOINTS, Api, code_now, failure
from tests.support.factories import PASSWORD, make_event, make_user

pytestmark = pytest.mark.django_db

FACTOR = "JBSWY3DPEHPK3PXP" * 2
ZOE = {"name": "Zoé\nMartin", "email": "Zoe@Example.org", "password": PASSWORD}
GUARDED = {
    "change_my_password": {"new_password": "another-long-password"},
    "change_my_email": {"email": "new@example.org"},
    "export_my_account": {},
    "delete_my_account": {},
    "set_second_factor": {"secret": FACTOR},
    "renew_recovery_codes": {},
    "remove_second_factor": {},
    "disconnect_provider": {"provider": "discord"},
}


def ask_for_token(email, api=None, **fields):
    return (api or Api())(
        "POST", "tokens/", {"email": email, "password": PASSWORD, "name": "App", "scopes": ["play"]} | fields
    )


def test_the_printed_code_sets_the_site_up_once():
    body = ZOE | {"token": issue_setup_link().split("/")[-2], "organisation": "Club"}
    assert failure(Api()("POST", "setup/", body | {"token": "guessed"})) == (409, "link_used")
    User.objects.create_user("zoe@école.fr", name="Zoé")
    assert failure(Api()("POST", "setup/", body | {"email": "zoe@ÉCOLE.fr"})) == (409, "email_taken")
    assert list(Api()("POST", "setup/", body | {"password": "short"}).json()["error"]["fields"]) == ["password"]
    assert Api()("POST", "setup/", body).json() == {
        "name": "Zoé Martin",
        "email": "zoe@example.org",
        "language": "en",
        "is_administrator": True,
        "may_create_organisations": True,
    }
    assert failure(Api()("POST", "setup/", body | {"email": "other@example.org"})) == (409, "link_used")


def test_somebody_signs_up_and_gets_the_token_that_they_asked_for(settings, mailoutbox):
    settings.MAIL_SERVER = "smtp://unused"
    assert Api()("POST", "accounts/", ZOE, headers={"Accept-Language": "fr"}).json()["language"] == "fr"
    assert list(Api()("POST", "accounts/", ZOE).json()["error"]["fields"]) == ["email"]
    assert (deliver_due(), "/confirm-email/" in mailoutbox[0].body) == (1, True)
    api = Api(token=ask_for_token(ZOE["email"], is_read_only=True).json()["token"])
    (token,) = api.get("me/tokens/")["results"]
    assert (token["scopes"], token["is_read_only"], bool(token["expires_at"])) == (["play"], True, True)
    assert api.get("me/")["name"] == "Zoé Martin"


@pytest.mark.parametrize("email", ["İpek@example.org", f"{'z' * 250}@example.org"], ids=["dotted I", "long"])
def test_an_address_that_cannot_be_stored_is_refused_by_the_api_and_the_pages(client, email):
    token, body = issue_setup_link().split("/")[-2], ZOE | {"email": email}
    first = body | {"organisation": "Club"}
    replies = [Api()("POST", "accounts/", body), Api()("POST", "setup/", first | {"token": token})]
    assert [list(reply.json()["error"]["fields"]) for reply in replies] == [["email"]] * 2
    pages = [client.post("/accounts/signup/", body | {"password1": PASSWORD}), client.post(f"/setup/{token}/", first)]
    assert [list(page.context["form"].errors) for page in pages] == [["email"]] * 2


def test_a_token_makes_no_other_and_a_refusal_does_not_tell_who_has_an_account(owner):
    closed = make_user(is_active=False)
    refusals = [ask_for_token(owner.email, Api(owner), password="wrong"), ask_for_token("nobody@example.org")]
    assert {failure(each) for each in (*refusals, ask_for_token(closed.email))} == {(403, "wrong_password")}
    assert failure(ask_for_token(owner.email, Api(owner), password="")) == (400, "invalid")
    assert owner.api_tokens.count() == 2


def test_guesses_count_against_the_same_limit_as_on_the_sign_in_page(owner, client):
    for _ in range(3):
        client.post("/accounts/login/", {"login": owner.email, "password": "wrong"})
    ask_for_token(owner.email.upper(), password="wrong")
    Api(owner)("POST", "me/export/", {"password": "wrong"})
    assert failure(ask_for_token(owner.email)) == (429, "throttled")


def test_a_second_factor_is_asked_and_each_code_serves_once(owner):
    body = {"password": PASSWORD, "secret": FACTOR, "secret_code": code_now(FACTOR)}
    assert failure(Api(owner)("PUT", "me/second-factor/", body | {"secret_code": "x"})) == (403, "wrong_code")
    recovery = Api(owner)("PUT", "me/second-factor/", body).json()["recovery_codes"][0]
    assert failure(ask_for_token(owner.email)) == (403, "second_factor_needed")
    for code in (code_now(FACTOR), recovery):
        assert ask_for_token(owner.email, code=code).status_code == 201
        assert failure(ask_for_token(owner.email, code=code)) == (403, "wrong_code")
    guesses = [ask_for_token(owner.email, code="x").status_code for _ in range(5)]
    assert guesses == [403, 403, 403, 403, 429]


@pytest.mark.parametrize("name", GUARDED)
def test_a_token_alone_is_not_enough(owner, name, settings):
    settings.MFA_ALLOW_UNVERIFIED_EMAIL = True
    api, endpoint, codes = Api(owner), ENDPOINTS[name], set_second_factor(owner, FACTOR)
    body = GUARDED[name] | ({"secret_code": code_now(FACTOR)} if "secret" in GUARDED[name] else {})

    def send(**proof):
        return api(endpoint.method, endpoint.route, body | proof, headers={"Idempotency-Key": "first"})

    assert failure(send(code=codes[0])) == failure(send(password="wrong", code=codes[0])) == (403, "wrong_password")
    assert failure(send(password=PASSWORD)) == (403, "second_factor_needed")
    assert (User.objects.get().check_password(PASSWORD), Authenticator.objects.count()) == (True, 2)
    assert send(password=PASSWORD, code=codes[0]).status_code == endpoint.status
    assert not StoredReply.objects.exists()


def test_every_endpoint_that_takes_a_password_is_tried_above():
    taking = {name for name, each in ENDPOINTS.items() if each.body and issubclass(each.body, Proof)}
    assert taking == {*GUARDED, "create_token", "issue_password_link"}, "The last is tried with the administrator’s."


def test_a_new_password_signs_browsers_out(owner, client):
    client.force_login(owner)
    Api(owner)("PUT", "me/password/", {"password": PASSWORD, "new_password": " another long password "})
    assert client.get("/profile/").status_code == 302
    assert ask_for_token(owner.email, password=" another long password ").status_code == 201


def test_a_password_reset_is_mailed_and_answered_alike_for_strangers(owner, mailoutbox, settings):
    settings.MAIL_SERVER = "smtp://unused"
    for email in (owner.email, "nobody@example.org"):
        assert Api()("POST", "password-resets/", {"email": email}).status_code == 204
    deliver_due()
    assert [mail.to for mail in mailoutbox if "/reset/key/" in mail.body] == [[owner.email]]


def test_an_account_is_exported_then_deleted():
    ada = make_user("Ada")
    api, event, proof = Api(ada), make_event(players=[ada]), {"password": PASSWORD}
    assert api.get("me/entries/")["results"][0]["entry"] == {"number": 1, "name": "Ada"}
    assert [entry["event"] for entry in api("POST", "me/export/", proof).json()["entries"]] == ["Friday Night"]
    assert api("POST", "me/delete/", proof).status_code == 204
    assert event.entries.get().name.startswith("Anonymous ")
    assert failure(api("GET", "me/")) == (401, "bad_token")
