from tournaments.models.directory import Directory, Profile
from tournaments.models.entry import Entry, EntryClaim, Player
from tournaments.models.event import Event, EventRole, League, LogEntry, Picture
from tournaments.models.match import Match, Report, Result, Seat, SeatReport, SeatResult
from tournaments.models.question import Answer, Question
from tournaments.models.round import Announcement, DraftSeat, NoShow, Round, RoundDraw, RoundSnapshot
from tournaments.models.stage import Qualifier, Stage
from tournaments.models.standings import Adjustment, Placing
from tournaments.models.weekend import HeldTable, Weekend, WeekendRole

__all__ = [
    "Adjustment",
    "Announcement",
    "Answer",
    "Directory",
    "DraftSeat",
    "Entry",
    "EntryClaim",
    "Event",
    "EventRole",
    "HeldTable",
    "League",
    "LogEntry",
    "Match",
    "NoShow",
    "Picture",
    "Placing",
    "Player",
    "Profile",
    "Qualifier",
    "Question",
    "Report",
    "Result",
    "Round",
    "RoundDraw",
    "RoundSnapshot",
    "Seat",
    "SeatReport",
    "SeatResult",
    "Stage",
    "Weekend",
    "WeekendRole",
]
