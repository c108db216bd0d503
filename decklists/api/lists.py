"""Every list is found through `visible_lists`, so a hidden list looks like none."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.endpoints import Endpoints, download
from accounts.api.errors import looking_up
from accounts.api.shapes import Input, ModelOutput, Number, Output, Reason, Search, Source, Words
from accounts.permissions import Permission
from accounts.views.access import Audience
from decklists.actions import importing, lists, staff
from decklists.api.shapes import DecklistSerializer, VerdictSerializer, sections_field
from decklists.models import AcceptedCard, Decklist, Pool
from decklists.queries.checking import Checker
from decklists.queries.lists import list_stages, stage_in_play, versions_of
from decklists.queries.played import Played, what_was_played
from decklists.queries.readiness import Readiness, with_lists
from decklists.queries.visibility import visible_lists, visible_lists_in
from engine.decks.verdict import Verdict
from engine.folding import fold
from tournaments.api.calls import EventCall
from tournaments.api.shapes import PlayerName
from tournaments.models import Stage

api = Endpoints("Decklists", EventCall)
MANAGE = Permission.MANAGE_LISTS
LIST = "decklists/<int:decklist>/"


class ForStage(Input):
    stage = Number(1, required=False, help_text="By default, the one being played.")


class ListFilter(Search, ForStage):
    entry = Number(1, required=False)


class Cards(Source, ForStage):
    pass


class OwnList(Cards):
    name = Words(100)
    teammate = Number(1, required=False, help_text="The id of a teammate who has no account.")


class EnteredList(Cards, Reason):
    name = Words(100)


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


class PoolSerializer(Output):
    sections = sections_field("deck.sections")
    is_shared = serializers.BooleanField()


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


def stage_asked(call: EventCall) -> Stage:
    if number := call.data.pop("stage", None) or call.query.pop("stage", None):
        with looking_up("stage"):
            return call.stage(number)
    return stage_in_play(list_stages(call.event))


def _visible(call: EventCall) -> QuerySet[Decklist]:
    return visible_lists(call.viewer).select_related("player__entry")


def _played(call: EventCall) -> QuerySet[Decklist]:
    return visible_lists_in(call.viewer, stage_asked(call)).select_related("player__entry")


def _checker(call: EventCall) -> Checker:
    return Checker.for_stage(stage_asked(call))


@api.get("decklists/", Audience.PUBLIC, DecklistSerializer, query=ListFilter, paged=True)
def list_decklists(call: EventCall) -> QuerySet[Decklist]:
    """A stage's current lists, as far as the caller may see them."""
    found = _played(call).filter(player__entry__folded_name__contains=fold(call.query["q"]))
    return found.filter(player__entry__number=call.query["entry"]) if "entry" in call.query else found


@api.get(LIST, Audience.PUBLIC, DecklistSerializer)
def get_decklist(call: EventCall, decklist: int) -> Decklist:
    return get_object_or_404(_visible(call), pk=decklist)


@api.get(f"{LIST}versions/", Audience.PUBLIC, DecklistSerializer, paged=True)
def list_decklist_versions(call: EventCall, decklist: int) -> QuerySet[Decklist]:
    return _visible(call).filter(pk__in=versions_of(get_decklist(call, decklist)).values("pk"))


@api.get(f"{LIST}exports/<slug:form>/", Audience.PUBLIC, media_types=("text/plain",))
def export_decklist(call: EventCall, decklist: int, form: str) -> HttpResponse:
    """`form` is one of the game's `list_exports`."""
    found = get_decklist(call, decklist)
    for export in call.event.game.decks.exports:
        if export.key == form:
            return download(export.write(found.deck), "text/plain; charset=utf-8", f"deck.{export.extension}")
    raise Http404


@api.get("decklists/play-rates/", Audience.PUBLIC, PlayRates, query=ForStage)
def get_play_rates(call: EventCall) -> Played:
    """Not found with fewer than two visible lists, or where the publisher forbids play rates."""
    if played := what_was_played(call.event.game, _played(call)):
        return played
    raise Http404


