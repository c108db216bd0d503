"""The first account, and one's profile, API tokens and personal data."""

from functools import wraps
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.decorators import reauthentication_required
from allauth.account.forms import AddEmailForm
from allauth.account.models import EmailAddress
from allauth.account.views import EmailView, PasswordResetView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.actions.people import change_email, create_first_administrator, propose_email, update_profile
from accounts.actions.personal_data import delete_account, export_account, obstacles_to_deletion
from accounts.actions.tokens import create_token, revoke_token
from accounts.forms import NewAddressForm, ProfileForm, SetupForm, TokenForm
from accounts.links import digest
from accounts.models import SetupLink, User
from accounts.permissions import Permission
from accounts.queries import may_create_organisation, organisations_where, site_contact
from accounts.views.access import signed_in
from web.pages import FORM, POST, Audience, View, go_back, page, refusals_on, show_once, submitted


@page(Audience.PUBLIC, FORM)
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not SetupLink.objects.filter(token_digest=digest(token)).exists():
        raise Http404
    form = SetupForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            login(request, create_first_administrator(token, **form.cleaned_data))
            return redirect("administration:get_ready")
    return render(request, "accounts/setup.html", {"form": form})


@page(Audience.SIGNED_IN, FORM)
def profile(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ProfileForm(submitted(request), initial={"name": user.name})
    if form.is_valid():
        update_profile(user, name=form.cleaned_data["name"])
        messages.success(request, _("Saved."))
        return redirect("accounts:profile")
    organisations = organisations_where(user, Permission.VIEW_BACKSTAGE)
    context = {"form": form, "organisations": organisations, "may_organise": may_create_organisation(user)}
    return render(request, "accounts/profile.html", context)


class _PasswordResetView(PasswordResetView):  # type: ignore[misc]
    def get_success_url(self) -> str:
        """`next` travels in the mailed link. allauth would go there now, without saying that mail was sent."""
        return str(self.success_url)


@page(Audience.PUBLIC, FORM)
def reset_password(request: HttpRequest) -> HttpResponseBase:
    if not settings.MAIL_SERVER:
        return render(request, "accounts/no_password_mail.html", {"contact": site_contact()})
    view: View = _PasswordResetView.as_view()
    return view(request)


@page(Audience.PUBLIC, POST)
def choose_language(request: HttpRequest) -> HttpResponse:
    response = go_back(request)
    language = request.POST.get("language", "")
    if language in dict(settings.LANGUAGES):
        response.set_cookie(settings.LANGUAGE_COOKIE_NAME, language, settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
        if isinstance(request.user, User):
            update_profile(request.user, language=language)
    return response


def after_proof(view: View) -> View:
    """Ask for the password or a code, unless it was just given. Somebody who has neither, such as a guest, passes."""
    proving = reauthentication_required(view)

    @wraps(view)
    def choose(request: HttpRequest) -> HttpResponseBase:
        methods = get_adapter().get_reauthentication_methods(signed_in(request))
        chosen: View = proving if any(each["id"] != "set_password" for each in methods) else view
        return chosen(request)

    return choose


class _AddEmailForm(AddEmailForm):  # type: ignore[misc]
    def save(self, request: HttpRequest) -> EmailAddress:
        address = propose_email(self.user, self.cleaned_data["email"])
        address.send_confirmation(request)
        return address


@page(Audience.ACCOUNT, FORM)
def email(request: HttpRequest) -> HttpResponseBase:
    view: View = EmailView.as_view(form_class=_AddEmailForm) if settings.MAIL_SERVER else _change_email_at_once
    return view(request)


@after_proof
def _change_email_at_once(request: HttpRequest) -> HttpResponse:
    form = NewAddressForm(submitted(request))
    if form.is_valid():
        with refusals_on(form):
            change_email(signed_in(request), form.cleaned_data["email"])
            messages.success(request, _("Saved."))
            return redirect(request.path)
    return render(request, "account/email_change.html", {"form": form})


@page(Audience.SIGNED_IN, FORM)
@after_proof
def manage(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if request.POST.get("confirm"):
        delete_account(user)
        logout(request)
        messages.success(request, _("Your account is deleted."))
        return redirect("/")
    return render(request, "accounts/personal_data.html", {"obstacles": obstacles_to_deletion(user)})


@page(Audience.SIGNED_IN)
@after_proof
@never_cache
def download(request: HttpRequest) -> HttpResponse:
    return account_file(export_account(signed_in(request)))


def account_file(sections: dict[str, Any]) -> HttpResponse:
    return JsonResponse(
        sections,
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": 'attachment; filename="ronde-account.json"'},
    )


@page(Audience.ACCOUNT, FORM)
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = TokenForm(submitted(request), user)
    if form.is_valid():
        with refusals_on(form):
            show_once(request, "accounts/parts/new_token.html", create_token(user, **form.cleaned_data))
            return redirect("accounts:tokens")
    return render(request, "accounts/tokens.html", {"form": form, "tokens": user.api_tokens.all()})


@page(Audience.ACCOUNT, POST)
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    user = signed_in(request)
    revoke_token(user, get_object_or_404(user.api_tokens.all(), pk=token_id))
    messages.success(request, _("The token is revoked."))
    return redirect("accounts:tokens")
