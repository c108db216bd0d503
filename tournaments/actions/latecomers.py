"""Players who join late, come back, or do not come to their table."""

from collections.abc import Sequence
from enum import StrEnum

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from tournaments import webhooks
from tournaments.actions.drops import set_status
from tournaments.actions.hall import hold_tables
from tournaments.actions.registration import NewEntry, create_entries
from tournaments.actions.repairs import announce_change, refuse_unless_seen, reseat
from tournaments.actions.results import (
    clear_contrary_seats,
    is_being_played,
    propose,
    refuse_if_match_changed,
    remove_result,
    store_result,
)
from tournaments.actions.rounds import take_snapshots
from tournaments.audit import Change, record
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.models import Entry, Event, Match, NoShow, Round, Seat, Stage
from tournaments.queries.consistency import refuse_if_round_changed
from tournaments.queries.repairs import (
    Proposal,
    is_open,
    must_wait,
    propose_return,
    propose_seat,
    refuse_if_bracket_went_on,
    refuse_unless_current,
    round_to_join,
)
from tournaments.queries.rounds import left_before_cut
from tournaments.queries.stages import bye_score, current_stage, entrants_of, is_for_everyone
from tournaments.scores import Score, ScoreKind
from tournaments.systems import system_of
from web.errors import ActionRefusedError

SEATED = Change("pairings.seated", _("%(actor)s seated a latecomer in %(round)s."))
ROUNDS_MISSED = Change(
    "entry.rounds_missed", _("%(actor)s recorded the rounds that %(subject)s missed."), for_everyone=True
)
MARKED = Change("result.no_show", _("%(subject)s: %(actor)s recorded a no-show for %(after)s."))
UNDONE = Change("result.no_show_undone", _("%(subject)s: %(actor)s undid the no-show for %(before)s."))


class Missed(StrEnum):
    """What a round that was not played counts as."""

    LOSSES = "losses"
    BYES = "byes"


