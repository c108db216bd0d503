"""What a repair would do to a round. Staff see a proposal first, and the action then applies that very one."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from engine.pairing.history import History
from tournaments.locking import refuse_if_over
from tournaments.models import Entry, Event, Match, Round, Stage
from tournaments.models.match import MatchQuerySet
from tournaments.queries.registration import places_left
from tournaments.queries.rounds import Flaw, SeatRow, TableRow, can_return_to_bracket, flaws_of
from tournaments.queries.stages import (
    current_round,
    current_stage,
    draft_round,
    entrants_of,
    history_of,
    is_for_everyone,
)
from tournaments.scores import ScoreKind
from tournaments.systems import system_of
from web.errors import ActionRefusedError

SMALLEST_POD = 3


@dataclass(frozen=True)
class Proposal:
    round: Round
    replaced: list[Match]
    tables: list[list[Entry]]
    """What takes their place. An entry alone has a bye."""

    @cached_property
    def flaws(self) -> list[Flaw]:
        seats = ([SeatRow(entry=each.number, name=each.label, points=0) for each in table] for table in self.tables)
        return flaws_of(self.round, [TableRow(match=0, table=None, manual=True, seats=each) for each in seats])

    @property
    def fingerprint(self) -> str:
        """A hash of the proposal.

        It comes back with the confirmation, so that what staff did not see is never applied.
        """
        tables = [[entry.number for entry in table] for table in self.tables]
        flaws = [(flaw.kind, [entry.number for entry in flaw.entries]) for flaw in self.flaws]
        shown = (self.round.pk, [match.pk for match in self.replaced], tables, flaws)
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:16]


def round_to_repair(event: Event) -> Round | None:
    return draft_round(event) or current_round(event)


def propose_swap(round_: Round, first: Entry, second: Entry) -> Proposal:
    refuse_unless_repairable(round_)
    matches = _matches_seating(round_, [first, second])
    seated = {entry for match in matches for entry in match.entries}
    for entry in (first, second):
        if entry not in seated:
            raise ActionRefusedError(_("%(name)s does not play in this round.") % {"name": entry}, "not_seated")
    if first == second or (len(matches) == 1 and len(seated) == 2):
        raise ActionRefusedError(_("Choose players from two different tables."), "same_table")
    _refuse_if_finished(matches)
    other = {first: second, second: first}
    return Proposal(round_, matches, [[other.get(entry, entry) for entry in match.entries] for match in matches])


def propose_by_hand(round_: Round, tables: Sequence[Sequence[Entry]]) -> Proposal:
    """Seat these tables as given, and pair among themselves those whom that leaves without an opponent."""
    refuse_unless_repairable(round_)
    chosen = [entry for table in tables for entry in table]
    largest = 2 if (size := round_.stage.scoring.pod_size) == 2 else size + 1
    if not tables or not all(1 <= len(table) <= largest for table in tables):
        raise ActionRefusedError(_("A table here has 1 to %(size)s players.") % {"size": largest}, "bad_table")
    if len(set(chosen)) < len(chosen):
        raise ActionRefusedError(_("A player cannot sit twice."), "seated_twice")
    entrants = set(entrants_of(round_.stage))
    for entry in chosen:
        if entry not in entrants:
            raise ActionRefusedError(_("%(name)s does not play in this round.") % {"name": entry}, "not_seated")
    matches = _matches_seating(round_, chosen)
    _refuse_if_finished(matches)
    left = [entry for match in matches for entry in match.entries if entry not in chosen]
    matches, others = _pair_among(round_, matches, left)
    return _without_unchanged(Proposal(round_, matches, [*map(list, tables), *others]))


def propose_re_pair(round_: Round, matches: Sequence[Match] | None = None) -> Proposal:
    """Pair these tables again on today's results, without those who have dropped. None means all still open."""
    refuse_unless_repairable(round_)
    if matches is None:
        chosen = open_tables(round_) + spare_byes(round_)
    else:
        chosen = list(_detailed(round_).filter(pk__in=[match.pk for match in matches]))
        if len(chosen) < len(set(matches)):
            raise ActionRefusedError(_("Somebody changed this meanwhile. Look at it again."), "gone")
        _refuse_if_finished(chosen)
    if not chosen:
        raise ActionRefusedError(_("There is no table to pair again."), "no_table")
    chosen, tables = _pair_among(round_, chosen, [entry for match in chosen for entry in match.entries])
    return _without_unchanged(Proposal(round_, chosen, tables))


def refuse_unless_repairable(round_: Round) -> None:
    refuse_unless_current(round_)
    if round_.stage.is_elimination:
        raise ActionRefusedError(
            _("A bracket decides who meets whom. Correct a result or take the round back instead."), "bracket"
        )
    if round_.stage.system == Stage.System.ROUND_ROBIN:
        raise ActionRefusedError(_("A round robin’s schedule decides who meets whom."), "fixed_schedule")


def refuse_unless_current(round_: Round) -> None:
    event = round_.event
    refuse_if_over(event)
    if round_ != round_to_repair(event) or round_.stage != current_stage(event):
        raise ActionRefusedError(_("Only the current round’s tables can change."), "not_current")


