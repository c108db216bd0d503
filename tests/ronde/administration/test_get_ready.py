import re

import pytest

from accounts.actions.people import issue_setup_link
from decklists.actions.catalogues import store_cards
from engine.cards.card import Card
from engine.games import get_game
from judging.models import Edition
from tests.support.api import Api, failure
from tests.support.factories import PASSWORD, make_user
from tests.support.mail import mail_server

pytestmark = pytest.mark.django_db

PAGE = "/administration/get-ready/"


def steps_done(page):
    return re.findall(r'<li class="card stack done" id="([\w-]+)"', page.text)


def test_set_up_leads_to_steps_that_are_ticked_as_the_site_gets_ready(client, settings):
    settings.PUBLIC_URL = "http://127.0.0.1:8000"
    account = {"name": "Zoé", "email": "zoe@example.org", "password": PASSWORD, "organisation": "Club"}
    page = client.post(issue_setup_link(), account, follow=True)
    assert (page.redirect_chain, steps_done(page)) == ([(PAGE, 302)], [])

    store_cards(get_game("wakfu"), [Card("real", "Real Card")])
    Edition.objects.create(game_key="altered", name="undated", language="fr")
    settings.MAIL_SERVER, settings.PUBLIC_URL = "smtp://unused", "https://events.example.org"
    page = client.get(PAGE)
    assert steps_done(page) == ["cards", "rulebooks", "mail", "address"]
    assert re.findall(r">([^<>]+): imported<", page.text) == ["Wakfu TCG", "Altered"]


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("http://localhost:8000", "This computer only"),
        ("http://[::1]:8000", "This computer only"),
        ("http://192.168.1.20:8000", "Without HTTPS"),
    ],
)
def test_the_page_says_who_can_open_the_address(client, settings, address, advice):
    settings.PUBLIC_URL = address
    client.force_login(make_user(is_administrator=True))
    assert advice in client.get(PAGE).text


def test_the_test_mail_is_sent_at_once_or_says_why_not(client, settings):
    client.force_login(administrator := make_user(is_administrator=True))

    def press():
        return client.post("/administration/test-mail/", headers={"Referer": PAGE}, follow=True).text

    assert "EMAIL_URL names no mail server" in press()
    with mail_server() as server:
        settings.MAIL_SERVER, settings.EMAIL_BACKEND = "smtp://unused", "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        assert f"accepted a test email for {administrator.email}" in press()
        assert [message["To"] for message in server.messages] == [administrator.email]
        server.refusals[administrator.email] = b"550 <b>relaying</b> denied"
        assert "&lt;b&gt;relaying&lt;/b&gt; denied" in press()
        assert failure(Api(administrator)("POST", "administration/test-mail/")) == (409, "mail_failed")
