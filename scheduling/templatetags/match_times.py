"""What this app's pages and slots need. Slots ask `has_long_rounds` first, so that other events pay nothing."""

from collections import Counter
from zoneinfo import ZoneInfo

from django import template

from scheduling import queries
from scheduling.queries import MatchTimes, State, Wait
from scheduling.times import in_words, zone_name
from tournaments.models import Event, Match

register = template.Library()
register.filter("in_zone", in_words)
register.filter(zone_name)


@register.filter
def has_long_rounds(event: Event) -> bool:
    """Whether the stage being played has rounds of days. A shared page's event already holds its stages."""
    opened = [stage for stage in event.stages.all() if stage.is_open]
    return opened[-1].lasts_days and not event.is_over


@register.simple_tag
def times_of(match: Match) -> MatchTimes:
    return queries.times_of(match)


@register.simple_tag
def zone_of(user_id: int | None, event: Event) -> ZoneInfo:
    return queries.own_zone(user_id) or event.zone


@register.simple_tag
def count_states(event: Event) -> list[tuple[State, int]]:
    round_ = queries.round_to_arrange(event)
    return list(Counter(times.state for times in queries.overview_of(round_)).items()) if round_ else []


@register.simple_tag
def automatic_wait(event: Event) -> Wait | None:
    """Say why the next round, which should have been paired by itself, was not."""
    ended = queries.ended_round(event)
    return queries.why_wait(ended) if ended and queries.schedule_of(event).pairs_by_itself else None
