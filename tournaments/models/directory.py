"""The people whom an organisation knows. A profile is Ronde's only notion of “the same person”."""

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from tournaments.models.event import Event
from tournaments.names import MAX_FOLDED_LENGTH, MAX_NAME_LENGTH, folded

MAX_NOTE_LENGTH = 2000
MAX_SUBJECT_LENGTH = 150
MAX_BODY_LENGTH = 10_000


class Directory(models.Model):
    """The row that guards an organisation's profiles. It is locked after any event's, and before any customer's."""

    organisation = models.OneToOneField(Organisation, models.CASCADE, related_name="directory")
    version = models.PositiveBigIntegerField(default=0)
    """Drawn anew when a player changes profile or a profile its name, so that it can key a league's table."""

    def __str__(self) -> str:
        return str(self.organisation)


class ProfileQuerySet(models.QuerySet["Profile"]):
    def current(self) -> "ProfileQuerySet":
        return self.filter(merged_into=None, is_closed=False)

    def with_aliases(self) -> "ProfileQuerySet":
        """These profiles, and those that were merged into them."""
        own = self.values("pk")
        return Profile.objects.filter(Q(pk__in=own) | Q(merged_into__in=own))


class Profile(models.Model):
    """One person, across an organisation's events."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="profiles")
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)
    folded_name = models.CharField(max_length=MAX_FOLDED_LENGTH)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="profiles")
    """Never a guest, except while `erase_profile` runs."""
    email = models.EmailField(_("Email"), blank=True)
    """Given by staff, for somebody without an account."""
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="aliases")
    """Always a current profile. A merged one has no player, and stays as another spelling of that one's name."""
    distinct_from = models.ManyToManyField("self", blank=True)
    """Those of a like name who, staff say, are other people."""
    is_closed = models.BooleanField(default=False)
    """Its person deleted their account. It only keeps their results and credit together, under an alias."""
    subscribed_at = models.DateTimeField(null=True, blank=True)
    """When they agreed to get the organisation's news by mail."""
    has_unsubscribed = models.BooleanField(default=False)
    """By their own hand, so staff cannot subscribe them again."""
    created_at = models.DateTimeField(default=timezone.now)

    objects = ProfileQuerySet.as_manager()

    class Meta:
        ordering = ["folded_name", "id"]
        indexes = [models.Index(fields=["organisation", "folded_name"], name="profiles_by_name")]
        constraints = [
            models.UniqueConstraint(fields=["organisation", "user"], name="one_profile_an_account"),
            models.CheckConstraint(condition=Q(user=None) | Q(merged_into=None), name="an_account_is_never_merged"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:profile", args=[self.organisation.slug, self.pk])

    @property
    def address(self) -> str:
        return (self.user.email if self.user else self.email) or ""

    @property
    def family(self) -> ProfileQuerySet:
        """The person's current profile and those merged into it, which keep their own notes, bars and consent."""
        return Profile.objects.filter(pk=self.merged_into_id or self.pk).with_aliases()

    def set_name(self, name: str) -> None:
        self.name, self.folded_name = name, folded(name)


class ProfileNote(models.Model):
    """What staff wrote about a person, or the trace of what they did to the profile: the directory's log."""

    class Kind(models.TextChoices):
        NOTE = "note", _("Note")
        EDITED = "edited", _("Player’s details changed")
        BARRED = "barred", _("Barred")
        BAR_LIFTED = "bar_lifted", _("Bar lifted")
        MERGED = "merged", _("Merged")
        UNMERGED = "unmerged", _("Merge undone")
        SUBSCRIBED = "subscribed", _("Agreed to get news")
        UNSUBSCRIBED = "unsubscribed", _("No longer gets news")

    profile = models.ForeignKey(Profile, models.RESTRICT, related_name="notes")
    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="profile_notes")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.NOTE)
    text = models.TextField(max_length=MAX_NOTE_LENGTH, blank=True)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.text or self.get_kind_display()


class BarQuerySet(models.QuerySet["Bar"]):
    def in_force(self) -> "BarQuerySet":
        return self.filter(Q(ends_at=None) | Q(ends_at__gt=timezone.now()))


class Bar(models.Model):
    """While it is in force, its person enters none of the organisation's events."""

    profile = models.OneToOneField(Profile, models.CASCADE, related_name="bar")
    reason = models.CharField(_("Reason"), max_length=500)
    """For the organisation's own desk staff, and for the person's data download."""
    ends_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = BarQuerySet.as_manager()

    def __str__(self) -> str:
        return str(self.profile)


class Merge(models.Model):
    """What a merge changed, so that it can be undone."""

    source = models.OneToOneField(Profile, models.CASCADE, related_name="merge")
    target = models.ForeignKey(Profile, models.CASCADE, related_name="+")
    player_ids = models.JSONField(default=list)
    guessed_ids = models.JSONField(default=list)
    """The players among them who were matched by name alone."""
    alias_ids = models.JSONField(default=list)
    """The profiles that had been merged into the source."""
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.source} → {self.target}"


class Mailing(models.Model):
    """A mail that staff sent to an event's players or, without an event, to those who get the organisation's news."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="mailings")
    event = models.ForeignKey(Event, models.CASCADE, null=True, blank=True, related_name="mailings")
    group = models.CharField(max_length=20, blank=True)
    """Which of the event's players."""
    subject = models.CharField(_("Subject"), max_length=MAX_SUBJECT_LENGTH)
    body = models.TextField(_("Message"), max_length=MAX_BODY_LENGTH)
    reader_count = models.PositiveIntegerField()
    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    sent_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.subject
