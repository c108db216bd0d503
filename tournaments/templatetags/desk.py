from django import template
from django.utils.formats import number_format

from tournaments.models import Entry, Event
from tournaments.private_links import link_path
from tournaments.queries.registration import headcount_of, place_in_line

register = template.Library()
register.filter(link_path)
register.filter(headcount_of)
register.filter(place_in_line)

_SIGNS = {"EUR": "€", "GBP": "£"}


@register.filter
def fee(event: Event) -> str:
    amount = event.entry_fee or 0
    return f"{number_format(amount, 2 if amount % 1 else 0)}\u00a0{_SIGNS.get(event.currency, event.currency)}"


@register.filter
def listed(entry: Entry) -> str:
    return entry.event.listed(entry.label)


@register.filter
def in_fours(code: str) -> str:
    return f"{code[:4]} {code[4:]}"
