"""The smallest change that seats one more entry in a round that is already paired."""

from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from engine.pairing.history import History
from tournaments.models import Entry, Event, Match, Round
from tournaments.queries.history import history_of
from tournaments.queries.proposals import Proposal, is_open, pairs_freely, round_to_repair, spare_byes
from tournaments.queries.structure import current_round, current_stage

SMALLEST_POD = 3


def round_to_join(event: Event) -> Round | None:
    """The draft, or the current round while some of its tables still play."""
    round_ = round_to_repair(event)
    return round_ if round_ and pairs_freely(round_.stage) and round_.matches.outstanding().exists() else None


def propose_return(entry: Entry) -> Proposal | None:
    """For an entry that dropped. None when no table needs to change."""
    event, stage = entry.event, current_stage(entry.event)
    if entry.status not in (Entry.Status.DROPPED, Entry.Status.WITHDRAWN):
        raise RefusedError(_("%(name)s has not dropped.") % {"name": entry}, "not_dropped")
    if stage.admission != stage.Admission.EVERYONE and not stage.qualifiers.filter(entry=entry).exists():
        raise RefusedError(_("Nobody comes back into the event after a cut."), "after_cut")
    last = current_round(event)
    if stage.is_elimination and last and last.stage == stage and not last.seats.filter(entry=entry).exists():
        raise RefusedError(_("The bracket went on without this player. Take the round back first."), "bracket")
    round_ = round_to_join(event)
    if round_ is None or round_.seats.filter(entry=entry).exists():
        return None
    return propose_seat(round_, entry)


def propose_seat(round_: Round, entry: Entry) -> Proposal:
    """The bye's seat or a short pod's if there is one; otherwise the entry sits alone and no table changes."""
    alone = Proposal(round_, [], [[entry]])
    if entry.awarded_byes >= round_.number:
        return alone
    history = History.of(history_of(round_.event.rounds.filter(number__lt=round_.number)), round_.stage.scoring)
    seating = _Seating(round_, entry, history)
    return (seating.in_duel() if round_.stage.scoring.pod_size == 2 else seating.in_pod()) or alone


class _Seating:
    def __init__(self, round_: Round, entry: Entry, history: History) -> None:
        self.round, self.entry, self.history = round_, entry, history
        self.lone = sorted(spare_byes(round_, missed_too=True), key=lambda match: self._cost([entry, *match.entries]))

    def in_duel(self) -> Proposal | None:
        if not self.lone:
            return None
        bye = self.lone[0]
        waiting = bye.entries[0]
        direct = Proposal(self.round, [bye], [[waiting, self.entry]])
        if not self._cost(direct.tables[0])[0]:
            return direct
        # They have met, so one open table lends each of them an opponent.
        crossed = [
            Proposal(self.round, [match, bye], [[first, self.entry], [second, waiting]])
            for match in self._open_tables()
            for first, second in (match.entries, match.entries[::-1])
        ]
        best = min(crossed, key=lambda proposal: self._cost(*proposal.tables), default=direct)
        return direct if self._cost(*best.tables)[0] else best

    def in_pod(self) -> Proposal | None:
        size = self.round.stage.scoring.pod_size
        byes = self.lone[: size - 1]
        if len(byes) + 1 >= SMALLEST_POD:
            return Proposal(self.round, byes, [[*(match.entries[0] for match in byes), self.entry]])
        short = [match for match in self._open_tables() if len(match.entries) < size]
        pod = min(short, key=lambda match: self._cost([*match.entries, self.entry]), default=None)
        return Proposal(self.round, [pod], [[*pod.entries, self.entry]]) if pod else None

    def _open_tables(self) -> list[Match]:
        return [match for match in self.round.matches.outstanding().with_details() if is_open(match)]

    def _cost(self, *tables: list[Entry]) -> tuple[int, int]:
        """Rematches, then squared point gaps: what Swiss pairing minimises."""
        pairs = [(one.key, other.key) for table in tables for at, one in enumerate(table) for other in table[:at]]
        points = self.history.points
        return (
            sum(other in self.history.opponents[one] for one, other in pairs),
            sum((points[one] - points[other]) ** 2 for one, other in pairs),
        )
