"""The people whom an organisation knows. A profile is Ronde's only notion of “the same person”."""

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from tournaments.names import MAX_FOLDED_LENGTH, MAX_NAME_LENGTH, folded


class Directory(models.Model):
    """The row that guards an organisation's profiles. It is locked after any event's, and before any customer's."""

    organisation = models.OneToOneField(Organisation, models.CASCADE, related_name="directory")
    version = models.PositiveBigIntegerField(default=0)
    """Drawn anew when a player changes profile or a profile its name, so that it can key a league's table."""

    def __str__(self) -> str:
        return str(self.organisation)


class ProfileQuerySet(models.QuerySet["Profile"]):
    def current(self) -> "ProfileQuerySet":
        return self.filter(merged_into=None)


class Profile(models.Model):
    """One person, across an organisation's events."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="profiles")
    name = models.CharField(_("Name"), max_length=MAX_NAME_LENGTH)
    folded_name = models.CharField(max_length=MAX_FOLDED_LENGTH)
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="profiles")
    """Never a guest."""
    email = models.EmailField(_("Email"), blank=True)
    """Given by staff, for somebody without an account."""
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="aliases")
    """Always a current profile. A merged one has no player, and stays as another spelling of that one's name."""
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

    def set_name(self, name: str) -> None:
        self.name, self.folded_name = name, folded(name)
