from collections.abc import Iterable
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Membership, Organisation, RoleGrant, User
from engine.games import Format, Game, get_game

TIME_ZONES = frozenset(available_timezones())


def validate_time_zone(name: str) -> None:
    if name not in TIME_ZONES:
        raise ValidationError(_("Unknown time zone. Use a name such as Europe/Paris."))


class Event(models.Model):
    class Status(models.TextChoices):
        REGISTRATION = "registration", _("Upcoming")
        RUNNING = "running", _("In progress")
        FINISHED = "finished", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")

    class Level(models.TextChoices):
        REGULAR = "regular", _("Regular")
        COMPETITIVE = "competitive", _("Competitive")
        PROFESSIONAL = "professional", _("Professional")

    class Lists(models.TextChoices):
        NONE = "none", _("Not used")
        OPTIONAL = "optional", _("Optional")
        REQUIRED = "required", _("Required")

    class Reporting(models.TextChoices):
        CONFIRMED = "confirmed", _("One player reports and the opponent confirms")
        SINGLE = "single", _("One player’s report is enough")
        STAFF = "staff", _("Only staff enter results")

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="events")
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(_("Name"), max_length=120)
    game_key = models.CharField(_("Game"), max_length=30)
    format_key = models.CharField(_("Format"), max_length=40)
    status = models.CharField(max_length=20, choices=Status, default=Status.REGISTRATION)
    starts_at = models.DateTimeField(_("Start"), default=timezone.now, db_index=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC", validators=[validate_time_zone])
    venue = models.CharField(_("Venue"), max_length=200, blank=True)
    description = models.TextField(_("Description"), max_length=5000, blank=True)
    is_listed = models.BooleanField(_("Show in the public list of events"), default=True)
    level = models.CharField(_("Rules enforcement level"), max_length=20, choices=Level, default=Level.REGULAR)
    team_size = models.PositiveSmallIntegerField(
        _("Players in a team"), default=1, validators=[MinValueValidator(1), MaxValueValidator(5)]
    )
    reporting = models.CharField(_("Results"), max_length=20, choices=Reporting, default=Reporting.CONFIRMED)
    lists = models.CharField(_("Decklists"), max_length=20, choices=Lists, default=Lists.OPTIONAL)
    list_deadline = models.DateTimeField(
        _("Decklist deadline"),
        null=True,
        blank=True,
        help_text=_("Lists lock when round 1 is published at the latest."),
    )
    lists_public_after = models.BooleanField(_("Publish the decklists once the event is over"), default=False)
    table_ranges = models.CharField(
        _("Tables to use"), max_length=500, blank=True, help_text=_("For example 1-40, 101-120. Empty means from 1 up.")
    )
    mails_players = models.BooleanField(_("Email players their table"), default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["starts_at", "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:event", args=[self.slug])

    @property
    def game(self) -> Game:
        return get_game(self.game_key)

    @property
    def format(self) -> Format:
        return self.game.format(self.format_key)

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def has_started(self) -> bool:
        return self.status in (self.Status.RUNNING, self.Status.FINISHED)

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)

    def roles_of(self, user: User) -> Iterable[str]:
        everywhere = Membership.objects.filter(organisation_id=self.organisation_id, user=user)
        here = self.staff.filter(user=user)
        return everywhere.order_by().values_list("role", flat=True).union(here.order_by().values_list("role"))


class EventRole(RoleGrant):
    """A role in one event only."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="staff")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["event", "user", "role"], name="one_event_grant_a_role")]
