from accounts.models import User
from accounts.permissions import Permission
from tournaments.actions.registration import NewEntry, Person, add_entries
from tournaments.locking import acting
from tournaments.models import Entry, Event
from tournaments.queries.roster import RosterEntry, preview_roster


def import_roster(actor: User, event: Event, source: bytes | str) -> list[Entry]:
    """Add those who are not in the event yet. An email only receives the private link: it links no account."""
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        return add_entries(actor, event, [_new_entry(entry) for entry in preview_roster(event, source).newcomers])


def _new_entry(entry: RosterEntry) -> NewEntry:
    first = entry.players[0]
    people = [Person(player.name, player.email) for player in entry.players]
    # Between single players, a team is what they train with.
    return NewEntry(people, first.team, first.club) if people[1:] else NewEntry(people, club=first.club or first.team)
