"""An event's structure: its stages, their scoring and building clock, and the cuts between them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from accounts.permissions import Permission
from engine.games import Build
from engine.standings import Scoring
from tournaments.actions.hall import hold_tables
from tournaments.audit import Change, record, refuse_without_reason, update_fields
from tournaments.locking import event_locked_for, refuse_if_over
from tournaments.log_wording import describe_logged
from tournaments.models import Event, Qualifier, Stage
from tournaments.models.event import YEARS
from tournaments.models.stage import MAX_MINUTES
from tournaments.queries.consistency import refuse_unless_consistent
from tournaments.queries.cuts import changed_cuts
from tournaments.queries.rounds import Step, progress_of
from tournaments.queries.stages import (
    current_stage,
    cut_of,
    editable_settings,
    entrants_of,
    group_by_points,
    has_rounds,
    next_stage,
    planned_rounds,
    stages_sharing_points,
)
from tournaments.queries.standings import proposed_cut
from web.database import analyze_tables
from web.errors import ActionRefusedError

SCORING_CHANGED = Change("stage.scoring_changed", _("%(subject)s: %(actor)s changed the scoring."), for_everyone=True)
ADDED = Change("stage.added", _("%(actor)s added a stage (%(subject)s)."), for_everyone=True)
EDITED = Change("stage.edited", _("%(actor)s changed a stage (%(subject)s)."), for_everyone=True)
REMOVED = Change("stage.removed", _("%(actor)s removed a stage (%(subject)s)."), for_everyone=True)
CUT_MADE = Change("stage.cut_made", _("%(actor)s confirmed the cut: %(after)s."), for_everyone=True)
CUT_KEPT = Change("stage.cut_kept", _("%(actor)s kept the cut as it was made."), for_everyone=True)
CUT_UNDONE = Change("stage.cut_undone", _("%(actor)s undid the cut."), for_everyone=True)

MAX_STAGES = 8
ADDED_STAGE_ROUNDS = 3
BUILDING_TIMED = Change(
    "stage.building_timed",
    _("%(actor)s set the clock for deck building."),
    undone=_("%(actor)s removed the clock for deck building."),
    for_everyone=True,
)


def set_scoring(actor: User, stage: Stage, scoring: Scoring, *, seen_version: int | None = None) -> None:
    """Set the scoring of a stage and of those that share its points. Rounds already played are counted again."""
    event = stage.event
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, stage):
        refuse_if_over(event)
        if scoring.pod_size != stage.format.pod_size:
            raise ActionRefusedError(gettext("This scoring is for pods of another size."), "pod_size")
        before, after = stage.scoring.to_json(), scoring.to_json()
        changed = [name for name in after if after[name] != before[name]]
        if not changed:
            return
        refuse_if_stage_changed(stage, seen_version, {name: before[name] for name in changed})
        event.stages.filter(number__gt=stage.number).update(cut_checked_at=None)
        event.stages.filter(pk__in=[each.pk for each in stages_sharing_points(stage)]).update(scoring_settings=after)
        stage.scoring_settings = after
        before, after = ({name: values[name] for name in changed} for values in (before, after))
        record(event, actor, SCORING_CHANGED, stage, before=before, after=after)


def refuse_if_stage_changed(stage: Stage, seen_version: int | None, current: dict[str, Any]) -> None:
    """Refuse a form that showed other settings. `current` are those that it would overwrite."""
    if seen_version not in (None, stage.version):
        why = gettext("Not saved: this stage changed meanwhile. It now has: %(settings)s.")
        raise ActionRefusedError(why % {"settings": describe_logged(current, stage.event)}, "stale")


def default_scoring(stage: Stage) -> Scoring:
    return stage.event.game.policy.scoring(stage.scored_format)


def share_scoring(event: Event) -> None:
    """Give each stage that carries points on the scoring that earned them. The caller holds the lock."""
    for first, *others in group_by_points(list(event.stages.all())):
        event.stages.filter(pk__in=[stage.pk for stage in others]).update(scoring_settings=first.scoring_settings)


def add_default_stages(event: Event, *, rounds: int | None, minutes: int | None, cut: int | None) -> None:
    system = Stage.System.DRAFT if event.format.build is Build.DRAFT else Stage.System.SWISS
    first = _new_stage(event, 1, system)
    first.planned_rounds, first.is_open = rounds, True
    first.round_minutes = first.round_minutes if minutes is None else minutes
    playoff = _new_stage(event, 2, Stage.System.SINGLE_ELIMINATION)
    playoff.cut = cut
    for stage in (first, playoff):
        stage.full_clean()
        stage.save()
    if cut == 1:
        raise ActionRefusedError(gettext("Fewer than two players make this cut."), "too_few_entries")


def add_only_stage(event: Event, system: str, *, rounds: int | None, minutes: int | None) -> Stage:
    """In place of `add_default_stages`, for a new event that has no cut."""
    stage = _new_stage(event, 1, system)
    stage.planned_rounds, stage.is_open, stage.admission = rounds, True, Stage.Admission.EVERYONE
    stage.round_minutes = stage.round_minutes if minutes is None else minutes
    stage.save()
    return stage


def start_event(event: Event) -> None:
    """Close registration as round 1 is published. The caller holds the lock."""
    settle_structure(event)
    event.status = Event.Status.RUNNING
    event.save(update_fields=["status"])


def return_to_registration(event: Event) -> None:
    """Undo `start_event`: rounds and cuts that followed the attendance follow it again."""
    for stage in event.stages.all():
        event.stages.filter(pk=stage.pk).update(set_by_attendance=[], **stage.left_to_attendance)
    event.status = Event.Status.REGISTRATION
    event.save(update_fields=["status"])


def settle_structure(event: Event) -> None:
    """Freeze the settings that followed the attendance: the announced number of rounds cannot change (MTR 10.2)."""
    for stage in event.stages.all():
        # A round robin's length is known only once its entries are.
        has_length = not stage.is_elimination and (stage.system != Stage.System.ROUND_ROBIN or stage.number == 1)
        if has_length and stage.planned_rounds is None:
            stage.planned_rounds = planned_rounds(stage)
            stage.set_by_attendance.append("planned_rounds")
        if stage.admission == Stage.Admission.RANK and stage.cut is None:
            stage.cut = cut_of(stage)
            stage.set_by_attendance.append("cut")
        stage.save(update_fields=["planned_rounds", "cut", "set_by_attendance"])


def add_stage(actor: User, event: Event, system: str, **settings: Any) -> Stage:
    """Add a stage at the end, but before an elimination stage, which is always the last."""
    with event_locked_for(actor, Permission.MANAGE_EVENT, event):
        refuse_if_over(event)
        last = event.stages.latest("number")
        if last.number >= MAX_STAGES:
            raise ActionRefusedError(
                gettext("An event has at most %(limit)s stages.") % {"limit": MAX_STAGES}, "too_many"
            )
        stage = _new_stage(event, last.number + 1, system)
        if last.is_elimination and not last.is_open:
            event.stages.filter(pk=last.pk).update(number=F("number") + 1)
            stage.number = last.number
        if system == Stage.System.SWISS:
            stage.planned_rounds = ADDED_STAGE_ROUNDS
        stage.full_clean()
        stage.save()
        _change(stage, settings)
        record(event, actor, ADDED, stage, after={"number": stage.number, "system": system, **settings})
        hold_tables(event)
        return stage


def update_stage(actor: User, stage: Stage, *, seen_version: int | None = None, **settings: Any) -> None:
    event = stage.event
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, stage):
        refuse_if_over(event)
        refuse_if_stage_changed(stage, seen_version, {name: getattr(stage, name) for name in settings})
        if 0 < (settings.get("planned_rounds") or 0) < stage.rounds.published().count():
            raise ActionRefusedError(gettext("More rounds than that have been played."), "too_few_rounds")
        if changes := _change(stage, settings):
            record(event, actor, EDITED, stage, before=changes["before"], after=changes["after"])
            hold_tables(event)


def remove_stage(actor: User, stage: Stage) -> None:
    event = stage.event
    with event_locked_for(actor, Permission.MANAGE_EVENT, event, stage):
        refuse_if_over(event)
        if stage.is_open or stage.rounds.exists():
            raise ActionRefusedError(gettext("A stage that has begun cannot be removed."), "stage_begun")
        record(event, actor, REMOVED, stage, before={"number": stage.number, "system": stage.system})
        stage.delete()
        for later in event.stages.filter(number__gt=stage.number):
            later.number -= 1
            later.save(update_fields=["number"])
        share_scoring(event)
        hold_tables(event)


def make_cut(actor: User, event: Event, seen: Sequence[int] | None = None) -> Stage:
    """Open the next stage. `seen` holds the entry numbers that staff reviewed, in case a drop came in meanwhile."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        stage = next_stage(event)
        if stage is None or progress_of(event).step != Step.CUT:
            raise ActionRefusedError(gettext("There is no cut to make now."), "no_cut")
        refuse_unless_consistent(event, Step.CUT)
        entries = [row.entry for row in proposed_cut(stage, cut_of(stage))]
        if seen is not None and list(seen) != [entry.number for entry in entries]:
            raise ActionRefusedError(gettext("The standings changed meanwhile. Check the cut again."), "stale")
        if len(entries) < 2:
            raise ActionRefusedError(gettext("Fewer than two players make this cut."), "too_few_entries")
        stage.qualifiers.all().delete()
        Qualifier.objects.bulk_create(
            Qualifier(stage=stage, entry=entry, seed=seed) for seed, entry in enumerate(entries, 1)
        )
        analyze_tables(len(entries), Qualifier)
        stage.is_open, stage.cut_checked_at = True, timezone.now()
        stage.save(update_fields=["is_open", "cut_checked_at"])
        record(event, actor, CUT_MADE, stage, after=[entry.label for entry in entries])
        hold_tables(event)
        return stage


