from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from tournaments.models import Round


@dataclass(frozen=True)
class Clock:
    """A round's or a table's time, as the server has it at this instant."""

    seconds_left: int
    is_running: bool

    @property
    def is_over(self) -> bool:
        return self.seconds_left <= 0

    def __str__(self) -> str:
        minutes, seconds = divmod(abs(self.seconds_left), 60)
        hours, minutes_past = divmod(minutes, 60)
        shown = f"{hours} h {minutes_past:02}" if hours >= 3 else f"{minutes}:{seconds:02}"
        return f"+{shown}" if self.seconds_left < 0 else shown


def clock_of(round_: Round, extension: timedelta = timedelta()) -> Clock | None:
    """None in an untimed round."""
    left = round_.clock_ends_at - timezone.now() if round_.clock_ends_at else round_.clock_left
    return None if left is None else Clock(round((left + extension).total_seconds()), bool(round_.clock_ends_at))
