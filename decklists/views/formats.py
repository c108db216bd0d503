"""A format's rules: to read for everyone, to edit for those who keep it."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import Organisation
from accounts.permissions import Permission, may
from accounts.views.access import organisation_page, signed_in
from decklists.actions.formats import add_rulings, delete_house_format, remove_ruling, use_house_format
from decklists.forms.formats import HouseChoiceForm, RulingForm, SizesForm
from decklists.models import FormatRuling, HouseFormat
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import rules_of
from decklists.views.lists import game_or_404
from engine.decks.formats import Kind
from engine.games import Game
from tournaments.models import Event
from tournaments.views.access import EventHttpRequest, event_page, locks_event
from web.pages import FORM, POST, Audience, page, refusals_on, submitted


@page(Audience.PUBLIC)
def official(request: HttpRequest, game: str, format_key: str) -> HttpResponse:
    may_edit = getattr(request.user, "is_administrator", False)
    return _show(request, _game_with(game, format_key), format_key, None, {"may_edit": may_edit})


@page(Audience.ADMINISTRATOR, FORM)
def edit_official(request: HttpRequest, game: str, format_key: str) -> HttpResponse:
    return _edit(request, _game_with(game, format_key), format_key, None)


@organisation_page(Audience.PUBLIC)
def house(request: HttpRequest, organisation: Organisation, house: int) -> HttpResponse:
    found = get_object_or_404(organisation.house_formats.all(), pk=house)
    may_edit = may(request.user, Permission.CREATE_EVENTS, organisation)
    return _show(request, found.game, found.format_key, found, {"may_edit": may_edit})


@organisation_page(Permission.CREATE_EVENTS, FORM)
def edit_house(request: HttpRequest, organisation: Organisation, house: int) -> HttpResponse:
    found = get_object_or_404(organisation.house_formats.all(), pk=house)
    return _edit(request, found.game, found.format_key, found)


@organisation_page(Permission.CREATE_EVENTS, POST)
def delete_house(request: HttpRequest, organisation: Organisation, house: int) -> HttpResponse:
    delete_house_format(signed_in(request), get_object_or_404(organisation.house_formats.all(), pk=house))
    return redirect("decklists:house_rules", organisation.slug)


@event_page(Permission.MANAGE_EVENT, FORM)
@locks_event
def choose(request: EventHttpRequest, event: Event) -> HttpResponse:
    if not event.game.has_cards:
        raise Http404
    form = HouseChoiceForm(submitted(request), event)
    if form.is_valid():
        for key in form.cleaned_data.keys() & request.POST.keys():
            use_house_format(signed_in(request), event, key, form.cleaned_data[key])
        messages.success(request, _("The format is saved, and lists are now judged by it."))
        return redirect(request.path)
    return render(request, "decklists/event_formats.html", {"form": form})


def _game_with(game_key: str, format_key: str) -> Game:
    game = game_or_404(game_key)
    if format_key not in game.decks.formats:
        raise Http404
    return game


def _day(request: HttpRequest) -> date:
    try:
        return date.fromisoformat(request.GET.get("day", ""))
    except ValueError:
        return timezone.localdate()


def _show(
    request: HttpRequest, game: Game, format_key: str, house: HouseFormat | None, context: dict[str, Any]
) -> HttpResponse:
    rules = rules_of(game, format_key, house).at(_day(request))
    bans = game.decks.bans(rules, catalogue_of(game, house.organisation_id if house else None).banned_in)
    shown = {
        "game": game,
        "format": game.format(format_key),
        "house": house,
        "rules": rules,
        "values": [(label, rules.values[key]) for key, label in game.decks.settings.items() if key in rules.values],
        "rulings": sorted(bans, key=lambda each: (list(Kind).index(each.kind), each.subject)),
        "coming": [each for each in rules.format.rulings if each.since and each.since > rules.day],
        "sets": sorted(rules.sets or ()),
    }
    return render(request, "decklists/format.html", shown | context)


def _edit(request: HttpRequest, game: Game, format_key: str, house: HouseFormat | None) -> HttpResponse:
    actor, posted = signed_in(request), request.POST.get("form")
    own = FormatRuling.objects.filter(game_key=game.key, format_key=format_key, house=house)
    if removed := next((row for row in own if str(row.pk) == request.POST.get("remove")), None):
        remove_ruling(actor, removed)
        return redirect(request.get_full_path())
    rules = rules_of(game, format_key, house).at(_day(request))
    ruling_form = RulingForm(request.POST if posted == "ruling" else None)
    sizes_form = SizesForm(request.POST if posted == "sizes" else None, game, rules, None if house else rules.day)
    for form in (ruling_form, sizes_form):
        if form.is_valid():
            with refusals_on(form):
                unknown = add_rulings(actor, game, format_key, form.rulings(), house)
                messages.success(request, _("Saved. The lists of coming events are being checked again."))
                if unknown:
                    words = _("Not in the catalogue, so check the spelling: %(cards)s")
                    messages.warning(request, words % {"cards": ", ".join(unknown[:10])})
                return redirect(request.get_full_path())
    return _show(request, game, format_key, house, {"own": own, "ruling_form": ruling_form, "sizes_form": sizes_form})
