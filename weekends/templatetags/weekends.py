"""What weekends add to other pages."""

from django import template
from django.urls import reverse

from engine.pairing.tables import describe_tables
from tournaments.models import Entry, Event, Round
from tournaments.queries.hall import draft_tables
from weekends.models import Pod
from weekends.queries.schedule import sitting_of, weekends_shown
from weekends.queries.stream import Feature

register = template.Library()
register.filter(describe_tables)
register.simple_tag(weekends_shown)


@register.simple_tag(takes_context=True)
def weekend_url(context: template.Context, name: str, *arguments: object) -> str:
    """The address of one of the page's weekend's routes."""
    weekend = context["weekend"]
    return reverse(f"weekends:{name}", args=[weekend.organisation.slug, weekend.slug, *arguments])


@register.simple_tag
def tables_to_sit_at(event: Event, entry: Entry, round_: Round | None) -> str:
    """Where an entry drafts, or builds its deck in a pod. Empty once the stage has a round."""
    stage = [each for each in event.stages.all() if each.is_open][-1]
    if event.is_over or not entry.is_active or not stage.is_limited or (round_ and round_.stage_id == stage.pk):
        return ""
    if seat := stage.draft_seats.filter(entry=entry).first():
        return describe_tables(draft_tables(stage)[seat.pod])
    return sitting_of(event).tables if Pod.objects.filter(event=event).exists() else ""


@register.filter
def held_tables(event: Event) -> str:
    return sitting_of(event).tables


@register.simple_tag
def score_with(feature: Feature, seat: int, step: int) -> str:
    """The whole score once a seat has `step` more games, so that a button pressed twice counts once."""
    return ",".join(str(side.games + step * (index == seat)) for index, side in enumerate(feature.sides))
