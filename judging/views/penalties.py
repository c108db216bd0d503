"""From a player to a recorded penalty, and what the head judge does with it afterwards."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import FORM, POST, Audience, go_back, refusals_on, signed_in, submitted
from engine.penalties.scale import Infraction, Sanction, Scale
from judging.actions.calls import LONGEST_EXTENSION
from judging.actions.penalties import amend_penalty, appeal_penalty, issue_penalty, rescind_penalty, uphold_penalty
from judging.forms.penalties import AmendForm, IssueForm, RescindForm, played_value
from judging.models import Penalty
from judging.queries.floor import seconds_late
from judging.queries.penalties import Record, current_match, losses_on, match_in_round, recent_loss, rulings_of
from tournaments.models import Event, Match, Player
from tournaments.scores import ScoreKind
from tournaments.views.access import EventRequest, event_page


def _player_of(event: Event, player: int) -> Player:
    return get_object_or_404(event.players.select_related("entry"), pk=player)


def _late(match: Match | None) -> int:
    return (seconds_late(match.round) or 0) if match else 0


@event_page(Permission.JUDGE)
def player(request: EventRequest, event: Event, player: int) -> HttpResponse:
    offender = _player_of(event, player)
    past, match = Record(offender), current_match(offender)
    categories: dict[object, list[tuple[Infraction, str, object]]] = {}
    for infraction in past.scale.infractions:
        key = past.scale.late_step(_late(match)).circumstance if infraction.code == past.scale.tardiness else ""
        categories.setdefault(infraction.category.name, []).append(
            (infraction, key, past.propose(infraction.code, key))
        )
    context = {
        "player": offender,
        "match": match,
        "earlier": rulings_of(event).filter(penalty__player=offender),
        "categories": categories.items(),
    }
    return render(request, "judging/player.html", context)


@event_page(Permission.JUDGE, FORM)
def issue(request: EventRequest, event: Event, player: int) -> HttpResponse:
    offender = _player_of(event, player)
    past, match = Record(offender), current_match(offender)
    code, circumstance = request.GET.get("infraction", "")[:20], request.GET.get("circumstance", "")[:30]
    if not code:
        return redirect("judging:player", event.slug, offender.pk)
    infraction, proposal = past.scale.infraction(code), past.propose(code, circumstance)
    initial = {"offence": f"{code}/{circumstance}", **_usual_facts(past.scale, infraction, proposal.sanction, match)}
    form = IssueForm(submitted(request), match, initial={**initial, "seen": offender.penalties.count()})
    if form.is_valid():
        with refusals_on(form):
            data = form.cleaned_data
            other = event.penalties.filter(number=data["together_with"]).first() if data["together_with"] else None
            decision = replace(form.decision(), extension_minutes=data["minutes"] or 0)
            penalty = issue_penalty(signed_in(request), offender, decision, together_with=other, seen=data["seen"])
            messages.success(request, _describe(penalty))
            if match:
                return redirect("judging:table", event.slug, match.pk)
            return redirect("judging:player", event.slug, offender.pk)
    context = {
        "player": offender,
        "match": match,
        "form": form,
        "infraction": infraction,
        "circumstance": circumstance,
        "proposal": proposal,
        "chosen": form["sanction"].value() or proposal.sanction,
        "sanctions": list(Sanction),
        "recent_loss": recent_loss(match) if match else None,
        "earlier": rulings_of(event).filter(penalty__player=offender),
    }
    return render(request, "judging/issue.html", context)


def _usual_facts(scale: Scale, infraction: Infraction, sanction: Sanction, match: Match | None) -> dict[str, object]:
    last = losses_on(match).filter(penalty__match=match).last() if match else None
    facts: dict[str, object] = {
        "in_game": bool(match) and infraction.code not in (scale.tardiness, scale.decklist_problem),
        "played": played_value(last.played) if last else "",
    }
    if infraction.code == scale.tardiness and match and sanction.weight < Sanction.MATCH_LOSS.weight:
        # The extension equals the delay (IPG 3.1), and two late players do not earn it twice.
        owed = -((match.extension.seconds - _late(match)) // 60)
        facts["minutes"] = min(max(0, owed), LONGEST_EXTENSION) or None
    return facts


def _describe(penalty: Penalty) -> str:
    ruling = penalty.ruling
    words = {"name": penalty.player, "ruling": ruling, "round": penalty.falls_in}
    if ruling.is_loss and ruling.sanction != Sanction.DISQUALIFICATION and penalty.falls_in != penalty.round_number:
        return _("%(name)s: %(ruling)s. It counts in round %(round)s.") % words
    return _("%(name)s: %(ruling)s.") % words


@event_page(Permission.JUDGE)
def penalty(request: EventRequest, event: Event, number: int) -> HttpResponse:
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
    return AmendForm(data, penalty.match, Record(penalty.player, before=penalty), initial=initial, auto_id="amend_%s")


def _show(request: EventRequest, penalty: Penalty, amending: AmendForm | None = None) -> HttpResponse:
    ruling = penalty.ruling
    context: dict[str, object] = {"penalty": penalty, "ruling": ruling, "versions": penalty.rulings.reverse()}
    if request.viewer.may(Permission.HEAD_JUDGE):
        context["amend_form"] = amending or _amend_form(penalty)
        context["rescind_form"] = RescindForm(initial={"seen_version": ruling.version})
    return render(request, "judging/penalty.html", context)


@event_page(Permission.HEAD_JUDGE, POST)
def amend(request: EventRequest, event: Event, number: int) -> HttpResponse:
    amended = get_object_or_404(event.penalties.all(), number=number)
    form = _amend_form(amended, request.POST)
    if form.is_valid():
        with refusals_on(form):
            amend_penalty(signed_in(request), amended, form.decision(), seen_version=form.cleaned_data["seen_version"])
            return _changed(request, amended, _describe(amended))
    amended.refresh_from_db()
    return _show(request, amended, form)


@event_page(Permission.HEAD_JUDGE, POST)
def rescind(request: EventRequest, event: Event, number: int) -> HttpResponse:
    rescinded, form = get_object_or_404(event.penalties.all(), number=number), RescindForm(request.POST)
    data = form.cleaned_data if form.is_valid() else {}
    rescind_penalty(signed_in(request), rescinded, data.get("reason", ""), seen_version=data.get("seen_version"))
    return _changed(request, rescinded, _("Penalty rescinded"))


def _changed(request: EventRequest, penalty: Penalty, message: str) -> HttpResponse:
    messages.success(request, message)
    match = match_in_round(penalty.player, penalty.falls_in)
    if match and not losses_on(match).exists() and match.results.filter(kind=ScoreKind.PENALTY).exists():
        result = match.result
        if result is None or result.kind == ScoreKind.PENALTY:
            messages.warning(request, _("%(match)s needs its true result.") % {"match": match})
    return redirect("judging:penalty", penalty.event.slug, penalty.number)


@event_page(Permission.HEAD_JUDGE, POST)
def uphold(request: EventRequest, event: Event, number: int) -> HttpResponse:
    uphold_penalty(signed_in(request), get_object_or_404(event.penalties.all(), number=number))
    messages.success(request, _("Penalty upheld"))
    return redirect("judging:floor", event.slug)


@event_page(Audience.SIGNED_IN, POST)
def appeal(request: EventRequest, event: Event, number: int) -> HttpResponse:
    own = event.penalties.filter(player__user=signed_in(request))
    appealed = get_object_or_404(event.penalties.all() if request.viewer.may(Permission.JUDGE) else own, number=number)
    appeal_penalty(signed_in(request), appealed, request.POST.get("grounds", ""))
    messages.success(request, _("The head judge has been told of the appeal."))
    return go_back(request, event.get_absolute_url())
