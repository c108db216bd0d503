"""Pairing, publishing and taking back a round, its clock, and checking its draw."""

from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.permissions import Permission
from tournaments.actions import announcements, reports, rounds, take_back
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName, ProblemOfEvent, RoundSerializer, SeenRound
from tournaments.models import Round
from tournaments.queries import recomputation
from tournaments.queries import rounds as round_queries
from tournaments.queries.consistency import ProblemKind, problems_of
from web.api.endpoints import Endpoints
from web.api.fields import Count, Input, IntegerField, Output, Reason
from web.pages import Audience

api = Endpoints("Rounds", EventRequest)
RUN = Permission.RUN_ROUNDS
ROUND = "rounds/<int:round_id>/"


class RoundFilter(Input):
    status = serializers.ChoiceField(Round.Status.values, default="published", help_text="Others are for staff.")
    number = IntegerField(1, required=False)


class Minutes(Input):
    minutes = IntegerField()


class FlawSerializer(Output):
    kind = serializers.ChoiceField(["rematch", "second_bye"])
    entries = EntryName(many=True)
    message = serializers.CharField(source="*")


class Review(Output):
    flaws = FlawSerializer(many=True)
    misses_entries = serializers.BooleanField(help_text="Somebody came or left since it was paired.")
    misses_results = serializers.BooleanField(help_text="A result was corrected since it was paired.")
    problems = ProblemOfEvent(many=True)


class Publication(Input):
    accept = serializers.ListField(
        child=serializers.ChoiceField([kind.value for kind in ProblemKind]),
        max_length=len(ProblemKind),
        required=False,
        help_text="Refuse if a problem of another kind needs consent. Left out, all are accepted.",
    )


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
def list_rounds(request: EventRequest) -> QuerySet[Round]:
    return request.rounds().filter(**request.query)


@api.get(ROUND, Audience.PUBLIC, RoundSerializer)
def get_round(request: EventRequest, round_id: int) -> Round:
    return request.round(round_id)


@api.post("rounds/", RUN, RoundSerializer, body=SeenRound, creates=True)
def pair_round(request: EventRequest) -> Round:
    """The next round, as a draft that only staff see."""
    return rounds.pair_round(request.actor, request.event, **request.data)


@api.get(f"{ROUND}review/", RUN, Review)
def review_draft(request: EventRequest, round_id: int) -> dict[str, Any]:
    draft = get_object_or_404(request.rounds(), pk=round_id, status=Round.Status.DRAFT)
    return {
        "flaws": round_queries.flaws_of(draft, round_queries.tables_of(draft)),
        "misses_entries": round_queries.draft_misses_entries(draft),
        "misses_results": round_queries.draft_misses_results(draft),
        "problems": problems_of(request.event),
    }


@api.post(f"{ROUND}publish/", RUN, RoundSerializer, body=Publication)
def publish_round(request: EventRequest, round_id: int) -> Round:
    rounds.publish_round(request.actor, found := request.round(round_id), request.data.get("accept"))
    return found


@api.post(f"{ROUND}discard/", RUN, RoundSerializer, body=Reason)
def discard_draft(request: EventRequest, round_id: int) -> Round:
    rounds.discard_draft(request.actor, found := request.round(round_id), request.data["reason"])
    return found


@api.post(f"{ROUND}pair-again/", RUN, RoundSerializer, body=Reason, creates=True)
def pair_again(request: EventRequest, round_id: int) -> Round:
    """Discard this draft and answer with a new one."""
    return rounds.pair_again(request.actor, request.round(round_id), request.data["reason"])


@api.post(f"{ROUND}take-back/", RUN, RoundSerializer, body=Reason)
def take_back_round(request: EventRequest, round_id: int) -> Round:
    take_back.take_back_round(request.actor, found := request.round(round_id), request.data["reason"])
    return found


@api.post(f"{ROUND}restore/", RUN, RoundSerializer, body=Reason)
def restore_round(request: EventRequest, round_id: int) -> Round:
    take_back.restore_round(request.actor, found := request.round(round_id), request.data["reason"])
    return found


@api.post(f"{ROUND}clock/start/", RUN, RoundSerializer)
def start_clock(request: EventRequest, round_id: int) -> Round:
    rounds.start_clock(request.actor, found := request.round(round_id))
    return found


@api.post(f"{ROUND}clock/pause/", RUN, RoundSerializer)
def pause_clock(request: EventRequest, round_id: int) -> Round:
    rounds.pause_clock(request.actor, found := request.round(round_id))
    return found


@api.put(f"{ROUND}clock/", RUN, RoundSerializer, body=Minutes)
def set_clock(request: EventRequest, round_id: int) -> Round:
    rounds.set_clock(request.actor, found := request.round(round_id), request.data["minutes"])
    return found


@api.post(f"{ROUND}accept-reports/", Permission.ENTER_RESULTS, Count)
def accept_reports(request: EventRequest, round_id: int) -> dict[str, int]:
    """Take every undisputed report as the result."""
    return {"count": reports.accept_reports(request.actor, request.round(round_id))}


@api.post(f"{ROUND}remind/", Permission.ENTER_RESULTS, Count)
def remind_outstanding(request: EventRequest, round_id: int) -> dict[str, int]:
    return {"count": announcements.remind_outstanding(request.actor, request.round(round_id))}


@api.get(f"{ROUND}check/", Audience.PUBLIC, Recomputed)
def recompute_round(request: EventRequest, round_id: int) -> dict[str, Any]:
    """Pair a published round again from its seed, and compare."""
    round_ = get_object_or_404(request.rounds().published(), pk=round_id)
    if found := recomputation.recompute(round_):
        return vars(found) | {"set_aside": len(recomputation.set_aside(round_))}
    raise Http404


@api.get(f"{ROUND}draw/", Audience.PUBLIC, media_types=("application/json",))
def get_draw(request: EventRequest, round_id: int) -> HttpResponse:
    """All that is needed to recompute a published round elsewhere."""
    if found := recomputation.public_draw(get_object_or_404(request.rounds().published(), pk=round_id)):
        return JsonResponse(found)
    raise Http404
