"""Mail from staff to an event's players or to the organisation's subscribers, and the consent that the latter gave."""

from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import TypeVar

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import Organisation, User
from accounts.permissions import Permission, require
from notifications.mail import Mail, queue_mail
from notifications.models import OutboxMessage
from tournaments.actions.directory import directory_locked_for, log_on
from tournaments.actions.profiles import lock_directory
from tournaments.audit import Change, record
from tournaments.links import stop_news_path, unsubscribe_path
from tournaments.locking import event_locked_for
from tournaments.models import Event, Mailing, Player, Profile, ProfileNote
from tournaments.names import folded
from tournaments.queries.mailings import event_readers, news_readers
from web.errors import ActionRefusedError
from web.text import absolute_url, one_line

MAILED = Change("event.mailed", _("%(actor)s wrote to the players: “%(subject)s”"))
MOST_A_DAY = 5
"""For each event, and for an organisation's news: the site's mail server answers for all that it sends."""

Reader = TypeVar("Reader", Player, Profile)


def mail_players(actor: User, event: Event, subject: str, body: str, group: str = "placed") -> Mailing:
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        if event.is_draft:
            raise ActionRefusedError(gettext("Publish the event before you write to its players."), "draft")
        mailing = Mailing(organisation=event.organisation, event=event, group=group, actor=actor)
        _send(mailing, subject, body, event_readers(event, group), unsubscribe_path)
        record(event, actor, MAILED, mailing.subject, after={"count": mailing.reader_count})
        return mailing


@transaction.atomic
def mail_news(actor: User, organisation: Organisation, subject: str, body: str) -> Mailing:
    require(actor, Permission.MANAGE_EVENT, organisation)
    lock_directory(organisation.pk)
    mailing = Mailing(organisation=organisation, actor=actor)
    _send(mailing, subject, body, news_readers(organisation), stop_news_path)
    return mailing


def _send(
    mailing: Mailing, subject: str, body: str, readers: Mapping[str, Reader], stop_path: Callable[[Reader], str]
) -> None:
    """Queue one mail for each reader, with a footer in their language that says why they get it and how to stop."""
    mailing.subject, mailing.body = one_line(subject), body.replace("\r\n", "\n").strip()
    mailing.reader_count = len(readers)
    mailing.clean_fields()
    _refuse_unless_sendable(mailing)
    mailing.save()
    about, mails = mailing.event or mailing.organisation, []
    words = {"event": mailing.event, "organisation": mailing.organisation}
    page, footers = absolute_url(about.get_absolute_url()), {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            why = (
                gettext("%(organisation)s writes to you because you registered for %(event)s.")
                if mailing.event
                else gettext("You agreed to get the news of %(organisation)s.")
            )
            footers[language] = f"-- \n{why % words}\n{page}\n\n{gettext('To stop these emails:')}"
    senders_footer = footers[mailing.actor.language if mailing.actor else "en"]
    for address, reader in readers.items():
        stop, footer = absolute_url(stop_path(reader)), footers[reader.user.language] if reader.user else senders_footer
        text = f"{mailing.body}\n\n{footer}\n{stop}\n"
        mails.append(Mail(address, f"{mailing.subject} · {about}", text, unsubscribe=stop))
    queue_mail(mails)


def _refuse_unless_sendable(mailing: Mailing) -> None:
    if not settings.MAIL_SERVER:
        raise ActionRefusedError(gettext("This site has no mail server."), "no_mail_server")
    if not mailing.reader_count:
        raise ActionRefusedError(gettext("Nobody would get this mail."), "no_reader")
    today = mailing.organisation.mailings.filter(event=mailing.event, sent_at__gt=timezone.now() - timedelta(days=1))
    if today.filter(subject=mailing.subject, body=mailing.body, group=mailing.group).exists():
        raise ActionRefusedError(gettext("This mail was already sent."), "already_sent")
    if today.count() >= MOST_A_DAY:
        why = gettext("At most %(limit)s mails go to the same readers in 24 hours.")
        raise ActionRefusedError(why % {"limit": MOST_A_DAY}, "too_many")


@transaction.atomic
def set_own_news(actor: User, organisation: Organisation, *, wanted: bool) -> None:
    if actor.is_guest:
        raise PermissionDenied
    lock_directory(organisation.pk)
    if wanted:
        organisation.profiles.get_or_create(
            user=actor, defaults={"name": actor.name, "folded_name": folded(actor.name)}
        )
    if profile := organisation.profiles.filter(user=actor).first():
        _set_news(None, profile, wanted=wanted)


@transaction.atomic
def set_news_by_link(profile: Profile, *, wanted: bool) -> None:
    """For whoever holds the link at the foot of the news."""
    lock_directory(profile.organisation_id)
    profile.refresh_from_db()
    _set_news(None, profile, wanted=wanted)


def record_consent(actor: User, profile: Profile, *, wanted: bool) -> None:
    """Record that somebody told staff that they want the news, or no longer do. An account only subscribes itself."""
    with directory_locked_for(actor, Permission.MANAGE_ENTRIES, profile):
        if wanted and not profile.family.exclude(subscribed_at=None).exists():
            if profile.user_id or profile.family.filter(has_unsubscribed=True).exists():
                raise ActionRefusedError(gettext("Only this player can ask for the news."), "own_choice")
            if not profile.email:
                raise ActionRefusedError(gettext("Give an email address for the news."), "no_address")
        _set_news(actor, profile, wanted=wanted)


def _set_news(staff: User | None, profile: Profile, *, wanted: bool) -> None:
    """Stopping covers every profile of the person and of the address, and the news that still waits to go."""
    subscribed = profile.family.exclude(subscribed_at=None)
    if wanted and not subscribed.exists():
        profile.family.update(has_unsubscribed=False)
        Profile.objects.filter(pk=profile.pk).update(subscribed_at=timezone.now())
        log_on(profile, staff, ProfileNote.Kind.SUBSCRIBED)
    elif not wanted:
        concerned = Q(pk__in=subscribed.values("pk"))
        if profile.address:
            concerned |= Q(email=profile.address) | Q(user__email=profile.address)
        for each in profile.organisation.profiles.filter(concerned).exclude(subscribed_at=None):
            Profile.objects.filter(pk=each.pk).update(subscribed_at=None, has_unsubscribed=staff is None)
            OutboxMessage.objects.filter(channel="mail", payload__unsubscribe__endswith=stop_news_path(each)).delete()
            log_on(each, staff, ProfileNote.Kind.UNSUBSCRIBED)
    profile.refresh_from_db()
