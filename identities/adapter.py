"""allauth's hooks for signing in through a provider. An account is never found by its email address."""

from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthError, AuthProcess
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.models import User
from web.text import one_line


def turn_back(request: HttpRequest, why: str) -> HttpResponse:
    messages.error(request, why)
    return redirect("accounts:profile" if request.user.is_authenticated else "account_login")


def unconfirmed(provider: str) -> str:
    return _("%(provider)s did not confirm who you are. Try again.") % {"provider": provider}


class ProviderAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultSocialAccountAdapter.error_messages | {
        "email_taken": gettext_lazy("This address has an account. Sign in, then connect %s from its page."),
    }

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        """Keep only the name, of all that the provider says of a person."""
        told = sociallogin.account.extra_data
        name = told.get("global_name") or told.get("name") or told.get("username") or ""
        sociallogin.account.extra_data = {"name": one_line(str(name))[:100]}
        user: User = super().populate_user(request, sociallogin, data)
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # allauth would keep it in the session while the sign-up form is open.
        sociallogin.token = None
        user, account = request.user, sociallogin.account
        if not isinstance(user, User):
            return
        if sociallogin.state.get("process") != AuthProcess.CONNECT or user.is_guest:
            # allauth would sign them out, and a guest could not come back.
            raise ImmediateHttpResponse(turn_back(request, _("You are already signed in.")))
        if SocialAccount.objects.filter(user=user, provider=account.provider).exclude(uid=account.uid).exists():
            why = _("Another %(provider)s account is connected already. Disconnect it first.")
            raise ImmediateHttpResponse(turn_back(request, why % {"provider": sociallogin.provider.name}))

    def get_signup_form_initial_data(self, sociallogin: SocialLogin) -> dict[str, Any]:
        return {**super().get_signup_form_initial_data(sociallogin), **sociallogin.account.extra_data}

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        """The account takes the address that was typed. It counts as verified if the provider verified that one."""
        typed = form.cleaned_data["email"].lower()
        sociallogin.email_addresses = [each for each in sociallogin.email_addresses if each.email.lower() == typed]
        user: User = super().save_user(request, sociallogin, form)
        return user

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: SocialAccount) -> str:
        return reverse("accounts:profile")

    def on_authentication_error(self, request: HttpRequest, provider: Any, error: Any = None, **_more: Any) -> NoReturn:
        why = _("Signing in was cancelled.") if error == AuthError.CANCELLED else unconfirmed(provider.name)
        raise ImmediateHttpResponse(turn_back(request, why))
