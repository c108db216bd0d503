"""What chance decides before a stage's first round: draft seats, or the order of a bracket or a round robin."""

import secrets
from random import Random

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from engine.pairing.chance import shuffled
from engine.pairing.draft import seat_draft
from tournaments.audit import Change, record
from tournaments.locking import acting, refuse_if_over
from tournaments.models import DraftSeat, Qualifier, Stage
from tournaments.planner import tell_planner
from tournaments.queries.structure import current_stage, entrants_of, has_rounds

DRAFT_SEATED = Change("stage.draft_seated", _("Draft seated"), for_everyone=True)


def seat_draft_pods(actor: User, stage: Stage) -> None:
    """The first draft's pods are random, a later one's follow the standings. Seating again is logged too."""
    event = stage.event
    with acting(actor, Permission.RUN_ROUNDS, event, stage):
        refuse_if_over(event)
        if not stage.may_be_drafted:
            raise RefusedError(gettext("This stage has no draft to seat."), "cannot_seat")
        if stage != current_stage(event) or has_rounds(stage):
            raise RefusedError(gettext("A draft is seated before its first round is paired."), "cannot_seat")
        if entrants_of(stage).count() < 2:
            raise RefusedError(gettext("Pairing needs at least two players."), "too_few_entries")
        _seat(actor, stage, secrets.randbits(52))


def prepare_stage(actor: User, stage: Stage, seed: int) -> None:
    """Draw what the stage's first round still lacks. The caller holds the lock."""
    if stage.system == Stage.System.DRAFT:
        if not stage.draft_seats.exists():
            _seat(actor, stage, seed)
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
        tell_planner(len(order), Qualifier)


def _seat(actor: User, stage: Stage, seed: int) -> None:
    entries = {entry.key: entry for entry in entrants_of(stage)}
    ranking = [str(number) for number in stage.qualifiers.values_list("entry__number", flat=True)]
    pods = seat_draft(entries, seed, ranking=ranking or None)
    stage.draft_seats.all().delete()
    DraftSeat.objects.bulk_create(
        DraftSeat(stage=stage, entry=entries[key], pod=number, seat=seat)
        for number, pod in enumerate(pods, 1)
        for seat, key in enumerate(pod, 1)
    )
    tell_planner(len(entries), DraftSeat)
    record(stage.event, actor, DRAFT_SEATED, stage, after={"seed": seed, "pods": len(pods)})
