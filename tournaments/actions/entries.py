"""Correcting an entry."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from accounts.wording import one_line
from tournaments import live
from tournaments.actions.registration import check_name, rename_entry
from tournaments.actions.snapshots import rename_in_snapshots
from tournaments.audit import Change, record, update_fields
from tournaments.locking import acting
from tournaments.models import Entry, Player
from tournaments.models.stage import MAX_ROUNDS

EDITED = Change("entry.edited", _("Entry changed"))
PLAYER_EDITED = Change("player.edited", _("Player’s details changed"))


def update_entry(
    actor: User,
    entry: Entry,
    *,
    name: str | None = None,
    club: str | None = None,
    awarded_byes: int | None = None,
    answer: str | None = None,
) -> None:
    """None leaves a value as it is. Awarded byes apply to the rounds not yet paired."""
    event = entry.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, entry):
        if awarded_byes is not None and awarded_byes > MAX_ROUNDS:
            raise RefusedError(gettext("At most %(limit)s awarded byes.") % {"limit": MAX_ROUNDS}, "too_many_byes")
        label = entry.label
        if answer is not None and update_fields(entry, {"answer": one_line(answer)}):
            # Not the answer itself, which must go when its player deletes their account.
            record(event, actor, EDITED, label, after={"answer_changed": True})
        values = {"name": name and one_line(name), "club": club and one_line(club), "awarded_byes": awarded_byes}
        if name is not None:
            check_name(one_line(name))
        changes = update_fields(entry, {field: value for field, value in values.items() if value is not None})
        if not changes:
            return
        record(event, actor, EDITED, label, before=changes["before"], after=changes["after"], entries=[entry])
        if "name" in changes["after"]:
            rename_entry(entry, entry.name)
            _show_new_name(entry)


def update_player(actor: User, player: Player, *, name: str | None = None, email: str | None = None) -> None:
    """A lone player's name is their entry's too."""
    event = player.event
    with acting(actor, Permission.MANAGE_ENTRIES, event, player):
        if email is not None and update_fields(player, {"email": email.strip().lower()}):
            record(event, actor, PLAYER_EDITED, player, after={"email_changed": True})
        if name is not None and event.team_size == 1:
            update_entry(actor, player.entry, name=name)
        elif name is not None:
            check_name(one_line(name))
            if changes := update_fields(player, {"name": one_line(name)}):
                record(event, actor, PLAYER_EDITED, player.entry, before=changes["before"], after=changes["after"])


def _show_new_name(entry: Entry) -> None:
    event = entry.event
    if event.team_size == 1:
        entry.players.update(name=entry.name)
    rename_in_snapshots(entry)
    live.refresh(event, everyone=True)
