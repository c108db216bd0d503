from django import template

from accounts.models import Organisation
from accounts.permissions import Permission, may
from shop.models import Occurrence, Storefront
from shop.queries.front import storefront_of
from shop.queries.repeats import occurrence_of
from tournaments.models import Event

register = template.Library()


@register.simple_tag(takes_context=True)
def page_storefront(context: template.Context) -> Storefront | None:
    """That of the organisation whose page or event this is, read once for a page."""
    found, event = context.get("organisation"), context.get("event")
    organisation = event.organisation if isinstance(event, Event) else found
    if not isinstance(organisation, Organisation):
        return None
    known: dict[str, Storefront] = vars(context["request"])
    if "shop_storefront" not in known:
        known["shop_storefront"] = storefront_of(organisation)
    return known["shop_storefront"]


@register.simple_tag(takes_context=True)
def may_repeat(context: template.Context) -> bool:
    return may(context["request"].user, Permission.CREATE_EVENTS, context["event"].organisation)


@register.filter
def occurrence(event: Event) -> Occurrence | None:
    return occurrence_of(event)
