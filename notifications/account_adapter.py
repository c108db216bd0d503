"""allauth's hooks for accounts: its messages in Ronde's words, and its mail through the outbox."""

from pathlib import PurePath
from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from accounts.models import User
from accounts.models.user import validate_stored_email
from notifications.mail import Mail, queue_mail

# By the name of allauth's template.
_MESSAGES: dict[str, StrOrPromise] = {
    "account_connected": _("It is connected: you can now sign in with it."),
    "account_connected_other": _("It is already connected to another Ronde account."),
    "account_connected_updated": _("It is connected: you can now sign in with it."),
    "cannot_delete_primary_email": _("Your account needs an address. Give a new one instead."),
    "email_confirmation_failed": _("Another account has already confirmed %(email)s."),
    "email_confirmation_sent": _("Open the link sent to %(email)s to confirm this address."),
    "email_confirmed": _("Your address is confirmed: %(email)s."),
    "email_deleted": _("Your address stays as it was."),
    # The header and the next page say these already.
    "logged_in": "",
    "login_code_sent": "",
    "logged_out": _("You are signed out. See you at the next event!"),
    "password_changed": _("Your new password is saved."),
    "password_set": _("Your new password is saved."),
    "process_expired": _("That took too long. Start again."),
    "recovery_codes_generated": _("Here are your codes. Any earlier ones no longer work."),
    "totp_activated": _("The second factor is on."),
    "totp_deactivated": _("The second factor is off."),
}
_ERRORS = {
    "duplicate_email": _("Your account already has this address."),
    "email_password_mismatch": _("The email address or the password is wrong."),
    "email_taken": _("An account already uses this email address."),
    "enter_current_password": _("This is not your password."),
    "incorrect_code": _("This code is wrong, or has been used."),
    "incorrect_password": _("This is not your password."),
    "rate_limited": _("Wait a few minutes, then try again."),
    "too_many_login_attempts": _("Too many attempts failed. Wait five minutes, then try again."),
}
_PROOFS = {
    "mfa_reauthenticate": _("Use my authenticator app"),
    "reauthenticate": _("Use my password"),
    "reauthenticate_by_code": _("Email me a code"),
}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | _ERRORS

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str | None = None,
        message_context: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        wording = _MESSAGES.get(PurePath(message_template or "").stem)
        if wording is None:
            super().add_message(request, level, message_template, message_context, **options)
        elif wording:
            messages.add_message(request, level, str(wording) % (message_context or {}))

    def clean_email(self, email: str) -> str:
        if email:
            validate_stored_email(email)
        return email

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """Without mail for a code, somebody who only signs in through a provider chooses a password first."""
        known: list[dict[str, str]] = super().get_reauthentication_methods(user)
        methods = [
            each | {"description": str(_PROOFS[each["id"]])}
            for each in known
            if settings.MAIL_SERVER or each["id"] != "reauthenticate_by_code"
        ]
        if methods or not user.is_authenticated or user.is_guest or user.has_usable_password():
            return methods
        choose = gettext("Choose a password")
        return [{"id": "set_password", "description": choose, "url": reverse("account_set_password")}]

    def get_reset_password_from_key_url(self, key: str) -> str:
        """The link leads back to the page from which the person tried to sign in."""
        link: str = super().get_reset_password_from_key_url(key)
        then = get_next_redirect_url(self.request)
        return f"{link}?{urlencode({'next': then})}" if then else link

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Queue allauth's mail in the outbox, like any other."""
        site = {"name": "Ronde", "domain": self.request.get_host()}
        message = self.render_mail(template_prefix, email, {"email": email, "current_site": site, **context})
        queue_mail([Mail(email, message.subject, message.body)])
