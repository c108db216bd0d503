from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from tournaments.models import Round


@dataclass(frozen=True)
class Clock:
    """A round's or a table's time, as the server has it at this instant."""

    seconds_left: int
    is_running: bool

    @classmethod
    def until(cls, moment: datetime) -> "Clock":
        return cls(round((moment - timezone.now()).total_seconds()), is_running=True)

    @property
    def is_over(self) -> bool:
        return self.seconds_left <= 0

    @property
    def counts_days(self) -> bool:
        return abs(self.seconds_left) >= 48 * 3600

    def __str__(self) -> str:
        """Format the time as clock.js does."""
        minutes, seconds = divmod(abs(self.seconds_left), 60)
        hours, minutes_past = divmod(minutes, 60)
        shown = f"{hours} h {minutes_past:02}" if hours >= 3 else f"{minutes}:{seconds:02}"
        if self.counts_days:
            shown = _("%(days)sd %(hours)sh") % {"days": hours // 24, "hours": hours % 24}
        return f"+{shown}" if self.seconds_left < 0 else shown


def clock_of(round_: Round, extension: timedelta = timedelta()) -> Clock | None:
    """Return a round's or a table's clock, or None in an untimed round."""
    left = round_.clock_ends_at - timezone.now() if round_.clock_ends_at else round_.clock_left
    return None if left is None else Clock(round((left + extension).total_seconds()), bool(round_.clock_ends_at))


def round_end(round_: Round) -> datetime | None:
    """A round that lasts days ends on time even if nobody starts its clock. None when it is untimed."""
    if round_.clock_ends_at or not (round_.published_at and round_.stage.round_minutes):
        return round_.clock_ends_at
    return round_.published_at + timedelta(minutes=round_.stage.round_minutes)
