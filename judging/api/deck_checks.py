"""Deck checks, from drawing a table to recording the finding."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers

from decklists.api.serializers import ProblemSerializer
from decklists.queries.visibility import refuse_if_competing
from engine.decks.problems import Problem
from judging.actions import deck_checks
from judging.api.floor import published_match
from judging.api.penalties import JUDGE, DecisionSerializer, decision_given
from judging.models import LONGEST_NOTES, DeckCheck
from judging.queries.deck_checks import Coverage, checked_list, coverage_of, judge_differences
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import PlayerName
from web.api.endpoints import Endpoints
from web.api.errors import looking_up
from web.api.fields import Input, IntegerField, ModelOutput, Output, TextField
from web.errors import ActionRefusedError

api = Endpoints("Deck checks", EventRequest)
CHECK = "deck-checks/<int:check>/"


class DeckCheckSerializer(ModelOutput):
    match = serializers.IntegerField(source="match_id", allow_null=True)
    player = PlayerName()
    judge = serializers.CharField(allow_null=True)
    penalty = serializers.IntegerField(source="penalty.number", allow_null=True)
    ticked = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = DeckCheck
        fields = ["id", "match", "player", "is_random", "judge", "started_at", "ticked", "finished_at", "finding"]
        fields += ["notes", "penalty", "extension_minutes"]


class StartedChecks(Output):
    checks = DeckCheckSerializer(many=True)


class TableToCheck(Input):
    match = IntegerField(1, required=False, help_text="By default, a random table.")


class Ticks(Input):
    ticked = serializers.ListField(child=serializers.CharField(), max_length=1000, help_text="Each is `section:name`.")


class Finding(Input):
    penalty = DecisionSerializer(required=False)
    corrected_list = TextField(50_000, help_text="Needs the `lists` scope too.")
    extension_minutes = IntegerField(default=0)
    notes = TextField(LONGEST_NOTES)
    seen_match = IntegerField(
        required=False, help_text="Refuse a penalty unless this is the player's match; 0 for none."
    )
    seen_list = IntegerField(required=False, help_text="Refuse a correction unless the list has this id; 0 for none.")


class Differences(Input):
    game = IntegerField(1, 9, help_text="The game of the match that the deck was presented for.")
    added = TextField(2000, help_text="Cards in the deck but not in the listed one, one a line.")
    missing = TextField(2000)


class Problems(Output):
    problems = ProblemSerializer(many=True)


class CoverageSerializer(Output):
    checked = serializers.IntegerField()
    decks = serializers.IntegerField()
    aim = serializers.IntegerField()


@api.get("deck-checks/", JUDGE, DeckCheckSerializer, paged=True)
def list_deck_checks(request: EventRequest) -> QuerySet[DeckCheck]:
    refuse_if_competing(request.viewer)
    return request.event.deck_checks.select_related("player__entry", "judge", "penalty")


@api.get("deck-checks/coverage/", JUDGE, CoverageSerializer)
def get_deck_check_coverage(request: EventRequest) -> Coverage:
    return coverage_of(request.event)


@api.post("deck-checks/", JUDGE, StartedChecks, body=TableToCheck, creates=True)
def start_deck_check(request: EventRequest) -> dict[str, list[DeckCheck]]:
    """One check for each deck at the table."""
    refuse_if_competing(request.viewer)
    if "match" in request.data:
        with looking_up("match"):
            match = published_match(request, request.data["match"])
        return {"checks": deck_checks.start_check(request.actor, match)}
    return {"checks": deck_checks.start_random_check(request.actor, request.event)}


@api.get(CHECK, JUDGE, DeckCheckSerializer)
def get_deck_check(request: EventRequest, check: int) -> DeckCheck:
    return get_object_or_404(list_deck_checks(request), pk=check)


@api.put(f"{CHECK}ticks/", JUDGE, DeckCheckSerializer, body=Ticks)
def tick_lines(request: EventRequest, check: int) -> DeckCheck:
    deck_checks.tick_lines(request.actor, found := get_deck_check(request, check), request.data["ticked"])
    return found


@api.get(f"{CHECK}differences/", JUDGE, Problems, query=Differences)
def judge_deck_as_found(request: EventRequest, check: int) -> dict[str, list[Problem]]:
    """No problem means that sideboarding explains the differences."""
    found = get_deck_check(request, check)
    if decklist := checked_list(found):
        return {"problems": judge_differences(found, decklist, **request.query)}
    raise ActionRefusedError(_("No list"), "no_list")


@api.post(f"{CHECK}finish/", JUDGE, DeckCheckSerializer, body=Finding)
def finish_deck_check(request: EventRequest, check: int) -> DeckCheck:
    """The penalty, the corrected list and the extension are all recorded, or none is."""
    found, penalty = get_deck_check(request, check), request.data.pop("penalty", None)
    deck_checks.finish_check(request.actor, found, decision_given(penalty) if penalty else None, **request.data)
    return found


@api.delete(CHECK, JUDGE)
def cancel_deck_check(request: EventRequest, check: int) -> None:
    deck_checks.cancel_check(request.actor, get_deck_check(request, check))
