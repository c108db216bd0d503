"""Which account plays an entry, and the private links of those who have none."""

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Count, Input, Number, SecretLink
from accounts.errors import RefusedError
from accounts.links import absolute_url
from accounts.models import User
from tournaments.actions import linking
from tournaments.api.calls import EventCall
from tournaments.api.entries import DESK, DeskPlayer
from tournaments.models import Player
from tournaments.private_links import link_path
from tournaments.queries.registration import players_without_account

api = Endpoints("Entries", EventCall)


class AccountChoice(Input):
    email = serializers.EmailField(allow_null=True, help_text="The account's address, or null for no account.")


class Recipients(Input):
    players = serializers.ListField(
        child=Number(1, 2**53), max_length=500, required=False, help_text="By default, all who have not opened theirs."
    )


@api.put("players/<int:player>/account/", DESK, DeskPlayer, body=AccountChoice)
def relink_player(call: EventCall, player: int) -> Player:
    found, email = call.player(player), call.data["email"]
    account = User.objects.filter(email__iexact=email.lower(), is_active=True).first() if email else None
    if email and account is None:
        raise RefusedError(_("No account has this address."), "no_account")
    linking.relink_player(call.actor, found, account)
    return found


@api.post("players/<int:player>/link/", DESK, SecretLink)
def show_private_link(call: EventCall, player: int) -> dict[str, str]:
    """A POST, because the link lets its holder play: a read-only token does not get it."""
    return {"link": absolute_url(link_path(get_object_or_404(players_without_account(call.event), pk=player)))}


@api.delete("players/<int:player>/link/", DESK)
def revoke_private_link(call: EventCall, player: int) -> None:
    linking.revoke_private_link(call.actor, call.player(player))


@api.post("desk/mail-links/", DESK, Count, body=Recipients)
def mail_private_links(call: EventCall) -> dict[str, int]:
    chosen = call.event.players.filter(pk__in=call.data["players"]) if "players" in call.data else None
    return {"count": linking.mail_private_links(call.actor, call.event, chosen)}
