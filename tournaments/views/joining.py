"""Coming in without an account: by the join code or by a private link. A GET never changes anything."""

from functools import wraps

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.models import User
from accounts.views.access import FORM, POST, Audience, View, go_back, page, refusals_on, signed_in, submitted
from tournaments.actions.linking import open_private_link
from tournaments.actions.registration import join_as_guest, register
from tournaments.forms.entries import JoinCodeForm, RegistrationForm
from tournaments.guests import keep_to_this_device, resume_as_guest, set_guest_aside
from tournaments.join_codes import event_with_code
from tournaments.models import Event
from tournaments.names import folded
from tournaments.private_links import player_behind
from tournaments.queries.claims import claim_of, players_named_like
from tournaments.queries.events import events_played_by
from tournaments.queries.registration import players_without_account
from tournaments.throttle import NEW_GUESTS, WRONG_CODES
from tournaments.views.entries import welcome


def visitor_of(request: HttpRequest) -> User | None:
    return request.user if isinstance(request.user, User) else None


def too_many_requests(request: HttpRequest) -> HttpResponse:
    return render(request, "429.html", status=429)


def behind_join_code(view: View) -> View:
    """For a route with `<slug:code>`: the view receives the event, and only visitors who have no seat there yet."""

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
    form = RegistrationForm(submitted(request), event, asks_name=user is None)
    doubts = {}
    if form.is_valid():
        if user is None and NEW_GUESTS.is_spent(request):
            return too_many_requests(request)
        doubts = {} if "namesake" in request.POST else _doubts(event, form, user)
        if not any(doubts.values()):
            with refusals_on(form):
                return welcome(request, event, _register(request, event, form, user))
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
    return redirect("tournaments:seat", player.event.slug)


@page(Audience.SIGNED_IN, POST)
def take_account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.is_guest:
        return redirect("accounts:profile")
    set_guest_aside(request, user)
    messages.info(request, _("The entries of %(name)s will move to your account.") % {"name": user})
    return redirect("account_login" if "existing" in request.POST else "account_signup")


@page(Audience.PUBLIC, POST)
def stay_guest(request: HttpRequest) -> HttpResponse:
    resume_as_guest(request)
    return go_back(request)


def _doubts(event: Event, form: RegistrationForm, user: User | None) -> dict[str, object]:
    """Signs that this person is about to be registered twice."""
    name = user.name if user else form.cleaned_data["name"]
    has_namesake = user is None and event.entries.expected().filter(folded_name=folded(name)).exists()
    return {"lookalikes": players_named_like(event, name), "has_namesake": has_namesake}


def _register(request: HttpRequest, event: Event, form: RegistrationForm, user: User | None) -> User:
    if user:
        register(user, event, **form.details())
        keep_to_this_device(request, user)
        return user
    guest = join_as_guest(event, form.cleaned_data["name"], **form.details())
    NEW_GUESTS.count(request)
    login(request, guest)
    return guest
