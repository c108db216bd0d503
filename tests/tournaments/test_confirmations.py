from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from decklists.actions.lists import submit_list
from notifications.models import OutboxMessage
from payments.actions.ledger import record_payment
from shop.models import Storefront
from tests.support.decks import LEGAL
from tests.support.factories import make_event, make_user, owner_of
from tournaments.actions.drops import drop_entry
from tournaments.actions.events import cancel_event, reopen_event, update_event
from tournaments.actions.registration import NewEntry, Person, add_entries, register
from tournaments.models import Event
from tournaments.tasks import send_reminders

START = datetime(2090, 3, 3, 18, tzinfo=UTC)


@pytest.fixture
def event(db, settings):
    settings.MAIL_SERVER = "smtp://unused"
    details = {"venue": "Upstairs", "time_zone": "Europe/Paris", "entry_fee": Decimal("7.10"), "lists": "required"}
    return make_event(starts_at=START, list_deadline=START - timedelta(hours=1), capacity=2, **details)


@pytest.fixture
def remind(monkeypatch):
    def at(hours_before):
        monkeypatch.setattr(timezone, "now", lambda: START - timedelta(hours=hours_before))
        send_reminders.run()

    return at


def sent():
    """Empties the outbox, as delivering does."""
    mails = [message.payload for message in OutboxMessage.objects.filter(channel="mail").order_by("pk")]
    OutboxMessage.objects.all().delete()
    return mails


def subjects():
    return [mail["subject"].partition(" · ")[0] for mail in sent()]


def test_the_confirmation_says_when_where_what_is_owed_and_what_list_is_due(event, client):
    register(ada := make_user("Ada"), event)
    client.force_login(ada)
    facts = (
        "Friday 3 March 2090, 19:00",
        "Upstairs",
        "7.10\u00a0€",
        "Modern list is due (deadline: Friday 3 March, 18:00)",
    )
    for text in (sent()[0]["body"], client.get(f"{event.get_absolute_url()}seat/").text):
        assert [fact for fact in facts if fact not in text] == []


def test_whoever_waits_owes_nothing_until_they_get_a_place(event):
    first, _second, _third = (register(make_user(), event) for _player in range(3))
    waiting = sent()[-1]
    assert (waiting["subject"].startswith("Waiting list"), "€" in waiting["body"]) == (True, False)
    drop_entry(owner_of(event), first)
    assert "Left to pay: 7.10" in sent()[0]["body"]


def test_the_reminder_goes_once_the_day_before_in_each_players_language_with_todays_facts(event, remind):
    ada, zoe = make_user("Ada"), make_user("Zoé", language="fr")
    entry, *_others = (register(each, event) for each in (ada, zoe, make_user("Waiting")))
    record_payment(owner_of(event), entry, Decimal(5), "cash")
    submit_list(ada, entry.players.get(), LEGAL)
    sent()
    remind(25)
    assert sent() == []
    remind(23)
    english, french = sent()
    assert (english["to"], "Left to pay: 2.10" in english["body"], "list" in english["body"]) == (
        ada.email,
        True,
        False,
    )
    assert french["subject"] == "Rappel · Friday Night"
    assert "3\u00a0mars 2090 à\u00a019\u00a0h" in french["body"]
    assert english["until"] == START.timestamp()
    remind(22)
    assert sent() == []


def test_somebody_who_registers_on_the_last_day_needs_no_reminder(event, remind):
    remind(5)
    register(make_user(), event)
    add_entries(owner_of(event), event, [NewEntry([Person("Here", "here@example.org")], is_present=True)])
    assert subjects() == ["Registration confirmed"]
    remind(4)
    assert sent() == []


def test_a_move_replaces_the_unsent_reminder_and_earns_another(event, remind):
    register(make_user(), event)
    remind(23)
    update_event(owner_of(event), event, starts_at=START + timedelta(days=7))
    remind(22)
    assert ["10 March" in mail["body"] for mail in sent()] == [True]
    remind(23 - 7 * 24)
    assert subjects() == ["Reminder"]


def test_nobody_is_reminded_of_a_cancelled_event_or_after_withdrawing(event, remind):
    leaving, _staying = (register(make_user(), event) for _player in range(2))
    remind(23)
    drop_entry(owner_of(event), leaving)
    cancel_event(owner_of(event), event)
    remind(22)
    assert subjects() == ["Event cancelled"]
    reopen_event(owner_of(event), event)
    remind(21)
    assert subjects() == ["Reminder"]


def test_a_draft_reminds_nobody_until_it_is_published(event, remind):
    Event.objects.update(is_draft=True)
    add_entries(owner_of(event), event, [NewEntry([Person("Listed", "listed@example.org")])])
    remind(23)
    assert sent() == []
    Event.objects.update(is_draft=False)
    remind(22)
    assert subjects() == ["Reminder"]


def test_an_event_without_a_venue_is_at_the_shops_address(event, client):
    update_event(owner_of(event), event, venue="")
    Storefront.objects.create(organisation=event.organisation, address="3 rue Haute\r\nLyon")
    register(ada := make_user(), event)
    client.force_login(ada)
    assert "Where: The Shop\n3 rue Haute\nLyon\nLeft to pay" in sent()[0]["body"]
    assert "3 rue Haute<br>Lyon" in client.get(f"{event.get_absolute_url()}seat/").text
