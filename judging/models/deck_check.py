from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from judging.models.penalty import LONGEST_NOTES, Penalty
from tournaments.models import Event, Match, Player


class DeckCheck(models.Model):
    """The check of one player's deck. The decks of a table are taken together and share their start."""

    class Finding(models.TextChoices):
        NONE = "none", _("No problem")
        DECK = "deck", _("The deck is wrong")
        LIST = "list", _("The list is wrong")

    event = models.ForeignKey(Event, models.CASCADE, related_name="deck_checks")
    match = models.ForeignKey(Match, models.SET_NULL, null=True, blank=True, related_name="deck_checks")
    player = models.ForeignKey(Player, models.CASCADE, related_name="deck_checks")
    is_random = models.BooleanField(default=False)
    judge = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    started_at = models.DateTimeField(default=timezone.now)
    ticked = models.JSONField(default=list, blank=True)
    """The lines counted so far, as `section:name`."""
    finished_at = models.DateTimeField(null=True, blank=True)
    finding = models.CharField(max_length=10, choices=Finding, blank=True)
    notes = models.TextField(max_length=LONGEST_NOTES, blank=True)
    penalty = models.ForeignKey(Penalty, models.SET_NULL, null=True, blank=True, related_name="deck_checks")
    extension_minutes = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["match", "player"], condition=models.Q(finished_at=None), name="one_open_check_a_deck"
            )
        ]

    def __str__(self) -> str:
        return str(self.player)
