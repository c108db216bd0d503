import json
import zlib
from dataclasses import replace
from datetime import datetime

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from engine.games import Build, Format
from engine.standings import Scoring
from tournaments.models.entry import Entry
from tournaments.models.event import Event

MAX_ROUNDS = 64
DAY = 24 * 60
"""In minutes."""
MAX_MINUTES = 31 * DAY
STAGE_SETTINGS = (
    "system",
    "format_key",
    "starts_at",
    "admission",
    "cut",
    "planned_rounds",
    "round_minutes",
    "wins_needed",
    "list_visibility",
    "resets_points",
    "power_pairing",
    "separates_clubs",
    "third_place",
)


class Stage(models.Model):
    """Rounds that share a system, a format and a scoring."""

    class System(models.TextChoices):
        SWISS = "swiss", _("Swiss rounds")
        DRAFT = "draft", _("Swiss rounds in draft pods")
        ROUND_ROBIN = "round_robin", _("Round robin")
        SINGLE_ELIMINATION = "single_elimination", _("Single elimination")
        DOUBLE_ELIMINATION = "double_elimination", _("Double elimination")

    class Admission(models.TextChoices):
        EVERYONE = "everyone", _("Everyone")
        RANK = "rank", _("The best ranked")
        POINTS = "points", _("Those with enough points")

    class ListVisibility(models.TextChoices):
        PRIVATE = "private", _("Private")
        OPPONENT = "opponent", _("Open to the opponent")
        PUBLIC = "public", _("Public")

    event = models.ForeignKey(Event, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField()
    system = models.CharField(_("System"), max_length=30, choices=System)
    format_key = models.CharField(_("Format"), max_length=40)
    starts_at = models.DateTimeField(_("Start"), null=True, blank=True)
    """As announced. Nothing starts by itself."""
    scoring_settings = models.JSONField(default=dict, blank=True)
    wins_needed = models.PositiveSmallIntegerField(
        _("Games to win a match"), default=2, validators=[MinValueValidator(1), MaxValueValidator(5)]
    )
    planned_rounds = models.PositiveSmallIntegerField(
        _("Rounds"), null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(MAX_ROUNDS)]
    )
    """Empty until the event starts means: as the game's policy says for the attendance."""
    round_minutes = models.PositiveIntegerField(_("Minutes a round"), validators=[MaxValueValidator(MAX_MINUTES)])
    """Zero means untimed."""
    admission = models.CharField(_("Who plays it"), max_length=20, choices=Admission, default=Admission.EVERYONE)
    cut = models.PositiveSmallIntegerField(_("Cut"), null=True, blank=True)
    """The rank or the points needed. By rank, empty follows the policy and zero skips the stage."""
    list_visibility = models.CharField(
        _("Decklists"), max_length=20, choices=ListVisibility, default=ListVisibility.PRIVATE
    )
    resets_points = models.BooleanField(_("Everyone starts this stage at 0 points"), default=False)
    power_pairing = models.BooleanField(_("Pair the last round by rank (1–2, 3–4…)"), default=False)
    separates_clubs = models.BooleanField(_("Keep clubmates apart in the first round"), default=False)
    third_place = models.BooleanField(_("Third-place match"), default=False)
    building_ends_at = models.DateTimeField(null=True, blank=True)
    """When deck building ends, in a limited stage."""
    is_open = models.BooleanField(default=False)
    """The first stage is open from the start, a later one once its cut is confirmed."""
    cut_checked_at = models.DateTimeField(null=True, blank=True)
    """When staff last confirmed who plays it. A result entered later may put that in question."""
    set_by_attendance = models.JSONField(default=list, blank=True)
    """The settings that were empty until round 1 was published, and are emptied again if it is taken back."""

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="one_stage_a_number")]

    def __str__(self) -> str:
        return self.get_system_display()

    @property
    def format(self) -> Format:
        return self.event.game.format(self.format_key)

    @property
    def scoring(self) -> Scoring:
        return Scoring.from_json(self.scoring_settings)

    @property
    def lasts_days(self) -> bool:
        """Whether each table plays when its players agree, rather than all at once."""
        return self.round_minutes >= DAY

    @property
    def is_elimination(self) -> bool:
        return self.system in (self.System.SINGLE_ELIMINATION, self.System.DOUBLE_ELIMINATION)

    @property
    def is_limited(self) -> bool:
        return self.format.build is not Build.CONSTRUCTED

    @property
    def may_be_drafted(self) -> bool:
        """A playoff in a draft format is either drafted anew or played with the same decks."""
        return self.system == self.System.DRAFT or (self.is_elimination and self.format.build is Build.DRAFT)

    @property
    def team_seats(self) -> int:
        """How many duels make a match when teams play seat against seat; zero otherwise."""
        return self.event.team_size if self.event.team_size > self.format.team_size else 0

    @property
    def scored_format(self) -> Format:
        """The format as the policy scores it: with this stage's match length, and seat against seat as teams."""
        return replace(self.format, team_size=self.event.team_size, wins_needed=self.wins_needed)

    @property
    def left_to_attendance(self) -> dict[str, None]:
        """The settings that round 1 fixed for the day's attendance, with the empty values that they had before."""
        return dict.fromkeys({"planned_rounds", "cut"} & {*self.set_by_attendance})

    @property
    def version(self) -> int:
        """A checksum of the settings. A form that saw another one is refused."""
        values = [self.number, self.scoring_settings, *(getattr(self, name) for name in STAGE_SETTINGS)]
        return zlib.crc32(json.dumps(values, sort_keys=True, default=datetime.timestamp).encode()) >> 1


class Qualifier(models.Model):
    """An entry's place in a stage after the first, or its lot in a first stage that needs an order."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="qualifiers")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="qualifications")
    seed = models.PositiveIntegerField()
    is_named_winner = models.BooleanField(default=False)
    """Staff chose it among those who share first place in a bracket that no final decided."""

    class Meta:
        ordering = ["seed"]
        constraints = [models.UniqueConstraint(fields=["stage", "entry"], name="qualified_once")]

    def __str__(self) -> str:
        return f"{self.seed}. {self.entry}"
