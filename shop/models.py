from django.core.validators import RegexValidator, URLValidator
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.models import Organisation
from tournaments.models import Event
from web.markup import check_markdown

LONGEST_LEGAL_TEXT = 50_000
LONGEST_BRIEF = 300


class LegalTexts(models.Model):
    """In Markdown."""

    legal = models.TextField(_("Legal notice"), max_length=LONGEST_LEGAL_TEXT, blank=True)
    privacy = models.TextField(_("Privacy policy"), max_length=LONGEST_LEGAL_TEXT, blank=True)

    class Meta:
        abstract = True

    def clean(self) -> None:
        check_markdown(self.legal)
        check_markdown(self.privacy)


class SiteTexts(LegalTexts):
    """The administrator's, for the whole site. It has one row, or none."""

    def __str__(self) -> str:
        return "Site texts"


class Storefront(LegalTexts):
    """What an organisation shows of itself. All of it is public."""

    organisation = models.OneToOneField(Organisation, models.CASCADE, primary_key=True, related_name="storefront")
    description = models.TextField(_("Description"), max_length=5000, blank=True)
    address = models.TextField(pgettext_lazy("postal", "Address"), max_length=300, blank=True)
    email = models.EmailField(_("Public email address"), blank=True)
    phone = models.CharField(_("Telephone"), max_length=40, blank=True)
    website = models.URLField(_("Website"), blank=True, validators=[URLValidator(schemes=["http", "https"])])
    colour = models.CharField(
        _("Colour"),
        max_length=7,
        blank=True,
        validators=[RegexValidator(r"\A#[0-9a-f]{6}\Z", _("Give a colour such as #8a1c4b."))],
    )
    logo = models.BinaryField(default=b"", blank=True)
    """As PNG."""
    logo_digest = models.CharField(max_length=16, blank=True)
    """Empty without a logo, so that pages need not read it."""

    def __str__(self) -> str:
        return str(self.organisation)

    def clean(self) -> None:
        super().clean()
        check_markdown(self.description)

    @property
    def logo_path(self) -> str:
        return f"{reverse('shop:logo', args=[self.organisation.slug])}?v={self.logo_digest}" if self.logo_digest else ""

    @property
    def is_brief(self) -> bool:
        """Whether the description fits in the page's header. A longer one goes under it."""
        return len(self.description) <= LONGEST_BRIEF

    @property
    def has_contact(self) -> bool:
        return bool(self.address or self.email or self.phone or self.website)


class Repeat(models.Model):
    """Events that come back. Each date is a whole event of its own, copied when the date was added."""

    class Every(models.TextChoices):
        WEEK = "week"
        TWO_WEEKS = "two_weeks"
        MONTH = "month"
        """On the same weekday and in the same week, such as the second Friday."""
        MONTH_END = "month_end"
        """On the month's last such weekday."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="repeats")
    every = models.CharField(max_length=20, choices=Every)
    until = models.DateField(_("Until"))

    def __str__(self) -> str:
        return f"Every {self.every} until {self.until}"


class Occurrence(models.Model):
    """A date of a repeat, on the wall clock. Its event can be moved alone, which leaves the date as it is."""

    repeat = models.ForeignKey(Repeat, models.CASCADE, related_name="occurrences")
    number = models.PositiveIntegerField()
    """How many periods after the first."""
    day = models.DateField()
    time = models.TimeField()
    event = models.OneToOneField(Event, models.SET_NULL, null=True, blank=True, related_name="occurrence")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["repeat", "number"], name="one_occurrence_a_period")]

    def __str__(self) -> str:
        return self.day.isoformat()

    @property
    def is_skipped(self) -> bool:
        return self.event is None or self.event.status == Event.Status.CANCELLED
