"""How money follows what happens to an event."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import timedelta
from decimal import Decimal

from django.db.models import Q, QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.models import User
from payments.actions import credit
from payments.actions.holds import hold_place
from payments.actions.ledger import enter_paid_marks, settle_entries, unsettle_entry
from payments.actions.prizes import TERMS
from payments.models import Checkout, Hold, Method, OnlineRefund
from payments.queries.credit import credit_columns
from payments.queries.ledger import balances_of
from payments.queries.online import takes_online_payments, unsettled_checkouts
from tournaments import signals
from tournaments.confirmations import Lines, adds_to_confirmation
from tournaments.models import Entry, Event, Merge, Player, Profile
from tournaments.queries.directory import AMOUNT_COLUMNS
from web.dates import format_date
from web.errors import ActionRefusedError
from web.text import format_money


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


@receiver(signals.deadlines_shifted)
def shift_early_prices(event: Event, shift: timedelta, **_sent: object) -> None:
    for price in event.prices.all():
        price.until = price.until and price.until.astimezone(event.zone) + shift
        price.save(update_fields=["until"])


@receiver(signals.event_deleting)
def keep_money_on_record(event: Event, **_sent: object) -> None:
    """An event may go once its lines cancel each other, for each entry and method, so that no total changes."""
    checkouts = Checkout.objects.filter(entry__event=event)
    refunds = OnlineRefund.objects.filter(checkout__in=checkouts)
    charged = checkouts.filter(Q(payment__isnull=False) | Q(status=Checkout.Status.ABANDONED))
    if charged.exclude(session_id__startswith="cs_test_").exists():
        why = _("Real online payments were made for this event, and their record must stay. Cancel it instead.")
        raise ActionRefusedError(why, "holds_money")
    if unsettled_checkouts().filter(entry__event=event).exists():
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


@receiver(signals.entries_deleting)
def keep_entries_with_money(event: Event, entries: QuerySet[Entry], **_sent: object) -> None:
    line = event.payments.filter(entry__in=entries).first() or event.payouts.filter(entry__in=entries).first()
    if line:
        why = _("%(name)s has a payment or a prize on record, and must stay. Correct the name at the desk.")
        raise ActionRefusedError(why % {"name": line.entry}, "holds_money")


@receiver(signals.event_imported)
def migrate_paid_marks(event: Event, **_sent: object) -> None:
    enter_paid_marks(event)


@receiver(signals.player_registered)
def hold_place_until_paid(entry: Entry, **_sent: object) -> None:
    hold_place(entry)


@adds_to_confirmation
def what_is_owed(event: Event, players: QuerySet[Player]) -> Lines:
    entries = event.entries.filter(pk__in=players.values("entry"))
    balances = {balance.entry.pk: balance for balance in balances_of(event, entries)}
    held = dict(Hold.objects.filter(entry__in=entries, has_lapsed=False).values_list("entry", "until"))
    pays_online = takes_online_payments(event)

    def lines(player: Player) -> Iterator[str]:
        balance = balances[player.entry_id]
        if balance.due:
            amount = {"amount": format_money(balance.due, event.currency), "link": event.payment_url}
            if pays_online:
                yield _("Left to pay: %(amount)s, online from the link below.") % amount
            elif event.payment_url:
                yield _("Left to pay: %(amount)s, at %(link)s") % amount
            else:
                yield _("Left to pay: %(amount)s, at the desk.") % amount
            if (until := held.get(player.entry_id)) and pays_online and event.requires_prepayment and not balance.paid:
                when = format_date(until.astimezone(event.zone), "l j F, H:i")
                yield _("Pay by %(when)s to keep your place.") % {"when": when}
        elif balance.to_refund:
            yield _("To be refunded to you: %(amount)s.") % {"amount": format_money(balance.to_refund, event.currency)}
        elif balance.entry.is_paid:
            yield _("Your entry fee is paid.")

    return lines


@receiver(signals.profiles_merged)
def merge_credit(merge: Merge, actor: User, **_sent: object) -> None:
    credit.follow_merge(actor, merge)


@receiver(signals.merge_undone)
def restore_credit(merge: Merge, actor: User, **_sent: object) -> None:
    credit.follow_undone_merge(actor, merge)


@receiver(signals.player_moved)
def move_prize_credit(player: Player, source: Profile, **_sent: object) -> None:
    credit.follow_player(player, source)


AMOUNT_COLUMNS.append(credit_columns)
