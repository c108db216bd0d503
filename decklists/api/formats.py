"""A format's bans, sets and sizes: the site's, and an organisation's house formats."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework import serializers

from accounts.api.requests import ApiRequest, GameRequest, OrganisationRequest
from accounts.permissions import Permission
from decklists.actions import formats
from decklists.api.serializers import VerdictSerializer
from decklists.forms.formats import field_for_setting
from decklists.models import FormatRuling, HouseFormat
from decklists.queries.catalogues import catalogue_of
from decklists.queries.formats import house_format_of, rules_in_force, rules_of
from engine.decks.formats import FormatRules, Kind, RulesInForce, Ruling, Value
from engine.decks.verdict import Verdict, judge
from engine.games import Game, get_game
from tournaments.api.requests import EventRequest
from tournaments.locking import event_locked
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import Input, IntegerField, ModelOutput, Output, SeenVersionField, Source, VersionField
from web.pages import Audience

games = Endpoints("Formats", GameRequest)
houses = Endpoints("Formats", OrganisationRequest)
events = Endpoints("Formats", EventRequest)
FORMAT = "formats/<slug:format_key>/"
HOUSE = "formats/<int:house>/"
KEEPER = Permission.CREATE_EVENTS


class OnDay(Input):
    day = serializers.DateField(default=timezone.localdate, help_text="Today by default.")


class ListToCheck(Source, OnDay):
    pass


class CardRuling(Input):
    kind = serializers.ChoiceField([kind.value for kind in Kind])
    subject = serializers.CharField(max_length=200, help_text="A card, a set's code, or a setting's key.")
    since = serializers.DateField(default=None, allow_null=True)
    until = serializers.DateField(default=None, allow_null=True)
    value = serializers.JSONField(
        default=None, allow_null=True, help_text="Copies if restricted, the other card of a pair, or a setting's value."
    )


class StoredRuling(CardRuling):
    id = serializers.IntegerField()


class NewRulings(Input):
    rulings = CardRuling(many=True, min_length=1, max_length=formats.MAX_RULINGS)  # type: ignore[call-arg]


class UnknownCards(Output):
    unknown = serializers.ListField(child=serializers.CharField(), help_text="Not in the catalogue; kept as typed.")


class FormatInForce(Output):
    day = serializers.DateField()
    settings = serializers.DictField()
    sets = serializers.ListField(child=serializers.CharField(), allow_null=True, help_text="Null allows them all.")
    rulings = CardRuling(many=True, help_text="The dated announcements and this site's own, without the catalogue's.")
    bans = CardRuling(many=True, help_text="Every ban and restriction that holds on that day, as on the format's page.")


class EventFormatInForce(FormatInForce):
    house = serializers.IntegerField(allow_null=True, help_text="The id of the house format that the event plays.")
    version = VersionField(lambda shown: {"house": shown["house"]})


class HouseFormatSerializer(ModelOutput):
    game = serializers.CharField(source="game_key")
    format = serializers.CharField(source="format_key")

    class Meta:
        model = HouseFormat
        fields = ["id", "name", "game", "format"]


class NewHouseFormat(Input):
    name = serializers.CharField(max_length=80)
    game = serializers.SlugField(max_length=30)
    format = serializers.SlugField(max_length=40)


class HouseChoice(Input):
    house = IntegerField(1, allow_null=True, help_text="A house format's id, or null for the official format.")
    seen_version = SeenVersionField()


def _shown(game: Game, rules: RulesInForce, organisation_id: int | None = None) -> dict[str, Any]:
    sets = None if rules.sets is None else sorted(rules.sets)
    rulings = [*rules.cards.values(), *rules.pairs]
    bans = game.decks.bans(rules, catalogue_of(game, organisation_id).banned_in)
    return {"day": rules.day, "settings": rules.values, "sets": sets, "rulings": rulings, "bans": bans}


def _official(game: Game, format_key: str) -> FormatRules:
    if format_key not in game.decks.formats:
        raise Http404
    return rules_of(game, format_key)


def _house(request: OrganisationRequest, house: int) -> HouseFormat:
    return get_object_or_404(request.organisation.house_formats.all(), pk=house)


def _add(request: ApiRequest, game: Game, format_key: str, house: HouseFormat | None) -> dict[str, list[str]]:
    rulings = [
        Ruling(Kind(each["kind"]), each["subject"], each["since"], each["until"], _value_of(game, each))
        for each in request.data["rulings"]
    ]
    return {"unknown": formats.add_rulings(request.actor, game, format_key, rulings, house)}


def _value_of(game: Game, ruling: dict[str, Any]) -> Value:
    value: Value = ruling["value"]
    match Kind(ruling["kind"]), value:
        case Kind.VALUE, None | int() | str() if ruling["subject"] in game.decks.settings:
            cleaned: Value = field_for_setting(game, ruling["subject"]).clean(value)
            return None if cleaned == "" else cleaned
        case Kind.RESTRICTED, int(copies) if 1 <= copies <= 99:
            return int(copies)
        case Kind.BANNED_TOGETHER, str(other) if 0 < len(other) <= 200:
            return other
        case kind, None if kind not in (Kind.VALUE, Kind.BANNED_TOGETHER):
            return None
    raise serializers.ValidationError({"rulings": _("This value does not fit this kind of ruling.")})


@games.get(FORMAT, Audience.PUBLIC, FormatInForce, query=OnDay)
def get_format(request: GameRequest, format_key: str) -> dict[str, Any]:
    return _shown(request.game, _official(request.game, format_key).at(request.query["day"]))


@games.post(f"{FORMAT}check/", Audience.PUBLIC, VerdictSerializer, body=ListToCheck)
def check_list(request: GameRequest, format_key: str) -> Verdict:
    game = request.game
    return judge(
        game.decks, request.data["source"], _official(game, format_key), catalogue_of(game), request.data["day"]
    )


@games.get(f"{FORMAT}rulings/", Audience.PUBLIC, StoredRuling, paged=True)
def list_site_rulings(request: GameRequest, format_key: str) -> QuerySet[FormatRuling]:
    """Those that this site lays over the game's own."""
    key = _official(request.game, format_key).key
    return FormatRuling.objects.filter(game_key=request.game.key, format_key=key, house=None)


