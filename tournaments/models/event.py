"""An event, its staff, its log, and the leagues that it counts for."""

import secrets
from collections.abc import Collection, Iterable
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator, URLValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Membership, Organisation, RoleGrant, User
from engine.folding import fold
from engine.games import Format, Game, event_game
from engine.games.game import renamed
from engine.standings.leagues import LeagueRules
from tournaments.models.weekend import Weekend, WeekendRole
from tournaments.names import last_name_first
from web.database import prepared
from web.markup import check_markdown
from web.text import localise, one_line
from web.time_zones import validate_time_zone as validate_time_zone  # The first migration imports it from here.

YEARS = range(1990, 2200)
MAX_ENTRIES = 20_000
# No vowels, so no words, and nothing that reads like something else on a poster.
JOIN_CODE_LETTERS = "CDFHJKMNPRTWX34679"
JOIN_CODE_LENGTH = 8
MAX_LEAGUE_POINTS = 10_000


def new_join_code() -> str:
    return "".join(secrets.choice(JOIN_CODE_LETTERS) for _letter in range(JOIN_CODE_LENGTH))


SCORE_VERSIONS = 2**30
"""A report or a result draws anew only the remainder of an event's version by this number."""


def new_revision() -> int:
    # Random rather than counted, since a restored backup would count the same numbers again.
    return secrets.randbits(62)


class Picture(models.Model):
    """An event's picture, as JPEG. It is never changed, and the event's copies share it."""

    content = models.BinaryField()

    def __str__(self) -> str:
        return f"Picture {self.pk}"


