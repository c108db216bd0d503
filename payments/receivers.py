"""How money follows what happens to an event."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from decimal import Decimal

from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.models import User
from payments.actions.holds import hold_place
from payments.actions.ledger import enter_paid_marks, settle_entries, unsettle_entry
from payments.actions.prizes import TERMS
from payments.models import Checkout, Method, OnlineRefund
from tournaments import signals
from tournaments.models import Entry, Event
from web.errors import ActionRefusedError


@receiver(signals.paid_marked)
def write_marks_in_ledger(event: Event, entries: Sequence[Entry], paid: bool, actor: User, **_sent: object) -> None:
    if paid:
        settle_entries(actor, event, entries, Method.OTHER)
    else:
        for entry in entries:
            unsettle_entry(actor, entry)


@receiver(signals.event_edited)
def keep_currency(event: Event, changed: Collection[str], **_sent: object) -> None:
    checkouts = Checkout.objects.filter(entry__event=event).exclude(status=Checkout.Status.CLOSED)
    if "currency" in changed and (event.payments.exists() or event.payouts.exists() or checkouts.exists()):
        raise ActionRefusedError(_("The currency cannot change once money is recorded."), "currency_in_use")


@receiver([signals.event_copied, signals.event_copied_again])
def copy_prices_and_prizes(source: Event, event: Event, **_sent: object) -> None:
    """An entry that has paid keeps its price, which is in its bill."""
    event.prices.all().delete()
    event.prizes.all().delete()
    shift = event.starts_at.astimezone(source.zone) - source.starts_at.astimezone(source.zone)
    for price in source.prices.all():
        until = price.until and price.until.astimezone(source.zone) + shift
        event.prices.create(name=price.name, amount=price.amount, until=until)
    for terms in source.prizes.values(*TERMS):
        event.prizes.create(**terms)


@receiver(signals.event_deleting)
def keep_money_on_record(event: Event, **_sent: object) -> None:
    """An event may go once its lines cancel each other, for each entry and method, so that no total changes."""
    checkouts = Checkout.objects.filter(entry__event=event)
    refunds = OnlineRefund.objects.filter(checkout__in=checkouts)
    if checkouts.exclude(payment=None).exclude(session_id__startswith="cs_test_").exists():
        why = _("Real online payments were made for this event, and their record must stay. Cancel it instead.")
        raise ActionRefusedError(why, "holds_money")
    unsettled = checkouts.filter(status__in=[Checkout.Status.OPEN, Checkout.Status.PROCESSING])
    if unsettled.exists() or refunds.filter(status=OnlineRefund.Status.PENDING).exists():
        raise ActionRefusedError(_("An online payment or refund is under way. Try again later."), "holds_money")
    nets: defaultdict[object, Decimal] = defaultdict(Decimal)
    for line in event.payments.exclude(method=Method.WAIVED):
        nets[line.entry_id, line.method] += line.amount
    for payout in event.payouts.all():
        nets[payout.entry_id, "cash prize"] += payout.cash
        nets[payout.entry_id, "credit prize"] += payout.credit
    if any(nets.values()):
        why = _(
            "This event holds money. First refund each payment by the same method, or correct it, "
            "and take back the prizes. Or cancel the event instead."
        )
        raise ActionRefusedError(why, "holds_money")
    refunds.delete()
    checkouts.delete()


@receiver(signals.event_imported)
def migrate_paid_marks(event: Event, **_sent: object) -> None:
    enter_paid_marks(event)


@receiver(signals.player_registered)
def hold_place_until_paid(entry: Entry, **_sent: object) -> None:
    hold_place(entry)
