"""The ledgers keep their amounts when an account is deleted, under its alias."""

from typing import Any

from django.utils.translation import gettext as _

from accounts.models import User
from accounts.personal_data import owned_alone
from payments.actions.online import forget_stripe
from payments.models import CreditLine, Payment, Payout
from payments.queries.online import unsettled_checkouts
from tournaments.personal_data import profiles_of
from tournaments.queries.history import players_of

HANDLED = frozenset(f"payments.{field}" for field in ("Payment.actor", "Payout.actor", "CreditLine.actor"))


def export(user: User) -> dict[str, Any]:
    payments = Payment.objects.filter(entry__players__in=players_of(user))
    payouts = Payout.objects.filter(entry__players__in=players_of(user))
    credit = CreditLine.objects.filter(customer__profile__in=user.profiles.all().with_aliases())
    return {
        "payments": list(payments.values("event__name", "at", "kind", "method", "amount", "event__currency")),
        "prizes": list(payouts.values("event__name", "at", "cash", "credit", "goods", "is_taken_back")),
        "store_credit": list(
            credit.values("customer__organisation__name", "at", "reason", "amount", "customer__currency", "note")
        ),
    }


def obstacles(user: User) -> list[str]:
    under_way = unsettled_checkouts().filter(entry__event__organisation__in=owned_alone(user))
    why = _("An online payment or refund is under way. Try again later, or first disconnect Stripe under Money.")
    return [why] if under_way.exists() else []


def erase(user: User, alias: str) -> None:
    """An organisation that loses its last owner loses that person's Stripe keys."""
    for organisation in owned_alone(user):
        forget_stripe(organisation)
    for model in (Payment, Payout, CreditLine):
        model.objects.filter(actor=user).update(actor=None, actor_name=alias)
    own = CreditLine.objects.filter(customer__profile__in=profiles_of(user))
    own.filter(reason=CreditLine.Reason.ADJUSTMENT).update(note="")