def keep_cut(actor: User, stage: Stage, reason: str, *, seen: str | None = None) -> None:
    """Let a cut stand although the standings have changed since."""
    event = stage.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, stage):
        refuse_unless_cut_made(stage, reason, seen)
        stage.cut_checked_at = timezone.now()
        stage.save(update_fields=["cut_checked_at"])
        record(event, actor, CUT_KEPT, stage, reason=reason)


def refuse_unless_cut_made(stage: Stage, reason: str, seen: str | None) -> None:
    """`seen` is the fingerprint of the problem that staff were shown."""
    if stage.number == 1 or not stage.is_open:
        raise ActionRefusedError(gettext("This cut is not made."), "no_cut")
    if seen is not None and seen not in (cut.fingerprint for cut in changed_cuts(stage.event) if cut.stage == stage):
        raise ActionRefusedError(gettext("Somebody changed this meanwhile. Look at it again."), "stale")
    refuse_without_reason(reason)


def undo_cut(actor: User, event: Event, reason: str = "", *, seen_stage: int | None = None) -> None:
    """Go back to before the cut, to correct a result or, where the game allows, to replace an entry that left."""
    with event_locked_for(actor, Permission.RUN_ROUNDS, event):
        refuse_if_over(event)
        stage = current_stage(event)
        if stage.number == 1 or has_rounds(stage) or seen_stage not in (None, stage.number):
            raise ActionRefusedError(gettext("A cut can be undone only until its first round is paired."), "no_cut")
        by_rank = stage.admission == Stage.Admission.RANK
        if by_rank and not event.game.policy.replaces_in_cut and entrants_of(stage).count() < stage.qualifiers.count():
            why = gettext("Somebody has left since the cut, and this game’s rules let nobody take their place.")
            raise ActionRefusedError(why, "no_replacement")
        close_stage(actor, stage, reason)


