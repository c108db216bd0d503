"""Points and tiebreakers. Stages that add up their points share one scoring."""

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.errors import RefusedError
from accounts.models import User
from accounts.permissions import Permission
from engine.standings import Scoring
from tournaments.audit import Change, record
from tournaments.locking import acting, refuse_if_over
from tournaments.models import Event, Stage
from tournaments.queries.structure import group_by_points, stages_sharing_points

SCORING_CHANGED = Change("stage.scoring_changed", _("Scoring changed"), for_everyone=True)


def set_scoring(actor: User, stage: Stage, scoring: Scoring) -> None:
    """Rounds already played are counted again."""
    event = stage.event
    with acting(actor, Permission.MANAGE_EVENT, event, stage):
        refuse_if_over(event)
        if scoring.pod_size != stage.format.pod_size:
            raise RefusedError(gettext("This scoring is for pods of another size."), "pod_size")
        before, after = stage.scoring.to_json(), scoring.to_json()
        changed = [name for name in after if after[name] != before[name]]
        if not changed:
            return
        event.stages.filter(pk__in=[each.pk for each in stages_sharing_points(stage)]).update(scoring_settings=after)
        stage.scoring_settings = after
        before, after = ({name: values[name] for name in changed} for values in (before, after))
        record(event, actor, SCORING_CHANGED, stage, before=before, after=after)


def default_scoring(stage: Stage) -> Scoring:
    return stage.event.game.policy.scoring(stage.scored_format)


def share_scoring(event: Event) -> None:
    """Give each stage that carries points on the scoring that earned them. The caller holds the lock."""
    for first, *others in group_by_points(list(event.stages.all())):
        event.stages.filter(pk__in=[stage.pk for stage in others]).update(scoring_settings=first.scoring_settings)
