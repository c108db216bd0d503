"""A game's cards: looking them up, importing them, and adding some by hand."""

from typing import Any

from django.core.files.base import ContentFile
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.bodies import MEGABYTE
from accounts.api.calls import Call, GameCall, OrganisationCall
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Count, Input, Output, Search, Source, Wording
from accounts.models import Organisation
from accounts.permissions import Permission
from accounts.views.access import Audience
from decklists.actions import catalogue, jobs
from decklists.editions import current_edition
from decklists.models import AddedCard, Catalogue
from decklists.queries.catalogue import cards_added_by, catalogue_of
from engine.games import get_game

site = Endpoints("Cards")
games = Endpoints("Cards", GameCall)
houses = Endpoints("Cards", OrganisationCall)
ADMINISTRATOR = Audience.ADMINISTRATOR


class CardNames(Output):
    names = serializers.ListField(child=serializers.CharField())


class CatalogueState(Output):
    cards = serializers.IntegerField()
    refreshes_daily = serializers.BooleanField()
    job = serializers.ChoiceField(Catalogue.Job.values)
    job_percent = serializers.IntegerField()
    job_error = Wording(allow_null=True)


class CardImport(Input):
    name = serializers.CharField(max_length=100, default="cards", help_text="The file's name.")
    replace = serializers.BooleanField(default=False, help_text="Forget the cards that the file leaves out.")


class CardSheet(Source):
    game = serializers.SlugField(max_length=30)


class AddedCardSerializer(Output):
    id = serializers.IntegerField()
    game = serializers.CharField(source="game_key")
    name = serializers.CharField(source="card.name")


def _add(call: Call, organisation: Organisation | None) -> dict[str, int]:
    game = get_game(call.data["game"])
    return {"count": catalogue.add_cards(call.actor, game, game.cards.read_sheet(call.data["source"]), organisation)}


@games.get("cards/", Audience.PUBLIC, CardNames, query=Search)
def complete_card_name(call: GameCall) -> dict[str, list[str]]:
    return {"names": catalogue_of(call.game).complete(call.query["q"])}


@games.get("catalogue/", ADMINISTRATOR, CatalogueState)
def get_catalogue(call: GameCall) -> dict[str, Any]:
    state, edition = Catalogue.objects.filter(game_key=call.game.key).first() or Catalogue(), current_edition(call.game)
    return vars(state) | {"cards": edition.size if edition else 0}


@games.post("catalogue/download/", ADMINISTRATOR, CatalogueState)
def download_cards(call: GameCall) -> dict[str, Any]:
    """From the public source, in the background, and every day from then on."""
    jobs.ask_download(call.actor, call.game)
    return get_catalogue(call)


@games.post("catalogue/import/", ADMINISTRATOR, CatalogueState, query=CardImport, upload=64 * MEGABYTE)
def import_cards(call: GameCall) -> dict[str, Any]:
    """In the background. Compress a large file."""
    file = ContentFile(call.content, call.query["name"].replace("/", "_"))
    jobs.ask_import(call.actor, call.game, [file], replace=call.query["replace"])
    return get_catalogue(call)


@games.post("catalogue/stop-refreshing/", ADMINISTRATOR, CatalogueState)
def stop_refreshing_cards(call: GameCall) -> dict[str, Any]:
    jobs.stop_refreshing(call.actor, call.game)
    return get_catalogue(call)


@site.get("added-cards/", ADMINISTRATOR, AddedCardSerializer, paged=True)
def list_site_cards(call: Call) -> QuerySet[AddedCard]:
    return cards_added_by(None)


@site.post("added-cards/", ADMINISTRATOR, Count, body=CardSheet, creates=True)
def add_site_cards(call: Call) -> dict[str, int]:
    """From a table whose first row names the columns."""
    return _add(call, None)


@site.delete("added-cards/<int:card>/", ADMINISTRATOR)
def remove_site_card(call: Call, card: int) -> None:
    catalogue.remove_added_card(call.actor, get_object_or_404(cards_added_by(None), pk=card))


@houses.get("added-cards/", Permission.CREATE_EVENTS, AddedCardSerializer, paged=True)
def list_own_cards(call: OrganisationCall) -> QuerySet[AddedCard]:
    return cards_added_by(call.organisation)


@houses.post("added-cards/", Permission.CREATE_EVENTS, Count, body=CardSheet, creates=True)
def add_own_cards(call: OrganisationCall) -> dict[str, int]:
    """Known to this organisation's events only."""
    return _add(call, call.organisation)


@houses.delete("added-cards/<int:card>/", Permission.CREATE_EVENTS)
def remove_own_card(call: OrganisationCall, card: int) -> None:
    catalogue.remove_added_card(call.actor, get_object_or_404(cards_added_by(call.organisation), pk=card))
