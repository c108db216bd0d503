"""Playing without an account: the join code, private links, and claiming a name that the desk wrote down."""

from functools import wraps

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.permissions import Permission
from accounts.views.access import signed_in
from engine.folding import fold
from tournaments.actions.events import renew_join_code
from tournaments.actions.guests import (
    accept_claim,
    claim_entry,
    mail_private_links,
    open_private_link,
    refuse_claim,
    relink_player,
    revoke_private_link,
    withdraw_claim,
)
from tournaments.actions.registration import join_as_guest, register
from tournaments.forms.registration import JoinCodeForm, RegistrationForm, RelinkForm
from tournaments.guest_sessions import keep_to_this_device, resume_as_guest, set_guest_aside
from tournaments.links import NEW_GUESTS, WRONG_CODES, event_with_code, player_behind
from tournaments.models import Event, Player
from tournaments.names import folded
from tournaments.queries.events import events_played_by
from tournaments.queries.questions import unanswered_by
from tournaments.queries.registration import claim_of, pending_claims, players_named_like, players_without_account
from tournaments.views.access import EventHttpRequest, event_page, locks_event
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, View, go_back, page, paged, previous_page, refusals_on, searched, submitted
from web.text import whole_number

NAMES_A_PAGE = 30
WAY_IN = "claimed_from"
"""Kept in the session, so that starting again never tells a stranger a join code that was renewed since."""
LINKS_A_PAGE = 96


def visitor_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def too_many_requests(request: HttpRequest) -> HttpResponse:
    return render(request, "429.html", status=429)


def behind_join_code(view: View) -> View:
    """Guard a route with `<slug:code>`: the view receives the event, and only visitors who have no seat there yet."""

    @wraps(view)
    def resolved(request: HttpRequest, code: str) -> HttpResponseBase:
        if WRONG_CODES.is_spent(request):
            return too_many_requests(request)
        event = event_with_code(request, code)
        if event is None:
            return render(request, "refused.html", {"reason": _("No event has this code.")}, status=404)
        user = visitor_of(request)
        if user and (events_played_by(user).filter(pk=event.pk).exists() or claim_of(user, event)):
            return redirect("tournaments:seat", event.slug)
        if event.is_over:
            return redirect(event)
        with timezone.override(event.zone):
            return view(request, event)

    return resolved


@page(Audience.PUBLIC)
def enter_code(request: HttpRequest) -> HttpResponse:
    form = JoinCodeForm(request.GET if "code" in request.GET else None)
    if form.is_valid():
        if WRONG_CODES.is_spent(request):
            return too_many_requests(request)
        if event := event_with_code(request, form.cleaned_data["code"]):
            return redirect(event.join_path)
        form.add_error("code", _("No event has this code."))
    return render(request, "tournaments/join_code.html", {"form": form})


@page(Audience.PUBLIC, FORM)
@never_cache
@behind_join_code
def join(request: HttpRequest, event: Event) -> HttpResponse:
    user = visitor_of(request)
    has_names_to_claim = players_without_account(event).exists()
    if not event.takes_registrations:
        return redirect("tournaments:find_name", event.join_code) if has_names_to_claim else redirect(event)
    if user is None and not event.allows_guests:
        return redirect_to_login(request.path)
    form = RegistrationForm(submitted(request), event, user)
    doubts = {}
    if form.is_valid():
        if user is None and NEW_GUESTS.is_spent(request):
            return too_many_requests(request)
        doubts = {} if "namesake" in request.POST else _doubts(event, form, user)
        if not any(doubts.values()):
            with refusals_on(form):
                _register(request, event, form, user)
                return redirect("tournaments:seat", event.slug)
    context = {"event": event, "form": form, "has_names_to_claim": has_names_to_claim, **doubts}
    return render(request, "tournaments/join.html", context)


