"""Wall-clock times across zones and changes of daylight saving."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from web.dates import format_date

WEEK = timedelta(weeks=1)


def in_words(moment: datetime, zone: ZoneInfo) -> str:
    """Write a time as it reads in a zone, and name the zone."""
    when = format_date(moment.astimezone(zone), "l j F, H:i")
    return f"{when} ({zone_name(zone)})"


def zone_name(zone: ZoneInfo) -> str:
    return zone.key.replace("_", " ")


def instant_of(wall: datetime, zone: ZoneInfo) -> datetime:
    """Return the instant at which a zone's clocks show `wall`. Raises `ValidationError` unless there is exactly one."""
    first, second = (wall.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))
    if first == second:
        return first
    words = {"time": format_date(wall, "j F, H:i"), "zone": zone_name(zone)}
    if first > second:
        why = _("%(time)s does not exist in %(zone)s: the clocks go forward then. Choose another time.")
        raise ValidationError(why % words, "skipped_time")
    why = _("%(time)s happens twice in %(zone)s: the clocks go back then. Choose another time.")
    raise ValidationError(why % words, "repeated_time")


def next_weekly(earliest: datetime, weekday: int, hour: time, zone: ZoneInfo) -> datetime:
    """Return the first time from `earliest` that a zone's clocks show this weekday and hour.

    An hour that the clocks skip falls just after the change, and one that they repeat counts the first time.
    """
    day = earliest.astimezone(zone).date()
    day += timedelta(days=(weekday - day.weekday()) % 7)
    candidates = (datetime.combine(each, hour, zone).astimezone(UTC) for each in (day, day + WEEK))
    return next(moment for moment in candidates if moment >= earliest)
