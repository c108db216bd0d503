"""When rounds of several days end, and the times that their players offer and agree on."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from tournaments.models import Entry, Event, Round
from web.time_zones import validate_time_zone


class Schedule(models.Model):
    """How an event's rounds of several days follow each other. Shorter rounds ignore it."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="schedule")
    ends_on = models.PositiveSmallIntegerField(_("Rounds end on"), null=True, blank=True, choices=WEEKDAYS)
    """0 is Monday."""
    ends_at_hour = models.TimeField(_("Hour at which they end"), null=True, blank=True)
    """On the wall clock of the event's zone."""
    pairs_by_itself = models.BooleanField(
        _("Pair and publish the next round when a round ends"),
        default=False,
        help_text=_("If a result is missing or something is undecided, Ronde waits and tells the staff."),
    )
    staff_told = models.CharField(max_length=60, blank=True, editable=False)
    """The round and the cause of the last wait that staff were told of, so that they are told once."""
    reminded_of = models.DateTimeField(null=True, blank=True, editable=False)
    """The end of the last round that players were reminded of."""

    def __str__(self) -> str:
        return str(self.event)

    def clean(self) -> None:
        if (self.ends_on is None) != (self.ends_at_hour is None):
            raise ValidationError(_("Give both the day and the hour at which rounds end, or neither."))


class Arrangement(models.Model):
    """What the entries of one table have agreed.

    It names them rather than their match, so a re-pair keeps it for the same opponents and never hands it to others.
    """

    round = models.ForeignKey(Round, models.CASCADE, related_name="arrangements")
    lineup = models.CharField(max_length=100)
    """See `lineup_of`."""
    starts_at = models.DateTimeField(_("Time of the match"), null=True, blank=True)
    """Set once every entry has accepted it."""
    remind_at = models.DateTimeField(null=True, blank=True, db_index=True)
    """Emptied when the reminder is sent."""
    was_due = models.BooleanField(default=False)
    """An earlier agreed time came before it was changed, so the match may have begun."""
    changes = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "lineup"], name="one_arrangement_a_table")]

    def __str__(self) -> str:
        return f"{self.round}: {self.lineup}"


class Offer(models.Model):
    """A time at which an entry can play. To accept another's offer is to make the same one."""

    arrangement = models.ForeignKey(Arrangement, models.CASCADE, related_name="offers")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="offers")
    starts_at = models.DateTimeField(db_index=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["arrangement", "entry", "starts_at"], name="one_offer_a_time")]

    def __str__(self) -> str:
        return f"{self.entry}: {self.starts_at}"


class OwnZone(models.Model):
    """The time zone in which a person reads match times, on pages and in mail."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="own_zone")
    time_zone = models.CharField(_("Time zone"), max_length=64, validators=[validate_time_zone])

    def __str__(self) -> str:
        return self.time_zone


def lineup_of(entries: Iterable[Entry]) -> str:
    """Return the entries' numbers in order, such as "3-12"."""
    return "-".join(map(str, sorted(entry.number for entry in entries)))
