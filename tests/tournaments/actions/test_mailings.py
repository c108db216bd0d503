"""Mail from staff reaches those whom it should, once, and stops at one click."""

import pytest
from django.test import Client

from notifications.models import OutboxMessage
from notifications.outbox import deliver_due
from tests.support.directory import next_event, walk_in
from tests.support.factories import make_event, make_user, owner_of
from tournaments.actions.directory import bar_profile, edit_profile, merge_profiles
from tournaments.actions.drops import drop_entry
from tournaments.actions.mailings import MOST_A_DAY, mail_news, mail_players, record_consent, set_own_news
from tournaments.queries.mailings import news_readers
from web.errors import ActionRefusedError

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _mail(settings):
    settings.MAIL_SERVER, settings.PUBLIC_URL = "mail.test", "https://ronde.test"


def delivered(mailoutbox):
    mailoutbox.clear()
    deliver_due("mail")
    return {each.to[0]: each for each in mailoutbox}


def click(mail):
    """As a mail program does: no cookie, no token, and the body that RFC 8058 gives."""
    assert mail.extra_headers["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = mail.extra_headers["List-Unsubscribe"].strip("<>").removeprefix("https://ronde.test")
    assert Client(enforce_csrf_checks=True).post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    return path


def test_an_events_players_each_get_one_copy_until_they_stop_it(mailoutbox):
    ada = make_user("Ada", language="fr")
    event = make_event(players=[ada], walk_ins=1, capacity=4)
    owner = owner_of(event)
    drop_entry(owner, walk_in(event, "Gone", email="gone@example.org").entry)
    for name, email in (("Kid 1", "family@example.org"), ("Kid 2", "family@example.org"), ("Late", "late@example.org")):
        walk_in(event, name, email=email)
    OutboxMessage.objects.all().delete()

    mail_players(owner, event, "Parking\r\nBcc: x", "Behind the shop.")
    with pytest.raises(ActionRefusedError, match="already sent"):
        mail_players(owner, event, "Parking\r\nBcc: x", "Behind the shop.")

    mails = delivered(mailoutbox)
    assert (len(mailoutbox), set(mails)) == (2, {ada.email, "family@example.org"})
    assert mails[ada.email].subject == "Parking Bcc: x · Friday Night"
    assert "The Shop vous écrit" in mails[ada.email].body
    click(mails["family@example.org"])
    mail_players(owner, event, "Lunch", "At noon.", "all")
    assert set(delivered(mailoutbox)) == {ada.email, "late@example.org"}
    for number in range(MOST_A_DAY - 2):
        mail_players(owner, event, f"More {number}", "Words")
    with pytest.raises(ActionRefusedError, match="24 hours"):
        mail_players(owner, event, "Too many", "Words")


def test_news_goes_only_to_those_who_agreed(mailoutbox, client):
    ada, silent, barred = make_user("Ada"), make_user("Silent"), make_user("Barred")
    event = make_event(players=[ada, silent, barred])
    owner, shop = owner_of(event), event.organisation
    bob = walk_in(event, "Bob", email="bob@example.org").profile
    with pytest.raises(ActionRefusedError, match="Nobody"):
        mail_news(owner, shop, "Hello", "News")
    with pytest.raises(ActionRefusedError, match="Only this player"):
        record_consent(owner, silent.profiles.get(), wanted=True)
    for each in (ada, barred):
        set_own_news(each, shop, wanted=True)
    record_consent(owner, bob, wanted=True)
    bar_profile(owner, barred.profiles.get(), "Rude")
    OutboxMessage.objects.all().delete()

    mail_news(owner, shop, "Hello", "News")
    mails = delivered(mailoutbox)
    assert set(mails) == {ada.email, "bob@example.org"}

    mail_news(owner, shop, "Still waiting", "News")
    path = click(mails["bob@example.org"])
    assert set(delivered(mailoutbox)) == {ada.email}
    with pytest.raises(ActionRefusedError, match="Only this player"):
        record_consent(owner, bob, wanted=True)
    assert client.get(path[:-3] + "zz/").status_code == 404
    client.post(path, {"again": ""})
    client.get(path)
    assert "bob@example.org" in news_readers(shop), "Merely opening the link changes nothing."
    edit_profile(owner, bob, email="other@example.org")
    assert list(news_readers(shop)) == [ada.email]


def test_merged_people_get_one_mail_and_one_click_stops_it(mailoutbox):
    event = make_event()
    owner, shop = owner_of(event), event.organisation
    both = [walk_in(next_event(event), name, email=f"{name}@example.org").profile for name in ("one", "two")]
    for profile in both:
        record_consent(owner, profile, wanted=True)
    merge_profiles(owner, *both)
    OutboxMessage.objects.all().delete()
    assert mail_news(owner, shop, "Hello", "News").reader_count == 1
    click(*delivered(mailoutbox).values())
    assert news_readers(shop) == {}
