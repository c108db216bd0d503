from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from tournaments.models import Event

WEB_ADDRESS = URLValidator(schemes=["http", "https"])


class RemoteSettings(models.Model):
    """How an event is played at a distance. An event without this row is played in person."""

    class Mode(models.TextChoices):
        IN_PERSON = "in_person", _("In person")
        TABLE = "table", _("On Ronde’s online table")
        ELSEWHERE = "elsewhere", _("By webcam or on another client")

    event = models.OneToOneField(Event, models.CASCADE, primary_key=True, related_name="remote")
    mode = models.CharField(_("Matches are played"), max_length=20, choices=Mode, default=Mode.IN_PERSON)
    link = models.CharField(
        _("Where players meet"),
        max_length=500,
        blank=True,
        validators=[WEB_ADDRESS],
        help_text=_("A voice server, for example. Players can also share a link of their own in their room."),
    )
    check_in_minutes = models.PositiveSmallIntegerField(
        _("Minutes to check in"),
        null=True,
        blank=True,
        default=10,
        validators=[MinValueValidator(1), MaxValueValidator(1440)],
        help_text=_("Leave empty for rounds that last days: players then meet when they like until the round ends."),
    )
    match_minutes = models.PositiveSmallIntegerField(
        _("Minutes a match"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(600)],
        help_text=_("Gives each match its own clock, from its first game. Leave empty to use the round’s clock."),
    )
    reminder_hours = models.PositiveSmallIntegerField(
        _("Reminder, in hours before the round ends"),
        default=24,
        validators=[MaxValueValidator(744)],
        help_text=_("For rounds that last days. Zero sends none."),
    )
    spectators = models.BooleanField(_("Let anyone watch the tables, without hidden cards"), default=False)
    spectator_delay = models.PositiveSmallIntegerField(
        _("Spectators’ delay, in seconds"), default=120, validators=[MaxValueValidator(3600)]
    )
    card_images = models.BooleanField(_("Show card images"), default=True)
    refereed = models.BooleanField(
        _("Let Ronde referee the cards"),
        default=False,
        help_text=_(
            "Ronde pays costs and applies effects when it knows every card of both lists. Otherwise the players do."
        ),
    )
    """A new row starts with it on. The default is for rows from before the referee, which keep the manual table."""

    def __str__(self) -> str:
        return self.get_mode_display()

    @property
    def is_remote(self) -> bool:
        return self.mode != self.Mode.IN_PERSON

    @property
    def has_long_rounds(self) -> bool:
        return self.check_in_minutes is None


class SiteSettings(models.Model):
    """What the operator decides for every table. There is one row at most."""

    card_images = models.BooleanField(
        _("Allow card images"),
        default=False,
        help_text=_("Players’ browsers then load images from the catalogues’ hosts, which see their addresses."),
    )
    fetches_uniques = models.BooleanField(
        _("Fetch the text of Uniques"),
        default=False,
        help_text=_(
            "This server then asks the game’s public card source once for each Unique of a list that is played online."
        ),
    )

    def __str__(self) -> str:
        return "online table settings"
