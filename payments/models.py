from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from accounts.links import new_token
from accounts.models import Organisation, User
from payments.amounts import ZERO
from tournaments.models import Entry, Event, Profile
from tournaments.models.event import MAX_ENTRIES, YEARS
from web.encryption import EncryptedCharField, is_encrypted

_NOT_NEGATIVE = [MinValueValidator(0)]
_A_RANK = [MinValueValidator(1), MaxValueValidator(MAX_ENTRIES)]


class Method(models.TextChoices):
    CASH = "cash", _("Cash")
    CARD = "card", _("Bank card")
    ONLINE = "online", pgettext_lazy("payment", "Online")
    CREDIT = "credit", _("Store credit")
    WAIVED = "waived", _("Waived")
    OTHER = "other", _("Other or unknown")


class Price(models.Model):
    """A price beside the event's entry fee. Staff choose it for an entry, unless it has an end."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="prices")
    name = models.CharField(_("Name"), max_length=60)
    amount = models.DecimalField(_("Amount"), max_digits=8, decimal_places=2, validators=_NOT_NEGATIVE)
    until = models.DateTimeField(
        _("For those who register before"),
        null=True,
        blank=True,
        help_text=_("An early price applies by itself. Leave this empty for a price that the desk chooses."),
    )

    class Meta:
        ordering = ["amount", "id"]
        constraints = [models.UniqueConstraint(fields=["event", "name"], name="one_price_a_name")]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if self.until and self.until.year not in YEARS:
            raise ValidationError(_("%(field)s: check the year.") % {"field": _("For those who register before")})
        if self.until and self.amount == 0:
            raise ValidationError(_("An early price cannot be free."))


class Bill(models.Model):
    """An entry's price, fixed by its first payment or by staff, so that later prices leave it alone."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="bill")
    price_name = models.CharField(max_length=60, blank=True)
    amount = models.DecimalField(max_digits=8, decimal_places=2, validators=_NOT_NEGATIVE)
    is_chosen = models.BooleanField(default=False)
    """By staff. It then stays when all that was paid is taken back."""

    def __str__(self) -> str:
        return f"{self.entry}: {self.amount}"


class Line(models.Model):
    """A line of a ledger. It is never changed: a mistake is mended by another line."""

    actor = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    actor_name = models.CharField(max_length=150, blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        ordering = ["id"]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("A ledger is only ever added to")
        super().save(**options)


class Payment(Line):
    class Kind(models.TextChoices):
        PAYMENT = "payment", _("Payment")
        REFUND = "refund", _("Refund")
        CORRECTION = "correction", _("Correction")

    event = models.ForeignKey(Event, models.CASCADE, related_name="payments")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="payments")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.PAYMENT)
    method = models.CharField(_("Payment method"), max_length=20, choices=Method)
    amount = models.DecimalField(_("Amount"), max_digits=8, decimal_places=2)
    """In the event's currency, and negative for what goes back to the player."""
    corrects = models.OneToOneField("self", models.CASCADE, null=True, blank=True, related_name="correction")

    class Meta(Line.Meta):
        constraints = [
            models.CheckConstraint(
                condition=Q(kind="payment", amount__gt=0) | Q(kind="refund", amount__lt=0) | Q(kind="correction"),
                name="payments_add_and_refunds_subtract",
            )
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.amount}"


class Prize(models.Model):
    """For a range of ranks, or for a record."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="prizes")
    first_rank = models.PositiveSmallIntegerField(_("From rank"), null=True, blank=True, validators=_A_RANK)
    last_rank = models.PositiveSmallIntegerField(_("To rank"), null=True, blank=True, validators=_A_RANK)
    wins = models.PositiveSmallIntegerField(
        _("Or for this many wins"), null=True, blank=True, validators=[MaxValueValidator(99)]
    )
    draws = models.PositiveSmallIntegerField(
        _("And this many draws"), null=True, blank=True, validators=[MaxValueValidator(99)]
    )
    amount = models.DecimalField(
        _("Amount for each"), max_digits=8, decimal_places=2, null=True, blank=True, validators=_NOT_NEGATIVE
    )
    share = models.PositiveSmallIntegerField(
        _("Percentage of the fees"),
        null=True,
        blank=True,
        validators=[MaxValueValidator(100)],
        help_text=_("Divided between those who win this prize."),
    )
    is_credit = models.BooleanField(_("Paid in store credit"), default=True)
    goods = models.CharField(_("Goods for each"), max_length=100, blank=True, help_text=_("Such as “3 boosters”."))

    class Meta:
        ordering = [models.F("first_rank").asc(nulls_last=True), "-wins", "id"]

    def __str__(self) -> str:
        if self.wins is not None:
            words = _("Wins: %(wins)s") if self.draws is None else _("Wins: %(wins)s, draws: %(draws)s")
            return words % {"wins": self.wins, "draws": self.draws}
        words = _("Ranks %(first)s to %(last)s") if self.ranks[1:] else _("Rank %(first)s")
        return words % {"first": self.first_rank, "last": self.last_rank}

    def clean(self) -> None:
        has_ranks, has_record = bool(self.first_rank or self.last_rank), (self.wins, self.draws) != (None, None)
        if has_ranks == has_record or (self.first_rank is None and self.wins is None):
            raise ValidationError(_("Give either ranks or a number of wins."))
        if has_ranks and not self.ranks:
            raise ValidationError(_("The last rank cannot come before the first."))
        if not (self.amount or self.share or self.goods):
            raise ValidationError(_("Give an amount, a percentage or goods."))

    @property
    def ranks(self) -> range:
        return range(self.first_rank, (self.last_rank or self.first_rank) + 1) if self.first_rank else range(0)


class SplitMember(models.Model):
    """Entries with the same number agreed to share their prizes."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="split_member")
    split = models.PositiveIntegerField()
    agreed = models.DecimalField(max_digits=8, decimal_places=2, null=True, blank=True, validators=_NOT_NEGATIVE)
    """Its cash and credit together. Empty in an even split."""

    def __str__(self) -> str:
        return f"{self.entry} ({self.split})"


