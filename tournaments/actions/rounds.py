"""A round's life: paired as a draft, reviewed, then published."""

import secrets
from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from engine.pairing.tables import number_tables, parse_ranges
from tournaments.actions.draws import prepare_stage
from tournaments.actions.snapshots import take_snapshots
from tournaments.actions.stages import settle_structure
from tournaments.audit import Change, record
from tournaments.locking import acting, refuse_if_over
from tournaments.models import Entry, Event, Match, Result, Round, RoundDraw, Seat
from tournaments.planner import tell_planner
from tournaments.queries.pairings import draft_misses_entries, draft_misses_results
from tournaments.queries.progress import Step, progress_of
from tournaments.queries.structure import entrants_of
from tournaments.scores import Score
from tournaments.signals import round_published
from tournaments.systems import system_of

PAIRED = Change("round.paired", _("Round paired"))
DISCARDED = Change("round.discarded", _("Draft pairings discarded"))
PUBLISHED = Change("round.published", _("Round published"), for_everyone=True)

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


def pair_round(actor: User, event: Event) -> Round:
    """Pair the next round as a draft, which only staff see. The server draws the seed: nobody chooses it."""
    with acting(actor, Permission.RUN_ROUNDS, event):
        progress = progress_of(event)
        if progress.step != Step.PAIR:
            raise RefusedError(_WHY_NOT_PAIR[progress.step], "cannot_pair")
        stage, number, seed = progress.stage, progress.next_number, secrets.randbits(SEED_BITS)
        entrants = {entry.key: entry for entry in entrants_of(stage).order_by("number")}
        prepare_stage(actor, stage, seed)
        system = system_of(stage)
        draw = system.draw(list(entrants.values()), number)
        tables = system.tables(draw, seed)
        fixed = {key: entry.fixed_table for key, entry in entrants.items() if entry.fixed_table}
        round_ = Round.objects.create(event=event, stage=stage, number=number, seed=seed)
        RoundDraw.objects.create(round=round_, settings=draw.to_json())
        numbers = number_tables(tables, ranges=parse_ranges(event.table_ranges), fixed=fixed)
        seat_tables(round_, [[entrants[key] for key in table] for table in tables], numbers)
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
    bye = Score.bye(round_.stage.scoring.bye_games).as_fields()
    Result.objects.bulk_create(Result(match=match, version=1, **bye) for match in matches if match.version)
    tell_planner(sum(map(len, tables)), Match, Seat)
    return matches


def discard_draft(actor: User, round_: Round, reason: str = "") -> None:
    """The draft is kept and marked, so that pairing again and again cannot be hidden."""
    event = round_.event
    with acting(actor, Permission.RUN_ROUNDS, event, round_):
        _refuse_unless_draft(round_)
        round_.status = Round.Status.DISCARDED
        round_.save(update_fields=["status"])
        record(event, actor, DISCARDED, round_, before={"seed": round_.seed}, reason=reason)


def pair_again(actor: User, draft: Round, reason: str = "") -> Round:
    event = draft.event
    with acting(actor, Permission.RUN_ROUNDS, event):
        discard_draft(actor, draft, reason)
        return pair_round(actor, event)


def publish_round(actor: User, round_: Round) -> None:
    event = round_.event
    with acting(actor, Permission.RUN_ROUNDS, event, round_):
        refuse_if_over(event)
        _refuse_unless_draft(round_)
        if progress_of(event).step != Step.PUBLISH:
            raise RefusedError(_WHY_NOT_PAIR[Step.PLAY], "results_missing")
        if draft_misses_entries(round_):
            raise RefusedError(gettext("A player came or left since this round was paired. Pair it again."), "stale")
        if round_.stage.is_elimination and draft_misses_results(round_):
            raise RefusedError(gettext("A result was corrected since this round was paired. Pair it again."), "stale")
        if not event.has_started:
            settle_structure(event)
            event.status = Event.Status.RUNNING
            event.save(update_fields=["status"])
        round_.status, round_.published_at = Round.Status.PUBLISHED, timezone.now()
        round_.clock_left = timedelta(minutes=round_.stage.round_minutes) or None
        round_.save(update_fields=["status", "published_at", "clock_left"])
        take_snapshot(round_)
        record(event, actor, PUBLISHED, round_, before={"status": "draft"}, after={"status": "published"})
        round_published.send(Round, round=round_, actor=actor)


def take_snapshot(round_: Round) -> None:
    """Whoever changes the tables of a published round calls this, in the same transaction."""
    take_snapshots([round_])


def _refuse_unless_draft(round_: Round) -> None:
    if round_.status != Round.Status.DRAFT:
        raise RefusedError(gettext("This round is no longer a draft."), "not_draft")
