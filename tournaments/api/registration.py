"""Who plays: the public list, the desk's work, and a player's own entries."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.requests import ApiRequest
from accounts.permissions import Permission, may
from engine.folding import fold
from tournaments.actions import drops, entries, latecomers, registration, repairs
from tournaments.actions.registration import NewEntry, Person
from tournaments.api.questions import AnswerSerializer, AnswersField
from tournaments.api.requests import EventRequest
from tournaments.api.serializers import EntryName, EntrySerializer, EventName
from tournaments.locking import lock
from tournaments.models import Entry, Player
from tournaments.queries.directory import regulars_missing_from
from tournaments.queries.history import history_of_player
from tournaments.queries.questions import text_answer_of
from tournaments.queries.registration import GROUPS, find_entries
from web.api.endpoints import Endpoints
from web.api.fields import (
    Count,
    Input,
    IntegerField,
    ModelOutput,
    Output,
    Reason,
    Search,
    SeenVersionField,
    TextField,
    VersionField,
)
from web.pages import Audience
from web.versions import Values, attributes

api = Endpoints("Entries", EventRequest)
DESK = Permission.MANAGE_ENTRIES
MOST_AT_ONCE = 5000
account = Endpoints("Account", ApiRequest)
DESK_DETAILS = ("players__user", "players__answers__question", "event__questions")


def player_details(player: Player) -> Values:
    answers = [(answer.question_id, answer.value) for answer in player.answers.all()]
    return {**attributes("name", "email", "user_id", "real_name")(player), "answers": answers}


def _entry_details(entry: Entry) -> Values:
    details = attributes("name", "club", "awarded_byes", "fixed_table", "checked_in_at", "is_paid")(entry)
    return {**details, "answer": text_answer_of(entry)}


class DeskPlayer(ModelOutput):
    version = VersionField(player_details)
    has_account = serializers.SerializerMethodField()
    answers = AnswerSerializer(many=True)

    class Meta:
        model = Player
        fields = ["id", "name", "email", "has_account", "real_name", "answers", "version"]
        fields += ["profile", "is_matched_by_name"]

    def get_has_account(self, player: Player) -> bool:
        return player.user is not None and not player.user.is_guest


class DeskEntry(ModelOutput):
    name = serializers.CharField(source="label")
    players = DeskPlayer(many=True)
    answer = serializers.SerializerMethodField(help_text="Its first player's, to the first text question.")
    version = VersionField(_entry_details)

    class Meta:
        model = Entry
        fields = [*EntrySerializer.Meta.fields, "club", "awarded_byes", "fixed_table"]
        fields += ["registered_at", "checked_in_at", "is_paid", "answer", "version"]

    def get_answer(self, entry: Entry) -> str:
        return text_answer_of(entry)


class AddedEntries(Output):
    entries = DeskEntry(many=True)


class Regulars(Output):
    names = serializers.ListField(child=serializers.CharField())


class PersonDetails(Input):
    name = serializers.CharField(max_length=100)
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)
    real_name = TextField(100, help_text="Only staff see it.")
    answers = AnswersField()


class Newcomer(Input):
    players = PersonDetails(many=True, min_length=1, max_length=5)  # type: ignore[call-arg]
    team_name = TextField(100)
    club = TextField(100)
    is_present = serializers.BooleanField(default=False, help_text="Checked in from the start.")


class Newcomers(Input):
    entries = Newcomer(many=True, min_length=1, max_length=MOST_AT_ONCE)  # type: ignore[call-arg]


class EntryDetails(Input):
    name = serializers.CharField(max_length=100)
    club = TextField(100)
    answer = TextField(200)
    awarded_byes = IntegerField(0, 999)
    fixed_table = IntegerField(1, allow_null=True)
    is_present = serializers.BooleanField()
    is_paid = serializers.BooleanField()
    seen_version = SeenVersionField()


class PlayerChanges(PersonDetails):
    seen_version = SeenVersionField()


class AbsentCount(Input):
    seen_count = IntegerField(required=False, help_text="If there are more or fewer by now, it fails with `stale`.")


class EntryFilter(Search):
    status = serializers.ChoiceField(Entry.Status.values, required=False)


class DeskFilter(Search):
    group = serializers.ChoiceField([*GROUPS, "unanswered"], required=False)


def newcomer_given(data: dict[str, Any]) -> NewEntry:
    people = [
        Person(
            each["name"], each.get("email", "").lower(), real_name=each["real_name"], answers=each.get("answers", {})
        )
        for each in data["players"]
    ]
    return NewEntry(people, data["team_name"], data["club"], data["is_present"])


@api.get("entries/", Audience.PUBLIC, EntrySerializer, query=EntryFilter, paged=True)
def list_entries(request: EventRequest) -> QuerySet[Entry]:
    """Those that have, or had, a place in the event."""
    found = request.event.entries.taking_part().filter(
        folded_name__contains=fold(request.query.pop("q")), **request.query
    )
    return found.prefetch_related("players")


@api.get("entries/<int:entry>/", Audience.PUBLIC, EntrySerializer)
def get_entry(request: EventRequest, entry: int) -> Entry:
    return get_object_or_404(request.event.entries.taking_part(), number=entry)


@api.get("desk/", DESK, DeskEntry, query=DeskFilter, paged=True)
def list_desk_entries(request: EventRequest) -> QuerySet[Entry]:
    """Every entry, the waiting list too, with what only the desk sees."""
    return find_entries(request.event, request.query["q"], request.query.get("group", "")).prefetch_related(
        *DESK_DETAILS
    )


@api.get("desk/regulars/", DESK, Regulars)
def list_regulars(request: EventRequest) -> dict[str, list[str]]:
    """Players of earlier events who are not in this one. Empty but for the organisation's own staff."""
    is_offered = may(request.actor, DESK, request.event.organisation)
    return {"names": [each.name for each in regulars_missing_from(request.event).values()] if is_offered else []}


