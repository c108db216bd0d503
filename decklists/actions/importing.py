"""Staff enter many lists at once. Each is a version like any other, so nothing is overwritten."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission, require
from accounts.wording import one_line
from decklists.actions.lists import readable, save_list
from decklists.batch import Sent, read_batch
from decklists.models import Decklist
from decklists.queries.checking import Checker
from decklists.queries.owners import Owners
from decklists.versions import current_lists
from tournaments.locking import refuse_if_over
from tournaments.models import Player, Stage


class LeftOut(NamedTuple):
    place: str
    name: str
    why: str


@dataclass
class ImportedLists:
    saved: list[Decklist] = field(default_factory=list)
    kept: int = 0
    """Players who had a list already."""
    left_out: list[LeftOut] = field(default_factory=list)


def import_lists(
    actor: User, stage: Stage, files: Iterable[tuple[str, bytes | str]], *, replace: bool = False
) -> ImportedLists:
    """The event is locked for one list at a time. Importing the same files again adds only what was left out."""
    event = stage.event
    require(actor, Permission.MANAGE_LISTS, event)
    refuse_if_over(event)
    imported, checker = ImportedLists(), Checker.for_stage(stage)
    batch = _by_owner(read_batch(checker.decks, files), Owners(event), imported.left_out)
    settled = set() if replace else set(current_lists(checker).values_list("player", flat=True))
    for player, sent in batch.items():
        if player.pk in settled:
            imported.kept += 1
            continue
        try:
            verdict = readable(checker.check(sent.source, player.pk))
            imported.saved.append(save_list(actor, player, stage, checker, verdict))
        except RefusedError as refusal:
            imported.left_out.append(LeftOut(sent.place, player.name, str(refusal)))
    return imported


def _by_owner(batch: list[Sent], owners: Owners, left_out: list[LeftOut]) -> dict[Player, Sent]:
    """Whoever answered a form twice meant the later list."""
    found: dict[Player, Sent] = {}
    for sent in batch:
        players = owners.of(sent)
        if len(players) != 1:
            why = _("Several players fit: give an email.") if players else _("No player has this name or email.")
            words = [clue for clue in sent.clues if not sent.is_file and any(map(str.isalpha, clue))]
            left_out.append(LeftOut(sent.place, one_line(", ".join(words))[:120], why))
            continue
        player = players.pop()
        if player in found and not sent.source:
            continue
        if earlier := found.get(player):
            left_out.append(LeftOut(earlier.place, player.name, _("A later list of this player was taken.")))
        found[player] = sent
    return found
