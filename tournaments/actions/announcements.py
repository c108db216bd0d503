"""Announcements, reminders, and how each player wants to be told."""

from datetime import timedelta

from django.core.exceptions import PermissionDenied
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from notifications.models import Topic
from tournaments import live, webhooks
from tournaments.alerts import alert
from tournaments.audit import Change, record, update_fields
from tournaments.locking import event_locked_for
from tournaments.models import Announcement, Event, Player, Report, Round
from tournaments.queries.repairs import refuse_unless_current
from web.errors import ActionRefusedError
from web.text import one_line

ANNOUNCED = Change("announcement.made", _("%(actor)s announced: “%(subject)s”"), for_everyone=True)
WITHDRAWN = Change("announcement.removed", _("%(actor)s removed the announcement “%(subject)s”"), for_everyone=True)
REMINDED = Change(
    "round.reminded", _("%(actor)s reminded the tables of %(round)s that have no result."), for_everyone=True
)
MAIL_CHOSEN = Change("event.mail_chosen", _("%(actor)s changed the event’s settings."), for_everyone=True)

MAX_ANNOUNCEMENT = 300
MAX_SHOWN = 5
BETWEEN_REMINDERS = timedelta(minutes=2)


def announce(actor: User, event: Event, text: str, *, notify: bool = False) -> Announcement:
    """Post an announcement. Only the latest few stay up. With `notify`, it is also pushed to the players' phones."""
    text = one_line(text)
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        if not 0 < len(text) <= MAX_ANNOUNCEMENT:
            words = {"limit": MAX_ANNOUNCEMENT}
            raise ActionRefusedError(gettext("An announcement has 1 to %(limit)s characters.") % words, "bad_text")
        announcement = event.announcements.create(text=text)
        event.announcements.filter(pk__in=list(event.announcements.values_list("pk", flat=True)[MAX_SHOWN:])).delete()
        record(event, actor, ANNOUNCED, text)
        webhooks.post_event(event, Topic.ANNOUNCEMENT_MADE, text=text)
        if notify:
            players = event.players.filter(entry__in=event.entries.active())
            alert(event, players, lambda _player: (gettext("Announcement"), text), tag="news", by_mail=False)
        return announcement


def remove_announcement(actor: User, announcement: Announcement) -> None:
    with event_locked_for(actor, Permission.RUN_ROUNDS, announcement.event, announcement):
        record(announcement.event, actor, WITHDRAWN, announcement)
        announcement.delete()


def remind_outstanding(actor: User, round_: Round) -> int:
    """Ask for a result from everyone still playing who has not reported. Returns how many players that is."""
    event = round_.event
    with event_locked_for(actor, Permission.ENTER_RESULTS, event, round_):
        refuse_unless_current(round_)
        if round_.status != Round.Status.PUBLISHED:
            raise ActionRefusedError(gettext("This round is not published."), "not_published")
        if round_.reminded_at and timezone.now() < round_.reminded_at + BETWEEN_REMINDERS:
            raise ActionRefusedError(gettext("A reminder went out less than two minutes ago."), "too_soon")
        silent = round_.seats.filter(match__in=round_.matches.outstanding()).exclude(
            entry__in=Report.objects.filter(match__round=round_).values("entry")
        )
        players = event.players.filter(entry__in=silent.values("entry"))
        round_.reminded_at = timezone.now()
        round_.save(update_fields=["reminded_at"])
        alert(
            event,
            players,
            lambda _player: (str(round_), gettext("The staff need your result.")),
            tag="reminder",
            about=round_,
        )
        count = players.count()
        record(event, actor, REMINDED, round_, after={"players": count})
        return count


def set_event_mail(actor: User, event: Event, *, wanted: bool) -> None:
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        if changes := update_fields(event, {"mails_players": wanted}):
            record(event, actor, MAIL_CHOSEN, event, before=changes["before"], after=changes["after"])


def set_own_mail(actor: User, player: Player, *, wanted: bool) -> None:
    if player.user_id != actor.pk:
        raise PermissionDenied
    player.wants_mail = wanted
    player.save(update_fields=["wants_mail"])
    live.outdate_seats([player.entry_id])


def stop_mail(player: Player) -> None:
    """For whoever holds the link at the foot of the player's mail."""
    Player.objects.filter(pk=player.pk).update(wants_mail=False)
    live.outdate_seats([player.entry_id])
