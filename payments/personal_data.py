"""The ledgers keep their amounts when an account is deleted, under its alias."""

from typing import Any

from accounts.models import User
from payments.models import CreditLine, Payment, Payout
from tournaments.personal_data import profiles_of

HANDLED = frozenset(f"payments.{field}" for field in ("Payment.actor", "Payout.actor", "CreditLine.actor"))


def export(user: User) -> dict[str, Any]:
    payments = Payment.objects.filter(entry__players__user=user)
    payouts = Payout.objects.filter(entry__players__user=user)
    credit = CreditLine.objects.filter(customer__profile__in=user.profiles.all().with_aliases())
    return {
        "payments": list(payments.values("event__name", "at", "kind", "method", "amount", "event__currency")),
        "prizes": list(payouts.values("event__name", "at", "cash", "credit", "goods", "is_taken_back")),
        "store_credit": list(
            credit.values("customer__organisation__name", "at", "reason", "amount", "customer__currency", "note")
        ),
    }


def erase(user: User, alias: str) -> None:
    for model in (Payment, Payout, CreditLine):
        model.objects.filter(actor=user).update(actor=None, actor_name=alias)
    CreditLine.objects.filter(customer__profile__in=profiles_of(user), reason=CreditLine.Reason.ADJUSTMENT).update(
        note=""
    )