class EventQuerySet(models.QuerySet["Event"]):
    def public(self) -> "EventQuerySet":
        """Those that a list may show to anyone."""
        return self.filter(is_listed=True, is_draft=False)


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

    class Preset(models.TextChoices):
        GAME = "", _("The game’s tournament rules")
        SHOP_EVENING = "shop_evening", _("Shop evening: 3 rounds, 4 from 9 players, no cut")

    class CheckIn(models.TextChoices):
        NONE = "none", _("No check-in")
        DESK = "desk", _("At the desk")
        PHONE = "phone", _("At the desk or by phone")

    organisation = models.ForeignKey(Organisation, models.PROTECT, related_name="events")
    weekend = models.ForeignKey(Weekend, models.SET_NULL, null=True, blank=True, editable=False, related_name="events")
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(_("Name"), max_length=120)
    game_key = models.CharField(_("Game"), max_length=30)
    game_name = models.CharField(
        _("Name of the game"), max_length=60, blank=True, help_text=_("Only for “Other game”, such as Chess.")
    )
    format_key = models.CharField(_("Format"), max_length=40)
    status = models.CharField(max_length=20, choices=Status, default=Status.REGISTRATION)
    starts_at = models.DateTimeField(_("Start"), default=timezone.now, db_index=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC", validators=[validate_time_zone])
    venue = models.CharField(_("Venue"), max_length=200, blank=True)
    description = models.TextField(_("Description"), max_length=5000, blank=True)
    is_listed = models.BooleanField(_("Show in the public list of events"), default=True)
    is_hidden = models.BooleanField(_("Hidden by the site’s administrator"), default=False, editable=False)
    """A hidden event is never listed."""
    is_draft = models.BooleanField(_("Draft"), default=False)
    """Until it is published, it exists only for its staff."""
    picture = models.ForeignKey(Picture, models.SET_NULL, null=True, blank=True, editable=False, related_name="events")
    sorts_by_last_name = models.BooleanField(
        _("Sort players by last name"),
        default=False,
        help_text=_("At the desk, on paper and on the projector. Type a last name of several words in capitals."),
    )
    level = models.CharField(_("Rules enforcement level"), max_length=20, choices=Level, default=Level.REGULAR)
    preset = models.CharField(_("Rounds and cut"), max_length=20, choices=Preset, default=Preset.GAME, blank=True)
    """What the rounds and the cut follow, where the organiser left them empty."""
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
    lists_each_round = models.BooleanField(
        _("Players may change their list each round"),
        default=False,
        help_text=_("Each round keeps the list that it was played with."),
    )
    lists_public_after = models.BooleanField(_("Publish the decklists once the event is over"), default=False)
    table_ranges = models.CharField(
        _("Tables to use"), max_length=500, blank=True, help_text=_("For example 1-40, 101-120. Empty means from 1 up.")
    )
    mails_players = models.BooleanField(_("Email players their table"), default=True)
    capacity = models.PositiveIntegerField(
        _("Places"),
        null=True,
        blank=True,
        validators=[MinValueValidator(2), MaxValueValidator(MAX_ENTRIES)],
        help_text=_("Once they are taken, newcomers join a waiting list. Empty means no limit."),
    )
    registration_opens_at = models.DateTimeField(_("Registration opens"), null=True, blank=True)
    registration_closes_at = models.DateTimeField(_("Registration closes"), null=True, blank=True)
    check_in = models.CharField(_("Check-in"), max_length=20, choices=CheckIn, default=CheckIn.NONE)
    check_in_minutes = models.PositiveSmallIntegerField(
        _("Check-in by phone opens (minutes before the start)"), default=60, validators=[MaxValueValidator(10_080)]
    )
    entry_fee = models.DecimalField(
        _("Entry fee"), max_digits=8, decimal_places=2, null=True, blank=True, validators=[MinValueValidator(0)]
    )
    currency = models.CharField(
        _("Currency"),
        max_length=3,
        default="EUR",
        validators=[RegexValidator(r"\A[A-Z]{3}\Z", _("Use a three-letter code, such as EUR."))],
    )
    payment_url = models.URLField(
        _("Payment link"), max_length=500, blank=True, validators=[URLValidator(schemes=["http", "https"])]
    )
    requires_prepayment = models.BooleanField(
        _("Players must pay online to keep their place"),
        default=False,
        help_text=_("It is held for 30 minutes. This needs Stripe, under the organisation’s Money tab."),
    )
    refund_deadline = models.DateTimeField(
        _("Refund deadline"),
        null=True,
        blank=True,
        help_text=_("Whoever withdraws later is owed no refund. Empty means until round 1."),
    )
    question = models.CharField(
        _("Question for those who register"),
        max_length=120,
        blank=True,
        help_text=_("Such as “Your Riot ID”. Only staff see the answers."),
    )
    """The label of the first text question that is asked. `actions.questions` keeps the two alike."""
    allows_guests = models.BooleanField(_("The join code lets players in by name alone"), default=True)
    join_code = models.CharField(max_length=JOIN_CODE_LENGTH, unique=True, default=new_join_code)
    """Only staff show it: on the poster or on a screen."""
    imported_from = models.CharField(max_length=20, blank=True, editable=False)
    """For an event played elsewhere, the kind of file that gave its standings. It has placings and no rounds."""
    import_digest = models.CharField(max_length=64, blank=True, editable=False)
    """Of those standings as they were read, to notice the same file given twice."""
    search_words = models.TextField(blank=True, editable=False)
    revision = models.PositiveBigIntegerField(default=new_revision, editable=False)
    """Drawn anew whenever what everyone sees changes, so that it can key a cache."""
    version = models.PositiveBigIntegerField(default=new_revision, editable=False)
    """The same, at every change."""
    starts_on = models.DateField(default=date.today, editable=False)
    """The day in the event's own time zone."""
    created_at = models.DateTimeField(default=timezone.now)

    objects = EventQuerySet.as_manager()

    class Meta:
        ordering = ["starts_at", "id"]

    def __str__(self) -> str:
        return self.name

    def save(self, **options: Any) -> None:
        self.search_words = fold(f"{self.name} {self.venue} {self.game_name}".rstrip())
        self.starts_on = self.starts_at.astimezone(self.zone).date()
        if {"name", "venue", "game_name", "starts_at", "time_zone"}.intersection(options.get("update_fields") or ()):
            options["update_fields"] = [*options["update_fields"], "search_words", "starts_on"]
        super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("tournaments:event", args=[self.slug])

    def clean_fields(self, exclude: Collection[str] | None = None) -> None:
        self.currency = self.currency.upper()
        self.game_name = one_line(self.game_name)
        super().clean_fields(exclude)

    def clean(self) -> None:
        check_markdown(self.description)
        for field in self._meta.fields:
            moment = getattr(self, field.attname)
            if isinstance(moment, datetime) and moment.year not in YEARS:
                raise ValidationError(_("%(field)s: check the year.") % {"field": getattr(field, "verbose_name", "")})
        if self.is_hidden and self.is_listed:
            raise ValidationError(_("The site’s administrator has hidden this event, so it cannot be listed."))
        if self.game_name and self.game_key and self.game.has_cards:
            raise ValidationError(_("%(game)s already has a name.") % {"game": self.game.name})
        opens, closes = self.registration_opens_at, self.registration_closes_at
        if opens and closes and closes <= opens:
            raise ValidationError({"registration_closes_at": _("Registration must close after it opens.")})

    @property
    def join_path(self) -> str:
        return reverse("tournaments:join", args=[self.join_code])

    @property
    def picture_path(self) -> str:
        return f"{reverse('tournaments:picture', args=[self.slug])}?v={self.picture_id}" if self.picture_id else ""

    @property
    def is_public(self) -> bool:
        return self.is_listed and not self.is_draft

    @property
    def opens_later(self) -> bool:
        return self.registration_opens_at is not None and timezone.now() < self.registration_opens_at

    @property
    def takes_registrations(self) -> bool:
        """Whether players may register themselves. Staff add entries at any time."""
        closed = self.registration_closes_at is not None and self.registration_closes_at <= timezone.now()
        return self.status == self.Status.REGISTRATION and not self.opens_later and not closed

    @property
    def takes_check_ins(self) -> bool:
        return self.status == self.Status.REGISTRATION and self.check_in != self.CheckIn.NONE

    @property
    def check_in_opens_at(self) -> datetime:
        return self.starts_at - timedelta(minutes=self.check_in_minutes)

    @property
    def takes_check_ins_by_phone(self) -> bool:
        by_phone = self.takes_check_ins and self.check_in == self.CheckIn.PHONE
        return by_phone and self.check_in_opens_at <= timezone.now()

    @property
    def game(self) -> Game:
        game = event_game(self.game_key)
        return game if game.has_cards else renamed(game, self.game_name or localise(game.label))

    @property
    def format(self) -> Format:
        return self.game.format(self.format_key)

    @property
    def version_without_scores(self) -> int:
        """As `version`, except that reports and results leave it alone. A hall sends many of those a second."""
        return self.version // SCORE_VERSIONS

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def public_name(self) -> str:
        """For a league's table, in which a hidden event still counts."""
        return str(_("Hidden event")) if self.is_hidden else self.name

    @property
    def has_started(self) -> bool:
        """Whether a round is published. An event that was cancelled on the way keeps its rounds."""
        if self.status == self.Status.CANCELLED:
            return self.rounds.published().exists()
        return self.status != self.Status.REGISTRATION

    @property
    def is_imported(self) -> bool:
        return bool(self.imported_from)

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.FINISHED, self.Status.CANCELLED)

    def listed(self, name: str) -> str:
        """An entry's name as it reads in an alphabetical list. A team has no last name."""
        return last_name_first(name) if self.sorts_by_last_name and self.team_size == 1 else name

    def roles_of(self, user: User) -> Iterable[str]:
        return _roles(self.organisation_id, self.pk, user.pk)


