"""Which account plays an entry: private links, relinking, and guests who take an account."""

from collections.abc import Iterable

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.profile import create_guest
from accounts.errors import RefusedError
from accounts.links import absolute_url, new_token
from accounts.mail import Mail, queue_mail
from accounts.models import User
from accounts.permissions import Permission
from tournaments.actions.drops import set_status
from tournaments.actions.waiting import fill_places
from tournaments.audit import Change, record
from tournaments.locking import acting, changing
from tournaments.models import Entry, Event, Player, Round
from tournaments.private_links import link_path, player_behind
from tournaments.queries.registration import players_without_account

LINKED = Change("player.linked", _("Account linked"))
LINK_OPENED = Change("player.link_opened", _("Private link opened"))
LINK_REVOKED = Change("player.link_revoked", _("Private link revoked"))
LINKS_MAILED = Change("player.links_mailed", _("Private links sent"))


def open_private_link(token: str, visitor: User | None) -> User:
    """Returns who now plays the entry: the signed-in `visitor`, or else a guest to sign in."""
    player = _player_or_refuse(token)
    event = player.event
    with changing(event):
        player = _player_or_refuse(token)
        holder = player.user
        if visitor is None:
            # A second device shares the guest, unless that would open the guest's other events too.
            visitor = holder if holder and _has_nothing_else(holder, player) else create_guest(player.name)
        if visitor != holder:
            free_account(event, visitor)
            link_player(player, visitor)
        record(event, visitor, LINK_OPENED, player.entry, entries=[player.entry])
        return visitor


def revoke_private_link(actor: User, player: Player) -> None:
    """The old link stops working, and so does every phone that opened it. A new link takes its place."""
    with acting(actor, Permission.MANAGE_ENTRIES, player.event, player):
        player.link_salt = new_token()
        if player.user and player.user.is_guest:
            player.user = None
        player.save(update_fields=["user", "link_salt"])
        record(player.event, actor, LINK_REVOKED, player.entry, entries=[player.entry])


def mail_private_links(actor: User, event: Event, players: Iterable[Player] | None = None) -> int:
    """To `players`, or to all who have an address, no account, and have not opened their link. Returns how many."""
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        if not settings.MAIL_SERVER:
            raise RefusedError(gettext("This site has no mail server. Print the links instead."), "no_mail_server")
        readers = players_without_account(event).exclude(email="")
        readers = readers.filter(user=None) if players is None else readers.filter(pk__in=[each.pk for each in players])
        mails = [_link_mail(event, player) for player in readers]
        if mails:
            queue_mail(mails)
            record(event, actor, LINKS_MAILED, event, after={"count": len(mails)})
        return len(mails)


def relink_player(actor: User, player: Player, account: User | None) -> None:
    """Give the entry to another account, or to none. Its results, list and penalties stay with it.

    If that account plays another entry here, that one loses it, and is withdrawn if it is a double that never played.
    """
    event = player.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, player):
        if account == player.user:
            return
        if account and (other := event.players.filter(user=account).select_related("entry").first()):
            link_player(other, None)
            record(event, actor, LINKED, other.entry, before={"account": account.name}, after={"account": None})
            if _is_double(other.entry, player.entry):
                set_status(actor, other.entry, Entry.Status.WITHDRAWN)
                fill_places(event)
        before, after = {"account": player.user and player.user.name}, {"account": account and account.name}
        link_player(player, account)
        record(event, actor, LINKED, player.entry, before=before, after=after, entries=[player.entry])


@transaction.atomic
def adopt_guest(account: User, guest: User) -> list[Player]:
    """Move a guest's entries to their account. Returns those that stay, because the account plays that event too."""
    if not guest.is_guest or account.is_guest:
        raise RefusedError(gettext("Only a guest’s entries move to an account."), "not_a_guest")
    kept = []
    for player in guest.players.select_related("event", "entry").order_by("event"):
        with changing(player.event, player):
            if player.user != guest:
                continue
            try:
                free_account(player.event, account)
            except RefusedError:
                kept.append(player)
                continue
            link_player(player, account)
            before, after = {"account": guest.name}, {"account": account.name}
            record(player.event, account, LINKED, player.entry, before=before, after=after)
    guest.push_subscriptions.update(user=account)
    guest.claims.exclude(player__event__in=account.claims.values("player__event")).update(user=account)
    return kept


def free_account(event: Event, account: User) -> None:
    """An account plays one entry an event, and only a withdrawn one gives way."""
    event.players.filter(user=account, entry__status=Entry.Status.WITHDRAWN).update(user=None)
    if other := event.players.filter(user=account).first():
        words = {"name": other}
        raise RefusedError(gettext("You already play this event as %(name)s. Ask the desk.") % words, "already_playing")


def link_player(player: Player, account: User | None) -> None:
    """Only a guest keeps the link, which is their one way back in. The caller holds the lock."""
    player.user = account
    if account:
        account.claims.filter(player__event=player.event_id).delete()
        player.claims.update(is_refused=True)
    if not (account and account.is_guest):
        player.link_salt = new_token()
    player.save(update_fields=["user", "link_salt"])


def _player_or_refuse(token: str) -> Player:
    if player := player_behind(token):
        return player
    raise RefusedError(gettext("This link no longer works. Sign in, or ask the desk for a new one."), "bad_link")


def _has_nothing_else(guest: User, player: Player) -> bool:
    return guest.is_active and not guest.players.exclude(pk=player.pk).exists() and not guest.claims.exists()


def _is_double(entry: Entry, kept: Entry) -> bool:
    expected = (Entry.Status.ACTIVE, Entry.Status.WAITING)
    unplayed = not entry.seats.filter(round__status=Round.Status.PUBLISHED).exists()
    same = entry.folded_name == kept.folded_name and entry.event.team_size == 1
    return same and unplayed and entry.status in expected and kept.status in expected


def _link_mail(event: Event, player: Player) -> Mail:
    words = {"name": player.name, "event": event.name, "link": absolute_url(link_path(player))}
    body = gettext(
        "Hello %(name)s,\n\nThis link shows your table, your decklist and your results at %(event)s. "
        "Keep it to yourself: whoever has it plays in your name.\n\n%(link)s\n"
    )
    return Mail(player.email, gettext("Your link for %(event)s") % words, body % words)