@games.post(f"{FORMAT}rulings/", Audience.ADMINISTRATOR, UnknownCards, body=NewRulings, creates=True)
def add_site_rulings(request: GameRequest, format_key: str) -> dict[str, list[str]]:
    return _add(request, request.game, _official(request.game, format_key).key, None)


@games.delete(f"{FORMAT}rulings/<int:ruling>/", Audience.ADMINISTRATOR)
def remove_site_ruling(request: GameRequest, format_key: str, ruling: int) -> None:
    formats.remove_ruling(request.actor, get_object_or_404(list_site_rulings(request, format_key), pk=ruling))


@houses.get("formats/", Audience.PUBLIC, HouseFormatSerializer, paged=True)
def list_house_formats(request: OrganisationRequest) -> QuerySet[HouseFormat]:
    return request.organisation.house_formats.all()


@houses.post("formats/", KEEPER, HouseFormatSerializer, body=NewHouseFormat, creates=True)
def create_house_format(request: OrganisationRequest) -> HouseFormat:
    data = request.data
    return formats.create_house_format(
        request.actor, request.organisation, get_game(data["game"]), data["format"], data["name"]
    )


@houses.get(HOUSE, Audience.PUBLIC, FormatInForce, query=OnDay)
def get_house_format(request: OrganisationRequest, house: int) -> dict[str, Any]:
    found = _house(request, house)
    rules = rules_of(found.game, found.format_key, found).at(request.query["day"])
    return _shown(found.game, rules, found.organisation_id)


@houses.delete(HOUSE, KEEPER)
def delete_house_format(request: OrganisationRequest, house: int) -> None:
    formats.delete_house_format(request.actor, _house(request, house))


@houses.get(f"{HOUSE}rulings/", Audience.PUBLIC, StoredRuling, paged=True)
def list_house_rulings(request: OrganisationRequest, house: int) -> QuerySet[FormatRuling]:
    return _house(request, house).rulings.all()


@houses.post(f"{HOUSE}rulings/", KEEPER, UnknownCards, body=NewRulings, creates=True)
def add_house_rulings(request: OrganisationRequest, house: int) -> dict[str, list[str]]:
    found = _house(request, house)
    return _add(request, found.game, found.format_key, found)


@houses.delete(f"{HOUSE}rulings/<int:ruling>/", KEEPER)
def remove_house_ruling(request: OrganisationRequest, house: int, ruling: int) -> None:
    formats.remove_ruling(request.actor, get_object_or_404(list_house_rulings(request, house), pk=ruling))


@events.get(FORMAT, Audience.PUBLIC, EventFormatInForce)
def get_event_format(request: EventRequest, format_key: str) -> dict[str, Any]:
    """As this event plays it, on its day."""
    event = request.event
    key = _official(event.game, format_key).key
    house = house_format_of(event, key)
    return _shown(event.game, rules_in_force(event, key), event.organisation_id) | {"house": house and house.pk}


@events.put(FORMAT, Permission.MANAGE_EVENT, EventFormatInForce, body=HouseChoice)
def use_house_format(request: EventRequest, format_key: str) -> dict[str, Any]:
    chosen = request.data["house"]
    with looking_up("house"):
        house = get_object_or_404(request.event.organisation.house_formats.all(), pk=chosen) if chosen else None
    with event_locked(request.event):
        request.refuse_if_stale({"house": get_event_format(request, format_key)["house"]})
        formats.use_house_format(request.actor, request.event, _official(request.event.game, format_key).key, house)
    return get_event_format(request, format_key)
