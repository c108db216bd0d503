"""Joining, or coming back to, an event that has begun."""

from enum import StrEnum

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from tournaments.actions.drops import set_status
from tournaments.actions.registration import NewEntry, create_entries
from tournaments.actions.repairs import refuse_unless_seen, reseat
from tournaments.actions.snapshots import take_snapshots
from tournaments.audit import Change, record
from tournaments.locking import acting, refuse_if_over
from tournaments.models import Entry, Event, Match, Round, Stage
from tournaments.queries.proposals import Proposal
from tournaments.queries.structure import current_stage, is_for_everyone
from tournaments.queries.vacancies import propose_return, propose_seat, round_to_join
from tournaments.scores import Score, ScoreKind
from tournaments.signals import rounds_missed
from tournaments.systems import system_of

SEATED = Change("pairings.seated", _("Seated in a round already paired"))
ROUNDS_MISSED = Change("entry.rounds_missed", _("Missed rounds recorded"), for_everyone=True)


class Missed(StrEnum):
    """What a round that was not played counts as."""

    LOSSES = "losses"
    BYES = "byes"


def add_late_entry(
    actor: User, event: Event, newcomer: NewEntry, *, missed: Missed = Missed.LOSSES, seat_now: bool = True
) -> Entry:
    """With no seat free, or without `seat_now`, the round being played is missed too."""
    with acting(actor, Permission.MANAGE_ENTRIES, event):
        refuse_if_over(event)
        if newcomer_accounts := [person.user for person in newcomer.people if person.user]:
            _refuse_if_playing(event, newcomer_accounts)
        refuse_unless_joinable(current_stage(event))
        entry = create_entries(actor, event, [newcomer])[0]
        seat_latecomer(actor, entry, missed=missed, seat_now=seat_now)
        return entry


def admit_late(actor: User, entry: Entry, *, missed: Missed = Missed.LOSSES, seat_now: bool = True) -> None:
    """As `add_late_entry`, for somebody who is on the waiting list."""
    with acting(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        refuse_if_over(entry.event)
        if entry.status != Entry.Status.WAITING:
            raise RefusedError(gettext("%(name)s is not on the waiting list.") % {"name": entry}, "not_waiting")
        refuse_unless_joinable(current_stage(entry.event))
        set_status(actor, entry, Entry.Status.ACTIVE)
        seat_latecomer(actor, entry, missed=missed, seat_now=seat_now)


def readmit_entry(
    actor: User,
    entry: Entry,
    *,
    missed: Missed = Missed.LOSSES,
    seat_now: bool = True,
    reason: str = "",
    seen: str | None = None,
) -> None:
    """Undo a drop, and apply `propose_return` to the round. With no seat free, that is a bye."""
    with acting(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        refuse_if_over(entry.event)
        proposal = propose_return(entry)
        if proposal and not seat_now and proposal.round.status == Round.Status.PUBLISHED:
            proposal = None
        elif proposal or seen:
            refuse_unless_seen(proposal, seen)
        set_status(actor, entry, Entry.Status.ACTIVE, reason)
        _catch_up(actor, entry, proposal, missed, reason)


def seat_latecomer(actor: User, entry: Entry, *, missed: Missed, seat_now: bool = True) -> None:
    """For an active entry that has never played. The caller holds the lock and has checked who may."""
    round_ = round_to_join(entry.event)
    proposal = propose_seat(round_, entry) if round_ else None
    if proposal and proposal.round.status == Round.Status.PUBLISHED and not (seat_now and proposal.replaced):
        proposal = None
    _catch_up(actor, entry, proposal, missed)


def _catch_up(actor: User, entry: Entry, proposal: Proposal | None, missed: Missed, reason: str = "") -> None:
    rounds = entry.event.rounds.published().exclude(seats__entry=entry).select_related("stage")
    unplayed = [each for each in rounds if not each.stage.is_elimination and not (proposal and each == proposal.round)]
    scores = {round_: _score_for_missing(round_, entry, missed) for round_ in unplayed}
    matches = [seat_alone(round_, entry, score) for round_, score in scores.items()]
    take_snapshots(unplayed)
    if scores:
        after = {str(round_): str(score.kind.label) for round_, score in scores.items()}
        record(entry.event, actor, ROUNDS_MISSED, entry, after=after, reason=reason)
        rounds_missed.send(Match, matches=matches)
    if proposal:
        reseat(actor, SEATED, proposal, reason)


def _score_for_missing(round_: Round, entry: Entry, missed: Missed) -> Score:
    is_bye = missed == Missed.BYES or entry.awarded_byes >= round_.number
    return Score.bye(round_.stage.scoring.bye_games) if is_bye else Score.all_lose(1, ScoreKind.MISSED)


def seat_alone(round_: Round, entry: Entry, score: Score) -> Match:
    """The caller holds the lock, and takes the round's snapshot."""
    match = round_.matches.create(is_manual=True, version=1)
    match.seats.create(round=round_, entry=entry, position=0)
    match.results.create(version=1, **score.as_fields())
    return match


def _refuse_if_playing(event: Event, users: list[User]) -> None:
    if player := event.players.filter(user__in=users).first():
        raise RefusedError(gettext("%(name)s is already in this event.") % {"name": player}, "already_registered")


def refuse_unless_joinable(stage: Stage) -> None:
    if not is_for_everyone(stage):
        raise RefusedError(gettext("Nobody joins the event after a cut."), "after_cut")
    if stage.event.rounds.published().exists() and not system_of(stage).admits_late_entry():
        words = {"stage": stage}
        raise RefusedError(gettext("%(stage)s: there is no place left for a late entry.") % words, "fixed_schedule")
