"""What a league holds besides its rules and its events."""

from decimal import Decimal

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from tournaments.models.event import Event, League
from tournaments.models.standings import AdjustmentFields

LEAST_WEIGHT, MOST_WEIGHT = Decimal("0.01"), Decimal(100)


class EventWeight(models.Model):
    """What an event's points are multiplied by in a league. An event without one counts once."""

    league = models.ForeignKey(League, models.CASCADE, related_name="weights")
    event = models.ForeignKey(Event, models.CASCADE, related_name="league_weights")
    weight = models.DecimalField(
        _("Weight"),
        max_digits=5,
        decimal_places=2,
        validators=[MinValueValidator(LEAST_WEIGHT), MaxValueValidator(MOST_WEIGHT)],
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["league", "event"], name="one_weight_an_event")]

    def __str__(self) -> str:
        return f"{self.event} × {self.weight}"


class LeagueAdjustment(AdjustmentFields):
    """A league has no log, so the adjustment itself says who made it and who took it back."""

    league = models.ForeignKey(League, models.CASCADE, related_name="adjustments")
    profile = models.ForeignKey("tournaments.Profile", models.PROTECT, related_name="league_adjustments")
    """It stays here at a merge, and counts for the profile that this one was merged into."""
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    taken_back_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
