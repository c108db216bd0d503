"""The event's deck checks, and the page on which a judge carries one out."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from decklists.queries.lists import editable_text
from decklists.queries.visibility import refuse_if_competing
from engine.penalties.deck_check import sort_for_counting
from judging.actions.deck_checks import cancel_check, finish_check, start_check, start_random_check, tick_lines
from judging.actions.floor import LONGEST_EXTENSION
from judging.forms import DifferencesForm, FindingForm
from judging.models import DeckCheck
from judging.queries.deck_checks import (
    checked_list,
    coverage_of,
    decks_in_doubt,
    judge_differences,
    minutes_on_top,
    minutes_owed,
    taken_together,
)
from judging.queries.penalties import Record, current_match, may_deviate, rulings_against
from judging.views.issuing import describe
from tournaments.actions.results import is_being_played
from tournaments.models import Event, Match
from tournaments.queries.consistency import refuse_if_round_changed
from tournaments.queries.stages import current_round
from tournaments.views.access import EventHttpRequest, event_page, seen
from web.errors import ActionRefusedError
from web.pages import FORM, POST, paged, posted_number, refusals_on, submitted
from web.text import whole_number


def _check_of(event: Event, check: int) -> DeckCheck:
    return get_object_or_404(event.deck_checks.select_related("player__entry", "match__round__stage"), pk=check)


@event_page(Permission.JUDGE)
def deck_checks(request: EventHttpRequest, event: Event) -> HttpResponse:
    checks = event.deck_checks.select_related("player__entry", "match__round", "judge", "penalty").reverse()
    round_ = current_round(event)
    context = {
        "coverage": coverage_of(event),
        "page": paged(request, checks, 50),
        "round": round_,
        "in_doubt": decks_in_doubt(round_) if round_ else (),
    }
    return render(request, "judging/deck_checks.html", context)


@event_page(Permission.JUDGE, POST)
def start(request: EventHttpRequest, event: Event) -> HttpResponse:
    refuse_if_competing(request.viewer)
    refuse_if_round_changed(event, seen(request, "round"))
    if "match" in request.POST:
        shown = Match.objects.filter(round__event=event, pk=posted_number(request, "match")).first()
        if shown is None:
            raise ActionRefusedError(_("Not saved: this table’s players changed meanwhile."), "stale")
        checks = start_check(signed_in(request), shown)
    elif "table" in request.POST:
        typed, round_ = request.POST["table"].strip()[:20], current_round(event)
        table = whole_number(typed)
        match = round_.matches.filter(table=table).first() if round_ and table else None
        if match is None:
            raise ActionRefusedError(_("This round has no table %(table)s.") % {"table": typed}, "no_table")
        checks = start_check(signed_in(request), match)
    else:
        checks = start_random_check(signed_in(request), event)
    return redirect("judging:deck_check", event.slug, checks[0].pk)


@event_page(Permission.JUDGE, FORM)
def deck_check(request: EventHttpRequest, event: Event, check: int) -> HttpResponse:
    checked = _check_of(event, check)
    refuse_if_competing(request.viewer)
    decklist = checked_list(checked)
    match = current_match(checked.player)
    is_playing = match is not None and match.pk == checked.match_id and is_being_played(match)
    initial = {
        "corrected_list": editable_text(decklist) if decklist else "",
        "minutes": min(minutes_owed(checked), LONGEST_EXTENSION),
    }
    form = FindingForm(submitted(request), match if is_playing else None, Record(checked.player), initial=initial)
    if not form.is_bound:
        form.fields["minutes"].widget.attrs["data-owed"] = str(minutes_on_top(checked))
    if form.is_valid():
        with refusals_on(form):
            return _finish(request, checked, form)
    form.forget_other_match(match)
    differences, problems = DifferencesForm(request.GET if "game" in request.GET else None), None
    if decklist and differences.is_valid():
        with refusals_on(differences):
            problems = judge_differences(checked, decklist, **differences.cleaned_data)
    context = {
        "check": checked,
        "match": match,
        "is_playing": is_playing,
        "together": taken_together(checked).select_related("player"),
        "decklist": decklist,
        "piles": sort_for_counting(decklist.deck, event.game.decks) if decklist else [],
        "earlier": rulings_against(checked.player),
        "differences": differences,
        "problems": problems,
        "form": form,
        "may_deviate": may_deviate(signed_in(request), event),
    }
    return render(request, "judging/deck_check.html", context)


def _finish(request: EventHttpRequest, check: DeckCheck, form: FindingForm) -> HttpResponse:
    data = form.cleaned_data
    finish_check(
        signed_in(request),
        check,
        form.decision() if data["offence"] else None,
        corrected_list=form.correction(),
        extension_minutes=data["minutes"] or 0,
        notes=data["notes"],
        seen_match=data["match"],
        seen_list=data["seen_list"],
    )
    words = {"name": check.player, "ruling": check.get_finding_display()}
    messages.success(request, describe(check.penalty) if check.penalty else _("%(name)s: %(ruling)s.") % words)
    if form.correction() and (decklist := checked_list(check)) and decklist.status == decklist.Status.ILLEGAL:
        messages.warning(request, _("The corrected list of %(name)s is still not legal.") % {"name": check.player})
    if following := taken_together(check).filter(finished_at=None).first():
        return redirect("judging:deck_check", check.event.slug, following.pk)
    return redirect("judging:deck_checks", check.event.slug)


@event_page(Permission.JUDGE, POST)
def tick(request: EventHttpRequest, event: Event, check: int) -> HttpResponse:
    tick_lines(signed_in(request), _check_of(event, check), request.POST.getlist("ticked"))
    return HttpResponse(status=204)


@event_page(Permission.JUDGE, POST)
def cancel(request: EventHttpRequest, event: Event, check: int) -> HttpResponse:
    cancel_check(signed_in(request), _check_of(event, check))
    return redirect("judging:deck_checks", event.slug)
