"""What importing some standings would do, for the preview."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256

from django.utils.translation import gettext as _

from accounts.models import Organisation
from engine.imported import ImportedStandings, Placed
from engine.standings.scoring import plain_number
from tournaments.models import Entry, Event, Profile
from tournaments.queries.profiles import propose_profiles


@dataclass(frozen=True)
class PreviewRow:
    index: int
    placed: Placed
    profile: Profile | None
    """Where the name lands unless staff choose. None stands for a new profile."""
    candidates: Sequence[Profile] = ()
    is_kept: bool = False
    """In a correction: the event has this name already, and it stays who it is."""
    is_remembered: bool = False
    """`profile` comes from earlier imports, and not from the name alone."""


def same_standings(organisation: Organisation, standings: ImportedStandings) -> Event | None:
    return organisation.events.filter(import_digest=standings.digest).first()


def placings_version(event: Event) -> str:
    """Changes with anything that a correction would overwrite, such as a name that the desk has changed."""
    placings = event.placings.values_list("rank", "entry__name", "points", "wins", "losses", "draws")
    return sha256(repr(list(placings)).encode()).hexdigest()


def kept_entries(event: Event, rows: Sequence[Placed]) -> dict[int, Entry]:
    """By a row's index, the entry that already has its name. Namesakes keep their order."""
    named: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in event.entries.order_by("placing__rank", "number"):
        named[entry.name].append(entry)
    return {index: named[row.player].pop(0) for index, row in enumerate(rows) if named[row.player]}


def preview_rows(organisation: Organisation, rows: Sequence[Placed], event: Event | None = None) -> list[PreviewRow]:
    """Match each name to the directory. `event` is the one being corrected, if any."""
    kept = kept_entries(event, rows) if event else {}
    players = event.players.filter(entry__in=kept.values()).select_related("profile") if event else []
    own = {player.entry_id: player.profile for player in players}
    present = set(own.values())
    proposals = iter(propose_profiles(organisation, [row.player for at, row in enumerate(rows) if at not in kept]))
    preview = []
    for index, row in enumerate(rows):
        if index in kept:
            preview.append(PreviewRow(index, row, own[kept[index].pk], is_kept=True))
            continue
        proposal = next(proposals)
        candidates = [each for each in proposal.candidates if each not in present]
        profile = proposal.profile if proposal.profile in candidates else None
        preview.append(PreviewRow(index, row, profile, candidates, is_remembered=proposal.is_remembered))
    return preview


def standings_as_text(event: Event) -> str:
    """Write an imported event's standings as the reader takes them back, for staff to correct."""
    placings = list(event.placings.select_related("entry"))
    width = 4 if any(each.wins or each.losses or each.draws for each in placings) else 3
    writer = csv.writer(text := io.StringIO(), delimiter=";", lineterminator="\n")
    writer.writerow([_("Rank"), _("Name"), _("Points"), _("W–L–D")][:width])
    for each in placings:
        record = f"{each.wins}-{each.losses}-{each.draws}"
        writer.writerow([each.rank, each.entry.name, plain_number(each.points), record][:width])
    return text.getvalue()
