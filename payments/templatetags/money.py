from decimal import Decimal

from django import template
from django.template import Context

from payments.queries.credit import credit_of, customers_of
from payments.queries.ledger import Balance, balance_of, balances_of
from payments.queries.online import hold_of, needs_stripe_keys, takes_online_payments
from tournaments.models import Entry
from web.text import format_money

register = template.Library()
register.filter("balance", balance_of)
register.filter("hold", hold_of)
register.filter("takes_online_payments", takes_online_payments)
register.filter("needs_stripe_keys", needs_stripe_keys)
register.filter("store_credit", credit_of)
register.filter("customers", customers_of)


@register.filter
def money(amount: Decimal, currency: str) -> str:
    return format_money(amount, currency)


@register.simple_tag(takes_context=True)
def desk_balance(context: Context, entry: Entry) -> Balance:
    """The balances of the desk's whole page are read at its first entry, and kept on the request."""
    known: dict[int, Balance] = vars(context["request"]).setdefault("desk_balances", {})
    if entry.pk not in known:
        known |= {each.entry.pk: each for each in balances_of(context["event"], context.get("page") or [entry])}
    return known[entry.pk]
