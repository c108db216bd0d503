"""Card catalogues, players' lists, and organisations' own formats."""

from functools import cached_property
from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Organisation, User
from engine.cards.card import Card
from engine.decks.deck import Deck
from engine.decks.formats import Kind, Ruling
from engine.decks.problems import Problem
from engine.games import Format, Game, event_game, get_game
from tournaments.models import Event, Player

MAX_KEY_LENGTH = 300


class Catalogue(models.Model):
    """A game's cards on this site, and the import that is asked for or under way."""

    class Job(models.TextChoices):
        NONE = "none"
        WAITING = "waiting"
        DOWNLOADING = "downloading"
        READING = "reading"
        SAVING = "saving"

    game_key = models.CharField(max_length=30, unique=True)
    revision = models.UUIDField(default=uuid4)
    """Changes with any card, added ones included: processes keep what they have read for as long as it lasts."""
    refreshes_daily = models.BooleanField(default=False)
    asked_at = models.DateTimeField(null=True, blank=True)
    """When a download was last asked for."""
    job = models.CharField(max_length=20, choices=Job, default=Job.NONE)
    job_upload = models.CharField(max_length=40, blank=True)
    """The upload to import. Empty for a download."""
    job_replaces = models.BooleanField(default=False)
    job_percent = models.PositiveSmallIntegerField(default=0)
    job_seen_at = models.DateTimeField(default=timezone.now)
    job_error = models.JSONField(null=True, blank=True)
    """Why the last one failed, as a `Text`."""
    skipped = models.JSONField(default=list, blank=True)
    """What the last import that succeeded left out, each as a `Text`."""

    def __str__(self) -> str:
        return self.game_key

    @property
    def is_busy(self) -> bool:
        return self.job != self.Job.NONE


class UploadPart(models.Model):
    """A piece of an uploaded file that awaits its import."""

    upload = models.CharField(max_length=40)
    path = models.CharField(max_length=80)
    created_at = models.DateTimeField(default=timezone.now)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.path


class Edition(models.Model):
    """One import's cards. It is written little by little beside the current one, which it then replaces at once."""

    game_key = models.CharField(max_length=30)
    is_current = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    size = models.PositiveIntegerField(default=0)
    names = models.TextField(blank=True)
    """One a line, in every language, for suggestions and completion."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["game_key"], condition=models.Q(is_current=True), name="one_current_edition"
            )
        ]

    def __str__(self) -> str:
        return f"{self.game_key} {self.pk}"


class StoredCard(models.Model):
    id = models.BigIntegerField(primary_key=True)
    """Given by the import, so that look-ups can be written in the same batch."""
    edition = models.ForeignKey(Edition, models.DO_NOTHING, related_name="cards")
    data = models.TextField()
    """`Card.to_json`."""

    def __str__(self) -> str:
        return str(self.pk)


class Lookup(models.Model):
    """One of a card's `lookup_keys`."""

    edition = models.ForeignKey(Edition, models.DO_NOTHING, related_name="lookups", db_index=False)
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    card = models.ForeignKey(StoredCard, models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False)

    class Meta:
        indexes = [models.Index(fields=["edition", "key"], name="lookup_by_key")]

    def __str__(self) -> str:
        return self.key


class AddedCard(models.Model):
    """A card from a sheet. It stands apart from editions, so that no import touches it."""

    game_key = models.CharField(max_length=30)
    organisation = models.ForeignKey(Organisation, models.CASCADE, null=True, blank=True, related_name="added_cards")
    """Whose events know it. Empty for the whole site."""
    key = models.CharField(max_length=MAX_KEY_LENGTH)
    data = models.JSONField()
    is_correction = models.BooleanField(default=False)
    """The catalogue already had the card, so this wins. Otherwise the published card wins once there is one."""

    class Meta:
        ordering = ["key"]
        constraints = [
            models.UniqueConstraint(fields=["game_key", "organisation", "key"], name="added_once_an_organisation"),
            models.UniqueConstraint(
                fields=["game_key", "key"], condition=models.Q(organisation=None), name="added_once_a_site"
            ),
        ]

    def __str__(self) -> str:
        return self.card.name

    @property
    def game(self) -> Game:
        return get_game(self.game_key)

    @property
    def card(self) -> Card:
        return Card.from_json(self.data)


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
        UNCHECKED = "unchecked", pgettext_lazy("decklist", "Received")

    class Origin(models.TextChoices):
        PLAYER = "player", _("Submitted by the player")
        STAFF = "staff", _("Entered by staff")
        RECHECK = "recheck", _("Read again with a newer catalogue")

    from_round = models.PositiveSmallIntegerField(default=1)
    """The first round that it counts for. Each round's list has its own versions, of which one is current."""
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
        ordering = ["player_id", "format_key", "from_stage", "from_round", "version"]
        constraints = [
            models.UniqueConstraint(
                fields=["player", "format_key", "from_stage", "from_round", "version"], name="one_list_a_version"
            ),
            models.UniqueConstraint(
                fields=["player", "format_key", "from_stage", "from_round"],
                condition=models.Q(is_current=True),
                name="one_current_list",
            ),
        ]

    def get_absolute_url(self) -> str:
        return reverse("decklists:list", args=[self.event.slug, self.pk])

    @property
    def is_text(self) -> bool:
        """Whether Ronde knows nothing of its game, and so has only its text."""
        return self.status == self.Status.UNCHECKED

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


class SavedDeck(models.Model):
    """A deck that a person keeps outside any event. Only its text is stored, and it is judged whenever it is shown."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="saved_decks")
    game_key = models.CharField(max_length=30)
    format_key = models.CharField(max_length=40)
    name = models.CharField(max_length=100)
    text = models.TextField(blank=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-updated_at", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("decklists:deck", args=[self.pk])

    @property
    def game(self) -> Game:
        return event_game(self.game_key)

    @property
    def format(self) -> Format:
        return self.game.format(self.format_key)


class PendingRecheck(models.Model):
    """An event whose lists must be judged again. A row, so that a dead broker loses nothing."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="+")
    players = models.JSONField(null=True, blank=True)
    """The ids of those whose lists staff have put in question. Without any: everyone, unless the event has started."""
    percent_done = models.PositiveSmallIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.event)
