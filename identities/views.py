"""The way to a provider and back, around allauth's views, and the buttons of the account page."""

from allauth.account.utils import get_next_redirect_url
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from allauth.socialaccount.providers.google.views import GoogleOAuth2Adapter
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from allauth.socialaccount.views import SignupView
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.views.access import signed_in
from accounts.views.people import after_proof
from identities import actions
from identities.adapter import turn_back, unconfirmed
from identities.queries import PROVIDERS, offered_providers
from web.pages import FORM, POST, Audience, View, page

_ADAPTERS = {"discord": DiscordOAuth2Adapter, "google": GoogleOAuth2Adapter}


def _name_of(provider: str) -> str:
    if name := offered_providers().get(provider):
        return name
    raise Http404


def _leave(request: HttpRequest, process: str) -> HttpResponse:
    """Send the browser on from a page. The policy's `form-action 'self'` forbids a form's redirect to another site."""
    provider = request.POST.get("provider", "")
    name = _name_of(provider)
    sent = get_adapter().get_provider(request, provider).redirect(request, process, get_next_redirect_url(request))
    response = render(request, "identities/leaving.html", {"name": name, "address": sent.url})
    response["Refresh"] = f"0; url={sent.url}"
    return response


@page(Audience.PUBLIC, POST)
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return turn_back(request, _("You are already signed in."))
    return _leave(request, AuthProcess.LOGIN)


@page(Audience.ACCOUNT, POST)
@after_proof
def connect(request: HttpRequest) -> HttpResponse:
    return _leave(request, AuthProcess.CONNECT)


@page(Audience.PUBLIC, ("GET",))
@never_cache
def callback(request: HttpRequest, provider: str) -> HttpResponseBase:
    name = _name_of(provider)
    view: View = OAuth2CallbackView.adapter_view(_ADAPTERS[provider])
    try:
        return view(request)
    except KeyError:
        # allauth reads an error from Discord as if it were a profile.
        return turn_back(request, unconfirmed(name))


@page(Audience.PUBLIC, FORM)
def sign_up(request: HttpRequest) -> HttpResponseBase:
    if request.user.is_authenticated:
        return redirect("accounts:profile")
    view: View = SignupView.as_view(template_name="identities/sign_up.html")
    return view(request)


@page(Audience.ACCOUNT, POST)
@after_proof
def disconnect(request: HttpRequest) -> HttpResponse:
    provider = request.POST.get("provider", "")
    if provider not in PROVIDERS:
        raise Http404
    actions.disconnect(signed_in(request), provider)
    messages.success(request, _("%(provider)s is disconnected.") % {"provider": PROVIDERS[provider]})
    return redirect("accounts:profile")


@page(Audience.ACCOUNT, POST)
def mentions(request: HttpRequest) -> HttpResponse:
    actions.choose_mentions(signed_in(request), wanted="wanted" in request.POST)
    messages.success(request, _("Saved."))
    return redirect("accounts:profile")
