"""A league of weekly rounds, and a clock that tests move."""

from datetime import UTC, datetime, time

import pytest
from django.utils import timezone

from notifications.models import OutboxMessage
from scheduling.actions.rounds import configure_schedule
from tests.support.factories import make_event, make_user, owner_of

NAMES = ("Ada", "Basile", "Chloé", "Dario")
SUNDAY = 6


def utc(day, hour, minute=0):
    """In 2030, when Toronto changes its clocks on 10 March and 3 November, and Paris on 31 March and 27 October."""
    return datetime.fromisoformat(f"2030-{day}").replace(hour=hour, minute=minute, tzinfo=UTC)


@pytest.fixture
def move_to(monkeypatch, settings):
    """`move_to(moment)` stops the site's clock there. Mail is queued, and never sent."""
    settings.MAIL_SERVER = "smtp://unused"
    return lambda moment: monkeypatch.setattr(timezone, "now", lambda: moment)


def make_league(players=4, *, pairs_by_itself=False, **details):
    """Its rounds end on Sunday at 20:00 in Paris. Returns the event and its players' accounts."""
    users = [make_user(name) for name in NAMES[:players]]
    event = make_event(players=users, **{"time_zone": "Europe/Paris", "rounds": 3, "cut": 0} | details)
    weekly = {"round_days": 7, "ends_on": SUNDAY, "ends_at_hour": time(20), "pairs_by_itself": pairs_by_itself}
    configure_schedule(owner_of(event), event, **weekly)
    return event, users


def take_mail(subject=""):
    """Empty the outbox, and return the bodies of the mail with this subject, by address."""
    queued = OutboxMessage.objects.filter(channel="mail")
    found = {each.payload["to"]: each.payload["body"] for each in queued if subject in each.payload["subject"]}
    queued.delete()
    return found