class Payout(Line):
    """Prizes that were handed over or, with negative amounts, taken back."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="payouts")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="payouts")
    cash = models.DecimalField(_("Cash"), max_digits=14, decimal_places=2)
    credit = models.DecimalField(_("Store credit"), max_digits=14, decimal_places=2)
    goods = models.TextField(_("Goods"), blank=True)
    is_taken_back = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.entry}: {self.cash + self.credit}"

    @property
    def lacks_its_credit(self) -> bool:
        """It came in an event file, which carries no store credit."""
        return bool(self.credit) and not self.credit_lines.exists()


class Customer(models.Model):
    """One person's store credit at an organisation, in one currency."""

    organisation = models.ForeignKey(Organisation, models.CASCADE, related_name="customers")
    profile = models.ForeignKey(Profile, models.RESTRICT, related_name="customers")
    currency = models.CharField(max_length=3)
    balance = models.DecimalField(max_digits=14, decimal_places=2, default=ZERO)
    """The sum of its lines, stored so that a constraint can keep it from going below zero."""

    class Meta:
        ordering = ["profile__folded_name", "id"]
        constraints = [
            models.UniqueConstraint(fields=["profile", "currency"], name="one_balance_a_profile"),
            models.CheckConstraint(condition=Q(balance__gte=0), name="credit_never_below_zero"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.profile.name


class CreditLine(Line):
    class Reason(models.TextChoices):
        PRIZE = "prize", _("Prize")
        ENTRY = "entry", _("Entry fee")
        ADJUSTMENT = "adjustment", _("Adjustment")
        MERGE = "merge", _("Merge")

    customer = models.ForeignKey(Customer, models.CASCADE, related_name="lines")
    amount = models.DecimalField(max_digits=14, decimal_places=2)
    reason = models.CharField(max_length=20, choices=Reason)
    payment = models.ForeignKey(Payment, models.SET_NULL, null=True, blank=True, related_name="credit_lines")
    payout = models.ForeignKey(Payout, models.SET_NULL, null=True, blank=True, related_name="credit_lines")
    note = models.CharField(max_length=200, blank=True)
    """What staff typed, or the event's name."""

    def __str__(self) -> str:
        return f"{self.customer}: {self.amount}"


class StripeAccount(models.Model):
    organisation = models.OneToOneField(Organisation, models.CASCADE, related_name="stripe_account")
    secret_key = EncryptedCharField(max_length=300)
    webhook_secret = EncryptedCharField(max_length=300, blank=True)

    def __str__(self) -> str:
        return str(self.organisation)

    @property
    def needs_keys(self) -> bool:
        """After a restore, since a backup has none, or once the site's secret key has changed."""
        return not self.secret_key or is_encrypted(self.secret_key)

    @property
    def is_live(self) -> bool:
        return "_live_" in self.secret_key


class Hold(models.Model):
    """A place that is freed unless its player pays in time."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="hold")
    until = models.DateTimeField(null=True, blank=True)
    """Empty on the waiting list."""
    has_lapsed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.entry)


class Checkout(models.Model):
    """A payment page at Stripe. Its address is shown only once this row is stored, so no charge can go unnoticed."""

    class Status(models.TextChoices):
        OPEN = "open"
        PROCESSING = "processing"
        PAID = "paid"
        CLOSED = "closed"
        ABANDONED = "abandoned"
        """Its Stripe account was lost with money under way. It is never read again: staff settle it by hand."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="checkouts")
    session_id = models.CharField(max_length=255, unique=True)
    url = models.TextField()
    amount = models.DecimalField(max_digits=8, decimal_places=2)
    currency = models.CharField(max_length=3)
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)
    payment_intent = models.CharField(max_length=255, blank=True, db_index=True)
    payment = models.OneToOneField(Payment, models.PROTECT, null=True, blank=True, related_name="checkout")
    had_no_place = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    check_at = models.DateTimeField(null=True, blank=True, default=timezone.now, db_index=True)
    """When to read it again from Stripe."""

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.session_id


class OnlineRefund(models.Model):
    """Its line is in the ledger before Stripe is asked, so that it cannot be sent twice. A failure cancels the line."""

    class Status(models.TextChoices):
        PENDING = "pending", _("Refund on its way")
        SUCCEEDED = "succeeded", _("Refunded")
        FAILED = "failed", _("The refund failed")

    checkout = models.ForeignKey(Checkout, models.PROTECT, related_name="refunds")
    line = models.OneToOneField(Payment, models.PROTECT, related_name="online_refund")
    reference = models.CharField(max_length=255, unique=True, default=new_token)
    """Sent as its idempotency key and in its metadata. For one that was made at Stripe, its id there."""
    status = models.CharField(max_length=20, choices=Status, default=Status.PENDING)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.reference

    @property
    def is_abandoned(self) -> bool:
        """Only Stripe's dashboard tells whether it was made, so staff may cancel its line."""
        return self.status == self.Status.PENDING and self.checkout.status == Checkout.Status.ABANDONED


def signed_by(actor: User | None) -> dict[str, Any]:
    """The fields of a `Line` that say who wrote it. Without an actor, it was read from Stripe."""
    return {"actor": actor, "actor_name": actor.name if actor else "Stripe"}
