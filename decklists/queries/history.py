"""The decks that a person played."""

from collections import Counter
from dataclasses import dataclass, field

from accounts.models import User
from decklists.models import Decklist
from engine.folding import fold
from tournaments.models import Entry
from tournaments.queries.directory import STARTED
from tournaments.queries.history import Record, history_of_player, records_by_entry


@dataclass
class DeckPlayed:
    name: str
    """Its title, or else its leading cards. Empty if it has neither."""
    latest: Decklist
    events: int = 0
    record: Record = field(default_factory=Record)
    """Over the events in which it was the player's only deck."""


def decks_played(user: User) -> list[DeckPlayed]:
    """Group a person's lists by game, format and name, the latest played first."""
    players = history_of_player(user).filter(event__status__in=STARTED).exclude(entry__status=Entry.Status.WAITING)
    lists = Decklist.objects.filter(player__in=players.values("pk"), is_current=True).select_related("event", "player")
    decks, played = dict[object, DeckPlayed](), set[tuple[object, int]]()
    for each in lists.defer("text", "cards", "own_problems", "team_problems").order_by("-event__starts_at", "-pk"):
        name = each.name or each.archetype
        key = (each.event.game_key, each.event.game_name, each.format_key, fold(name))
        decks.setdefault(key, DeckPlayed(name, each))
        played.add((key, each.player.entry_id))
    records, decks_in = records_by_entry(players), Counter(entry for _deck, entry in played)
    for deck, entry in played:
        decks[deck].events += 1
        if decks_in[entry] == 1:
            decks[deck].record += records.get(entry, Record())
    return list(decks.values())
