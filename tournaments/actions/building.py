"""The clock for building decks, before a limited stage's first round."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from tournaments.audit import Change, record
from tournaments.locking import acting, refuse_if_over
from tournaments.models import Stage
from tournaments.models.stage import MAX_MINUTES
from tournaments.queries.structure import current_stage

BUILDING_TIMED = Change("stage.building_timed", _("Building clock set"), for_everyone=True)


def set_building_clock(actor: User, stage: Stage, minutes: int) -> None:
    """Give players `minutes` from now; zero takes the clock away."""
    event = stage.event
    with acting(actor, Permission.RUN_ROUNDS, event, stage):
        refuse_if_over(event)
        if not stage.is_limited or stage != current_stage(event) or stage.rounds.published().exists():
            raise RefusedError(gettext("Decks are built before a limited stage’s first round."), "not_building")
        if not 0 <= minutes <= MAX_MINUTES:
            raise RefusedError(gettext("Give a time from 0 to %(limit)s minutes.") % {"limit": MAX_MINUTES}, "bad_time")
        before = {"building_ends_at": stage.building_ends_at}
        stage.building_ends_at = timezone.now() + timedelta(minutes=minutes) if minutes else None
        stage.save(update_fields=["building_ends_at"])
        record(event, actor, BUILDING_TIMED, stage, before=before, after={"building_ends_at": stage.building_ends_at})
