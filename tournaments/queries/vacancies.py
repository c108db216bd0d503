"""The smallest change that seats one more entry in a round that is already paired."""

from django.utils.translation import gettext as _

from accounts.errors import RefusedError
from engine.pairing.history import History
from tournaments.models import Entry, Event, Match, Round, Stage
from tournaments.queries.history import history_of
from tournaments.queries.proposals import Proposal, open_tables, round_to_repair, spare_byes
from tournaments.queries.structure import current_round, current_stage, entrants_of, is_for_everyone
from tournaments.systems import system_of

SMALLEST_POD = 3


def round_to_join(event: Event) -> Round | None:
    """The draft, or the current round while some of its tables still play."""
    round_ = round_to_repair(event)
    if round_ is None or round_.stage.is_elimination:
        return None
    if round_.number == 1 and round_.status == Round.Status.DRAFT and round_.stage.system == Stage.System.ROUND_ROBIN:
        # The schedule is not fixed yet: pairing again makes one for everybody.
        return None
    return round_ if round_.matches.outstanding().exists() else None


def propose_return(entry: Entry) -> Proposal | None:
    """For an entry that dropped. None when no table needs to change."""
    event, stage = entry.event, current_stage(entry.event)
    if entry.status not in (Entry.Status.DROPPED, Entry.Status.WITHDRAWN):
        raise RefusedError(_("%(name)s has not dropped.") % {"name": entry}, "not_dropped")
    if not is_for_everyone(stage) and not stage.qualifiers.filter(entry=entry).exists():
        raise RefusedError(_("Nobody comes back into the event after a cut."), "after_cut")
    last = current_round(event)
    if last and stage.system == Stage.System.ROUND_ROBIN and not _has_place_in_schedule(stage, entry):
        raise RefusedError(_("A round robin’s schedule decides who meets whom."), "fixed_schedule")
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
    seating = _Seating(round_, entry)
    return (seating.in_duel() if round_.stage.scoring.pod_size == 2 else seating.in_pod()) or alone


def _has_place_in_schedule(stage: Stage, entry: Entry) -> bool:
    return stage.qualifiers.filter(entry=entry).exists() or system_of(stage).admits_late_entry()


class _Seating:
    def __init__(self, round_: Round, entry: Entry) -> None:
        self.round, self.entry = round_, entry
        stage = round_.stage
        system = system_of(stage)
        draw = system.draw([*entrants_of(stage).exclude(pk=entry.pk).order_by("number"), entry], round_.number)
        self.history = History.of(history_of(stage.event.rounds.filter(number__in=draw.rounds)), stage.scoring)
        # Whom the entry may meet: its scheduled opponent, its draft pod (a newcomer's is the last), or anybody.
        self.reach = set(draw.entries)
        if stage.system == Stage.System.ROUND_ROBIN:
            self.reach = {key for table in system.tables(draw, round_.seed) if entry.key in table for key in table}
        elif draw.pods:
            earlier = [set(pod) for pod in draw.pods[:-1]]
            self.reach = next((pod for pod in earlier if entry.key in pod), self.reach.difference(*earlier))
        lone = filter(self._is_in_reach, spare_byes(round_, missed_too=True))
        self.lone = sorted(lone, key=lambda match: self._cost([entry, *match.entries]))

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
        return list(filter(self._is_in_reach, open_tables(self.round)))

    def _is_in_reach(self, match: Match) -> bool:
        return all(entry.key in self.reach for entry in match.entries)

    def _cost(self, *tables: list[Entry]) -> tuple[int, int]:
        """Rematches, then squared point gaps: what Swiss pairing minimises."""
        pairs = [(one.key, other.key) for table in tables for at, one in enumerate(table) for other in table[:at]]
        points = self.history.points
        return (
            sum(other in self.history.opponents[one] for one, other in pairs),
            sum((points[one] - points[other]) ** 2 for one, other in pairs),
        )
