"""What only an administrator does: choosing who organises, testing mail, suspending accounts and hiding events."""

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.organisations import role_removed
from accounts.actions.people import end_sessions, password_link
from accounts.models import SitePolicy, User
from accounts.permissions import require_administrator
from accounts.queries import site_policy
from notifications import mail
from tournaments import live
from tournaments.audit import Change, record, update_fields
from tournaments.locking import event_locked
from tournaments.models import Event
from web.errors import ActionRefusedError

HIDDEN = Change(
    "event.hidden", _("%(actor)s, an administrator of the site, hid the event."), shows_values=False, for_everyone=True
)
SHOWN = Change(
    "event.shown",
    _("%(actor)s, an administrator of the site, showed the event again."),
    shows_values=False,
    for_everyone=True,
)


def update_policy(actor: User, **values: object) -> SitePolicy:
    require_administrator(actor)
    policy = site_policy()
    for name, value in values.items():
        setattr(policy, name, value)
    policy.full_clean()
    policy.save()
    return policy


def send_test_mail(actor: User) -> None:
    """Mail the administrator at once, not through the outbox, so that a refusal can give the mail server's answer."""
    require_administrator(actor)
    if not settings.MAIL_SERVER:
        raise ActionRefusedError(
            gettext("No email was sent, because EMAIL_URL names no mail server."), "no_mail_server"
        )
    body = gettext("Your site at %(address)s can send emails.") % {"address": settings.PUBLIC_URL}
    [error] = mail.send([{"to": actor.email, "subject": gettext("A test email from Ronde"), "body": body}])
    if error:
        why = gettext("The test email could not be sent through %(server)s: %(error)s")
        server, cause = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}", (str(error) or repr(error))[:300]
        raise ActionRefusedError(why % {"server": server, "error": cause}, "mail_failed")


def allow_organisations(actor: User, account: User, *, allowed: bool) -> None:
    """Let an account create organisations, or not. It keeps its roles in those that exist."""
    require_administrator(actor)
    User.objects.filter(pk=account.pk).update(may_create_organisations=allowed)


def suspend_account(actor: User, account: User, *, suspended: bool) -> None:
    """Suspending ends the account's sessions, tokens and sockets for good. Its entries and roles stay."""
    require_administrator(actor)
    _refuse_own(actor, account)
    with transaction.atomic():
        # An account that is being deleted stays closed.
        User.objects.filter(pk=account.pk, deletion_alias="").update(is_active=not suspended)
        if suspended:
            account.api_tokens.all().delete()
            live.send([live.account_group(account.pk)], {"type": "signed_out"})
    if suspended:
        end_sessions(account)
        account.is_active = False
        role_removed.send(User, user=account)


def issue_password_link(actor: User, account: User) -> str:
    require_administrator(actor)
    _refuse_own(actor, account)
    if not account.is_active:
        raise ActionRefusedError(gettext("This account is suspended. Reinstate it first."), "suspended")
    return password_link(account)


def hide_event(actor: User, event: Event, *, hidden: bool) -> None:
    """A hidden event is unlisted, and opens only to its staff, its players and administrators."""
    require_administrator(actor)
    with event_locked(event):
        if hidden == event.is_hidden:
            return
        changes = update_fields(event, {"is_hidden": hidden, "is_listed": not hidden and _was_listed(event)})
        record(event, actor, HIDDEN if hidden else SHOWN, event, before=changes["before"], after=changes["after"])


def _was_listed(event: Event) -> bool:
    before = event.log.filter(change=HIDDEN.code).values_list("before", flat=True).first()
    return bool(before and before.get("is_listed"))


def _refuse_own(actor: User, account: User) -> None:
    if account == actor:
        raise ActionRefusedError(gettext("This is your own account."), "own_account")
