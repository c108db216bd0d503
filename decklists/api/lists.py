"""Every list is found through `visible_lists`, so a hidden list looks like none."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.permissions import Permission
from decklists.actions import lists, staff
from decklists.api.serializers import DecklistSerializer, VerdictSerializer, sections_field
from decklists.models import AcceptedCard, Decklist, Pool
from decklists.queries.formats import Checker
from decklists.queries.lists import Played, list_stages, stage_in_play, versions_of, what_was_played
from decklists.queries.staff import Readiness, with_lists
from decklists.queries.visibility import visible_lists, visible_lists_in, visible_pool
from engine.decks.verdict import Verdict
from engine.folding import fold
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import PlayerName
from tournaments.locking import event_locked
from tournaments.models import Stage
from web.api.endpoints import Endpoints, download
from web.api.errors import looking_up
from web.api.fields import (
    Input,
    IntegerField,
    ModelOutput,
    Output,
    Reason,
    Search,
    SeenVersionField,
    Source,
    VersionField,
)
from web.pages import Audience
from web.versions import attributes

api = Endpoints("Decklists", EventRequest)
MANAGE = Permission.MANAGE_LISTS
LIST = "decklists/<int:decklist>/"
_pool_details = attributes("text", "is_shared")


class ForStage(Input):
    stage = IntegerField(1, required=False, help_text="By default, the one being played.")


class ListFilter(Search, ForStage):
    round = IntegerField(1, required=False, help_text="Where lists change each round. By default, the latest.")
    entry = IntegerField(1, required=False)


class Cards(Source, ForStage):
    pass


class NamedList(Cards):
    name = serializers.CharField(max_length=100, allow_blank=True, required=False, help_text="Empty removes it.")
    from_round = IntegerField(
        1, required=False, help_text="Where lists change each round. If it is too late, it fails with `round_locked`."
    )
    seen_version = IntegerField(
        required=False,
        help_text="The `version` that this replaces, or 0 for none. If it is not, it fails with `stale`.",
    )


class OwnList(NamedList):
    teammate = IntegerField(1, required=False, help_text="The id of a teammate who has no account.")


class EnteredList(NamedList, Reason):
    pass


class ManyLists(Cards):
    replace = serializers.BooleanField(default=False, help_text="Also for players who already have a list.")


class LeftOutList(Output):
    place = serializers.CharField()
    name = serializers.CharField()
    why = serializers.CharField()


class ListsImported(Output):
    saved = DecklistSerializer(many=True)
    kept = serializers.IntegerField(help_text="Players who had a list already.")
    left_out = LeftOutList(many=True)


class NewPool(Cards):
    shared = serializers.BooleanField(default=False, help_text="The whole team holds it.")
    seen_version = SeenVersionField()


class PoolSerializer(Output):
    sections = sections_field("deck.sections")
    is_shared = serializers.BooleanField()
    version = VersionField(_pool_details)


class ReadinessFilter(ForStage):
    readiness = serializers.ChoiceField(Readiness.values, required=False)


class PlayerReadiness(Output):
    player = PlayerName(source="*")
    readiness = serializers.ChoiceField(Readiness.values)
    decklist = serializers.IntegerField(source="list_id", allow_null=True)


class Reminded(Output):
    reminded = serializers.IntegerField()
    without_address = serializers.IntegerField()


class AcceptedCardSerializer(ModelOutput):
    class Meta:
        model = AcceptedCard
        fields = ["id", "name", "reason"]


class CardAcceptance(Reason):
    name = serializers.CharField(max_length=300)


class Share(Output):
    name = serializers.CharField()
    lists = serializers.IntegerField()
    percent = serializers.IntegerField()


class PlayRates(Output):
    total = serializers.IntegerField()
    archetypes = Share(many=True)
    cards = Share(many=True)


def stage_asked(request: EventRequest) -> Stage:
    if number := request.data.pop("stage", None) or request.query.pop("stage", None):
        with looking_up("stage"):
            return request.stage(number)
    return stage_in_play(list_stages(request.event))


def _visible(request: EventRequest) -> QuerySet[Decklist]:
    return visible_lists(request.viewer).select_related("player__entry")


def _played(request: EventRequest) -> QuerySet[Decklist]:
    return visible_lists_in(request.viewer, stage_asked(request), request.query.get("round")).select_related(
        "player__entry"
    )


def _checker(request: EventRequest) -> Checker:
    return Checker.for_stage(stage_asked(request))


@api.get("decklists/", Audience.PUBLIC, DecklistSerializer, query=ListFilter, paged=True)
def list_decklists(request: EventRequest) -> QuerySet[Decklist]:
    """A stage's current lists, as far as the caller may see them."""
    found = _played(request).filter(player__entry__folded_name__contains=fold(request.query["q"]))
    return found.filter(player__entry__number=request.query["entry"]) if "entry" in request.query else found


@api.get(LIST, Audience.PUBLIC, DecklistSerializer)
def get_decklist(request: EventRequest, decklist: int) -> Decklist:
    return get_object_or_404(_visible(request), pk=decklist)