def add_late_entry(
    actor: User,
    event: Event,
    newcomer: NewEntry,
    *,
    missed: Missed = Missed.LOSSES,
    seat_now: bool = True,
    seen_round: int | None = None,
) -> Entry:
    """Add an entry to an event under way. With no seat free, or without `seat_now`, it misses this round too."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event):
        refuse_if_over(event)
        refuse_if_round_changed(event, seen_round)
        if newcomer_accounts := [person.user for person in newcomer.people if person.user]:
            _refuse_if_playing(event, newcomer_accounts)
        refuse_unless_joinable(current_stage(event))
        entry = create_entries(actor, event, [newcomer])[0]
        seat_latecomer(actor, entry, missed=missed, seat_now=seat_now)
        return entry


def admit_late(
    actor: User, entry: Entry, *, missed: Missed = Missed.LOSSES, seat_now: bool = True, seen_round: int | None = None
) -> None:
    """As `add_late_entry`, for somebody who is on the waiting list."""
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        refuse_if_over(entry.event)
        refuse_if_round_changed(entry.event, seen_round)
        if entry.status != Entry.Status.WAITING:
            raise ActionRefusedError(gettext("%(name)s is not on the waiting list.") % {"name": entry}, "not_waiting")
        refuse_unless_joinable(current_stage(entry.event))
        set_status(actor, entry, Entry.Status.ACTIVE)
        seat_latecomer(actor, entry, missed=missed, seat_now=seat_now)


def readmit_entry(
    actor: User,
    entry: Entry,
    *,
    missed: Missed | None = None,
    seat_now: bool = True,
    reason: str = "",
    seen: str | None = None,
    seen_round: int | None = None,
) -> None:
    """Undo a drop, and seat the entry as `propose_return` says. With no seat free, the round is missed too.

    Without `missed`, earlier rounds are lost, and a drop is taken for a mistake, which earns a bye in this round.
    """
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, entry.event, entry):
        refuse_if_over(entry.event)
        refuse_if_round_changed(entry.event, seen_round)
        shown = proposal = propose_return(entry)
        gets_bye = missed == Missed.BYES or (missed is None and entry.status == Entry.Status.DROPPED)
        if shown and shown.round.status == Round.Status.PUBLISHED and not (seat_now and (shown.replaced or gets_bye)):
            proposal = None
        if proposal or (seen and seat_now):
            refuse_unless_seen(shown, seen)
        set_status(actor, entry, Entry.Status.WAITING if must_wait(entry) else Entry.Status.ACTIVE, reason)
        if entry.is_active:
            _catch_up(actor, entry, proposal, missed or Missed.LOSSES, reason)


def undrop_entry(actor: User, entry: Entry, reason: str = "") -> None:
    """Undo a drop without changing any table: the entry is paired again from the next round."""
    event = entry.event
    with event_locked_for(actor, Permission.MANAGE_ENTRIES, event, entry):
        refuse_if_over(event)
        if entry.status not in (Entry.Status.DROPPED, Entry.Status.WITHDRAWN):
            raise ActionRefusedError(gettext("%(name)s has not dropped.") % {"name": entry}, "not_dropped")
        refuse_if_bracket_went_on(entry)
        if left_before_cut(entry):
            raise ActionRefusedError(gettext("Nobody comes back into the event after a cut."), "after_cut")
        bring_back(actor, entry, reason)


def bring_back(actor: User, entry: Entry, reason: str) -> None:
    """Put an entry back in the event, with a loss for each round that it missed, or else on the waiting list.

    The caller holds the lock and has checked who may.
    """
    set_status(actor, entry, Entry.Status.WAITING if must_wait(entry) else Entry.Status.ACTIVE, reason)
    if entrants_of(current_stage(entry.event)).filter(pk=entry.pk).exists():
        _catch_up(actor, entry, None, Missed.LOSSES, reason)
    elif entry.is_active:
        # A cut was made while it was out. Control asks about it if the entry would have made it.
        entry.event.stages.filter(is_open=True).exclude(qualifiers__entry=entry).update(cut_checked_at=None)


def seat_latecomer(actor: User, entry: Entry, *, missed: Missed, seat_now: bool = True) -> None:
    """Seat an active entry that the round lacks, and record the rounds that it missed. The caller holds the lock."""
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
        after = {"missed": {round_.number: score.kind for round_, score in scores.items()}}
        record(entry.event, actor, ROUNDS_MISSED, entry, after=after, reason=reason)
        for match in matches:
            webhooks.post_result(match)
    if proposal:
        reseat(actor, SEATED, proposal, reason)
    hold_tables(entry.event)


def _score_for_missing(round_: Round, entry: Entry, missed: Missed) -> Score:
    is_bye = missed == Missed.BYES or entry.awarded_byes >= round_.number
    return bye_score(round_.stage) if is_bye else Score.all_lose(1, ScoreKind.MISSED)


def seat_alone(round_: Round, entry: Entry, score: Score) -> Match:
    """Give an entry a match of its own, with its result. The caller holds the lock, and takes the snapshot."""
    match = round_.matches.create(is_manual=True, version=1)
    match.seats.create(round=round_, entry=entry, position=0)
    match.results.create(version=1, **score.as_fields())
    return match


def _refuse_if_playing(event: Event, users: list[User]) -> None:
    if player := event.players.filter(user__in=users).first():
        raise ActionRefusedError(gettext("%(name)s is already in this event.") % {"name": player}, "already_registered")


def refuse_unless_joinable(stage: Stage) -> None:
    if not is_for_everyone(stage):
        raise ActionRefusedError(gettext("Nobody joins the event after a cut."), "after_cut")
    if stage.event.rounds.published().exists() and not system_of(stage).admits_late_entry():
        words = {"stage": stage}
        raise ActionRefusedError(
            gettext("%(stage)s: there is no place left for a late entry.") % words, "fixed_schedule"
        )


def mark_no_show(
    actor: User, match: Match, absent: Sequence[Entry], *, drop: bool = True, seen_version: int | None = None
) -> None:
    """Record who did not come; the one who came wins. A pod with two players or more left plays on."""
    round_, event = match.round, match.round.event
    with event_locked_for(actor, Permission.ENTER_RESULTS, event, match):
        entries = match.entries
        if not is_being_played(match) or match.result:
            raise ActionRefusedError(gettext("This table is no longer playing."), "finished")
        refuse_if_match_changed(match, seen_version)
        if not absent or not set(absent) <= set(entries):
            raise ActionRefusedError(gettext("Choose who did not come, among this table’s players."), "not_seated")
        earlier = _absent_from(match)
        missing = [entry for entry in entries if entry in absent and entry not in earlier]
        _remember(match, missing, drop=drop)
        record(event, actor, MARKED, match, after=[entry.label for entry in missing], entries=entries)
        present = [entry for entry in entries if entry not in absent and entry not in earlier]
        if len(present) < 2:
            score = _forfeit(entries, present, round_.stage.wins_needed)
            clear_contrary_seats(actor, match, score)
            propose(match, score)
            store_result(actor, match, score)
        elif not round_.stage.is_elimination:
            # Out of the pod, or they would share its draw.
            _seat_again(match, present)
            lone = [seat_alone(round_, entry, Score.all_lose(1)) for entry in missing]
            announce_change(actor, round_, [match, *lone])
        for entry in missing:
            if drop and entry.is_active:
                set_status(actor, entry, Entry.Status.DROPPED)


def undo_no_show(actor: User, no_show: NoShow) -> None:
    """Put the player back in their seat and in the event. Others who did not come to that table stay absent."""
    event = no_show.round.event
    with event_locked_for(actor, Permission.ENTER_RESULTS, event, no_show):
        round_, entry = no_show.round, no_show.entry
        refuse_unless_current(round_)
        match = round_.matches.filter(table=no_show.table).first()
        own = round_.matches.filter(seats__entry=entry).first()
        if match is None or own is None or not _is_as_left(match, own):
            raise ActionRefusedError(gettext("This table has gone on since. Correct its result instead."), "finished")
        position, caused_drop = no_show.position, no_show.caused_drop
        no_show.delete()
        remove_result(actor, match)
        if own != match:
            removed = [own.pk]
            own.delete()
            entries = match.entries
            _seat_again(match, [*entries[:position], entry, *entries[position:]])
            announce_change(actor, round_, [match], removed)
        if caused_drop and entry.status == Entry.Status.DROPPED:
            set_status(actor, entry, Entry.Status.ACTIVE)
        record(event, actor, UNDONE, match, before=[entry.label], entries=match.entries)
        _forfeit_again(actor, match)


def _remember(match: Match, missing: list[Entry], *, drop: bool) -> None:
    assert match.table is not None
    entries = match.entries
    for entry in missing:
        facts = {"table": match.table, "position": entries.index(entry), "caused_drop": drop and entry.is_active}
        NoShow.objects.update_or_create(round=match.round, entry=entry, defaults=facts)


def _absent_from(match: Match) -> set[Entry]:
    return set(Entry.objects.filter(no_shows__round=match.round, seats__match=match))


def _forfeit(entries: list[Entry], present: list[Entry], wins_needed: int) -> Score:
    if not present:
        return Score.all_lose(len(entries))
    return Score.of([wins_needed * (entry in present) for entry in entries], kind=ScoreKind.NO_SHOW)


def _forfeit_again(actor: User, match: Match) -> None:
    absent = _absent_from(match)
    present = [entry for entry in match.entries if entry not in absent]
    if len(present) < 2:
        store_result(actor, match, _forfeit(match.entries, present, match.round.stage.wins_needed))


def _is_as_left(match: Match, own: Match) -> bool:
    """Whether the table has no result but a no-show's, and the absent player has no other table."""
    result, own_result = match.result, own.result
    still_absent = own == match or (own.table is None and own_result and own_result.kind == ScoreKind.NO_SHOW)
    has_room = own == match or match.seats.count() <= match.round.stage.scoring.pod_size
    return bool(still_absent) and has_room and (result.kind == ScoreKind.NO_SHOW if result else is_open(match))


def _seat_again(match: Match, entries: list[Entry]) -> None:
    """Change who sits at a match. It keeps its clock; its version rises, since a score by seat no longer fits."""
    match.seats.all().delete()
    match.reports.all().delete()
    Seat.objects.bulk_create(
        Seat(match=match, round=match.round, entry=entry, position=position) for position, entry in enumerate(entries)
    )
    match.version += 1
    match.is_manual = True
    match.save(update_fields=["version", "is_manual"])
