from tournaments.models.entry import Entry, Player
from tournaments.models.event import Event, EventRole
from tournaments.models.floor import Announcement, NoShow, PushSubscription
from tournaments.models.log import LogEntry
from tournaments.models.match import Match, Report, Result, Seat
from tournaments.models.round import Round, RoundSnapshot
from tournaments.models.stage import Qualifier, Stage

__all__ = [
    "Announcement",
    "Entry",
    "Event",
    "EventRole",
    "LogEntry",
    "Match",
    "NoShow",
    "Player",
    "PushSubscription",
    "Qualifier",
    "Report",
    "Result",
    "Round",
    "RoundSnapshot",
    "Seat",
    "Stage",
]
