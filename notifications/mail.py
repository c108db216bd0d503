"""Mail, allauth's included, sent through the outbox."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from smtplib import SMTPRecipientsRefused, SMTPResponseException, SMTPServerDisconnected
from typing import Any
from urllib.parse import urlencode

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.utils import get_next_redirect_url
from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.actions.organisations import staff_invited
from accounts.models import RoleGrant, User
from accounts.models.user import validate_stored_email
from notifications.outbox import Payload, UndeliverableError, enqueue, outcome_of, sends
from web.text import one_line


@dataclass(frozen=True)
class Mail:
    to: str
    subject: str
    body: str
    until: int | None = None
    """The Unix time after which it would only mislead."""
    replaces: str = ""
    """Undelivered mail of the same key is dropped."""
    unsubscribe: str = ""
    """The address that stops such mail."""


def queue_mail(mails: Iterable[Mail]) -> None:
    enqueue("mail", ({key: value for key, value in asdict(mail).items() if value is not None} for mail in mails))


@sends("mail", batch=50)
def send(payloads: list[Payload]) -> Iterator[Exception | None]:
    """Send over one connection. Once that fails, the rest wait for their retry: each would cost another timeout."""
    connection = get_connection()
    broken = outcome_of(connection.open)
    try:
        for payload in payloads:
            error = broken or outcome_of(_message(payload, connection).send)
            if isinstance(error, SMTPServerDisconnected) and not broken:
                # Servers limit the messages of one connection.
                outcome_of(connection.close)
                broken = outcome_of(connection.open)
            yield UndeliverableError(str(error)) if _is_permanent(error) else error
    finally:
        outcome_of(connection.close)


def _message(payload: Payload, connection: BaseEmailBackend) -> EmailMessage:
    headers = {"Auto-Submitted": "auto-generated"}
    if link := payload.get("unsubscribe"):
        headers["List-Unsubscribe"] = f"<{link}>"
        # RFC 8058 allows one click over HTTPS only.
        if link.startswith("https://"):
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    subject = one_line(payload["subject"])
    return EmailMessage(subject, payload["body"], to=[payload["to"]], headers=headers, connection=connection)


def _is_permanent(error: Exception | None) -> bool:
    """A 5xx reply, or an address that cannot be written in a header."""
    if isinstance(error, SMTPRecipientsRefused):
        return all(code >= 500 for code, _reply in error.recipients.values())
    if isinstance(error, SMTPResponseException):
        return error.smtp_code >= 500
    return isinstance(error, ValueError) and not isinstance(error, OSError)


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def clean_email(self, email: str) -> str:
        if email:
            validate_stored_email(email)
        return email

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """Without mail for a code, somebody who only signs in through a provider chooses a password first."""
        known: list[dict[str, str]] = super().get_reauthentication_methods(user)
        methods = [each for each in known if settings.MAIL_SERVER or each["id"] != "reauthenticate_by_code"]
        if methods or not user.is_authenticated or user.is_guest or user.has_usable_password():
            return methods
        return [{"id": "set_password", "description": _("Choose a password"), "url": reverse("account_set_password")}]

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


@receiver(staff_invited)
def mail_invitation(grant: RoleGrant, actor: User, place: str, link: str, **sent: Any) -> None:
    if grant.invited_email:
        words = {"name": actor.name, "place": place, "role": grant.get_role_display(), "link": link}
        subject = _("Join the staff of %(place)s") % words
        body = _("%(name)s invites you to the staff of %(place)s. Your role: %(role)s.\n\nTo accept: %(link)s") % words
        queue_mail([Mail(grant.invited_email, subject, body)])
