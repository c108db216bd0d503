"""A player registered by name asks for their entry from the shared QR code, and staff, who can see them, decide."""

import secrets

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.actions.profile import create_guest
from accounts.errors import RefusedError
from accounts.links import new_token
from accounts.models import User
from accounts.permissions import Permission
from tournaments import live
from tournaments.actions.linking import LINKED, free_account, link_player
from tournaments.audit import Change, record
from tournaments.locking import acting, changing, refuse_if_over
from tournaments.models import EntryClaim, Player
from tournaments.queries.registration import players_without_account

CLAIM_REFUSED = Change("player.claim_refused", _("Request for an entry refused"))

CODES = range(100, 1000)
MOST_CLAIMS_A_PLAYER = 10


def claim_entry(player: Player, visitor: User | None) -> User:
    """For somebody who gave the join code. Returns the claimant: `visitor`, or else a guest to sign in."""
    event = player.event
    with changing(event, player):
        refuse_if_over(event)
        if not players_without_account(event).filter(pk=player.pk).exists():
            raise RefusedError(gettext("This entry belongs to an account. Sign in, or ask the desk."), "has_account")
        if player.claims.filter(is_refused=False).count() >= MOST_CLAIMS_A_PLAYER:
            raise RefusedError(gettext("Too many phones ask for this name. Ask the desk."), "too_many")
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
    with changing(claim.player.event, claim):
        claim.delete()
        live.refresh(claim.player.event)


def accept_claim(actor: User, claim: EntryClaim) -> None:
    """A phone that had the entry loses it, and so does its private link."""
    player, event = claim.player, claim.player.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, claim, player):
        if claim.is_refused:
            raise RefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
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
    with acting(actor, Permission.MANAGE_ENTRIES, player.event, claim):
        claim.is_refused = True
        claim.save(update_fields=["is_refused"])
        record(player.event, actor, CLAIM_REFUSED, player.entry, entries=[player.entry])
