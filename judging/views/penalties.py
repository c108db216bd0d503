"""Recorded penalties, their appeals, the head judge's report, and an organisation's own scale."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.formats import get_format
from django.utils.translation import gettext as _

from accounts.models import Organisation
from accounts.permissions import Permission, permissions_of
from accounts.views.access import organisation_page, signed_in
from engine.games import Game, event_games
from engine.penalties.policy import Infraction
from judging.actions.penalties import (
    amend_penalty,
    appeal_penalty,
    rescind_penalty,
    reset_house_rule,
    save_house_rule,
    uphold_penalty,
)
from judging.forms import AmendForm, HouseRuleForm, RescindForm, played_value
from judging.models import Penalty
from judging.queries.floor import report_of, report_rows
from judging.queries.penalties import Record, match_in_round, rulings_of, scale_for, unfounded_upgrades
from judging.views.issuing import describe
from tournaments.actions.results import is_being_played
from tournaments.exports import write_csv, write_xlsx
from tournaments.models import Event
from tournaments.queries.consistency import unsettled_results
from tournaments.views.access import EventHttpRequest, event_page
from tournaments.views.files import XLSX
from web.pages import FORM, POST, Audience, go_back, paged, refusals_on, submitted


@event_page(Permission.JUDGE)
def penalty(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    return _show(request, get_object_or_404(event.penalties.all(), number=number))


def _amend_form(penalty: Penalty, data: object = None) -> AmendForm:
    ruling = penalty.ruling
    initial = {
        "offence": f"{ruling.code}/{ruling.circumstance}",
        "sanction": ruling.sanction if ruling.deviates else "",
        "played": played_value(ruling.played),
        "in_game": ruling.in_game,
        "rule": ruling.rule,
        "notes": ruling.notes,
        "seen_version": ruling.version,
    }
    return AmendForm(data, penalty.match, Record(penalty.offender, before=penalty), initial=initial, auto_id="amend_%s")


def _show(
    request: EventHttpRequest,
    penalty: Penalty,
    amending: AmendForm | None = None,
    rescinding: RescindForm | None = None,
) -> HttpResponse:
    """A form that was refused keeps what was typed, and now stands for the version that the page shows."""
    ruling = penalty.ruling
    if refused := amending or rescinding:
        refused.data = {**dict(refused.data.items()), "seen_version": ruling.version}
    context: dict[str, object] = {"penalty": penalty, "ruling": ruling, "versions": penalty.rulings.reverse()}
    event, entries = penalty.event, set(penalty.entries)
    context["unsettled"] = [problem for problem in unsettled_results(event) if entries.intersection(problem.entries)]
    context["upgrades"] = [each for each in unfounded_upgrades(event) if each.penalty.player_id == penalty.player_id]
    if request.viewer.may(Permission.HEAD_JUDGE):
        context["amend_form"] = amending or _amend_form(penalty)
        context["rescind_form"] = rescinding or RescindForm(initial={"seen_version": ruling.version})
    return render(request, "judging/penalty.html", context)


@event_page(Permission.HEAD_JUDGE, POST)
def amend(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    amended = get_object_or_404(event.penalties.all(), number=number)
    form = _amend_form(amended, request.POST)
    if form.is_valid():
        with refusals_on(form):
            amend_penalty(signed_in(request), amended, form.decision(), seen_version=form.cleaned_data["seen_version"])
            return _changed(request, amended, describe(amended))
    amended.refresh_from_db()
    return _show(request, amended, form)


@event_page(Permission.HEAD_JUDGE, POST)
def rescind(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    rescinded, form = get_object_or_404(event.penalties.all(), number=number), RescindForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            rescind_penalty(signed_in(request), rescinded, **form.cleaned_data)
            return _changed(request, rescinded, _("Penalty rescinded"))
    rescinded.refresh_from_db()
    return _show(request, rescinded, rescinding=form)


def _changed(request: EventHttpRequest, penalty: Penalty, message: str) -> HttpResponse:
    messages.success(request, message)
    match = match_in_round(penalty.offender, penalty.falls_in)
    if match and is_being_played(match) and not match.result and match.results.exists():
        messages.warning(request, _("%(match)s needs its true result.") % {"match": match})
    return redirect("judging:penalty", penalty.event.slug, penalty.number)


@event_page(Permission.HEAD_JUDGE, POST)
def uphold(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    uphold_penalty(signed_in(request), get_object_or_404(event.penalties.all(), number=number))
    messages.success(request, _("Penalty upheld"))
    return redirect("judging:floor", event.slug)


@event_page(Audience.SIGNED_IN, POST)
def appeal(request: EventHttpRequest, event: Event, number: int) -> HttpResponse:
    own = event.penalties.filter(player__user=signed_in(request))
    appealed = get_object_or_404(event.penalties.all() if request.viewer.may(Permission.JUDGE) else own, number=number)
    appeal_penalty(signed_in(request), appealed, request.POST.get("grounds", ""))
    messages.success(request, _("The head judge has been told of the appeal."))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.JUDGE)
def penalties(request: EventHttpRequest, event: Event) -> HttpResponse:
    return render(request, "judging/penalties.html", {"page": paged(request, rulings_of(event).reverse(), 50)})


@event_page(Permission.HEAD_JUDGE)
def report(request: EventHttpRequest, event: Event) -> HttpResponse:
    rulings = rulings_of(event)
    serious = [ruling for ruling in rulings if ruling.is_loss or ruling.deviates or ruling.penalty.appeal]
    return render(request, "judging/report.html", {"report": report_of(event), "serious": serious})


@event_page(Permission.HEAD_JUDGE)
def export(request: EventHttpRequest, event: Event) -> HttpResponse:
    rows = report_rows(event)
    if request.GET.get("as") == "xlsx":
        extension, kind, content = "xlsx", XLSX, write_xlsx(rows, _("Penalties"))
    else:
        content = write_csv(rows, decimal_comma=get_format("DECIMAL_SEPARATOR") == ",")
        extension, kind = "csv", "text/csv; charset=utf-8"
    disposition = f'attachment; filename="{event.slug}-penalties.{extension}"'
    return HttpResponse(content, kind, headers={"Content-Disposition": disposition, "Cache-Control": "no-store"})


def _house_games() -> dict[str, Game]:
    return {key: game for key, game in event_games().items() if game.penalties.is_house}


@organisation_page(Permission.HEAD_JUDGE, FORM)
def house_scale(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    games = _house_games()
    game = games.get(request.GET.get("game", next(iter(games))))
    if game is None:
        raise Http404
    scale, code = scale_for(organisation, game), request.GET.get("code", "")[:20]
    address = f"{request.path}?game={game.key}"
    initial = _initial(scale.infraction(code)) if code else {}
    if "reset" in request.POST:
        reset_house_rule(signed_in(request), organisation, game, code)
        return redirect(address)
    form = HouseRuleForm(submitted(request), initial=initial)
    if form.is_valid():
        with refusals_on(form):
            save_house_rule(signed_in(request), organisation, game, form.house_rule(code))
            messages.success(request, _("The house scale is saved."))
            return redirect(address)
    context = {
        "organisation": organisation,
        "can": dict.fromkeys(permissions_of(request.user, organisation), True),
        "games": games.values(),
        "game": game,
        "scale": scale,
        "code": code,
        "edited": set(organisation.house_infractions.filter(game_key=game.key).values_list("code", flat=True)),
        "form": form,
    }
    return render(request, "judging/house_scale.html", context)


def _initial(infraction: Infraction) -> dict[str, object]:
    ladder = infraction.category.ladder
    return {
        "name_en": infraction.name.en,
        "name_fr": infraction.name.fr,
        "category": infraction.category.key,
        "base": infraction.base.value,
        "upgrade_at": ladder.same_infraction,
        "resets_daily": ladder.resets_daily,
    }
