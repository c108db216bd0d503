"""Store credit. It is shared between events, so its guard is the customer's own row, which is locked last."""

from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from payments.amounts import check_amount, total
from payments.models import CreditLine, Customer, signed_by
from payments.queries.credit import customer_of
from tournaments.actions.profiles import lock_directory, new_profile
from tournaments.actions.registration import check_name
from tournaments.models import Merge, Player, Profile
from tournaments.names import folded
from web.errors import ActionRefusedError
from web.text import format_money, one_line


@transaction.atomic
def add_customer(actor: User, organisation: Organisation, name: str, currency: str) -> Customer:
    """Open credit for the one person of this name who has no account, and add them to the directory if need be."""
    require(actor, Permission.MANAGE_EVENT, organisation)
    check_name(name := one_line(name))
    lock_directory(organisation.pk)
    named = organisation.profiles.filter(folded_name=folded(name), user=None, is_closed=False)
    people = list({each.merged_into or each for each in named}) or [new_profile(organisation.pk, name)]
    if len(people) > 1:
        raise ActionRefusedError(_("Several players have this name. Choose one in the directory."), "ambiguous")
    profile = people.pop()
    profile.save()
    return _open(profile, currency.upper())


@transaction.atomic
def open_credit(actor: User, profile: Profile, currency: str) -> Customer:
    require(actor, Permission.MANAGE_EVENT, profile.organisation)
    lock_directory(profile.organisation_id)
    profile.refresh_from_db()
    return _open(profile.merged_into or profile, currency.upper())


@transaction.atomic
def adjust_credit(
    actor: User, customer: Customer, amount: Decimal, note: str, *, seen_lines: int | None = None
) -> CreditLine:
    """Add credit or, with a negative amount, take some, as for a purchase in the shop."""
    require(actor, Permission.MANAGE_EVENT, customer.organisation)
    check_amount(abs(amount))
    lock_customer(customer)
    refuse_if_lines_changed(seen_lines, customer.lines.count())
    return move_credit(customer, amount, CreditLine.Reason.ADJUSTMENT, note=one_line(note), **signed_by(actor))


@transaction.atomic
def merge_customers(actor: User, source: Customer, target: Customer) -> None:
    """Move all of `source`'s credit to `target`. Both keep their lines, and stay two people in the directory."""
    require(actor, Permission.MANAGE_EVENT, source.organisation)
    if source == target or (source.organisation_id, source.currency) != (target.organisation_id, target.currency):
        raise ActionRefusedError(_("Choose another customer, whose credit is in the same currency."), "bad_merge")
    _lock_both(source, target)
    if target.profile.merged_into_id:
        raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "stale")
    _transfer(source, target, source.balance, **signed_by(actor))


@transaction.atomic
def open_customer(player: Player) -> Customer:
    if customer := customer_of(player):
        return customer
    lock_directory(player.event.organisation_id)
    return _open(Profile.objects.get(players=player), player.event.currency)


def follow_merge(actor: User, merge: Merge) -> None:
    """Move the source's credit to the target. The caller holds the directory's lock and has checked who may."""
    for source in merge.source.customers.all():
        target = _open(merge.target, source.currency)
        _lock_both(source, target)
        _transfer(source, target, source.balance, **signed_by(actor))


def follow_undone_merge(actor: User, merge: Merge) -> None:
    """Give back what the merge moved, with what the returning players have won and spent since."""
    players = Player.objects.filter(Q(profile=merge.source) | Q(pk__in=merge.player_ids)).values("entry")
    for target in merge.target.customers.all():
        lock_customer(target)
        since = Q(at__gte=merge.at)
        moved = CreditLine.objects.filter(since, customer__profile=merge.source, customer__currency=target.currency)
        theirs = target.lines.filter(since, Q(payout__entry__in=players) | Q(payment__entry__in=players))
        if not (amount := _total(theirs) - _total(moved)):
            continue
        if not 0 < amount <= target.balance:
            short = format_money(max(-amount, amount - target.balance), target.currency)
            why = _("Since the merge, one has spent %(amount)s of the other’s credit. Cancel or make up for it first.")
            raise ActionRefusedError(why % {"amount": short}, "not_enough_credit")
        _transfer(target, _open(merge.source, target.currency), amount, **signed_by(actor))


def follow_player(player: Player, left: Profile) -> None:
    """Move the credit that an entry won, as far as it is unspent, to the profile that its player now has."""
    source = left.customers.filter(currency=player.event.currency).first()
    won = CreditLine.objects.filter(customer__profile__in=left.family, payout__entry=player.entry_id)
    if source and _total(won) > 0:
        target, payout = open_customer(player), player.entry.payouts.filter(is_taken_back=False).last()
        _lock_both(source, target)
        _transfer(source, target, min(_total(won), source.balance), payout=payout)


def move_credit(customer: Customer, amount: Decimal, reason: CreditLine.Reason, **details: Any) -> CreditLine:
    """Add a line to the customer or, after a merge, to the one who took over.

    The caller holds a transaction and has checked who may.
    """
    lock_customer(customer)
    if heir := Customer.objects.filter(profile__aliases=customer.profile_id, currency=customer.currency).first():
        lock_customer(customer := heir)
    return _add_line(customer, amount, reason, **details)


def _add_line(customer: Customer, amount: Decimal, reason: CreditLine.Reason, **details: Any) -> CreditLine:
    if customer.balance + amount < 0:
        words = {"name": customer, "amount": format_money(customer.balance, customer.currency)}
        raise ActionRefusedError(_("%(name)s has only %(amount)s of credit.") % words, "not_enough_credit")
    customer.balance += amount
    customer.save(update_fields=["balance"])
    return customer.lines.create(amount=amount, reason=reason, **details)


def lock_customer(customer: Customer) -> None:
    customer.refresh_from_db(from_queryset=Customer.objects.select_for_update(no_key=True).order_by())


def refuse_if_lines_changed(seen: int | None, count: int) -> None:
    """A ledger only grows, so its length tells whether a form was sent twice or from a page left open."""
    if seen not in (None, count):
        why = _("Something was recorded meanwhile, so this was not. Check the lines before you try again.")
        raise ActionRefusedError(why, "stale")


def _open(profile: Profile, currency: str) -> Customer:
    return profile.customers.get_or_create(organisation_id=profile.organisation_id, currency=currency)[0]


def _lock_both(one: Customer, other: Customer) -> None:
    for customer in sorted((one, other), key=lambda each: each.pk):
        lock_customer(customer)


def _transfer(source: Customer, target: Customer, amount: Decimal, **details: Any) -> None:
    if amount:
        _add_line(source, -amount, CreditLine.Reason.MERGE, note=f"→ #{target.pk}", **details)
        _add_line(target, amount, CreditLine.Reason.MERGE, note=f"← #{source.pk}", **details)


def _total(lines: QuerySet[CreditLine]) -> Decimal:
    return total(lines.values_list("amount", flat=True))