@api.post("decklists/check/", Audience.SIGNED_IN, VerdictSerializer, body=Cards, scopes=())
def check_list_for_event(call: EventCall) -> Verdict:
    """As submitting would, but nothing is kept."""
    return _checker(call).check(call.data["source"], call.viewer.player.pk if call.viewer.player else None)


@api.get("me/decklists/", Audience.PLAYER, DecklistSerializer, paged=True)
def list_my_decklists(call: EventCall) -> QuerySet[Decklist]:
    return _visible(call).filter(player__entry=call.own_player.entry_id, is_current=True)


@api.post("me/decklists/", Audience.PLAYER, DecklistSerializer, body=OwnList, creates=True)
def submit_my_list(call: EventCall) -> Decklist:
    """A list that is not legal is kept too: read its `review`."""
    player = call.own_player
    if teammate := call.data.pop("teammate", None):
        with looking_up("teammate"):
            player = get_object_or_404(player.entry.players.all(), pk=teammate)
    stage = stage_asked(call)
    return lists.submit_list(call.actor, player, stage=stage, **call.data)


@api.post("players/<int:player>/decklists/", MANAGE, DecklistSerializer, body=EnteredList, creates=True)
def enter_list(call: EventCall, player: int) -> Decklist:
    """For anyone, also once lists are locked."""
    stage = stage_asked(call)
    return lists.submit_list(call.actor, call.player(player), stage=stage, **call.data)


@api.post("decklists/import/", MANAGE, ListsImported, body=ManyLists)
def import_lists(call: EventCall) -> importing.ImportedLists:
    """A sheet with a row for each player, or a zip archive of files named after them."""
    files = [("", call.data["source"])]
    return importing.import_lists(call.actor, stage_asked(call), files, replace=call.data["replace"])


@api.put("players/<int:player>/pool/", MANAGE, VerdictSerializer, body=NewPool)
def record_pool(call: EventCall, player: int) -> Verdict:
    stage = stage_asked(call)
    return staff.record_pool(call.actor, call.player(player), stage=stage, **call.data)


@api.get("players/<int:player>/pool/", Permission.VIEW_LISTS, PoolSerializer, query=ForStage)
def get_pool(call: EventCall, player: int) -> Pool:
    if pool := _checker(call).pool_of(call.player(player).pk):
        return pool
    raise Http404


@api.get("me/pool/", Audience.PLAYER, PoolSerializer, query=ForStage)
def get_my_pool(call: EventCall) -> Pool:
    return get_pool(call, call.own_player.pk)


@api.get("decklists/readiness/", Permission.VIEW_LISTS, PlayerReadiness, query=ReadinessFilter, paged=True)
def list_readiness(call: EventCall) -> QuerySet[Any]:
    """Who has no list, or a bad one."""
    return with_lists(stage_asked(call)).filter(**call.query).select_related("entry")


@api.post("decklists/remind/", MANAGE, Reminded, body=ForStage)
def remind_of_lists(call: EventCall) -> dict[str, int]:
    reminded, without_address = staff.remind_players(call.actor, stage_asked(call))
    return {"reminded": reminded, "without_address": without_address}


@api.get("accepted-cards/", Permission.VIEW_LISTS, AcceptedCardSerializer, paged=True)
def list_accepted_cards(call: EventCall) -> QuerySet[AcceptedCard]:
    return call.event.accepted_cards.all()


@api.post("accepted-cards/", MANAGE, AcceptedCardSerializer, body=CardAcceptance, creates=True)
def accept_card(call: EventCall) -> AcceptedCard:
    return staff.accept_card(call.actor, call.event, **call.data)


@api.delete("accepted-cards/<int:accepted>/", MANAGE)
def withdraw_acceptance(call: EventCall, accepted: int) -> None:
    staff.withdraw_acceptance(call.actor, get_object_or_404(call.event.accepted_cards.all(), pk=accepted))