def close_stage(actor: User, stage: Stage, reason: str) -> None:
    """Forget who made a stage's cut. The caller holds the lock, and the stage has no round that counts."""
    qualified = [qualifier.entry.label for qualifier in stage.qualifiers.select_related("entry")]
    if earlier := [each for each in stages_sharing_points(stage) if each.number < stage.number]:
        # They count in the standings from which the cut is made again.
        stage.adjustments.update(stage=earlier[-1])
    stage.qualifiers.all().delete()
    stage.draft_seats.all().delete()
    stage.is_open, stage.building_ends_at = False, None
    stage.save(update_fields=["is_open", "building_ends_at"])
    record(stage.event, actor, CUT_UNDONE, stage, before=qualified, reason=reason)
    hold_tables(stage.event)


def _new_stage(event: Event, number: int, system: str) -> Stage:
    stage = Stage(event=event, number=number, system=system, format_key=event.format_key)
    timing = event.game.policy.timing(event.format)
    stage.round_minutes = timing.playoff_minutes if stage.is_elimination else timing.swiss_minutes
    stage.admission = Stage.Admission.RANK if stage.is_elimination else Stage.Admission.EVERYONE
    stage.wins_needed = event.format.wins_needed
    stage.scoring_settings = default_scoring(stage).to_json()
    return stage


