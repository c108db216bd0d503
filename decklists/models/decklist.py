from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import User
from engine.decks.deck import Deck
from engine.decks.problems import Problem
from tournaments.models import Event, Player


class Registered(models.Model):
    """Cards that a player registers for a format of an event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="%(class)ss")
    player = models.ForeignKey(Player, models.CASCADE, related_name="%(class)ss")
    format_key = models.CharField(max_length=40)
    from_stage = models.PositiveSmallIntegerField(default=1)
    """1, unless it is for a second draft or sealed deck of one format: then the number of that stage."""
    text = models.TextField()
    """As the player gave it."""
    cards = models.JSONField()
    """`Deck.to_json`: the cards as they were resolved then."""
    submitted_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    submitted_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.player)

    @cached_property
    def deck(self) -> Deck:
        return Deck.from_json(self.cards)


class Decklist(Registered):
    """One version of a player's list. Its text and cards never change; its verdict follows bans and judges."""

    class Status(models.TextChoices):
        LEGAL = "legal", pgettext_lazy("decklist", "Legal")
        UNVERIFIED = "unverified", pgettext_lazy("decklist", "Unverified")
        ILLEGAL = "illegal", pgettext_lazy("decklist", "Not legal")

    class Origin(models.TextChoices):
        PLAYER = "player", _("Submitted by the player")
        STAFF = "staff", _("Entered by staff")
        RECHECK = "recheck", _("Read again with a newer catalogue")

    version = models.PositiveIntegerField()
    is_current = models.BooleanField(default=True)
    origin = models.CharField(max_length=20, choices=Origin, default=Origin.PLAYER)
    reason = models.CharField(max_length=500, blank=True)
    name = models.CharField(max_length=100, blank=True)
    archetype = models.CharField(max_length=200, blank=True)
    """What the chart of what was played counts it as: its leading cards, or else its name."""
    status = models.CharField(max_length=20, choices=Status)
    own_problems = models.JSONField(default=list, blank=True)
    team_problems = models.JSONField(default=list, blank=True)

    class Meta:
        ordering = ["player_id", "format_key", "from_stage", "version"]
        constraints = [
            models.UniqueConstraint(
                fields=["player", "format_key", "from_stage", "version"], name="one_list_a_version"
            ),
            models.UniqueConstraint(
                fields=["player", "format_key", "from_stage"],
                condition=models.Q(is_current=True),
                name="one_current_list",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("decklists:list", args=[self.event.slug, self.pk])

    @property
    def problems(self) -> list[Problem]:
        return [Problem.from_json(problem) for problem in (*self.own_problems, *self.team_problems)]

    @property
    def shared_problems(self) -> list[Problem]:
        return self.problems[len(self.own_problems) :]


class Pool(Registered):
    """What a player opened or drafted."""

    is_shared = models.BooleanField(default=False)
    """Teammates all hold this same pool."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "format_key", "from_stage"], name="one_pool_a_list")]


class AcceptedCard(models.Model):
    """A card that the catalogue cannot vouch for, and that staff allow in every list of the event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="accepted_cards")
    name = models.CharField(max_length=300)
    reason = models.CharField(max_length=500)
    accepted_by = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["event", "name"], name="accepted_once")]

    def __str__(self) -> str:
        return self.name


class SideboardPlan(models.Model):
    """Only its author sees it, so it belongs to the account and stays behind if the entry is relinked."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="sideboard_plans")
    author = models.ForeignKey(User, models.CASCADE, related_name="sideboard_plans")
    format_key = models.CharField(max_length=40)
    name = models.CharField(max_length=100)
    moves = models.JSONField()
    """Each is a card's name, a number of copies, and the sections that they leave and join."""
    notes = models.TextField(blank=True)

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name


class PendingRecheck(models.Model):
    """An event whose lists must be judged again. A row, so that a dead broker loses nothing."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    players = models.JSONField(null=True, blank=True)
    """The ids of those whose lists staff have put in question. Without any: everyone, unless the event has started."""
    percent_done = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.event)