def is_open(match: Match) -> bool:
    """Whether nothing that was played would be lost with it. A report counts, and so does one duel of a team."""
    result = match.result
    if result and result.kind != ScoreKind.PENALTY:
        return match.table is None and result.kind in (ScoreKind.BYE, ScoreKind.MISSED)
    # A penalty follows its player to the new table, but a result that it replaced would be lost.
    if result and match.results.exclude(kind=ScoreKind.PENALTY).exists():
        return False
    is_reported = match.reports.all() or match.seat_reports.all()
    return not is_reported and not any(duel.is_current for duel in match.seat_results.all())


def open_tables(round_: Round) -> list[Match]:
    return [match for match in _detailed(round_).outstanding() if is_open(match)]


def spare_byes(round_: Round, *, missed_too: bool = False) -> list[Match]:
    """The lone seats of those who only lacked an opponent: an awarded bye is not one, nor one that staff corrected."""
    kinds = [ScoreKind.BYE, *([ScoreKind.MISSED] if missed_too else [])]
    lone = _detailed(round_).filter(
        table=None, results__is_current=True, results__kind__in=kinds, results__entered_by=None
    )
    return [match for match in lone if match.entries[0].is_active and match.entries[0].awarded_byes < round_.number]


def _detailed(round_: Round) -> MatchQuerySet:
    return Match.objects.filter(round=round_).with_details().prefetch_related("seat_results", "seat_reports")


def _matches_seating(round_: Round, entries: Sequence[Entry]) -> list[Match]:
    return list(_detailed(round_).filter(pk__in=round_.seats.filter(entry__in=entries).values("match")))


def _refuse_if_finished(matches: Sequence[Match]) -> None:
    for match in matches:
        if not is_open(match):
            words = {"names": " / ".join(map(str, match.entries))}
            raise ActionRefusedError(_("%(names)s: a result is in, so this table is protected.") % words, "finished")


def _pair_among(round_: Round, matches: list[Match], entries: list[Entry]) -> tuple[list[Match], list[list[Entry]]]:
    """Returns the matches to replace and their successors. The bye joins in rather than let a second one appear."""
    pool = {entry.key: entry for entry in entries if entry.is_active}
    if len(pool) % round_.stage.scoring.pod_size:
        byes = [match for match in spare_byes(round_) if match not in matches]
        matches = [*matches, *byes]
        pool |= {match.entries[0].key: match.entries[0] for match in byes}
    # The round's own seed, so that asking again and again cannot fish for a pairing.
    tables = system_of(round_.stage).pair(list(pool.values()), round_.number, round_.seed) if pool else []
    return matches, [[pool[key] for key in table] for table in tables]


def _without_unchanged(proposal: Proposal) -> Proposal:
    """A table that comes out the same keeps its match, and bears no mark."""
    same = {frozenset(match.entries) for match in proposal.replaced} & set(map(frozenset, proposal.tables))
    replaced = [match for match in proposal.replaced if frozenset(match.entries) not in same]
    tables = [table for table in proposal.tables if frozenset(table) not in same]
    if not replaced and not tables:
        raise ActionRefusedError(_("These tables would stay as they are."), "unchanged")
    return Proposal(proposal.round, replaced, tables)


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
    """How to seat an entry that dropped and comes back. None when no table needs to change."""
    event, stage = entry.event, current_stage(entry.event)
    if entry.status not in (Entry.Status.DROPPED, Entry.Status.WITHDRAWN):
        raise ActionRefusedError(_("%(name)s has not dropped.") % {"name": entry}, "not_dropped")
    if not is_for_everyone(stage) and not stage.qualifiers.filter(entry=entry).exists():
        raise ActionRefusedError(_("Nobody comes back into the event after a cut."), "after_cut")
    last = current_round(event)
    if last and stage.system == Stage.System.ROUND_ROBIN and not _has_place_in_schedule(stage, entry):
        raise ActionRefusedError(_("A round robin’s schedule decides who meets whom."), "fixed_schedule")
    refuse_if_bracket_went_on(entry)
    round_ = round_to_join(event)
    if round_ is None or must_wait(entry) or round_.seats.filter(entry=entry).exists():
        return None
    return propose_seat(round_, entry)


def refuse_if_bracket_went_on(entry: Entry) -> None:
    if not can_return_to_bracket(entry):
        raise ActionRefusedError(_("The bracket went on without this player. Take the round back first."), "bracket")


def must_wait(entry: Entry) -> bool:
    """Whether an entry that comes back goes to the waiting list: it has never played, and the event is full."""
    has_played = entry.seats.filter(round__status=Round.Status.PUBLISHED).exists()
    return not has_played and places_left(entry.event) == 0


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
        self.history = History.of(
            history_of(stage.event.rounds.filter(number__in=draw.rounds)), stage.scoring, draw.adjustments
        )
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
        """Count rematches, then squared point gaps: what Swiss pairing minimises."""
        pairs = [(one.key, other.key) for table in tables for at, one in enumerate(table) for other in table[:at]]
        points = self.history.points
        return (
            sum(other in self.history.opponents[one] for one, other in pairs),
            sum((points[one] - points[other]) ** 2 for one, other in pairs),
        )
