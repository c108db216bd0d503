"""What standings hold besides results: points that staff gave or took, and a finished event's placings."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tournaments.models.entry import Entry
from tournaments.models.event import Event
from tournaments.models.stage import Stage

MAX_ADJUSTMENT = 1000
MAX_REASON_LENGTH = 200


class Placing(models.Model):
    """An entry's final place, stored so that leagues and histories read any number of events in one query.

    Only a finished event has any, and `tournaments.placings` keeps them equal to its final standings. For an event
    played elsewhere they are the only record.
    """

    event = models.ForeignKey(Event, models.CASCADE, related_name="placings")
    entry = models.OneToOneField(Entry, models.CASCADE, related_name="placing")
    rank = models.PositiveIntegerField(validators=[MinValueValidator(1)])
    points = models.DecimalField(max_digits=8, decimal_places=2)
    wins = models.PositiveSmallIntegerField(default=0)
    """Byes included. The record is 0-0-0 where imported standings gave none."""
    losses = models.PositiveSmallIntegerField(default=0)
    draws = models.PositiveSmallIntegerField(default=0)
    is_champion = models.BooleanField(default=False)
    """First place is certain and not shared."""

    class Meta:
        ordering = ["rank", "id"]

    def __str__(self) -> str:
        return f"{self.rank}. {self.entry}"


class AdjustmentFields(models.Model):
    """Points that staff gave or took. One that is taken back is kept, and no longer counts."""

    points = models.SmallIntegerField(
        _("Points"), validators=[MinValueValidator(-MAX_ADJUSTMENT), MaxValueValidator(MAX_ADJUSTMENT)]
    )
    reason = models.CharField(_("Reason"), max_length=MAX_REASON_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    taken_back_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.points:+}"


class Adjustment(AdjustmentFields):
    """In an event. It changes the entry's points, but no percentage: those measure matches."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="adjustments")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="adjustments")
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="adjustments")
    """It counts there, and in the stages that carry those points on."""
    after_round = models.PositiveSmallIntegerField()
    """The last complete round when it was made. The standings of earlier rounds leave it out."""
