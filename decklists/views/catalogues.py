"""The administrator's catalogues, and an organisation's own formats and cards."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from accounts.models import Organisation
from accounts.permissions import Permission
from accounts.views.access import organisation_page, signed_in
from accounts.views.organisations import render_organisation
from decklists.actions.catalogues import add_cards, ask_download, ask_import, remove_added_card, stop_refreshing
from decklists.actions.formats import create_house_format
from decklists.forms.formats import HouseFormatForm, SheetForm
from decklists.models import Catalogue, Edition
from decklists.queries.catalogues import cards_added_by
from decklists.views.lists import game_or_404
from engine.games import all_games, get_game
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, page, paged, refusals_on


@page(Audience.ADMINISTRATOR, FORM)
def catalogues(request: HttpRequest) -> HttpResponse:
    form = _sheet_form(request)
    if _add_cards(request, form, None):
        return redirect(request.path)
    states = {row.game_key: row for row in Catalogue.objects.all()}
    editions = {row.game_key: row for row in Edition.objects.filter(is_current=True).defer("names")}
    context = {
        "games": [(game, states.get(key), editions.get(key)) for key, game in all_games().items()],
        "sheet_form": form,
        "page": paged(request, cards_added_by(None)),
    }
    return render(request, "decklists/catalogues.html", context)


@page(Audience.ADMINISTRATOR, POST)
def download(request: HttpRequest, game: str) -> HttpResponse:
    ask_download(signed_in(request), game_or_404(game))
    return redirect("decklists:catalogues")


@page(Audience.ADMINISTRATOR, POST)
def upload(request: HttpRequest, game: str) -> HttpResponse:
    files = request.FILES.getlist("files")
    if not files:
        raise ActionRefusedError(_("Choose a file first."), "no_file")
    ask_import(signed_in(request), game_or_404(game), files, replace="replace" in request.POST)
    return redirect("decklists:catalogues")


@page(Audience.ADMINISTRATOR, POST)
def stop(request: HttpRequest, game: str) -> HttpResponse:
    stop_refreshing(signed_in(request), game_or_404(game))
    return redirect("decklists:catalogues")


@page(Audience.ADMINISTRATOR, POST)
def remove_card(request: HttpRequest, card: int) -> HttpResponse:
    remove_added_card(signed_in(request), get_object_or_404(cards_added_by(None), pk=card))
    return redirect("decklists:catalogues")


@organisation_page(Permission.CREATE_EVENTS, FORM)
def house_rules(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    sheet_form = _sheet_form(request)
    if _add_cards(request, sheet_form, organisation):
        return redirect(request.path)
    form = HouseFormatForm(request.POST if request.POST.get("form") == "house" else None)
    if form.is_valid():
        with refusals_on(form):
            game_key, format_key = form.cleaned_data["format"].split(":")
            name = form.cleaned_data["name"]
            house = create_house_format(signed_in(request), organisation, get_game(game_key), format_key, name)
            return redirect("decklists:edit_house", organisation.slug, house.pk)
    context = {"form": form, "sheet_form": sheet_form, "page": paged(request, cards_added_by(organisation))}
    return render_organisation(request, organisation, "decklists/house_rules.html", context)


@organisation_page(Permission.CREATE_EVENTS, POST)
def remove_own_card(request: HttpRequest, organisation: Organisation, card: int) -> HttpResponse:
    remove_added_card(signed_in(request), get_object_or_404(cards_added_by(organisation), pk=card))
    return redirect("decklists:house_rules", organisation.slug)


def _sheet_form(request: HttpRequest) -> SheetForm:
    return SheetForm(request.POST, request.FILES) if request.POST.get("form") == "sheet" else SheetForm()


def _add_cards(request: HttpRequest, form: SheetForm, organisation: Organisation | None) -> bool:
    if form.is_valid():
        with refusals_on(form):
            count = add_cards(signed_in(request), *form.read(), organisation)
            messages.success(
                request, ngettext("%(count)s card added.", "%(count)s cards added.", count) % {"count": count}
            )
            return True
    return False
