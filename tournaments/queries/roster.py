"""What a roster would add to an event."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext

from accounts.errors import RefusedError
from engine.folding import fold
from engine.roster import Listed, Note, read_roster
from tournaments.models import Event


@dataclass(frozen=True)
class RosterEntry:
    players: Sequence[Listed]
    is_known: bool
    """Already in the event, so reading a longer copy of the same file adds only the newcomers."""


@dataclass(frozen=True)
class RosterPreview:
    entries: list[RosterEntry]
    notes: Sequence[Note]

    @property
    def newcomers(self) -> list[RosterEntry]:
        return [entry for entry in self.entries if not entry.is_known]


def preview_roster(event: Event, source: bytes | str) -> RosterPreview:
    roster = read_roster(source)
    known = _already_in(event, roster.players)
    teams = _teams(roster.players, event.team_size)
    return RosterPreview([RosterEntry(team, known.issuperset(map(id, team))) for team in teams], roster.notes)


def _already_in(event: Event, listed: Sequence[Listed]) -> set[int]:
    """Each player of the event stands for one row at most: by email, or else by name if no two emails disagree."""
    emails_of: defaultdict[str, list[str]] = defaultdict(list)
    name_of_account = {}
    for name, email, account in event.players.values_list("name", "email", "user__email"):
        emails_of[fold(name)].append(email or account or "")
        if account:
            name_of_account[account] = (fold(name), email or account)
    known = set()
    for player in listed:
        name, email = name_of_account.pop(player.email, (fold(player.name), player.email))
        if email and email in emails_of[name]:
            emails_of[name].remove(email)
            known.add(id(player))
    for player in listed:
        emails = emails_of[fold(player.name)]
        if id(player) not in known and emails and (not player.email or "" in emails):
            emails.remove("" if "" in emails else emails[0])
            known.add(id(player))
    return known


def _teams(players: Sequence[Listed], size: int) -> list[list[Listed]]:
    """By the team column; without one, by row if a row holds several players, or else in the file's order."""
    if size == 1:
        return [[player] for player in players]
    by_row = len({player.line for player in players}) < len(players)
    teams: defaultdict[object, list[Listed]] = defaultdict(list)
    key: object = None
    for player in players:
        if player.team or by_row:
            key = fold(player.team) or player.line
        elif key is None or len(teams[key]) >= size:
            # Merged cells name a team on its first row only.
            key = player.line
        teams[key].append(player)
    for team in teams.values():
        if len(team) != size:
            words = {"line": team[0].line, "name": team[0].team or team[0].name, "count": len(team), "size": size}
            message = gettext("Line %(line)s, %(name)s: a team has %(size)s players here, not %(count)s.")
            raise RefusedError(message % words, "team_size")
    return list(teams.values())