@prepared
def _roles(organisation: int, event: int, user: int) -> models.QuerySet[Membership, str]:
    everywhere = Membership.objects.filter(organisation=organisation, user=user)
    here = EventRole.objects.filter(event=event, user=user).order_by().values_list("role")
    shared = WeekendRole.objects.filter(weekend__events=event, user=user).order_by().values_list("role")
    return everywhere.order_by().values_list("role", flat=True).union(here, shared)


class EventRole(RoleGrant):
    """A role in one event only."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="staff")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["event", "user", "role"], name="one_event_grant_a_role")]


class LoggedChange(models.Model):
    """One change: who, when, before and after. Written by `tournaments.audit`."""

    at = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    actor_name = models.CharField(max_length=100, blank=True)
    """Empty when Ronde acted by itself. Kept as text so that it survives an export."""
    change = models.CharField(max_length=50)
    subject = models.CharField(max_length=500, blank=True)
    about = models.JSONField(null=True, blank=True)
    """The round, table or stage that the subject starts with, so that each reader gets it in their language."""
    before = models.JSONField(null=True, blank=True)
    after = models.JSONField(null=True, blank=True)
    reason = models.CharField(max_length=500, blank=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.change}: {self.subject}"


class LogEntry(LoggedChange):
    event = models.ForeignKey(Event, models.CASCADE, related_name="log")

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["event", "-id"], name="log_by_event")]


class WeekendLogEntry(LoggedChange):
    """A change to a weekend's settings, staff or queues."""

    weekend = models.ForeignKey(Weekend, models.CASCADE, related_name="log")
    person = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    """The account that the subject names, so that deleting it erases the name."""

    class Meta:
        ordering = ["-id"]


class League(models.Model):
    """A league: points totalled over some of an organisation's events."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="leagues")
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(_("Name"), max_length=120)
    events = models.ManyToManyField(Event, related_name="leagues", blank=True, verbose_name=_("Events"))
    counts_match_points = models.BooleanField(_("Count each event’s match points"), default=True)
    attendance_points = models.PositiveSmallIntegerField(
        _("Points for taking part"), default=0, validators=[MaxValueValidator(MAX_LEAGUE_POINTS)]
    )
    place_points = models.JSONField(default=list, blank=True)
    """For finishing first, second and so on."""
    best_events = models.PositiveSmallIntegerField(
        _("Best results that count"), default=0, help_text=_("0 counts them all."), validators=[MaxValueValidator(999)]
    )
    min_events = models.PositiveSmallIntegerField(
        _("Minimum attendance"),
        default=0,
        blank=True,
        help_text=_("Whoever has played fewer events ranks after the others, and cannot qualify."),
        validators=[MaxValueValidator(999)],
    )
    qualifying_places = models.PositiveSmallIntegerField(
        _("Places that qualify"),
        default=0,
        blank=True,
        help_text=_("8 draws a line under the top 8, and 0 draws none."),
        validators=[MaxValueValidator(MAX_ENTRIES)],
    )

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:league", args=[self.organisation.slug, self.slug])

    @property
    def rules(self) -> LeagueRules:
        return LeagueRules(
            self.counts_match_points,
            self.attendance_points,
            self.place_points,
            self.best_events,
            self.min_events,
            self.qualifying_places,
        )