@api.post("entries/", DESK, AddedEntries, body=Newcomers, creates=True)
def add_entries(request: EventRequest) -> dict[str, QuerySet[Entry]]:
    """Before round 1, all or none. Those past the capacity join the waiting list."""
    added = registration.add_entries(request.actor, request.event, list(map(newcomer_given, request.data["entries"])))
    found = request.event.entries.filter(number__range=(added[0].number, added[-1].number))
    return {"entries": found.order_by("number").prefetch_related(*DESK_DETAILS)}


@api.patch("entries/<int:entry>/", DESK, DeskEntry, body=EntryDetails)
@transaction.atomic
def update_entry(request: EventRequest, entry: int) -> Entry:
    lock(request.event)
    found, details = request.entry(entry), request.data
    request.refuse_if_stale(_entry_details(found))
    if "fixed_table" in details:
        repairs.fix_table(request.actor, found, details.pop("fixed_table"))
    if "is_present" in details:
        entries.check_in(request.actor, found, details.pop("is_present"))
    if "is_paid" in details:
        entries.mark_paid(request.actor, found, details.pop("is_paid"))
    entries.update_entry(request.actor, found, **details)
    return request.entry(entry)


@api.post("entries/<int:entry>/drop/", DESK, DeskEntry, body=Reason)
def drop_entry(request: EventRequest, entry: int) -> Entry:
    drops.drop_entry(request.actor, found := request.entry(entry), request.data["reason"])
    return found


@api.post("entries/<int:entry>/undrop/", DESK, DeskEntry, body=Reason)
def undrop_entry(request: EventRequest, entry: int) -> Entry:
    """It loses the rounds that it missed, and is paired from the next. To seat it in this one, readmit it."""
    latecomers.undrop_entry(request.actor, found := request.entry(entry), request.data["reason"])
    return found


@api.post("entries/<int:entry>/admit/", DESK, DeskEntry)
def admit_entry(request: EventRequest, entry: int) -> Entry:
    """From the waiting list, before round 1."""
    registration.admit_entry(request.actor, found := request.entry(entry))
    return found


@api.post("desk/remove-absent/", DESK, Count, body=AbsentCount)
def remove_absent(request: EventRequest) -> dict[str, int]:
    return {"count": len(entries.remove_absent(request.actor, request.event, **request.data))}


@api.patch("players/<int:player>/", DESK, DeskPlayer, body=PlayerChanges)
@transaction.atomic
def update_player(request: EventRequest, player: int) -> Player:
    lock(request.event)
    request.refuse_if_stale(player_details(request.player(player)))
    entries.update_player(request.actor, request.player(player), **request.data)
    return request.player(player)


class EventPlayed(Output):
    event = EventName()
    starts_at = serializers.DateTimeField(source="event.starts_at")
    entry = EntryName()


@account.get("me/entries/", Audience.SIGNED_IN, EventPlayed, paged=True)
def list_my_entries(request: ApiRequest) -> QuerySet[Player]:
    """Latest first. An event's `standings/?entry=` gives the rank."""
    return history_of_player(request.actor)