def _change(stage: Stage, settings: dict[str, Any]) -> dict[str, dict[str, Any]]:
    event = stage.event
    changed = {name for name, value in settings.items() if getattr(stage, name) != value}
    if not changed <= set(editable_settings(stage)):
        raise ActionRefusedError(gettext("This cannot change once the stage has begun."), "stage_begun")
    if "format_key" in changed:
        game_format = event.game.format(settings["format_key"])
        if game_format.team_size != event.format.team_size:
            raise ActionRefusedError(gettext("Every stage must have teams of the same size."), "team_size")
        if game_format.pod_size != stage.format.pod_size:
            settings = settings | {"scoring_settings": event.game.policy.scoring(game_format).to_json()}
        if "wins_needed" not in changed:
            settings = settings | {"wins_needed": game_format.wins_needed}
    if "system" in changed and "planned_rounds" not in changed:
        settings = settings | {"planned_rounds": None}
    stage.set_by_attendance = [name for name in stage.set_by_attendance if name not in changed]
    stage.save(update_fields=["set_by_attendance"])
    changes = update_fields(stage, settings)
    _check_start(stage, changed)
    _fit_bye_to_match(stage, changes)
    if changed & {"system", "format_key"} and not stage.may_be_drafted:
        stage.draft_seats.all().delete()
    if "format_key" in changed and stage.number == 1:
        _follow_first_stage(event, stage)
    if "system" in changed and stage.number == 1:
        stage.qualifiers.all().delete()
        if stage.is_elimination:
            # Nothing follows an elimination, so the default playoff goes.
            event.stages.filter(number=2, system=Stage.System.SINGLE_ELIMINATION, rounds=None).delete()
    _check_chain(event)
    share_scoring(event)
    if event.has_started:
        settle_structure(event)
    return changes


def _check_start(stage: Stage, changed: set[str]) -> None:
    start = stage.starts_at
    if start is None or "starts_at" not in changed:
        return
    if start.year not in YEARS:
        raise ActionRefusedError(gettext("%(field)s: check the year.") % {"field": gettext("Start")}, "bad_time")
    # The form has no seconds, and the event's start may.
    too_early = start < stage.event.starts_at.replace(second=0, microsecond=0)
    if too_early or stage.event.stages.filter(number__lt=stage.number, starts_at__gt=start).exists():
        raise ActionRefusedError(gettext("A stage cannot start before its event, or an earlier stage."), "bad_time")


def _fit_bye_to_match(stage: Stage, changes: dict[str, dict[str, Any]]) -> None:
    """A bye wins as many games as a duel needs."""
    if "wins_needed" in changes.get("after", ()) and stage.scoring.pod_size == 2:
        update_fields(stage, {"scoring_settings": stage.scoring_settings | {"bye_games": stage.wins_needed}})


def _follow_first_stage(event: Event, first: Stage) -> None:
    """The event is announced in its first stage's format, and a playoff that comes straight after keeps to it."""
    announced, event.format_key = event.format_key, first.format_key
    event.save(update_fields=["format_key"])
    for playoff in event.stages.filter(number=2, format_key=announced):
        if playoff.is_elimination:
            _change(playoff, {"format_key": first.format_key})


def _check_chain(event: Event) -> None:
    stages = list(event.stages.all())
    if any(stage.is_elimination for stage in stages[:-1]):
        raise ActionRefusedError(gettext("An elimination stage must be the last one."), "elimination_not_last")
    for stage in stages:
        duels_only = stage.system in (Stage.System.ROUND_ROBIN, Stage.System.DOUBLE_ELIMINATION)
        if stage.format.pod_size > 2 and (duels_only or stage.team_seats):
            raise ActionRefusedError(
                gettext("This structure needs matches between two entries, not pods."), "needs_duels"
            )
        if stage.admission == Stage.Admission.POINTS and stage.cut is None:
            raise ActionRefusedError(gettext("Give the points needed to make the cut."), "cut_needed")
        if stage.admission == Stage.Admission.RANK and stage.cut == 1:
            raise ActionRefusedError(gettext("Fewer than two players make this cut."), "too_few_entries")


def set_building_clock(actor: User, stage: Stage, minutes: int) -> None:
    """Give players `minutes` from now; zero takes the clock away."""
    event = stage.event
    with event_locked_for(actor, Permission.RUN_ROUNDS, event, stage):
        refuse_if_over(event)
        if not stage.is_limited or stage != current_stage(event) or stage.rounds.published().exists():
            raise ActionRefusedError(gettext("Decks are built before a limited stage’s first round."), "not_building")
        if not 0 <= minutes <= MAX_MINUTES:
            raise ActionRefusedError(
                gettext("Give a time from 0 to %(limit)s minutes.") % {"limit": MAX_MINUTES}, "bad_time"
            )
        before = {"building_ends_at": stage.building_ends_at}
        stage.building_ends_at = timezone.now() + timedelta(minutes=minutes) if minutes else None
        stage.save(update_fields=["building_ends_at"])
        record(event, actor, BUILDING_TIMED, stage, before=before, after={"building_ends_at": stage.building_ends_at})
        hold_tables(event)
