from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.models import Organisation
from accounts.permissions import Permission
from accounts.views.access import organisation_page, signed_in
from accounts.views.organisations import render_organisation
from engine.imported import ImportedStandings
from tournaments.actions.imported import correct_standings, import_standings
from tournaments.forms.imported import ImportedEventForm, StandingsForm, rows_to_ask
from tournaments.models import Event
from tournaments.queries.imported import PreviewRow, placings_version, preview_rows, same_standings, standings_as_text
from tournaments.views.access import EventHttpRequest, event_page
from web.pages import FORM, refusals_on, submitted


@organisation_page(Permission.CREATE_EVENTS, FORM)
def add(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    form = StandingsForm(submitted(request), request.FILES or None)
    if form.is_valid():
        with refusals_on(form):
            return _preview_new(request, organisation, form, *form.read())
    return render_organisation(request, organisation, "tournaments/imported/add.html", {"form": form})


def _preview_new(
    request: HttpRequest, organisation: Organisation, form: StandingsForm, standings: ImportedStandings, copy: str
) -> HttpResponse:
    rows, twin = preview_rows(organisation, standings.rows), same_standings(organisation, standings)
    data = request.POST if form.cleaned_data["previewed"] else None
    details = ImportedEventForm(data, organisation, standings.title, request.GET.get("league", ""), has_twin=bool(twin))
    if details.is_valid():
        with refusals_on(details):
            actor, chosen = signed_in(request), form.chosen(rows)
            event = import_standings(actor, organisation, standings, chosen, **details.event_details())
            messages.success(request, _("The event was added."))
            return redirect("tournaments:standings", event.slug)
    context = _preview(form, standings, rows, copy) | {"form": details, "twin": twin}
    return render_organisation(request, organisation, "tournaments/imported/add.html", context)


@event_page(Permission.MANAGE_EVENT, FORM)
def correct(request: EventHttpRequest, event: Event) -> HttpResponse:
    initial = {"text": standings_as_text(event), "seen_version": placings_version(event)}
    form = StandingsForm(submitted(request), request.FILES or None, initial=initial)
    context: dict[str, object] = {"form": form}
    if form.is_valid():
        with refusals_on(form):
            standings, copy = form.read()
            rows = preview_rows(event.organisation, standings.rows, event)
            context |= _preview(form, standings, rows, copy)
            if form.cleaned_data["previewed"]:
                seen = form.cleaned_data["seen_version"]
                correct_standings(signed_in(request), event, standings, form.chosen(rows), seen_version=seen)
                messages.success(request, _("Saved."))
                return redirect("tournaments:standings", event.slug)
    return render(request, "tournaments/imported/correct.html", context)


def _preview(form: StandingsForm, standings: ImportedStandings, rows: list[PreviewRow], copy: str) -> dict[str, object]:
    """Each row comes with whether it is asked about and the profile selected, which a refused form keeps."""
    asked, chosen = rows_to_ask(rows), form.chosen(rows)
    shown = [(row, row.index in asked, chosen.get(row.index, row.profile and row.profile.pk)) for row in rows]
    doubtful = sum(bool(row.candidates and not row.profile) for row in rows)
    return {"rows": shown, "notes": standings.notes[:50], "copy": copy, "doubtful": doubtful}
