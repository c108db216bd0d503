"""Every page, message and mail of allauth's that a person can reach is Ronde's own."""

import re

import pytest
from django.db import transaction
from django.template import Template
from django.utils import translation
from django.utils.html import escape

from accounts.models import User
from notifications.models import OutboxMessage
from tests.support.api import code_now
from tests.support.factories import PASSWORD, make_user

pytestmark = pytest.mark.django_db

ADA = "ada@example.org"
NEW = {"password1": "a-brand-new-password", "password2": "a-brand-new-password"}


@pytest.fixture(params=["en", "fr"])
def reads(request, client, settings, monkeypatch):
    """Open or post a page, and check that it says `words` and that none of allauth's templates was used."""
    settings.MAIL_SERVER = "smtp://unused"
    settings.ACCOUNT_EMAIL_VERIFICATION, settings.MFA_ALLOW_UNVERIFIED_EMAIL = "optional", False
    render = Template._render

    def render_own(template, context):
        assert "allauth" not in template.origin.name
        return render(template, context)

    def reads(path, words, **posted):
        send = client.post if posted else client.get
        page = send(path, posted, follow=True, headers={"Accept-Language": request.param})
        with translation.override(request.param):
            said = translation.gettext(words)
        assert (said == words) == (request.param == "en")
        assert escape(said % {"email": ADA}) in page.text, page.request["PATH_INFO"]
        assert "placeholder=" not in page.text
        return page

    monkeypatch.setattr(Template, "_render", render_own)
    return reads


def mailed(pattern):
    mail = OutboxMessage.objects.latest("pk").payload
    assert "Ronde" in mail["subject"]
    return re.search(pattern, mail["body"], re.MULTILINE)[0]


def test_signing_up_confirming_and_changing_the_address(reads):
    reads("/accounts/signup/", "At least 8 characters, and not a common password.")
    ada = {"name": "Ada", "password1": PASSWORD}
    reads("/accounts/signup/", "An account already uses this email address.", email=make_user().email, **ada)
    reads("/accounts/signup/", "Open the link sent to %(email)s to confirm this address.", email=ADA, **ada)
    link = mailed(r"^http\S+/confirm-email/\S+$")
    reads("/accounts/2fa/totp/activate/", "First confirm your address, with the link that Ronde sent you.")
    reads(link, "This is my address")
    reads(link, "Your address is confirmed: %(email)s.", confirm="")
    reads(link, "This link no longer works")
    reads("/accounts/confirm-email/", "Check your inbox")
    reads("/accounts/email/", "Keep my present address", email="new@example.org", action_add="")
    assert mailed(r"^http\S+/confirm-email/\S+$") != link
    reads("/accounts/email/", "Your address stays as it was.", email="new@example.org", action_remove="")
    reads("/accounts/logout/", "You stay in your events, and find them again when you sign in.")
    reads("/accounts/logout/", "You are signed out. See you at the next event!", confirm="")
    User.objects.update(is_active=False)
    reads("/accounts/login/", "This account is suspended", login=ADA, password=PASSWORD)


def test_forgetting_and_changing_a_password(reads):
    sam = make_user()
    reads("/accounts/login/", "The email address or the password is wrong.", login=sam.email, password="wrong")
    reads("/accounts/password/reset/", "Send me the link")
    reads("/accounts/password/reset/", "Check your inbox", email="nobody@example.org")
    assert mailed(r"^http\S+$").endswith("/accounts/signup/")
    reads("/accounts/password/reset/", "Check your inbox", email=sam.email)
    form = reads(link := mailed(r"^http\S+/reset/key/\S+$"), "The same, once more")
    reads(form.request["PATH_INFO"], "Your new password is saved.", **NEW)
    reads("/accounts/password/reset/key/done/", "Your password is saved")
    reads(link, "This link no longer works")
    reads("/accounts/password/change/", "This is not your password.", oldpassword=PASSWORD, **NEW)
    reads("/accounts/password/change/", "Your new password is saved.", oldpassword=NEW["password1"], **NEW)


def test_proving_oneself_and_using_a_second_factor(reads, client, monkeypatch):
    # allauth adds these messages once its transaction commits.
    monkeypatch.setattr(transaction, "on_commit", lambda callback, **_options: callback())
    monkeypatch.setattr("notifications.outbox.start_task", lambda _name: None)
    client.force_login(sam := make_user())
    sam.emailaddress_set.update_or_create(email=sam.email, defaults={"verified": True, "primary": True})
    asked = reads("/accounts/2fa/totp/activate/", "Email me a code")
    by_code = asked.context["reauthentication_alternatives"][0]["url"]
    reads(by_code, "Use my password")
    typing = reads(by_code, "Ask for a new code", recipient=sam.email).request["PATH_INFO"]
    reads(typing, "This code is wrong, or has been used.", code="wrong")
    reads(typing, "My events", code=mailed(r"^[A-Z0-9-]+$"))
    reads("/accounts/2fa/", "Turn the second factor on")
    secret = reads("/accounts/2fa/totp/activate/", "Or give the app this key").context["form"].secret
    page = reads("/accounts/2fa/totp/activate/", "The second factor is on.", code=code_now(secret))
    codes = page.context["unused_codes"]
    assert "&#10;".join(codes) in page.text
    reads("/accounts/2fa/", "See my recovery codes")
    reads("/accounts/2fa/reauthenticate/", "Is it really you?")
    client.logout()
    reads("/accounts/login/", "One more step", login=sam.email, password=PASSWORD)
    reads("/accounts/2fa/authenticate/", "My events", code=codes[0])
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    reads("/accounts/2fa/recovery-codes/generate/", "Make new codes")
    reads("/accounts/2fa/recovery-codes/generate/", "Here are your codes. Any earlier ones no longer work.", go="")
    reads("/accounts/2fa/totp/deactivate/", "Turn the second factor off")
    reads("/accounts/2fa/totp/deactivate/", "The second factor is off.", go="")
