"""Finding one's name among those that the desk wrote down, and the desk's answer."""

from django.contrib import messages
from django.contrib.auth import login, logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.errors import RefusedError
from accounts.numbers import whole_number
from accounts.permissions import Permission
from accounts.views.access import FORM, POST, Audience, go_back, page, signed_in
from engine.folding import fold
from tournaments.actions.claims import accept_claim, claim_entry, refuse_claim, withdraw_claim
from tournaments.guests import keep_to_this_device
from tournaments.models import Event
from tournaments.queries.claims import claim_of, pending_claims
from tournaments.queries.registration import players_without_account
from tournaments.throttle import NEW_GUESTS
from tournaments.views.access import EventRequest, event_page, paged, searched
from tournaments.views.joining import behind_join_code, too_many_requests, visitor_of

NAMES_A_PAGE = 30
WAY_IN = "claimed_from"
"""Kept in the session, so that starting again never tells a stranger a join code that was renewed since."""


@page(Audience.PUBLIC, FORM)
@never_cache
@behind_join_code
def find_name(request: HttpRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        return _claim(request, event)
    words = searched(request).split()
    players = list(players_without_account(event))
    found = [player for player in players if all(word in fold(f"{player} {player.entry}") for word in words)]
    context = {"event": event, "page": paged(request, found, NAMES_A_PAGE), "is_long": len(players) > NAMES_A_PAGE}
    return render(request, "tournaments/find_name.html", context)


@event_page(Audience.SIGNED_IN, POST)
def withdraw(request: EventRequest, event: Event) -> HttpResponse:
    user = signed_in(request)
    claim = claim_of(user, event)
    if claim is None:
        return redirect("tournaments:seat", event.slug)
    withdraw_claim(user, claim)
    way_in = request.session.pop(WAY_IN, event.get_absolute_url())
    if user.is_guest and not user.players.exists() and not user.claims.exists():
        # This guest was made for the claim, under a name that is not theirs.
        logout(request)
    return redirect(way_in)


@event_page(Permission.MANAGE_ENTRIES, POST)
def answer(request: EventRequest, event: Event, claim: int) -> HttpResponse:
    found = pending_claims(event).filter(pk=claim).first()
    if found is None:
        raise RefusedError(_("Somebody changed this meanwhile. Look at it again."), "gone")
    if "refuse" in request.POST:
        refuse_claim(signed_in(request), found)
    else:
        accept_claim(signed_in(request), found)
        messages.success(request, _("%(name)s now has their table on their phone.") % {"name": found.player})
    return go_back(request, event.get_absolute_url())


def _claim(request: HttpRequest, event: Event) -> HttpResponse:
    player = get_object_or_404(event.players.all(), pk=whole_number(request.POST.get("player", ""), digits=15) or 0)
    visitor = visitor_of(request)
    if visitor:
        claim_entry(player, visitor)
        keep_to_this_device(request, visitor)
    elif NEW_GUESTS.is_spent(request):
        return too_many_requests(request)
    else:
        login(request, claim_entry(player, None))
        NEW_GUESTS.count(request)
    request.session[WAY_IN] = event.join_path
    return redirect("tournaments:seat", event.slug)
