from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.actions.profile import update_profile
from accounts.actions.setup import create_first_administrator
from accounts.forms import NameForm, SetupForm
from accounts.links import digest
from accounts.models import SetupLink, User
from accounts.permissions import Permission
from accounts.queries import organisations_where
from accounts.views.access import FORM, POST, Audience, go_back, page, refusals_on, signed_in, submitted


@page(Audience.PUBLIC, FORM)
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not SetupLink.objects.filter(token_digest=digest(token)).exists():
        raise Http404
    form = SetupForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            login(request, create_first_administrator(token, **form.cleaned_data))
            messages.success(request, _("Your site is ready. Create your first event."))
            return redirect("tournaments:create")
    return render(request, "accounts/setup.html", {"form": form})


@page(Audience.SIGNED_IN, FORM)
def profile(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = NameForm(submitted(request), initial={"name": user.name})
    if form.is_valid():
        update_profile(user, name=form.cleaned_data["name"])
        messages.success(request, _("Saved."))
        return redirect("accounts:profile")
    organisations = organisations_where(user, Permission.VIEW_BACKSTAGE)
    return render(request, "accounts/profile.html", {"form": form, "organisations": organisations})


@page(Audience.PUBLIC, POST)
def choose_language(request: HttpRequest) -> HttpResponse:
    response = go_back(request)
    language = request.POST.get("language", "")
    if language in dict(settings.LANGUAGES):
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
        if isinstance(request.user, User):
            update_profile(request.user, language=language)
    return response
