"""The players whom a shop sees every week, so that the desk need not type them again."""

from collections import Counter

from tournaments.models import Entry, Event, LogEntry

EVENTS_READ = 20
MOST_REGULARS = 80


def regulars_missing_from(event: Event) -> list[str]:
    """Those seen most at the organisation's last events, each under their latest spelling."""
    own = Event.objects.filter(organisation=event.organisation_id, team_size=1)
    played = own.filter(status__in=[Event.Status.RUNNING, Event.Status.FINISHED])
    recent = list(played.reverse().values_list("pk", flat=True)[:EVENTS_READ])
    if not recent:
        return []
    erased = LogEntry.objects.filter(event__in=recent, change="player.erased").values("subject")
    entries = Entry.objects.taking_part().filter(event__in=recent).exclude(name__in=erased)
    entries = entries.exclude(folded_name__in=event.entries.values("folded_name"))
    seen = list(entries.order_by("event__starts_at", "pk").values_list("folded_name", "name"))
    spelling = dict(seen)
    often = Counter(key for key, _name in reversed(seen)).most_common(MOST_REGULARS)
    return [spelling[key] for key in sorted(key for key, _times in often)]