@api.get(f"{LIST}versions/", Audience.PUBLIC, DecklistSerializer, paged=True)
def list_decklist_versions(request: EventRequest, decklist: int) -> QuerySet[Decklist]:
    return _visible(request).filter(pk__in=versions_of(get_decklist(request, decklist)).values("pk"))


@api.get(f"{LIST}exports/<slug:form>/", Audience.PUBLIC, media_types=("text/plain",))
def export_decklist(request: EventRequest, decklist: int, form: str) -> HttpResponse:
    """`form` is one of the game's `list_exports`."""
    found = get_decklist(request, decklist)
    for export in request.event.game.decks.exports:
        if export.key == form:
            return download(export.write(found.deck), "text/plain; charset=utf-8", f"deck.{export.extension}")
    raise Http404


@api.get("decklists/play-rates/", Audience.PUBLIC, PlayRates, query=ForStage)
def get_play_rates(request: EventRequest) -> Played:
    """Not found with fewer than two visible lists, or where the publisher forbids play rates."""
    if played := what_was_played(request.event.game, _played(request)):
        return played
    raise Http404


@api.post("decklists/check/", Audience.SIGNED_IN, VerdictSerializer, body=Cards, scopes=())
def check_list_for_event(request: EventRequest) -> Verdict:
    """As submitting would, but nothing is kept."""
    return _checker(request).check(request.data["source"], request.viewer.player.pk if request.viewer.player else None)


@api.get("me/decklists/", Audience.PLAYER, DecklistSerializer, paged=True)
def list_my_decklists(request: EventRequest) -> QuerySet[Decklist]:
    return _visible(request).filter(player__entry=request.own_player.entry_id, is_current=True)


@api.post("me/decklists/", Audience.PLAYER, DecklistSerializer, body=OwnList, creates=True)
def submit_my_list(request: EventRequest) -> Decklist:
    """A list that is not legal is kept too: read its `review`."""
    player = request.own_player
    if teammate := request.data.pop("teammate", None):
        with looking_up("teammate"):
            player = get_object_or_404(player.entry.players.all(), pk=teammate)
    stage = stage_asked(request)
    return lists.submit_list(request.actor, player, stage=stage, **request.data)


@api.post("players/<int:player>/decklists/", MANAGE, DecklistSerializer, body=EnteredList, creates=True)
def enter_list(request: EventRequest, player: int) -> Decklist:
    """For anyone, also once lists are locked."""
    stage = stage_asked(request)
    return lists.submit_list(request.actor, request.player(player), stage=stage, **request.data)


@api.post("decklists/import/", MANAGE, ListsImported, body=ManyLists)
def import_lists(request: EventRequest) -> staff.ImportedLists:
    """A sheet with a row for each player, or a zip archive of files named after them."""
    files = [("", request.data["source"])]
    return staff.import_lists(request.actor, stage_asked(request), files, replace=request.data["replace"])


@api.put("players/<int:player>/pool/", MANAGE, VerdictSerializer, body=NewPool)
def record_pool(request: EventRequest, player: int) -> Verdict:
    stage = stage_asked(request)
    with event_locked(request.event):
        if pool := Checker.for_stage(stage).pool_of(request.player(player).pk):
            request.refuse_if_stale(_pool_details(pool))
        request.data.pop("seen_version", None)
        return staff.record_pool(request.actor, request.player(player), stage=stage, **request.data)


@api.get("players/<int:player>/pool/", Permission.VIEW_LISTS, PoolSerializer, query=ForStage)
def get_pool(request: EventRequest, player: int) -> Pool:
    if pool := visible_pool(request.viewer, _checker(request).pool_of(request.player(player).pk)):
        return pool
    raise Http404


@api.get("me/pool/", Audience.PLAYER, PoolSerializer, query=ForStage)
def get_my_pool(request: EventRequest) -> Pool:
    return get_pool(request, request.own_player.pk)


@api.get("decklists/readiness/", Permission.VIEW_LISTS, PlayerReadiness, query=ReadinessFilter, paged=True)
def list_readiness(request: EventRequest) -> QuerySet[Any]:
    """Who has no list, or a bad one."""
    return with_lists(stage_asked(request)).filter(**request.query).select_related("entry")


@api.post("decklists/remind/", MANAGE, Reminded, body=ForStage)
def remind_of_lists(request: EventRequest) -> dict[str, int]:
    reminded, without_address = staff.remind_players(request.actor, stage_asked(request))
    return {"reminded": reminded, "without_address": without_address}


@api.get("accepted-cards/", Permission.VIEW_LISTS, AcceptedCardSerializer, paged=True)
def list_accepted_cards(request: EventRequest) -> QuerySet[AcceptedCard]:
    return request.event.accepted_cards.all()


@api.post("accepted-cards/", MANAGE, AcceptedCardSerializer, body=CardAcceptance, creates=True)
def accept_card(request: EventRequest) -> AcceptedCard:
    return staff.accept_card(request.actor, request.event, **request.data)


@api.delete("accepted-cards/<int:accepted>/", MANAGE)
def withdraw_acceptance(request: EventRequest, accepted: int) -> None:
    staff.withdraw_acceptance(request.actor, get_object_or_404(request.event.accepted_cards.all(), pk=accepted))
