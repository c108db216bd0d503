"""Taking a published round back, and restoring it. Its matches and results are never destroyed."""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from tournaments import alerts, webhooks
from tournaments.actions.drops import fill_places
from tournaments.actions.hall import hold_tables
from tournaments.actions.latecomers import Missed, seat_latecomer
from tournaments.actions.repairs import settle_tables, vacate_tables
from tournaments.actions.rounds import discard_draft, take_snapshot
from tournaments.actions.stages import close_stage, refuse_unless_cut_made, return_to_registration, start_event
from tournaments.audit import Change, record, refuse_without_reason
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.models import Entry, Event, Qualifier, Round, RoundDraw, Stage
from tournaments.queries.consistency import refuse_unless_consistent
from tournaments.queries.rounds import Step, draft_misses_results, follows_bracket
from tournaments.queries.stages import current_round, current_stage, draft_round, entrants_of, is_for_everyone
from tournaments.scores import ScoreKind
from tournaments.signals import (
    round_restored,
)
from web.errors import ActionRefusedError

TAKEN_BACK = Change("round.taken_back", _("%(actor)s took back %(round)s."), shows_values=False, for_everyone=True)
RESTORED = Change("round.restored", _("%(actor)s restored %(round)s."), shows_values=False, for_everyone=True)


def take_back_round(actor: User, round_: Round, reason: str) -> None:
    """Return the event to the end of the round before, or to registration. A later draft is discarded."""
    event = round_.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, round_):
        refuse_if_over(event)
        refuse_without_reason(reason)
        if round_ != current_round(event):
            raise ActionRefusedError(gettext("Only the last published round can be taken back."), "not_current")
        if round_.stage != current_stage(event):
            raise ActionRefusedError(gettext("A cut was made after this round. Undo the cut first."), "after_cut")
        _discard_any_draft(actor, event, reason)
        if round_.clock_ends_at:
            round_.clock_left = round_.clock_ends_at - timezone.now()
            round_.clock_ends_at = None
        round_.status = Round.Status.TAKEN_BACK
        round_.save(update_fields=["status", "clock_ends_at", "clock_left"])
        states = {"status": Round.Status.PUBLISHED}, {"status": round_.status}
        record(event, actor, TAKEN_BACK, round_, before=states[0], after=states[1], reason=reason)
        alerts.withdraw_tables(round_)
        webhooks.post_take_back(round_)
        event.entries.filter(dropped_after=round_.number).update(dropped_after=round_.number - 1 or None)
        event.adjustments.filter(after_round__gte=round_.number).update(after_round=round_.number - 1)
        if round_.number == 1:
            return_to_registration(event)
            event.entries.filter(status=Entry.Status.DROPPED).update(status=Entry.Status.WITHDRAWN)
            fill_places(event)
        settle_tables(actor, event)


def reopen_cut(actor: User, stage: Stage, reason: str, *, seen: str | None = None) -> None:
    """Take back every round since a stage's cut and undo that cut, so that it can be made on corrected results."""
    event = stage.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, stage):
        refuse_if_over(event)
        refuse_unless_cut_made(stage, reason, seen)
        _discard_any_draft(actor, event, reason)
        for later in event.stages.filter(is_open=True, number__gte=stage.number).reverse():
            for round_ in later.rounds.published().reverse():
                take_back_round(actor, round_, reason)
            close_stage(actor, later, reason)


def restore_round(actor: User, round_: Round, reason: str = "") -> None:
    """Publish a taken-back round again, with its results and its clock stopped. Newcomers are late entries."""
    event = round_.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, round_):
        refuse_if_over(event)
        if round_ not in restorable_rounds(event):
            raise ActionRefusedError(
                gettext("This round cannot be restored: the event went on without it."), "not_next"
            )
        last = current_round(event)
        if last and last.matches.outstanding().exists():
            raise ActionRefusedError(gettext("Some tables have no result yet."), "results_missing")
        if round_.stage.is_elimination and draft_misses_results(round_):
            raise ActionRefusedError(
                gettext("A result was corrected since this round was paired. Pair it again."), "stale"
            )
        refuse_unless_consistent(event, Step.PAIR)
        _discard_any_draft(actor, event, reason)
        _restore_lots(round_)
        _refuse_if_field_changed(round_)
        round_.status = Round.Status.PUBLISHED
        round_.save(update_fields=["status"])
        if not event.has_started:
            start_event(event)
        _date_drops(round_)
        vacate_tables(actor, round_)
        hold_tables(event)
        take_snapshot(round_)
        states = {"status": Round.Status.TAKEN_BACK}, {"status": round_.status}
        record(event, actor, RESTORED, round_, before=states[0], after=states[1], reason=reason)
        alerts.announce_tables(round_)
        webhooks.post_round(round_)
        round_restored.send(Round, round=round_, actor=actor)
        if not round_.stage.is_elimination:
            for entry in entrants_of(round_.stage).exclude(seats__round=round_).order_by("number"):
                seat_latecomer(actor, entry, missed=Missed.LOSSES)


def _restore_lots(round_: Round) -> None:
    """Put back the order drawn for a bracket or a round robin: pairing round 1 again drew another."""
    draw = RoundDraw.objects.filter(round=round_).first() if round_.number == 1 else None
    if draw and (seeds := draw.settings["seeds"]):
        entries = {entry.key: entry for entry in round_.event.entries.all()}
        round_.stage.qualifiers.all().delete()
        Qualifier.objects.bulk_create(
            Qualifier(stage=round_.stage, entry=entries[key], seed=seed) for seed, key in enumerate(seeds, 1)
        )


def _refuse_if_field_changed(round_: Round) -> None:
    """Refuse a round that seats somebody who is no longer in its stage, or a bracket round that lacks somebody."""
    stage, seated = round_.stage, set(round_.event.entries.filter(seats__round=round_))
    fits = is_for_everyone(stage) or seated <= {each.entry for each in stage.qualifiers.select_related("entry")}
    if fits and stage.is_elimination:
        entrants = set(entrants_of(stage))
        fits = follows_bracket(round_, entrants | seated) and (round_.number > 1 or entrants <= seated)
    if not fits:
        raise ActionRefusedError(gettext("A player came or left since this round was paired. Pair it again."), "stale")


def _date_drops(round_: Round) -> None:
    """Whoever left while the round was taken back has a table in it, and so leaves after it. A bye is not kept."""
    seated = round_.event.entries.filter(seats__round=round_)
    seated.filter(status=Entry.Status.WAITING).update(status=Entry.Status.ACTIVE)
    gone = seated.exclude(status=Entry.Status.ACTIVE)
    if not round_.stage.is_elimination:
        round_.matches.filter(
            table=None, seats__entry__in=list(gone), results__is_current=True, results__kind=ScoreKind.BYE
        ).delete()
    gone.filter(status=Entry.Status.WITHDRAWN).update(status=Entry.Status.DROPPED)
    gone.update(dropped_after=round_.number)


def restorable_rounds(event: Event) -> list[Round]:
    """The taken-back rounds that would follow the current one, and were paired after it and in the same way."""
    last, stage = current_round(event), current_stage(event)
    alike = Q(draw__settings__system=stage.system, draw__settings__scoring__pod_size=stage.scoring.pod_size)
    rounds = event.rounds.filter(alike | Q(draw=None), status=Round.Status.TAKEN_BACK, stage=stage)
    return list(rounds.filter(number=last.number + 1, pk__gt=last.pk) if last else rounds.filter(number=1))


def _discard_any_draft(actor: User, event: Event, reason: str) -> None:
    if draft := draft_round(event):
        discard_draft(actor, draft, reason)
