"""The stream's transparent page, and the page from which staff run it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache

from accounts.permissions import Permission
from accounts.views.access import signed_in
from tournaments.models import Event, Match, Weekend
from tournaments.queries.stages import current_round
from tournaments.views.access import EventHttpRequest, event_page, seen
from web.errors import ActionRefusedError
from web.pages import POST, Audience, go_back, posted_number
from web.text import whole_number
from weekends.actions.stream import clear_feature, feature_match, score_feature, set_stream_agreement
from weekends.queries.stream import feature_of, shown_feature, weekend_feature
from weekends.views.access import weekend_page


@event_page(Audience.PUBLIC)
@never_cache
def stream(request: EventHttpRequest, event: Event) -> HttpResponse:
    context = {"feature": shown_feature(event), "name": event.name, "socket": f"streams/{event.slug}"}
    return render(request, "weekends/stream.html", context)


@weekend_page(Audience.PUBLIC)
@never_cache
def weekend_stream(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    context = {"feature": weekend_feature(weekend), "name": weekend.name, "socket": f"weekends/{weekend.slug}"}
    return render(request, "weekends/stream.html", context)


@event_page(Permission.ENTER_RESULTS)
def control(request: EventHttpRequest, event: Event) -> HttpResponse:
    context = {
        "round": current_round(event),
        "feature": feature_of(event),
        "agreed": event.players.exclude(stream_agreed_at=None).order_by("name"),
    }
    return render(request, "weekends/feature.html", context)


@event_page(Permission.RUN_ROUNDS, POST)
def choose(request: EventHttpRequest, event: Event) -> HttpResponse:
    if "clear" in request.POST:
        clear_feature(signed_in(request), event)
        return redirect("weekends:feature", event.slug)
    round_, table = current_round(event), posted_number(request, "table")
    match = round_.matches.filter(table=table).first() if round_ else None
    if match is None:
        raise ActionRefusedError(_("Choose a table of the round being played."), "not_current")
    feature_match(signed_in(request), match)
    return redirect("weekends:feature", event.slug)


@event_page(Permission.ENTER_RESULTS, POST)
def score(request: EventHttpRequest, event: Event) -> HttpResponse:
    match = Match.objects.filter(round__event=event, pk=seen(request, "match") or 0).first()
    if match is None:
        raise ActionRefusedError(_("This match is no longer being played on the stream."), "stale")
    typed = (whole_number(each, digits=2) for each in request.POST.get("wins", "").split(","))
    score_feature(signed_in(request), match, [-1 if won is None else won for won in typed])
    return redirect("weekends:feature", event.slug)


@event_page(Audience.PLAYER, POST)
def own_agreement(request: EventHttpRequest, event: Event) -> HttpResponse:
    assert request.viewer.player is not None
    set_stream_agreement(signed_in(request), request.viewer.player, "agrees" in request.POST)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.MANAGE_ENTRIES, POST)
def agreement(request: EventHttpRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    set_stream_agreement(signed_in(request), found, "agrees" in request.POST)
    return redirect("weekends:feature", event.slug)
