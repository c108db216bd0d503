from django.db import models
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation
from engine.decks.formats import Kind, Ruling
from engine.games import Format, Game, get_game
from tournaments.models import Event


class HouseFormat(models.Model):
    """An official format with an organisation's own bans, sizes and sets."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="house_formats")
    game_key = models.CharField(max_length=30)
    format_key = models.CharField(max_length=40)
    name = models.CharField(_("Name"), max_length=80)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def game(self) -> Game:
        return get_game(self.game_key)

    @property
    def base(self) -> Format:
        return self.game.format(self.format_key)


class FormatRuling(models.Model):
    """A dated ban, legal set or size, laid over those that come with the game."""

    game_key = models.CharField(max_length=30)
    format_key = models.CharField(max_length=40)
    house = models.ForeignKey(HouseFormat, models.CASCADE, null=True, blank=True, related_name="rulings")
    """Empty for a ruling of the whole site."""
    kind = models.CharField(max_length=30)
    subject = models.CharField(max_length=200)
    since = models.DateField(null=True, blank=True)
    until = models.DateField(null=True, blank=True)
    value = models.JSONField(null=True, blank=True)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["game_key", "format_key"], name="rulings_by_format")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.subject}"

    @property
    def ruling(self) -> Ruling:
        return Ruling(Kind(self.kind), self.subject, self.since, self.until, self.value)


class EventFormat(models.Model):
    """An event plays a house format in the stages that name the format it derives from."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="house_formats")
    format_key = models.CharField(max_length=40)
    house = models.ForeignKey(HouseFormat, models.RESTRICT, related_name="uses")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "format_key"], name="one_house_format_a_format")]

    def __str__(self) -> str:
        return str(self.house)
