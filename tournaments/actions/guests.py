"""Linking an entry to an account: private links, claims made from the shared QR code, and guests who sign up."""

import secrets
from collections.abc import Iterable

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.people import create_guest
from accounts.links import new_token
from accounts.models import User
from accounts.permissions import Permission
from notifications.mail import Mail, queue_mail
from tournaments import live
from tournaments.actions.drops import fill_places, set_status
from tournaments.actions.profiles import follow_account
from tournaments.actions.questions import forget_details, move_own_answers
from tournaments.audit import Change, record
from tournaments.links import link_path, player_behind, rival_behind
from tournaments.locking import event_locked, event_locked_for, lock, refuse_if_over
from tournaments.models import Entry, EntryClaim, Event, Player, Round
from tournaments.queries.events import is_competing
from tournaments.queries.registration import players_without_account
from tournaments.signals import guest_adopted, player_replaced
from web.errors import ActionRefusedError
from web.text import absolute_url

LINKED = Change(
    "player.linked",
    _("%(actor)s linked %(subject)s to an account."),
    own=_("%(actor)s linked their entry to their account."),
    undone=_("%(actor)s unlinked the account of %(subject)s."),
)
LINK_OPENED = Change(
    "player.link_opened",
    _("%(actor)s opened the private link of %(subject)s."),
    own=_("%(actor)s opened their private link."),
)
LINK_REVOKED = Change("player.link_revoked", _("%(actor)s revoked the private link of %(subject)s."))
LINKS_MAILED = Change("player.links_mailed", _("%(actor)s emailed players their private links."))
CLAIM_REFUSED = Change("player.claim_refused", _("%(actor)s refused a phone that asked to play as %(subject)s."))

CODES = range(100, 1000)
MOST_CLAIMS_A_PLAYER = 10


def open_private_link(token: str, visitor: User | None) -> User:
    """Returns who now plays the entry: the signed-in `visitor`, or else a guest to sign in."""
    player = _player_or_refuse(token)
    event = player.event
    with event_locked(event):
        player = _player_or_refuse(token)
        holder, rival = player.user, rival_behind(token)
        if rival and is_competing(rival, event) and not (holder and visitor == holder):
            _refuse_if_it_opens_a_list(player, rival)
            # No device is shared, or the rival's own could wait there for the list.
            visitor = visitor or create_guest(player.name)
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
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, player.event, player):
        player.link_salt = new_token()
        if player.user and player.user.is_guest:
            player.user = None
            player_replaced.send(Player, player=player)
        player.save(update_fields=["user", "link_salt"])
        record(player.event, actor, LINK_REVOKED, player.entry, entries=[player.entry])


