"""The judges' home, a table, its calls, and the end-of-round board."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from judging.actions.floor import (
    call_judge,
    cancel_call,
    claim_call,
    close_call,
    count_turn,
    grant_extension,
    release_call,
    watch_table,
)
from judging.forms import MinutesForm
from judging.models import Penalty
from judging.queries.floor import (
    board_rows,
    calls_to_answer,
    find_players,
    losses_given_in,
    open_calls,
    seconds_late,
    still_playing,
)
from judging.queries.penalties import rulings_of, scale_of, unfounded_upgrades
from tournaments.actions.results import is_being_played
from tournaments.models import Event, Player, Round
from tournaments.queries.consistency import unsettled_results
from tournaments.queries.stages import current_round
from tournaments.views.access import EventHttpRequest, event_page, seen
from tournaments.views.results import published_match
from web.errors import ActionRefusedError
from web.pages import POST, Audience, go_back, paged, searched
from web.text import whole_number

LATENESS_SHOWN_SECONDS = 20 * 60
BOARD_PAGE = 50
LATEST_SHOWN = 5


@event_page(Permission.JUDGE)
def floor(request: EventHttpRequest, event: Event) -> HttpResponse:
    round_, query = current_round(event), searched(request)
    if round_ and (number := whole_number(query)) and (match := round_.matches.filter(table=number).first()):
        return redirect("judging:table", event.slug, match.pk)
    found = find_players(event, query) if query else []
    if len(found) == 1:
        return redirect("judging:player", event.slug, found[0].pk)
    rulings = rulings_of(event)
    # Game losses and worse are reported to the head judge (IPG 1.1).
    losses = list(losses_given_in(round_)) if round_ and request.viewer.may(Permission.HEAD_JUDGE) else []
    context = {
        "round": round_,
        "query": query,
        "found": found,
        "calls": calls_to_answer(request.user, event),
        "appeals": rulings.filter(penalty__appeal=Penalty.Appeal.PENDING),
        "unsettled": unsettled_results(event),
        "upgrades": unfounded_upgrades(event),
        "latest": rulings.exclude(pk__in=[loss.pk for loss in losses]).reverse()[:LATEST_SHOWN],
        "losses": losses,
        **(_lateness(event, round_) if round_ and not event.is_over else {}),
    }
    return render(request, "judging/floor.html", context)


def _lateness(event: Event, round_: Round) -> dict[str, object]:
    seconds = seconds_late(round_)
    if seconds is None or seconds > LATENESS_SHOWN_SECONDS:
        return {}
    scale = scale_of(event)
    tardiness = scale.infraction(scale.tardiness)
    steps = [
        (step.seconds, (tardiness.circumstance(step.circumstance).sanction if step.circumstance else tardiness.base))
        for step in scale.lateness
    ]
    return {"seconds_late": seconds, "late_steps": steps}


@event_page(Permission.JUDGE)
def table(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    played = published_match(event, match)
    players = Player.objects.filter(entry__seats__match=played).select_related("entry")
    rulings = list(rulings_of(event).filter(penalty__player__in=players, is_rescinded=False))
    context = {
        "match": played,
        "is_current": is_being_played(played),
        "row": board_rows(played.round, [played])[0],
        "calls": open_calls(event).filter(match=played),
        "open_check": played.deck_checks.filter(finished_at=None).first(),
        "players": [
            (player, [ruling for ruling in rulings if ruling.penalty.player_id == player.pk])
            for player in players.order_by("entry__seats__position", "position")
        ],
    }
    return render(request, "judging/table.html", context)


@event_page(Permission.JUDGE)
def board(request: EventHttpRequest, event: Event) -> HttpResponse:
    round_ = current_round(event)
    context: dict[str, object] = {"round": round_}
    if round_:
        page = paged(request, still_playing(round_), BOARD_PAGE)
        timing = event.game.policy.timing(round_.stage.format)
        context |= {"page": page, "rows": board_rows(round_, list(page)), "end_of_time": timing.end_of_time}
    return render(request, "judging/board.html", context)


@event_page(Permission.JUDGE, POST)
def watch(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    watch_table(signed_in(request), published_match(event, match), watching="leave" not in request.POST)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.JUDGE, POST)
def turn(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    typed = request.POST.get("turn", "")
    number = whole_number(typed, digits=3)
    if number is None and typed != "-1":
        raise ActionRefusedError(_("Choose a turn."), "bad_turn")
    count_turn(signed_in(request), published_match(event, match), number)
    return go_back(request, event.get_absolute_url())


@event_page(Permission.JUDGE, POST)
def extend(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    played = published_match(event, match)
    if minutes := MinutesForm(request.POST).value():
        grant_extension(signed_in(request), played, minutes, "")
        messages.success(request, _("%(match)s: +%(minutes)s min.") % {"match": played, "minutes": minutes})
    return go_back(request, event.get_absolute_url())


@event_page(Audience.PLAYER, POST)
def call(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    call_judge(signed_in(request), published_match(event, match), request.POST.get("question", ""))
    return go_back(request, event.get_absolute_url())


@event_page(Audience.PLAYER, POST)
def cancel(request: EventHttpRequest, event: Event, call: int) -> HttpResponse:
    cancel_call(signed_in(request), get_object_or_404(event.calls.all(), pk=call))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.JUDGE, POST)
def attend(request: EventHttpRequest, event: Event, match: int) -> HttpResponse:
    """Open a call for a raised hand, so that the time that the judge spends is counted."""
    call_judge(signed_in(request), published_match(event, match))
    return redirect("judging:table", event.slug, match)


@event_page(Permission.JUDGE, POST)
def claim(request: EventHttpRequest, event: Event, call: int) -> HttpResponse:
    claimed = get_object_or_404(event.calls.all(), pk=call)
    claim_call(signed_in(request), claimed)
    return redirect("judging:table", event.slug, claimed.match_id)


@event_page(Permission.JUDGE, POST)
def release(request: EventHttpRequest, event: Event, call: int) -> HttpResponse:
    release_call(signed_in(request), get_object_or_404(event.calls.all(), pk=call))
    return redirect("judging:floor", event.slug)


@event_page(Permission.JUDGE, POST)
def close(request: EventHttpRequest, event: Event, call: int) -> HttpResponse:
    closed, minutes = get_object_or_404(event.calls.all(), pk=call), MinutesForm(request.POST).value()
    close_call(signed_in(request), closed, minutes, seen_minutes=seen(request, "minutes"))
    words = {"match": closed.match, "minutes": minutes}
    messages.success(request, _("%(match)s: +%(minutes)s min.") % words if minutes else _("Call closed"))
    return redirect("judging:floor", event.slug)
