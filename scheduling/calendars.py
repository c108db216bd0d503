"""A match's time as a calendar file."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from scheduling.queries import MatchTimes
from tournaments.exports import write_calendar
from web.errors import ActionRefusedError
from web.text import absolute_url

LEAST_MINUTES = 60


def match_calendar(times: MatchTimes) -> bytes:
    """Write the agreed time in UTC. A later time has the same id and a higher number, so calendars move the entry."""
    arrangement, round_ = times.arrangement, times.match.round
    if arrangement is None or arrangement.starts_at is None:
        raise ActionRefusedError(_("No time is agreed for this match yet."), "not_arranged")
    event = round_.event
    url = absolute_url(reverse("scheduling:match", args=[event.slug]))
    minutes = max(LEAST_MINUTES, event.game.policy.timing(event.format).swiss_minutes)
    details = {
        "uid": f"{event.slug}-{arrangement.pk}@{urlsplit(url).hostname}",
        "dtstamp": timezone.now(),
        "sequence": arrangement.changes,
        "dtstart": arrangement.starts_at,
        "dtend": arrangement.starts_at + timedelta(minutes=minutes),
        "summary": f"{' – '.join(map(str, times.match.entries))} · {event} · {round_}",
        "description": url,
        "url": url,
    }
    return write_calendar([details])
