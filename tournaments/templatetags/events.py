"""Tags and filters for an event's pages."""

from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from django import template
from django.conf import settings
from django.forms import Form
from django.utils.formats import number_format
from django.utils.html import format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from engine.standings import TIEBREAKERS, Standing
from engine.standings.scoring import HEAD_TO_HEAD
from tournaments.clock import Clock, clock_of
from tournaments.forms.events import EventSearchForm
from tournaments.forms.results import ScoreForm, as_form_data, choice_of
from tournaments.guest_sessions import guest_set_aside
from tournaments.links import link_path
from tournaments.log_wording import tell
from tournaments.models import Entry, Event, Match, Round, Stage
from tournaments.queries.registration import claim_of, headcount_of, pending_claims, place_in_line
from tournaments.queries.rounds import SeatRow
from tournaments.queries.stages import cut_of, is_skipped, planned_rounds
from tournaments.queries.standings import final_standings
from tournaments.queries.teams import SeatDuel, reported_duels
from tournaments.scores import Score
from web.page_cache import VersionedCache, hole, render_once
from web.pages import paged
from web.text import format_money, site_reach

register = template.Library()
_ranks: VersionedCache[dict[int, int]] = VersionedCache(32)
register.simple_tag(site_reach)
register.filter(as_form_data)
register.filter(choice_of)
register.filter(tell)
register.filter(link_path)
register.filter(guest_set_aside)
register.filter(headcount_of)
register.filter(place_in_line)

register.filter(claim_of)
register.filter(pending_claims)
register.filter(reported_duels)


@register.simple_tag
def clock(round_: Round, extension: timedelta = timedelta()) -> SafeString:
    extra_minutes = extension // timedelta(minutes=1)
    label = f"clock {round_.clock_ends_at} {round_.clock_left} {extension}"
    return hole(label, lambda request: _clock_html(clock_of(round_, extension), extra_minutes))


@register.simple_tag
def building_clock(stage: Stage) -> SafeString:
    ends_at = stage.building_ends_at
    return hole(f"building {ends_at}", lambda request: _clock_html(Clock.until(ends_at) if ends_at else None))


def _clock_html(shown: Clock | None, extra_minutes: int = 0) -> str:
    return render_once("tournaments/parts/clock.html", clock=shown, extra_minutes=extra_minutes)


@register.simple_tag(takes_context=True)
def mine(context: template.Context, entries: Entry | list[SeatRow]) -> SafeString:
    """The class `mine`, on the row of the reader's own entry."""
    numbers = [entries.number] if isinstance(entries, Entry) else [seat["entry"] for seat in entries]
    return hole(
        f"mine {numbers}", lambda request: "mine" * (request.viewer.entry_number in numbers), context["request"]
    )


@register.simple_tag
def score_radios(choices: Iterable[tuple[str, str, str]]) -> SafeString:
    """A radio button for each value, full wording and short wording. A template's loop would slow every seat page."""
    radio = '<input type="radio" name="choice" value="{0}" required><span class="visually-hidden">{1}</span>'
    return format_html_join("", f'<label data-short="{{2}}">{radio}</label>', choices)


@register.simple_tag
def drawn_games_field() -> SafeString:
    """That field of a blank report, which is the same at every table."""
    return _drawn_games_field(get_language())


@cache
def _drawn_games_field(_language: str) -> SafeString:
    form = Form()
    form.fields["draws"] = ScoreForm.base_fields["draws"]
    return form["draws"].as_field_group()


@register.filter
def in_words(score: Score, match: Match) -> str:
    return score.describe(match.entries)


@register.filter
def among(score: Score, seats: list[SeatRow]) -> str:
    return score.describe([seat["name"] for seat in seats])


@register.filter
def tiebreaker(standing: Standing, key: str) -> str:
    value = standing.tiebreakers[key]
    if key == HEAD_TO_HEAD:
        return str(TIEBREAKERS[key].show(value))
    return number_format(f"{float(value * 100 if TIEBREAKERS[key].is_percentage else value):.2f}", 2)


@register.filter
def stage_plan(event: Event) -> list[str]:
    """The stages in a few words each. Before round 1, they follow the attendance so far."""
    return [words for _stage, words in schedule(event)]


@register.filter
def schedule(event: Event) -> list[tuple[Stage, str]]:
    return [(stage, _plan(stage)) for stage in event.stages.all() if not is_skipped(stage)]


def _plan(stage: Stage) -> str:
    if stage.planned_rounds is None and not stage.is_elimination and stage.event.entries.active().count() < 2:
        return _("%(stage)s, by attendance") % {"stage": stage}
    if not stage.is_elimination:
        return f"{stage} × {planned_rounds(stage)}"
    return _("Top %(size)s") % {"size": cut_of(stage)} if stage.admission == Stage.Admission.RANK else str(stage)


@register.filter
def final_rank(entry: Entry) -> int | None:
    """The event is ranked once for all its seat pages."""
    event = entry.event
    if event.status != Event.Status.FINISHED:
        return None
    ranks = _ranks.get(event.pk, event.version, lambda: {row.entry.pk: row.rank for row in final_standings(event).rows})
    return ranks.get(entry.pk)


@register.filter
def has_bracket(event: Event) -> bool:
    return event.has_started and any(stage.is_open and stage.is_elimination for stage in event.stages.all())


@register.inclusion_tag("tournaments/parts/event_listing.html", takes_context=True)
def event_listing(context: template.Context) -> dict[str, Any]:
    """The site's events with their search form, or those of the page's organisation, whose staff see them all."""
    request, organisation, among = context["request"], context.get("organisation"), None
    if organisation:
        among = organisation.events.all()
        if "view_backstage" not in context["can"]:
            among = among.public().exclude(status=Event.Status.CANCELLED)
    form, past = EventSearchForm(request.GET), "past" in request.GET
    page = paged(request, form.events(past=past, among=among), 24)
    return {"request": request, "organisation": organisation, "page": page, "past": past, "form": form}


@register.filter
def fee(event: Event) -> str:
    return format_money(event.entry_fee or Decimal(0), event.currency)


@register.filter
def places_beyond(event: Event, attendance: int) -> int:
    return (event.capacity or 0) - attendance


@register.filter
def listed(entry: Entry) -> str:
    return entry.event.listed(entry.label)


@register.filter
def in_fours(code: str) -> str:
    return f"{code[:4]} {code[4:]}"


@register.simple_tag
def time_called(event: Event, stage: Stage) -> SafeString:
    """The game's end-of-time procedure. It shows once a clock in the same live region is over."""
    game = event.game
    procedure = game.policy.timing(game.format(stage.format_key)).end_of_time
    return render_once("tournaments/parts/time_called.html", procedure=procedure)


@register.simple_tag
def site_sends_mail() -> bool:
    return bool(settings.MAIL_SERVER)


@register.filter
def between(score: Score, duel: SeatDuel) -> str:
    return score.describe(duel.players)
