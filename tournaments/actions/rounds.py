"""Pairing a round as a draft, publishing it, and running its clock."""

import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta
from random import Random

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from engine.pairing.chance import shuffled
from engine.pairing.draft import seat_draft
from tournaments import alerts, webhooks
from tournaments.actions.hall import give_tables, hold_draft_tables, hold_tables
from tournaments.actions.results import is_being_played
from tournaments.actions.stages import start_event
from tournaments.audit import Change, record
from tournaments.clock import clock_of
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.models import (
    DraftSeat,
    Entry,
    Event,
    Match,
    Qualifier,
    Result,
    Round,
    RoundDraw,
    RoundSnapshot,
    Seat,
    Stage,
)
from tournaments.models.stage import MAX_MINUTES
from tournaments.queries.consistency import refuse_if_round_changed, refuse_unless_consistent
from tournaments.queries.rounds import Step, progress_of, tables_of_each
from tournaments.queries.stages import bye_score, current_round, current_stage, entrants_of, has_rounds
from tournaments.signals import clock_set, match_extended, round_published
from tournaments.systems import system_of
from web.database import analyze_tables
from web.errors import ActionRefusedError

DRAFT_SEATED = Change("stage.draft_seated", _("%(actor)s seated the draft."), for_everyone=True)
PAIRED = Change("round.paired", _("%(actor)s paired %(round)s."))
DISCARDED = Change("round.discarded", _("%(actor)s discarded the draft pairings of %(round)s."))
PUBLISHED = Change("round.published", _("%(actor)s published %(round)s."), shows_values=False, for_everyone=True)

# Short enough to survive JSON readers that hold numbers as doubles.
SEED_BITS = 52

_WHY_NOT_PAIR = {
    Step.REGISTER: _("Pairing needs at least two players."),
    Step.PUBLISH: _("This round is already paired. Review it, then publish or discard it."),
    Step.PLAY: _("Some tables have no result yet."),
    Step.CUT: _("This stage is complete. Confirm the cut first."),
    Step.FINISH: _("Every round has been played."),
    Step.DONE: _("This event is over."),
}
STARTED = Change("clock.started", _("%(actor)s started the clock of %(round)s."), for_everyone=True)
PAUSED = Change("clock.paused", _("%(actor)s paused the clock of %(round)s."), for_everyone=True)
SET = Change("clock.set", _("%(actor)s set the clock of %(round)s."), for_everyone=True)
EXTENDED = Change("clock.extended", _("%(subject)s: %(actor)s set the extra time to %(after)s."))


def take_snapshot(round_: Round) -> None:
    """Store a published round's tables. Whoever changes them calls this, in the same transaction."""
    take_snapshots([round_])


def take_snapshots(rounds: Sequence[Round]) -> None:
    """Store the tables of these rounds, which belong to one event, for the public pages."""
    for round_, tables in zip(rounds, tables_of_each(rounds), strict=True):
        RoundSnapshot.objects.update_or_create(round=round_, defaults={"tables": tables})


def rename_in_snapshots(entry: Entry) -> None:
    """Change an entry's name in the stored tables. Taking them again would read every result of the event."""
    for snapshot in RoundSnapshot.objects.filter(round__event=entry.event_id):
        for seat in (seat for table in snapshot.tables for seat in table["seats"] if seat["entry"] == entry.number):
            seat["name"] = entry.label
            snapshot.save(update_fields=["tables"])


