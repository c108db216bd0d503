from datetime import timedelta
from typing import Any

from django import template
from django.db.models import QuerySet
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from accounts.models import Organisation
from engine.standings import TIEBREAKERS, Standing
from tournaments.audit import LABELS
from tournaments.clock import clock_of
from tournaments.forms.results import choice_of
from tournaments.log_wording import describe_logged, describe_subject
from tournaments.models import Entry, Event, LogEntry, Match, Round, Stage
from tournaments.queries.events import with_attendance
from tournaments.queries.pairings import SeatRow
from tournaments.queries.standings import final_standings
from tournaments.queries.structure import cut_of, is_skipped, planned_rounds
from tournaments.scores import Score

register = template.Library()
register.filter(choice_of)
register.filter(describe_subject)


@register.inclusion_tag("tournaments/parts/clock.html")
def clock(round_: Round, extension: timedelta = timedelta()) -> dict[str, Any]:
    return {"clock": clock_of(round_, extension), "extra_minutes": extension // timedelta(minutes=1)}


@register.filter
def in_words(score: Score, match: Match) -> str:
    return score.describe(match.entries)


@register.filter
def among(score: Score, seats: list[SeatRow]) -> str:
    return score.describe([seat["name"] for seat in seats])


@register.filter
def tiebreaker(standing: Standing, key: str) -> str:
    value = standing.tiebreakers[key]
    return number_format(f"{float(value * 100 if TIEBREAKERS[key].is_percentage else value):.2f}", 2)


@register.filter
def stage_plan(event: Event) -> list[str]:
    """The stages in a few words each. Before round 1, they follow the attendance so far."""
    return [_plan(stage) for stage in event.stages.all() if not is_skipped(stage)]


def _plan(stage: Stage) -> str:
    if stage.planned_rounds is None and not stage.is_elimination and stage.event.entries.active().count() < 2:
        return _("%(stage)s, by attendance") % {"stage": stage}
    if not stage.is_elimination:
        return f"{stage} × {planned_rounds(stage)}"
    return _("Top %(size)s") % {"size": cut_of(stage)} if stage.admission == Stage.Admission.RANK else str(stage)


@register.filter
def final_rank(entry: Entry) -> int | None:
    rows = final_standings(entry.event).rows if entry.event.status == Event.Status.FINISHED else []
    return next((row.rank for row in rows if row.entry == entry), None)


@register.filter
def has_bracket(event: Event) -> bool:
    return event.has_started and any(stage.is_elimination for stage in event.stages.filter(is_open=True))


@register.simple_tag
def events_of(organisation: Organisation, unlisted_too: bool) -> QuerySet[Event]:
    events = organisation.events.all() if unlisted_too else organisation.events.filter(is_listed=True)
    return with_attendance(events).reverse()[:120]


@register.filter
def change_label(entry: LogEntry) -> str:
    return str(LABELS.get(entry.change, entry.change))


@register.filter
def logged(value: Any, event: Event) -> str:
    return describe_logged(value, event)
