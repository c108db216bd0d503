"""An event's prices beside its entry fee."""

from datetime import datetime
from decimal import Decimal

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from payments.models import Price
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for
from tournaments.models import Event
from web.errors import ActionRefusedError
from web.text import one_line

ADDED = Change("price.added", _("%(actor)s added the price “%(subject)s”, at %(amount)s."), for_everyone=True)
REMOVED = Change("price.removed", _("%(actor)s removed the price “%(subject)s”."), for_everyone=True)
MOST_PRICES = 20


def add_price(actor: User, event: Event, name: str, amount: Decimal, until: datetime | None = None) -> Price:
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        price = Price(event=event, name=one_line(name), amount=amount, until=until)
        if not event.entry_fee:
            raise ActionRefusedError(gettext("Set the entry fee first, under Registration."), "no_fee")
        if event.prices.filter(name__iexact=price.name).exists():
            raise ActionRefusedError(gettext("A price already has this name."), "duplicate")
        if event.prices.count() >= MOST_PRICES:
            why = gettext("An event has at most %(limit)s prices.")
            raise ActionRefusedError(why % {"limit": MOST_PRICES}, "too_many")
        price.full_clean()
        if until and amount >= event.entry_fee:
            raise ActionRefusedError(gettext("An early price must be lower than the entry fee."), "bad_amount")
        price.save()
        record(event, actor, ADDED, price, after={"amount": amount})
        return price


def remove_price(actor: User, price: Price) -> None:
    """The entries whose bill has it keep it."""
    event = price.event
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, price):
        record(event, actor, REMOVED, price, before={"amount": price.amount})
        price.delete()
