from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from tournaments.audit import Change, record, update_fields
from tournaments.locking import acting, refuse_if_over
from tournaments.models import Event, Qualifier, Stage
from tournaments.queries.progress import Step, progress_of
from tournaments.queries.standings import proposed_cut
from tournaments.queries.structure import cut_of, next_stage, planned_rounds

EDITED = Change("stage.edited", _("Stage changed"), for_everyone=True)
CUT_MADE = Change("stage.cut_made", _("Cut confirmed"), for_everyone=True)


def add_default_stages(event: Event, *, rounds: int | None, minutes: int | None, cut: int | None) -> None:
    policy = event.game.policy
    timing = policy.timing(event.format)
    shared = {
        "event": event,
        "format_key": event.format_key,
        "scoring_settings": policy.scoring(event.format).to_json(),
        "wins_needed": event.format.wins_needed,
    }
    swiss = Stage(
        number=1,
        system=Stage.System.SWISS,
        planned_rounds=rounds,
        round_minutes=timing.swiss_minutes if minutes is None else minutes,
        is_open=True,
        **shared,
    )
    playoff = Stage(
        number=2,
        system=Stage.System.SINGLE_ELIMINATION,
        round_minutes=timing.playoff_minutes,
        admission=Stage.Admission.RANK,
        cut=cut,
        **shared,
    )
    for stage in (swiss, playoff):
        stage.full_clean()
        stage.save()


def settle_structure(event: Event) -> None:
    """Fix what followed the attendance: the announced number of rounds cannot change (MTR 10.2)."""
    for stage in event.stages.all():
        if not stage.is_elimination:
            stage.planned_rounds = planned_rounds(stage)
        if stage.admission == Stage.Admission.RANK:
            stage.cut = cut_of(stage)
        stage.save(update_fields=["planned_rounds", "cut"])


def update_stage(actor: User, stage: Stage, **settings: Any) -> None:
    event = stage.event
    with acting(actor, Permission.MANAGE_EVENT, event, stage):
        refuse_if_over(event)
        if 0 < (settings.get("planned_rounds") or 0) < stage.rounds.published().count():
            raise RefusedError(gettext("More rounds than that have been played."), "too_few_rounds")
        if changes := update_fields(stage, settings):
            record(event, actor, EDITED, stage, before=changes["before"], after=changes["after"])
        if event.has_started:
            settle_structure(event)


def make_cut(actor: User, event: Event, seen: Sequence[int] | None = None) -> Stage:
    """Open the next stage. `seen` holds the entry numbers that staff reviewed, in case a drop came in meanwhile."""
    with acting(actor, Permission.RUN_ROUNDS, event):
        stage = next_stage(event)
        if stage is None or progress_of(event).step != Step.CUT:
            raise RefusedError(gettext("There is no cut to make now."), "no_cut")
        entries = [row.entry for row in proposed_cut(stage, cut_of(stage))]
        if seen is not None and list(seen) != [entry.number for entry in entries]:
            raise RefusedError(gettext("The standings changed meanwhile. Check the cut again."), "stale")
        if len(entries) < 2:
            raise RefusedError(gettext("Fewer than two players make this cut."), "too_few_entries")
        Qualifier.objects.bulk_create(
            Qualifier(stage=stage, entry=entry, seed=seed) for seed, entry in enumerate(entries, 1)
        )
        stage.is_open = True
        stage.save(update_fields=["is_open"])
        record(event, actor, CUT_MADE, stage, after=[entry.label for entry in entries])
        return stage
