"""Judge calls, and the tables that play on at the end of a round."""

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, ModelOutput, Number, Output, Words
from accounts.views.access import Audience
from judging.actions import calls, watching
from judging.api.penalties import JUDGE
from judging.models import Call
from judging.queries.floor import BoardRow, board_rows, open_calls, still_playing
from tournaments.api.calls import EventCall
from tournaments.api.seat import own_matches
from tournaments.api.shapes import PublicMatch
from tournaments.models import Match, Round
from tournaments.queries.structure import current_round

api = Endpoints("Judge calls", EventCall)
CALL = "calls/<int:call_id>/"


class OwnCall(ModelOutput):
    match = serializers.IntegerField(source="match_id")
    table = serializers.IntegerField(source="match.table", allow_null=True)
    judge = serializers.CharField(allow_null=True, help_text="Who is coming.")

    class Meta:
        model = Call
        fields = ["id", "match", "table", "judge", "opened_at", "closed_at", "extension_minutes"]


class JudgeCall(OwnCall):
    minutes_owed = serializers.IntegerField(help_text="The extension that the pause has earned.")

    class Meta(OwnCall.Meta):
        fields = [*OwnCall.Meta.fields, "question", "minutes_owed"]


class Question(Input):
    question = Words(help_text="For judges only.")


class Closing(Input):
    extension_minutes = Number(default=0)


class WatchDetails(Input):
    watching = serializers.BooleanField(help_text="Whether the caller watches this table.")
    turn = Number(allow_null=True, help_text="The extra turn being played; zero is the one in which time was called.")


class BoardTable(Output):
    match = PublicMatch()
    judge = serializers.CharField(source="watch.judge", allow_null=True)
    turn = serializers.IntegerField(source="watch.turn", allow_null=True)
    turns = serializers.IntegerField()
    extension_minutes = serializers.IntegerField()
    is_calling = serializers.BooleanField()


def published_match(call: EventCall, match: int) -> Match:
    return get_object_or_404(call.matches(), round__status=Round.Status.PUBLISHED, pk=match)


def _call(call: EventCall, call_id: int) -> Call:
    return get_object_or_404(call.event.calls.all(), pk=call_id)


@api.post("me/matches/<int:match>/calls/", Audience.PLAYER, OwnCall, body=Question, creates=True)
def call_judge(call: EventCall, match: int) -> Call:
    """A table has one open call: calling again answers with it."""
    return calls.call_judge(call.actor, get_object_or_404(own_matches(call), pk=match), call.data["question"])


@api.get("me/calls/", Audience.PLAYER, OwnCall, paged=True)
def list_my_calls(call: EventCall) -> QuerySet[Call]:
    """The open call of the caller's table, if there is one."""
    return open_calls(call.event).filter(match__seats__entry=call.own_player.entry_id)


@api.delete(f"me/{CALL}", Audience.PLAYER)
def cancel_my_call(call: EventCall, call_id: int) -> None:
    calls.cancel_call(call.actor, get_object_or_404(list_my_calls(call), pk=call_id))


@api.get("calls/", JUDGE, JudgeCall, paged=True)
def list_open_calls(call: EventCall) -> QuerySet[Call]:
    return open_calls(call.event)


@api.post("matches/<int:match>/calls/", JUDGE, JudgeCall, creates=True)
def attend_table(call: EventCall, match: int) -> Call:
    """For a raised hand: open a call and claim it."""
    return calls.call_judge(call.actor, published_match(call, match))


@api.post(f"{CALL}claim/", JUDGE, JudgeCall)
def claim_call(call: EventCall, call_id: int) -> Call:
    calls.claim_call(call.actor, found := _call(call, call_id))
    return found


@api.post(f"{CALL}release/", JUDGE, JudgeCall)
def release_call(call: EventCall, call_id: int) -> Call:
    calls.release_call(call.actor, found := _call(call, call_id))
    return found


@api.post(f"{CALL}close/", JUDGE, JudgeCall, body=Closing)
def close_call(call: EventCall, call_id: int) -> Call:
    calls.close_call(call.actor, found := _call(call, call_id), call.data["extension_minutes"])
    return found


@api.get("board/", JUDGE, BoardTable, paged=True)
def list_tables_playing(call: EventCall) -> list[BoardRow]:
    """Those that will finish last come first."""
    round_ = current_round(call.event)
    return board_rows(round_, list(still_playing(round_))) if round_ else []


@api.patch("matches/<int:match>/watch/", JUDGE, BoardTable, body=WatchDetails)
@transaction.atomic
def watch_table(call: EventCall, match: int) -> BoardRow:
    played = published_match(call, match)
    if "watching" in call.data:
        watching.watch_table(call.actor, played, watching=call.data["watching"])
    if "turn" in call.data:
        watching.count_turn(call.actor, played, call.data["turn"])
    return board_rows(played.round, [played])[0]
