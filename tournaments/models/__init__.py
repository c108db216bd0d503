from tournaments.models.directory import Bar, Directory, Mailing, Merge, Profile, ProfileNote
from tournaments.models.entry import Entry, EntryClaim, Player
from tournaments.models.event import Event, EventRole, League, LogEntry, LoggedChange, Picture, WeekendLogEntry
from tournaments.models.leagues import EventWeight, LeagueAdjustment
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
    "Bar",
    "Directory",
    "DraftSeat",
    "Entry",
    "EntryClaim",
    "Event",
    "EventRole",
    "EventWeight",
    "HeldTable",
    "League",
    "LeagueAdjustment",
    "LogEntry",
    "LoggedChange",
    "Mailing",
    "Match",
    "Merge",
    "NoShow",
    "Picture",
    "Placing",
    "Player",
    "Profile",
    "ProfileNote",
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
    "WeekendLogEntry",
    "WeekendRole",
]
