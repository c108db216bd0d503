from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Count, Input, Number, Output, Reason
from accounts.permissions import Permission
from accounts.views.access import Audience
from tournaments.actions import alerts, clock, reports, rounds, take_back
from tournaments.api.calls import EventCall
from tournaments.api.shapes import EntryName, RoundSerializer
from tournaments.models import Round
from tournaments.queries import pairings, recomputation

api = Endpoints("Rounds", EventCall)
RUN = Permission.RUN_ROUNDS
ROUND = "rounds/<int:round_id>/"


class RoundFilter(Input):
    status = serializers.ChoiceField(Round.Status.values, default="published", help_text="Others are for staff.")
    number = Number(1, required=False)


class Minutes(Input):
    minutes = Number()


class FlawSerializer(Output):
    kind = serializers.ChoiceField(["rematch", "second_bye"])
    entries = EntryName(many=True)
    message = serializers.CharField(source="*")


class Review(Output):
    flaws = FlawSerializer(many=True)
    misses_entries = serializers.BooleanField(help_text="Somebody came or left since it was paired.")
    misses_results = serializers.BooleanField(help_text="A result was corrected since it was paired.")


class ChangedTable(Output):
    table = serializers.IntegerField(allow_null=True)
    names = serializers.ListField(child=serializers.CharField())
    is_manual = serializers.BooleanField()


class Recomputed(Output):
    as_drawn = serializers.IntegerField(help_text="Matches that are as the seed gave them.")
    added = ChangedTable(many=True)
    removed = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    set_aside = serializers.IntegerField(help_text="Other pairings of this round, discarded or taken back.")


@api.get("rounds/", Audience.PUBLIC, RoundSerializer, query=RoundFilter, paged=True)
def list_rounds(call: EventCall) -> QuerySet[Round]:
    return call.rounds().filter(**call.query)


@api.get(ROUND, Audience.PUBLIC, RoundSerializer)
def get_round(call: EventCall, round_id: int) -> Round:
    return call.round(round_id)


@api.post("rounds/", RUN, RoundSerializer, creates=True)
def pair_round(call: EventCall) -> Round:
    """The next round, as a draft that only staff see."""
    return rounds.pair_round(call.actor, call.event)


@api.get(f"{ROUND}review/", RUN, Review)
def review_draft(call: EventCall, round_id: int) -> dict[str, Any]:
    draft = get_object_or_404(call.rounds(), pk=round_id, status=Round.Status.DRAFT)
    return {
        "flaws": pairings.flaws_of(draft, pairings.tables_of(draft)),
        "misses_entries": pairings.draft_misses_entries(draft),
        "misses_results": pairings.draft_misses_results(draft),
    }


@api.post(f"{ROUND}publish/", RUN, RoundSerializer)
def publish_round(call: EventCall, round_id: int) -> Round:
    rounds.publish_round(call.actor, found := call.round(round_id))
    return found


@api.post(f"{ROUND}discard/", RUN, RoundSerializer, body=Reason)
def discard_draft(call: EventCall, round_id: int) -> Round:
    rounds.discard_draft(call.actor, found := call.round(round_id), call.data["reason"])
    return found


@api.post(f"{ROUND}pair-again/", RUN, RoundSerializer, body=Reason, creates=True)
def pair_again(call: EventCall, round_id: int) -> Round:
    """Discard this draft and answer with a new one."""
    return rounds.pair_again(call.actor, call.round(round_id), call.data["reason"])


@api.post(f"{ROUND}take-back/", RUN, RoundSerializer, body=Reason)
def take_back_round(call: EventCall, round_id: int) -> Round:
    take_back.take_back_round(call.actor, found := call.round(round_id), call.data["reason"])
    return found


@api.post(f"{ROUND}restore/", RUN, RoundSerializer, body=Reason)
def restore_round(call: EventCall, round_id: int) -> Round:
    take_back.restore_round(call.actor, found := call.round(round_id), call.data["reason"])
    return found


@api.post(f"{ROUND}clock/start/", RUN, RoundSerializer)
def start_clock(call: EventCall, round_id: int) -> Round:
    clock.start_clock(call.actor, found := call.round(round_id))
    return found


@api.post(f"{ROUND}clock/pause/", RUN, RoundSerializer)
def pause_clock(call: EventCall, round_id: int) -> Round:
    clock.pause_clock(call.actor, found := call.round(round_id))
    return found


@api.put(f"{ROUND}clock/", RUN, RoundSerializer, body=Minutes)
def set_clock(call: EventCall, round_id: int) -> Round:
    clock.set_clock(call.actor, found := call.round(round_id), call.data["minutes"])
    return found


@api.post(f"{ROUND}accept-reports/", Permission.ENTER_RESULTS, Count)
def accept_reports(call: EventCall, round_id: int) -> dict[str, int]:
    """Take every undisputed report as the result."""
    return {"count": reports.accept_reports(call.actor, call.round(round_id))}


@api.post(f"{ROUND}remind/", Permission.ENTER_RESULTS, Count)
def remind_outstanding(call: EventCall, round_id: int) -> dict[str, int]:
    return {"count": alerts.remind_outstanding(call.actor, call.round(round_id))}


@api.get(f"{ROUND}check/", Audience.PUBLIC, Recomputed)
def recompute_round(call: EventCall, round_id: int) -> dict[str, Any]:
    """Pair a published round again from its seed, and compare."""
    round_ = get_object_or_404(call.rounds().published(), pk=round_id)
    if found := recomputation.recompute(round_):
        return vars(found) | {"set_aside": len(recomputation.set_aside(round_))}
    raise Http404


@api.get(f"{ROUND}draw/", Audience.PUBLIC, media_types=("application/json",))
def get_draw(call: EventCall, round_id: int) -> HttpResponse:
    """All that is needed to recompute a published round elsewhere."""
    if found := recomputation.public_draw(get_object_or_404(call.rounds().published(), pk=round_id)):
        return JsonResponse(found)
    raise Http404
