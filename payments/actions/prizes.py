"""Setting prizes, recording splits, and handing prizes over."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.db.models import Max
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from payments.actions.credit import move_credit, open_customer
from payments.amounts import ZERO, check_amount, divide, total
from payments.models import CreditLine, Customer, Payout, Prize, SplitMember, signed_by
from payments.queries.prizes import Award, awards_of
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import Entry, Event
from web.errors import ActionRefusedError
from web.text import format_money, one_line

ADDED = Change("prize.added", _("%(actor)s added a prize."), for_everyone=True)
REMOVED = Change("prize.removed", _("%(actor)s removed a prize."), for_everyone=True)
SPLIT = Change("prize.split", _("%(actor)s split the prizes of %(subject)s."))
SPLIT_UNDONE = Change("prize.split_undone", _("%(actor)s undid the split between %(subject)s."))
HANDED_OVER = Change("prize.handed_over", _("%(actor)s handed a prize to %(subject)s."))
TAKEN_BACK = Change("prize.taken_back", _("%(actor)s took back the prize of %(subject)s."))

TERMS = ("first_rank", "last_rank", "wins", "draws", "amount", "share", "is_credit", "goods")
MOST_PRIZES = 50


def add_prize(actor: User, event: Event, **terms: Any) -> Prize:
    """An entry wins every prize that it qualifies for."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        prize, others = Prize(event=event, **terms), list(event.prizes.all())
        prize.goods = one_line(prize.goods)
        prize.full_clean()
        if _terms_of(prize) in map(_terms_of, others):
            raise ActionRefusedError(gettext("The event already has this prize."), "duplicate")
        if len(others) >= MOST_PRIZES:
            why = gettext("An event has at most %(limit)s prizes.")
            raise ActionRefusedError(why % {"limit": MOST_PRIZES}, "too_many")
        if sum(each.share or 0 for each in (prize, *others)) > 100:
            raise ActionRefusedError(gettext("The percentages would add up to more than 100."), "bad_share")
        prize.save()
        record(event, actor, ADDED, after=_terms_of(prize))
        return prize


def remove_prize(actor: User, prize: Prize) -> None:
    event = prize.event
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, prize):
        record(event, actor, REMOVED, before=_terms_of(prize))
        prize.delete()


def split_prizes(actor: User, event: Event, entries: Sequence[Entry], amounts: Sequence[Decimal] = ()) -> None:
    """These entries share their cash and credit however they finish: evenly, or in `amounts`. It changes no result."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        members = list(event.entries.taking_part().filter(pk__in=[entry.pk for entry in entries]))
        if len(members) < 2 or len(members) != len(entries):
            raise ActionRefusedError(gettext("A split is between two or more entries that take part."), "bad_split")
        splits = SplitMember.objects.filter(entry__event=event)
        if taken := splits.filter(entry__in=members).first():
            raise ActionRefusedError(gettext("%(name)s is already in a split.") % {"name": taken.entry}, "bad_split")
        _refuse_if_handed_over(members)
        if amounts:
            _check_agreement(event, entries, amounts)
        agreed = dict(zip(entries, amounts, strict=False))
        number = (splits.aggregate(last=Max("split"))["last"] or 0) + 1
        SplitMember.objects.bulk_create(
            SplitMember(entry=entry, split=number, agreed=agreed.get(entry)) for entry in members
        )
        shares = {"amount": [*amounts]} if amounts else None
        record(event, actor, SPLIT, ", ".join(entry.label for entry in entries), after=shares)


def undo_split(actor: User, entry: Entry) -> None:
    """The whole split that this entry is in."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        own = SplitMember.objects.filter(entry=entry).values("split")
        if members := list(event.entries.filter(split_member__split__in=own)):
            _refuse_if_handed_over(members)
            SplitMember.objects.filter(entry__in=members).delete()
            record(event, actor, SPLIT_UNDONE, ", ".join(each.label for each in members))


def hand_over(actor: User, entry: Entry, *, seen_version: str | None = None) -> Payout:
    """Record that the entry got its prizes. Credit goes to its players, in even parts."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        award = next((each for each in awards_of(event) if each.entry == entry), Award(entry))
        if award.handed_over:
            raise ActionRefusedError(gettext("%(name)s already has their prize.") % {"name": entry}, "handed_over")
        if award.is_empty:
            raise ActionRefusedError(gettext("%(name)s has no prize to collect.") % {"name": entry}, "no_prize")
        if seen_version and seen_version != award.version:
            raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        signed = signed_by(actor)
        payout = event.payouts.create(entry=entry, cash=award.cash, credit=award.credit, goods=award.goods, **signed)
        customers = [open_customer(player) for player in entry.players.all()] if award.credit else []
        parts = divide(award.credit, len(customers)) if customers else []
        # In the order of their keys, as every lock on several customers is taken.
        for customer, part in sorted(zip(customers, parts, strict=True), key=lambda pair: pair[0].pk):
            move_credit(customer, part, CreditLine.Reason.PRIZE, payout=payout, note=event.name, **signed)
        record(event, actor, HANDED_OVER, entry, after=_logged(payout), entries=[entry])
        return payout


def take_back_prize(actor: User, entry: Entry) -> None:
    """Refused if its credit has been spent."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        given, signed = _handed_over(entry), signed_by(actor)
        if given is None:
            return
        payout = event.payouts.create(
            entry=entry, cash=-given.cash, credit=-given.credit, goods=given.goods, is_taken_back=True, **signed
        )
        # A prize follows its player to another profile, so a customer may have several of its lines.
        held = defaultdict[Customer, Decimal](Decimal)
        for line in given.credit_lines.order_by("customer_id"):
            held[line.customer] += line.amount
        # Additions first: after a merge, two customers' lines fall on one balance.
        for customer, amount in sorted(held.items(), key=lambda pair: pair[1] > 0):
            if amount:
                move_credit(customer, -amount, CreditLine.Reason.PRIZE, payout=payout, note=event.name, **signed)
        record(event, actor, TAKEN_BACK, entry, before=_logged(given), entries=[entry])


def _check_agreement(event: Event, entries: Sequence[Entry], amounts: Sequence[Decimal]) -> None:
    """Until the event is finished their total is unknown, and the payout sheet says if it turns out otherwise."""
    if len(amounts) != len(entries):
        raise ActionRefusedError(gettext("Give an amount for each entry of the split, or for none."), "bad_split")
    for amount in [*filter(None, amounts)] or [ZERO]:
        check_amount(amount)
    ranked = [award for award in awards_of(event) if award.rank]
    won = total(award.cash + award.credit for award in ranked if award.entry in entries)
    if ranked and total(amounts) != won:
        why = gettext("The amounts add up to %(agreed)s, but these entries win %(total)s together.")
        words = {"agreed": format_money(total(amounts), event.currency), "total": format_money(won, event.currency)}
        raise ActionRefusedError(why % words, "bad_split")


def _handed_over(entry: Entry) -> Payout | None:
    return Award(entry, payouts=list(entry.payouts.all())).handed_over


def _refuse_if_handed_over(entries: Sequence[Entry]) -> None:
    for entry in filter(_handed_over, entries):
        raise ActionRefusedError(gettext("%(name)s already has their prize.") % {"name": entry}, "handed_over")


def _terms_of(prize: Prize) -> dict[str, object]:
    return {name: value for name in TERMS if (value := getattr(prize, name)) not in (None, "")}


def _logged(payout: Payout) -> dict[str, object]:
    return {name: value for name in ("cash", "credit", "goods") if (value := getattr(payout, name))}
