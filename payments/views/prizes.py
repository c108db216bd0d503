"""Setting an event's prices and prizes, and the payout sheet."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.permissions import Permission
from accounts.views.access import signed_in
from payments.actions import prices, prizes
from payments.amounts import total
from payments.forms import PriceForm, PrizeForm, agreed_amounts, ticked_entries
from payments.queries.prizes import awards_of
from tournaments.models import Event
from tournaments.queries.standings import latest_standings
from tournaments.views.access import EventHttpRequest, event_page
from web.pages import FORM, POST, paged, refusals_on, submitted

MOST_OFFERED_A_SPLIT = 32


@event_page(Permission.MANAGE_EVENT, FORM)
def price_settings(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = PriceForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            prices.add_price(signed_in(request), event, **form.cleaned_data)
            return redirect("payments:prices", event.slug)
    return render(request, "payments/prices.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, POST)
def remove_price(request: EventHttpRequest, event: Event, price: int) -> HttpResponse:
    prices.remove_price(signed_in(request), get_object_or_404(event.prices.all(), pk=price))
    return redirect("payments:prices", event.slug)


@event_page(Permission.MANAGE_EVENT, FORM)
def prize_settings(request: EventHttpRequest, event: Event) -> HttpResponse:
    form = PrizeForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            prizes.add_prize(signed_in(request), event, **form.cleaned_data)
            return redirect("payments:prizes", event.slug)
    return render(request, "payments/prizes.html", {"form": form})


@event_page(Permission.MANAGE_EVENT, POST)
def remove_prize(request: EventHttpRequest, event: Event, prize: int) -> HttpResponse:
    prizes.remove_prize(signed_in(request), get_object_or_404(event.prizes.all(), pk=prize))
    return redirect("payments:prizes", event.slug)


@event_page(Permission.MANAGE_ENTRIES)
def payouts(request: EventHttpRequest, event: Event) -> HttpResponse:
    awards = awards_of(event)
    context = {
        "page": paged(request, awards),
        "cash": total(award.cash for award in awards),
        "credit": total(award.credit for award in awards),
        "leaders": latest_standings(event).rows[:MOST_OFFERED_A_SPLIT] if event.has_started else [],
    }
    return render(request, "payments/payouts.html", context)


@event_page(Permission.MANAGE_ENTRIES, POST)
def split(request: EventHttpRequest, event: Event) -> HttpResponse:
    entries = ticked_entries(request, event)
    prizes.split_prizes(signed_in(request), event, entries, agreed_amounts(request, entries))
    return redirect("payments:payouts", event.slug)


@event_page(Permission.MANAGE_ENTRIES, POST)
def undo_split(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    prizes.undo_split(signed_in(request), get_object_or_404(event.entries.all(), number=number))
    return redirect("payments:payouts", event.slug)


@event_page(Permission.MANAGE_ENTRIES, POST)
def hand_over(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    entry = get_object_or_404(event.entries.all(), number=number)
    if "undo" in request.POST:
        prizes.take_back_prize(signed_in(request), entry)
    else:
        prizes.hand_over(signed_in(request), entry, seen_version=request.POST.get("seen_version"))
    return redirect("payments:payouts", event.slug)