def mail_private_links(actor: User, event: Event, players: Iterable[Player] | None = None) -> int:
    """Mail private links to `players`, or to all without an account who have not opened theirs. Returns how many."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        if not settings.MAIL_SERVER:
            raise ActionRefusedError(
                gettext("This site has no mail server. Print the links instead."), "no_mail_server"
            )
        if event.is_draft:
            raise ActionRefusedError(gettext("Publish the event first: until then, its links do not open."), "draft")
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
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, player):
        if account == player.user:
            return
        if player.user and not player.user.is_guest:
            move_own_answers(player, None)
        if account and (other := event.players.filter(user=account).select_related("entry").first()):
            move_own_answers(other, player)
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
        raise ActionRefusedError(gettext("Only a guest’s entries move to an account."), "not_a_guest")
    kept = []
    players = list(guest.players.select_related("event", "entry").order_by("event"))
    for player in players:
        lock(player.event)  # All of them before a directory's lock, which linking takes.
    for player in players:
        with event_locked(player.event, player):
            if player.user != guest:
                continue
            try:
                free_account(player.event, account)
            except ActionRefusedError:
                kept.append(player)
                continue
            link_player(player, account, is_same_person=True)
            before, after = {"account": guest.name}, {"account": account.name}
            record(player.event, account, LINKED, player.entry, before=before, after=after)
    guest.push_subscriptions.update(user=account)
    guest.claims.exclude(player__event__in=account.claims.values("player__event")).update(user=account)
    guest_adopted.send(User, guest=guest, account=account)
    return kept


def free_account(event: Event, account: User) -> None:
    """Unlink the account from its withdrawn entry in the event, and refuse if it plays another."""
    withdrawn = event.players.filter(user=account, entry__status=Entry.Status.WITHDRAWN)
    forget_details(withdrawn)
    withdrawn.update(user=None)
    if other := event.players.filter(user=account).first():
        words = {"name": other}
        raise ActionRefusedError(
            gettext("You already play this event as %(name)s. Ask the desk.") % words, "already_playing"
        )


def link_player(player: Player, account: User | None, *, is_same_person: bool = False) -> None:
    """Give the player to an account, and revoke the private link unless that is a guest. The caller holds the lock."""
    if player.user not in (None, account) and not is_same_person:
        player_replaced.send(Player, player=player)
    player.user = account
    follow_account(player)
    if account:
        account.claims.filter(player__event=player.event_id).delete()
        player.claims.update(is_refused=True)
    if not (account and account.is_guest):
        player.link_salt = new_token()
    player.save(update_fields=["user", "link_salt"])


def _player_or_refuse(token: str) -> Player:
    if player := player_behind(token):
        return player
    raise ActionRefusedError(gettext("This link no longer works. Sign in, or ask the desk for a new one."), "bad_link")


def _refuse_if_it_opens_a_list(player: Player, rival: User) -> None:
    """A rival already knows their own team's lists, and those that they entered."""
    lists = player.event.decklists.filter(player__entry=player.entry_id).exclude(origin="recheck")
    if lists.exclude(submitted_by=rival).exists() and not player.entry.players.filter(user=rival).exists():
        why = gettext(
            "This link comes from somebody who plays in the event, so it does not open your list. "
            "Scan the event’s QR code and tap your name."
        )
        raise ActionRefusedError(why, "staff_playing")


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


def claim_entry(player: Player, visitor: User | None) -> User:
    """Claim an entry for somebody who gave the join code. Returns `visitor`, or else a guest to sign in."""
    event = player.event
    with event_locked(event, player):
        refuse_if_over(event)
        if not players_without_account(event).filter(pk=player.pk).exists():
            raise ActionRefusedError(
                gettext("This entry belongs to an account. Sign in, or ask the desk."), "has_account"
            )
        if player.claims.filter(is_refused=False).count() >= MOST_CLAIMS_A_PLAYER:
            raise ActionRefusedError(gettext("Too many phones ask for this name. Ask the desk."), "too_many")
        claimant = visitor or create_guest(player.name)
        free_account(event, claimant)
        claimant.claims.filter(player__event=event).delete()
        taken = set(player.claims.filter(is_refused=False).values_list("code", flat=True))
        player.claims.create(user=claimant, code=secrets.choice([code for code in CODES if code not in taken]))
        live.refresh(event)
        return claimant


def withdraw_claim(actor: User, claim: EntryClaim) -> None:
    if claim.user_id != actor.pk:
        raise PermissionDenied
    with event_locked(claim.player.event, claim):
        claim.delete()
        live.refresh(claim.player.event)


def accept_claim(actor: User, claim: EntryClaim) -> None:
    """A phone that had the entry loses it, and so does its private link."""
    player, event = claim.player, claim.player.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, claim, player):
        if claim.is_refused:
            raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
        before = {"account": player.user and player.user.name}
        if player.user:
            player.link_salt = new_token()
        free_account(event, claim.user)
        link_player(player, claim.user)
        after = {"account": claim.user.name}
        record(event, actor, LINKED, player.entry, before=before, after=after, entries=[player.entry])


def refuse_claim(actor: User, claim: EntryClaim) -> None:
    """The claim stays until its phone has read the answer."""
    player = claim.player
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, player.event, claim):
        claim.is_refused = True
        claim.save(update_fields=["is_refused"])
        record(player.event, actor, CLAIM_REFUSED, player.entry, entries=[player.entry])