def seat_draft_pods(actor: User, stage: Stage, *, may_replace: bool = True) -> None:
    """Seat a draft: the first at random, a later one by the standings. Seating again is logged too."""
    event = stage.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, stage):
        refuse_if_over(event)
        if not stage.may_be_drafted:
            raise ActionRefusedError(gettext("This stage has no draft to seat."), "cannot_seat")
        if stage != current_stage(event) or has_rounds(stage):
            raise ActionRefusedError(gettext("A draft is seated before its first round is paired."), "cannot_seat")
        if not may_replace and stage.draft_seats.exists():
            raise ActionRefusedError(gettext("The draft was seated meanwhile. Its seats are unchanged."), "stale")
        if entrants_of(stage).count() < 2:
            raise ActionRefusedError(gettext("Pairing needs at least two players."), "too_few_entries")
        draw_draft_seats(actor, stage, secrets.randbits(SEED_BITS))
        hold_draft_tables(event, entrants_of(stage).count() // stage.scoring.pod_size)


def prepare_stage(actor: User | None, stage: Stage, seed: int) -> None:
    """Draw what the stage's first round still lacks. The caller holds the lock."""
    if stage.system == Stage.System.DRAFT:
        if not stage.draft_seats.exists():
            draw_draft_seats(actor, stage, seed)
        return
    if stage.system == Stage.System.SWISS or stage.rounds.published().exists():
        return
    if set(stage.draft_seats.values_list("entry", flat=True)) != set(entrants_of(stage).values_list("id", flat=True)):
        # Somebody came or left since the playoff was drafted, so it follows the seeds, and the best one gets the bye.
        stage.draft_seats.all().delete()
    if stage.number == 1:
        stage.qualifiers.all().delete()
        order = shuffled(entrants_of(stage).order_by("number"), Random(seed))
        Qualifier.objects.bulk_create(
            Qualifier(stage=stage, entry=entry, seed=place) for place, entry in enumerate(order, 1)
        )
        analyze_tables(len(order), Qualifier)


def draw_draft_seats(actor: User | None, stage: Stage, seed: int) -> None:
    """The caller holds the lock and has checked who may."""
    entries = {entry.key: entry for entry in entrants_of(stage)}
    ranking = [str(number) for number in stage.qualifiers.values_list("entry__number", flat=True)]
    pods = seat_draft(entries, seed, ranking=ranking or None)
    stage.draft_seats.all().delete()
    DraftSeat.objects.bulk_create(
        DraftSeat(stage=stage, entry=entries[key], pod=number, seat=seat)
        for number, pod in enumerate(pods, 1)
        for seat, key in enumerate(pod, 1)
    )
    analyze_tables(len(entries), DraftSeat)
    record(stage.event, actor, DRAFT_SEATED, stage, after={"seed": seed, "pods": len(pods)})


def pair_round(actor: User, event: Event, *, seen_round: int | None = None) -> Round:
    """Pair the next round as a draft, which only staff see. The server draws the seed: nobody chooses it."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        refuse_if_round_changed(event, seen_round)
        return draw_round(actor, event)


def draw_round(actor: User | None, event: Event) -> Round:
    """Pair the next round, for staff or for Ronde itself. The caller holds the lock."""
    progress = progress_of(event)
    if progress.step != Step.PAIR:
        raise ActionRefusedError(_WHY_NOT_PAIR[progress.step], "cannot_pair")
    refuse_unless_consistent(event, Step.PAIR)
    stage, number, seed = progress.stage, progress.next_number, secrets.randbits(SEED_BITS)
    entrants = {entry.key: entry for entry in entrants_of(stage).order_by("number")}
    prepare_stage(actor, stage, seed)
    system = system_of(stage)
    draw = system.draw(list(entrants.values()), number)
    tables = system.tables(draw, seed)
    fixed = {key: entry.fixed_table for key, entry in entrants.items() if entry.fixed_table}
    round_ = Round.objects.create(event=event, stage=stage, number=number, seed=seed)
    RoundDraw.objects.create(round=round_, settings=draw.to_json())
    numbers = give_tables(event, tables, fixed)
    seat_tables(round_, [[entrants[key] for key in table] for table in tables], numbers)
    hold_tables(event)
    record(event, actor, PAIRED, round_, after={"seed": seed, "tables": len(tables)})
    return round_


def seat_tables(
    round_: Round, tables: Sequence[Sequence[Entry]], numbers: Sequence[int | None], *, manual: bool = False
) -> list[Match]:
    """Create matches in bulk; a lone entry gets its bye. The caller holds the lock."""
    matches = Match.objects.bulk_create(
        Match(round=round_, table=number, is_manual=manual, version=int(len(table) == 1))
        for table, number in zip(tables, numbers, strict=True)
    )
    Seat.objects.bulk_create(
        Seat(match=match, round=round_, entry=entry, position=position)
        for match, table in zip(matches, tables, strict=True)
        for position, entry in enumerate(table)
    )
    bye = bye_score(round_.stage).as_fields()
    Result.objects.bulk_create(Result(match=match, version=1, **bye) for match in matches if match.version)
    analyze_tables(sum(map(len, tables)), Match, Seat)
    return matches


def discard_draft(actor: User, round_: Round, reason: str = "") -> None:
    """Mark a draft as discarded. It is kept, so that pairing again and again cannot be hidden."""
    event = round_.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, round_):
        _refuse_unless_draft(round_)
        round_.status = Round.Status.DISCARDED
        round_.save(update_fields=["status"])
        record(event, actor, DISCARDED, round_, before={"seed": round_.seed}, reason=reason)
        hold_tables(event)


def pair_again(actor: User, draft: Round, reason: str = "") -> Round:
    event = draft.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        discard_draft(actor, draft, reason)
        return pair_round(actor, event)


def publish_round(actor: User, round_: Round, accepted: Collection[str] | None = None) -> None:
    """Show a draft to everyone. `accepted` are the problems that staff agreed to publish with; None accepts all."""
    event = round_.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, round_):
        publish_draft(actor, round_, accepted)


def publish_draft(actor: User | None, round_: Round, accepted: Collection[str] | None) -> None:
    """Publish a round, for staff or for Ronde itself. The caller holds the lock."""
    event = round_.event
    refuse_if_over(event)
    _refuse_unless_draft(round_)
    if progress_of(event).step != Step.PUBLISH:
        raise ActionRefusedError(_WHY_NOT_PAIR[Step.PLAY], "results_missing")
    refuse_unless_consistent(event, Step.PUBLISH, accepted)
    if not event.has_started:
        start_event(event)
    round_.status, round_.published_at = Round.Status.PUBLISHED, timezone.now()
    round_.clock_left = timedelta(minutes=round_.stage.round_minutes) or None
    round_.save(update_fields=["status", "published_at", "clock_left"])
    take_snapshot(round_)
    hold_tables(event)
    record(event, actor, PUBLISHED, round_, before={"status": "draft"}, after={"status": "published"})
    alerts.announce_tables(round_)
    webhooks.post_round(round_)
    round_published.send(Round, round=round_, actor=actor)


def _refuse_unless_draft(round_: Round) -> None:
    if round_.status != Round.Status.DRAFT:
        raise ActionRefusedError(gettext("This round is no longer a draft."), "not_draft")


def start_clock(actor: User, round_: Round) -> None:
    """Start the clock, or resume it after a pause."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, round_.event, round_):
        if round_.clock_left is not None:
            _set(actor, round_, STARTED, round_.clock_left, running=True)


def pause_clock(actor: User, round_: Round) -> None:
    with event_locked_for(actor, Permission.RUN_ROUNDS, round_.event, round_):
        if round_.clock_ends_at:
            _set(actor, round_, PAUSED, round_.clock_ends_at - timezone.now(), running=False)


def set_clock(actor: User, round_: Round, minutes: int) -> None:
    """Set the time left; a running clock keeps running."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, round_.event, round_):
        _set(actor, round_, SET, _duration(minutes), running=bool(round_.clock_ends_at))
        clock_set.send(Round, round=round_)


def extend_match(actor: User, match: Match, minutes: int, reason: str = "") -> None:
    """Add to a table's extension; a negative number takes some back."""
    event = match.round.event
    with event_locked_for(actor, Permission.EXTEND_TIME, event, match):
        if match.round.status == Round.Status.PUBLISHED and not is_being_played(match):
            words = {"number": match.round.number}
            raise ActionRefusedError(gettext("Not saved: round %(number)s is over.") % words, "not_current")
        before = match.extension // timedelta(minutes=1)
        after = max(0, before + minutes)
        match.extension = _duration(after)
        match.save(update_fields=["extension"])
        record(
            event,
            actor,
            EXTENDED,
            match,
            before=f"+{before} min",
            after=f"+{after} min",
            reason=reason,
            entries=match.entries,
        )
        match_extended.send(Match, match=match, minutes=after - before)


def _duration(minutes: int) -> timedelta:
    if not 0 <= minutes <= MAX_MINUTES:
        raise ActionRefusedError(
            gettext("Give a time from 0 to %(limit)s minutes.") % {"limit": MAX_MINUTES}, "bad_time"
        )
    return timedelta(minutes=minutes)


def _set(actor: User, round_: Round, change: Change, left: timedelta, *, running: bool) -> None:
    if round_.status != Round.Status.PUBLISHED:
        raise ActionRefusedError(gettext("This round is not published."), "not_published")
    if round_ != current_round(round_.event):
        raise ActionRefusedError(
            gettext("Not saved: round %(number)s is over.") % {"number": round_.number}, "not_current"
        )
    before = str(clock_of(round_) or "")
    round_.clock_ends_at, round_.clock_left = (timezone.now() + left, None) if running else (None, left)
    round_.save(update_fields=["clock_ends_at", "clock_left"])
    record(round_.event, actor, change, round_, before=before, after=str(clock_of(round_)))
