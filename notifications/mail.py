"""Mail, sent through the outbox."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from smtplib import SMTPRecipientsRefused, SMTPResponseException, SMTPServerDisconnected
from typing import Any

from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.dispatch import receiver
from django.utils.translation import gettext as _

from accounts.actions.organisations import staff_invited
from accounts.models import RoleGrant, User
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


@receiver(staff_invited)
def mail_invitation(grant: RoleGrant, actor: User, place: str, link: str, **sent: Any) -> None:
    if grant.invited_email:
        words = {"name": actor.name, "place": place, "role": grant.get_role_display(), "link": link}
        subject = _("Join the staff of %(place)s") % words
        body = _("%(name)s invites you to the staff of %(place)s. Your role: %(role)s.\n\nTo accept: %(link)s") % words
        queue_mail([Mail(grant.invited_email, subject, body)])
