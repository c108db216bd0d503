from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.links import new_token
from accounts.models import User
from tournaments.models.directory import Profile
from tournaments.models.event import Event
from tournaments.names import folded


class EntryQuerySet(models.QuerySet["Entry"]):
    def active(self) -> "EntryQuerySet":
        """The entries that the next round would pair."""
        return self.filter(status=Entry.Status.ACTIVE)

    def waiting(self) -> "EntryQuerySet":
        """The waiting list, first come first."""
        return self.filter(status=Entry.Status.WAITING).order_by("registered_at", "number")

    def expected(self) -> "EntryQuerySet":
        """The entries that have a place or wait for one."""
        return self.filter(status__in=[Entry.Status.ACTIVE, Entry.Status.WAITING])

    def absent(self) -> "EntryQuerySet":
        """The expected entries that have not checked in."""
        return self.expected().filter(checked_in_at=None)

    def taking_part(self) -> "EntryQuerySet":
        """The entries that have, or had, a place in the event."""
        return self.exclude(status__in=[Entry.Status.WAITING, Entry.Status.WITHDRAWN])


class Entry(models.Model):
    """What gets paired: one player or a team. It needs no account."""

    class Status(models.TextChoices):
        ACTIVE = "active", _("Registered")
        WAITING = "waiting", _("Waiting list")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        DROPPED = "dropped", _("Dropped")
        DISQUALIFIED = "disqualified", _("Disqualified")

    event = models.ForeignKey(Event, models.CASCADE, related_name="entries")
    number = models.PositiveIntegerField()
    """Within the event. Pairing works on it, so a round can be recomputed after an export."""
    name = models.CharField(_("Name"), max_length=100)
    folded_name = models.CharField(max_length=300)
    sort_name = models.CharField(max_length=300, blank=True)
    """Folded too, and last name first. Empty unless the event sorts that way."""
    namesake = models.PositiveSmallIntegerField(default=1)
    """2 for the second entry of this name, and so on."""
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE)
    dropped_after = models.PositiveSmallIntegerField(null=True, blank=True)
    """The last round that was published when it left."""
    club = models.CharField(_("Club"), max_length=100, blank=True)
    awarded_byes = models.PositiveSmallIntegerField(_("Awarded byes"), default=0)
    fixed_table = models.PositiveIntegerField(_("Fixed table"), null=True, blank=True)
    registered_at = models.DateTimeField(default=timezone.now)
    checked_in_at = models.DateTimeField(null=True, blank=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)
    """When it last gave up a place before playing. Leaving the waiting list does not count."""
    reminded_for = models.DateTimeField(null=True, blank=True)
    """The event's start when its players were last reminded of it."""
    is_paid = models.BooleanField(_("Paid"), default=False)
    """Only `payments` writes it, from its ledger."""
    version = models.PositiveBigIntegerField(default=0, editable=False)
    """Drawn anew at every change that concerns this entry, so that it can key a cache of its seat page."""

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["sort_name", "folded_name", "namesake"]
        constraints = [
            models.UniqueConstraint(fields=["event", "number"], name="one_entry_a_number"),
            models.UniqueConstraint(fields=["event", "folded_name", "namesake"], name="namesakes_told_apart"),
        ]

    def __str__(self) -> str:
        return self.label

    def set_name(self, name: str) -> None:
        """Set the name, and the spellings that it is found and sorted by."""
        self.name, self.folded_name = name, folded(name)
        self.sort_name = folded(self.event.listed(name)) if self.event.sorts_by_last_name else ""

    @property
    def label(self) -> str:
        return self.label_of(self.name, self.namesake)

    @staticmethod
    def label_of(name: str, namesake: int) -> str:
        return name if namesake == 1 else f"{name} ({namesake})"

    @property
    def key(self) -> str:
        """The entry's identifier in the engine."""
        return str(self.number)

    @property
    def is_active(self) -> bool:
        return self.status == self.Status.ACTIVE


class Player(models.Model):
    """One person in an entry. Decklists and penalties belong to players."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="players")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="players")
    position = models.PositiveSmallIntegerField(default=0)
    name = models.CharField(_("Name"), max_length=100)
    """Public, like the entry's."""
    real_name = models.CharField(_("Real name"), max_length=100, blank=True, default="")
    """Only the player and the desk see it."""
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="players")
    email = models.EmailField(_("Email"), blank=True)
    """Given by staff, for a player without an account."""
    profile = models.ForeignKey(Profile, models.SET_NULL, null=True, blank=True, related_name="players")
    """Who this is, across the organisation's events. Only `actions.profiles` and merges write it."""
    is_matched_by_name = models.BooleanField(default=False)
    """Nothing but the name says that the profile is theirs, and staff have not confirmed it."""
    wants_mail = models.BooleanField(default=True)
    stream_agreed_at = models.DateTimeField(null=True, blank=True)
    """When the player agreed to be named on this event's stream. Empty once they take it back."""
    link_salt = models.CharField(max_length=40, default=new_token)
    """With the site's secret key, it makes the player's private link. A new one revokes the link."""

    class Meta:
        ordering = ["entry_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["entry", "position"], name="one_player_a_position"),
            models.UniqueConstraint(fields=["event", "user"], name="one_player_an_account"),
        ]

    def __str__(self) -> str:
        return self.name


class EntryClaim(models.Model):
    """Somebody says that they are a player whom others registered by name. It gives nothing until staff agree."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="claims")
    user = models.ForeignKey(User, models.CASCADE, related_name="claims")
    code = models.PositiveSmallIntegerField()
    """Shown on the phone and to staff, who can then tell two claimants apart."""
    is_refused = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.player} ({self.code})"
