"""Events that share a schedule, a staff and a hall."""

from collections.abc import Iterable

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from accounts.links import new_token
from accounts.models import Membership, Organisation, RoleGrant, User
from web.time_zones import validate_time_zone


class Weekend(models.Model):
    """Its row is the hall's lock: whoever gives or frees a table holds it, after the event's."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="weekends")
    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(_("Name"), max_length=120)
    venue = models.CharField(_("Venue"), max_length=200, blank=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC", validators=[validate_time_zone])
    tables = models.CharField(_("The hall’s tables"), max_length=500, help_text=_("For example 1-40, 101-120."))
    join_code = models.CharField(max_length=40, default=new_token, editable=False)
    """In the desk's QR code. It lets somebody without an account join a queue."""

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("weekends:schedule", args=[self.organisation.slug, self.slug])

    def roles_of(self, user: User) -> Iterable[str]:
        everywhere = Membership.objects.filter(organisation_id=self.organisation_id, user=user)
        here = self.staff.filter(user=user)
        return everywhere.order_by().values_list("role", flat=True).union(here.order_by().values_list("role"))


class WeekendRole(RoleGrant):
    """A role in each of a weekend's events."""

    weekend = models.ForeignKey(Weekend, models.CASCADE, related_name="staff")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["weekend", "user", "role"], name="one_weekend_grant_a_role")]


class HeldTable(models.Model):
    """A table that an event plays at, or keeps for its next round. Written by `tournaments.actions.hall`."""

    weekend = models.ForeignKey(Weekend, models.CASCADE, related_name="held_tables")
    number = models.PositiveIntegerField()
    event = models.ForeignKey("tournaments.Event", models.CASCADE, related_name="held_tables")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["weekend", "number"], name="one_event_a_table")]

    def __str__(self) -> str:
        return f"{self.number}: {self.event}"