@page(Audience.PUBLIC, FORM)
@never_cache
def private_link(request: HttpRequest, token: str) -> HttpResponse:
    player = player_behind(token)
    if player is None:
        reason = _("This link no longer works. Sign in, or ask the desk for a new one.")
        return render(request, "refused.html", {"reason": reason}, status=404)
    user = visitor_of(request)
    if user and user == player.user:
        return redirect("tournaments:seat", player.event.slug)
    if request.method != "POST":
        return render(request, "tournaments/private_link.html", {"player": player})
    if user and request.POST.get("as") == "self":
        open_private_link(token, user)
        keep_to_this_device(request, user)
    elif user is None or request.POST.get("as") == "guest":
        guest = open_private_link(token, None)
        logout(request)
        login(request, guest)
    else:
        return redirect(request.path)
    is_asked = not player.event.has_started and unanswered_by(player).exists()
    return redirect("tournaments:own_details" if is_asked else "tournaments:seat", player.event.slug)


@page(Audience.SIGNED_IN, POST)
def take_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.is_guest:
        return redirect("accounts:profile")
    set_guest_aside(request, user)
    messages.info(request, _("The entries of %(name)s will move to your account.") % {"name": user})
    way_in = "account_login" if "existing" in request.POST else "account_signup"
    return redirect_to_login(previous_page(request), way_in) if "next" in request.POST else redirect(way_in)


@page(Audience.PUBLIC, POST)
def stay_guest(request: HttpRequest) -> HttpResponse:
    resume_as_guest(request)
    return go_back(request)


def _doubts(event: Event, form: RegistrationForm, user: User | None) -> dict[str, object]:
    """List the signs that this person is about to be registered twice."""
    name = user.name if user else form.cleaned_data["name"]
    has_namesake = user is None and event.entries.expected().filter(folded_name=folded(name)).exists()
    real_name = form.cleaned_data["real_name"]
    lookalikes = players_named_like(event, name) or (players_named_like(event, real_name) if real_name else [])
    return {"lookalikes": lookalikes, "has_namesake": has_namesake}


def _register(request: HttpRequest, event: Event, form: RegistrationForm, user: User | None) -> None:
    if user:
        register(user, event, has_code=True, **form.details())
        keep_to_this_device(request, user)
        return
    guest = join_as_guest(event, **form.details())
    NEW_GUESTS.count(request)
    login(request, guest)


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
def withdraw(request: EventHttpRequest, event: Event) -> HttpResponse:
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
def answer(request: EventHttpRequest, event: Event, claim: int) -> HttpResponse:
    found = pending_claims(event).filter(pk=claim).first()
    if found is None:
        raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "gone")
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


@event_page(Permission.MANAGE_ENTRIES, FORM)
def poster(request: EventHttpRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        renew_join_code(signed_in(request), event)
        return redirect("tournaments:poster", event.slug)
    return render(request, "tournaments/poster.html")


@event_page(Permission.MANAGE_ENTRIES, FORM)
@never_cache
def sheet(request: EventHttpRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        _say_mailed(request, mail_private_links(signed_in(request), event))
        return redirect("tournaments:links", event.slug)
    page = paged(request, players_without_account(event), LINKS_A_PAGE)
    return render(request, "tournaments/links.html", {"page": page, "can_mail": bool(settings.MAIL_SERVER)})


@event_page(Permission.MANAGE_ENTRIES, POST)
def mail(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    _say_mailed(request, mail_private_links(signed_in(request), event, [found]))
    return _to_entry(event, found)


@event_page(Permission.MANAGE_ENTRIES, POST)
def revoke(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    revoke_private_link(signed_in(request), found)
    messages.success(request, _("The old link no longer works. Here is the new one."))
    return _to_entry(event, found)


@event_page(Permission.MANAGE_ENTRIES, POST)
@locks_event
def relink(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    if request.POST.get("seen_account") not in (None, str(found.user_id or "")):
        raise ActionRefusedError(_("This player’s account was changed meanwhile. Nothing was saved."), "stale")
    relink_player(signed_in(request), found, RelinkForm(request.POST).account(event))
    messages.success(request, _("Saved."))
    return _to_entry(event, found)


def _to_entry(event: Event, player: Player) -> HttpResponse:
    return redirect("tournaments:entry", event.slug, player.entry.number)


def _say_mailed(request: EventHttpRequest, count: int) -> None:
    messages.success(request, ngettext("%(count)s link sent.", "%(count)s links sent.", count) % {"count": count})
