"""What this app puts in an event file."""

from django.db.models import Model

from scheduling import models
from tournaments.transfer.parts import Part


def _check_lineup(arrangement: models.Arrangement) -> None:
    numbers = {int(number) for number in arrangement.lineup.split("-")}
    if not numbers <= set(arrangement.round.event.entries.values_list("number", flat=True)):
        raise ValueError("a time is arranged for an entry that is missing")


PARTS = [
    Part(models.Schedule, own_to_site=("staff_told", "reminded_of"), check=models.Schedule.clean),
    Part(models.Arrangement, "round__event", check=_check_lineup),
    Part(models.Offer, "arrangement__round__event"),
]
LEFT_OUT: dict[type[Model], str] = {}
