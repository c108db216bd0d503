"""On-demand queues, who waits in them, and the pods that they start."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from engine.games import Format, Game, event_game
from tournaments.models import Event, Stage, Weekend
from tournaments.models.stage import MAX_MINUTES, MAX_ROUNDS
from tournaments.names import MAX_NAME_LENGTH
from web.text import format_money

LARGEST_POD = 64


class Queue(models.Model):
    """Starts a pod whenever enough players wait and tables are free. It is guarded by its hall's lock."""

    SYSTEMS = [(each.value, each.label) for each in (Stage.System.SWISS, Stage.System.SINGLE_ELIMINATION)]

    weekend = models.ForeignKey(Weekend, models.CASCADE, related_name="queues")
    name = models.CharField(_("Name"), max_length=100)
    game_key = models.CharField(_("Game"), max_length=30)
    game_name = models.CharField(
        _("Name of the game"), max_length=60, blank=True, help_text=_("Only for “Other game”, such as Chess.")
    )
    format_key = models.CharField(_("Format"), max_length=40)
    size = models.PositiveSmallIntegerField(
        _("Players in a pod"), default=8, validators=[MinValueValidator(2), MaxValueValidator(LARGEST_POD)]
    )
    system = models.CharField(_("System"), max_length=30, choices=SYSTEMS, default=Stage.System.SWISS)
    rounds = models.PositiveSmallIntegerField(
        _("Swiss rounds"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_ROUNDS)],
        help_text=_("Empty plays until one player can have won every match: three rounds for eight."),
    )
    round_minutes = models.PositiveIntegerField(
        _("Minutes a round"), null=True, blank=True, validators=[MaxValueValidator(MAX_MINUTES)]
    )
    entry_fee = models.DecimalField(
        _("Entry fee"),
        max_digits=8,
        decimal_places=2,
        null=True,
        blank=True,
        validators=[MinValueValidator(0)],
        help_text=_("It is due once the pod starts, so leaving the queue costs nothing."),
    )
    currency = models.CharField(
        _("Currency"),
        max_length=3,
        default="EUR",
        validators=[RegexValidator(r"\A[A-Z]{3}\Z", _("Use a three-letter code, such as EUR."))],
    )
    is_open = models.BooleanField(_("Players may sign up"), default=True)
    pods_started = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        self.currency = self.currency.upper()
        super().clean_fields(exclude)

    @property
    def game(self) -> Game:
        return event_game(self.game_key)

    @property
    def format(self) -> Format:
        return self.game.format(self.format_key)

    @property
    def fee(self) -> str:
        return format_money(self.entry_fee, self.currency) if self.entry_fee else ""

    def check_format(self) -> None:
        if self.game_name and self.game.has_cards:
            raise ValidationError(_("%(game)s already has a name.") % {"game": self.game.name})
        if self.format.team_size > 1:
            raise ValidationError(_("A queue takes single players, and this format is played in teams."))


class Ticket(models.Model):
    """A place in a queue. It is deleted when its pod starts or its holder leaves."""

    queue = models.ForeignKey(Queue, models.CASCADE, related_name="tickets")
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)
    folded_name = models.CharField(max_length=300)
    user = models.ForeignKey(User, models.CASCADE, null=True, blank=True, related_name="tickets")
    email = models.EmailField(_("Email"), blank=True)
    """Given at the desk, for somebody without an account."""
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["queue", "user"], name="queued_once")]

    def __str__(self) -> str:
        return self.name


class Pod(models.Model):
    """Marks an event that a queue started."""

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="pod")
    queue = models.ForeignKey(Queue, models.SET_NULL, null=True, blank=True, related_name="pods")

    class Meta:
        ordering = ["event_id"]

    def __str__(self) -> str:
        return str(self.event)
