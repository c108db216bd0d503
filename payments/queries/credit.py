"""Whose store credit a player has."""

from collections import defaultdict
from decimal import Decimal

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from accounts.models import Organisation, User
from payments.models import Customer
from tournaments.models import Player, Profile
from tournaments.names import folded
from tournaments.queries.directory import Amounts


def customer_of(player: Player) -> Customer | None:
    return Customer.objects.filter(profile__players=player, currency=player.event.currency).first()


def find_customers(organisation: Organisation, words: str = "") -> QuerySet[Customer]:
    """A merged profile's credit has moved to the current one, so it is left out."""
    customers = organisation.customers.filter(profile__merged_into=None, profile__folded_name__contains=folded(words))
    return customers.select_related("profile")


def customers_of(profile: Profile) -> QuerySet[Customer]:
    """With those of its aliases, which keep their earlier lines."""
    return Customer.objects.filter(profile__in=profile.family).select_related("profile").order_by("-balance", "id")


def credit_of(user: User) -> QuerySet[Customer]:
    return Customer.objects.filter(profile__user=user, balance__gt=0).select_related("organisation", "profile")


def credit_columns(organisation: Organisation) -> Amounts:
    columns = defaultdict[str, dict[int, Decimal]](dict)
    held = organisation.customers.filter(balance__gt=0).order_by("currency")
    for profile, currency, balance in held.values_list("profile", "currency", "balance"):
        columns[f"{_('Store credit')} ({currency})"][profile] = balance
    return dict(columns)


def usual_currency(organisation: Organisation) -> str:
    return organisation.events.order_by("-created_at").values_list("currency", flat=True).first() or "EUR"
