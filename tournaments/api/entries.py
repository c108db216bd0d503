"""Who plays: the public list, and the desk's work."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Count, Input, ModelOutput, Number, Output, Reason, Search, Words
from accounts.permissions import Permission, may
from accounts.views.access import Audience
from engine.folding import fold
from tournaments.actions import check_in, drops, entries, hall, registration
from tournaments.actions.registration import NewEntry, Person
from tournaments.api.calls import EventCall
from tournaments.api.shapes import EntrySerializer
from tournaments.models import Entry, Player
from tournaments.queries.registration import GROUPS, find_entries
from tournaments.queries.regulars import regulars_missing_from

api = Endpoints("Entries", EventCall)
DESK = Permission.MANAGE_ENTRIES
MOST_AT_ONCE = 5000


class DeskPlayer(ModelOutput):
    has_account = serializers.SerializerMethodField()

    class Meta:
        model = Player
        fields = ["id", "name", "email", "has_account"]

    def get_has_account(self, player: Player) -> bool:
        return player.user is not None and not player.user.is_guest


class DeskEntry(ModelOutput):
    name = serializers.CharField(source="label")
    players = DeskPlayer(many=True)

    class Meta:
        model = Entry
        fields = [*EntrySerializer.Meta.fields, "club", "awarded_byes", "fixed_table"]
        fields += ["registered_at", "checked_in_at", "is_paid", "answer"]


class AddedEntries(Output):
    entries = DeskEntry(many=True)


class Regulars(Output):
    names = serializers.ListField(child=serializers.CharField())


class PersonDetails(Input):
    name = serializers.CharField(max_length=100)
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)


class Newcomer(Input):
    players = PersonDetails(many=True, min_length=1, max_length=5)  # type: ignore[call-arg]
    team_name = Words(100)
    club = Words(100)
    is_present = serializers.BooleanField(default=False, help_text="Checked in from the start.")


class Newcomers(Input):
    entries = Newcomer(many=True, min_length=1, max_length=MOST_AT_ONCE)  # type: ignore[call-arg]


class EntryDetails(Input):
    name = serializers.CharField(max_length=100)
    club = Words(100)
    answer = Words(200)
    awarded_byes = Number(0, 999)
    fixed_table = Number(1, allow_null=True)
    is_present = serializers.BooleanField()
    is_paid = serializers.BooleanField()


class EntryFilter(Search):
    status = serializers.ChoiceField(Entry.Status.values, required=False)


class DeskFilter(Search):
    group = serializers.ChoiceField(list(GROUPS), required=False)


def newcomer_given(data: dict[str, Any]) -> NewEntry:
    people = [Person(each["name"], each.get("email", "").lower()) for each in data["players"]]
    return NewEntry(people, data["team_name"], data["club"], data["is_present"])


@api.get("entries/", Audience.PUBLIC, EntrySerializer, query=EntryFilter, paged=True)
def list_entries(call: EventCall) -> QuerySet[Entry]:
    """Those that have, or had, a place in the event."""
    found = call.event.entries.taking_part().filter(folded_name__contains=fold(call.query.pop("q")), **call.query)
    return found.prefetch_related("players")


@api.get("entries/<int:entry>/", Audience.PUBLIC, EntrySerializer)
def get_entry(call: EventCall, entry: int) -> Entry:
    return get_object_or_404(call.event.entries.taking_part(), number=entry)


@api.get("desk/", DESK, DeskEntry, query=DeskFilter, paged=True)
def list_desk_entries(call: EventCall) -> QuerySet[Entry]:
    """Every entry, the waiting list too, with what only the desk sees."""
    return find_entries(call.event, call.query["q"], call.query.get("group", "")).prefetch_related("players__user")


@api.get("desk/regulars/", DESK, Regulars)
def list_regulars(call: EventCall) -> dict[str, list[str]]:
    """Players of earlier events who are not in this one. Empty but for the organisation's own staff."""
    return {"names": regulars_missing_from(call.event) if may(call.actor, DESK, call.event.organisation) else []}


@api.post("entries/", DESK, AddedEntries, body=Newcomers, creates=True)
def add_entries(call: EventCall) -> dict[str, QuerySet[Entry]]:
    """Before round 1, all or none. Those past the capacity join the waiting list."""
    added = registration.add_entries(call.actor, call.event, list(map(newcomer_given, call.data["entries"])))
    found = call.event.entries.filter(number__range=(added[0].number, added[-1].number))
    return {"entries": found.order_by("number").prefetch_related("players__user")}


@api.patch("entries/<int:entry>/", DESK, DeskEntry, body=EntryDetails)
@transaction.atomic
def update_entry(call: EventCall, entry: int) -> Entry:
    found, details = call.entry(entry), call.data
    if "fixed_table" in details:
        hall.fix_table(call.actor, found, details.pop("fixed_table"))
    if "is_present" in details:
        check_in.check_in(call.actor, found, details.pop("is_present"))
    if "is_paid" in details:
        check_in.mark_paid(call.actor, found, details.pop("is_paid"))
    entries.update_entry(call.actor, found, **details)
    return found


@api.post("entries/<int:entry>/drop/", DESK, DeskEntry, body=Reason)
def drop_entry(call: EventCall, entry: int) -> Entry:
    drops.drop_entry(call.actor, found := call.entry(entry), call.data["reason"])
    return found


@api.post("entries/<int:entry>/undrop/", DESK, DeskEntry, body=Reason)
def undrop_entry(call: EventCall, entry: int) -> Entry:
    """It is paired again from the next round. To seat it in this one, readmit it."""
    drops.undrop_entry(call.actor, found := call.entry(entry), call.data["reason"])
    return found


@api.post("entries/<int:entry>/admit/", DESK, DeskEntry)
def admit_entry(call: EventCall, entry: int) -> Entry:
    """From the waiting list, before round 1."""
    registration.admit_entry(call.actor, found := call.entry(entry))
    return found


@api.post("desk/remove-absent/", DESK, Count)
def remove_absent(call: EventCall) -> dict[str, int]:
    return {"count": len(check_in.remove_absent(call.actor, call.event))}


@api.patch("players/<int:player>/", DESK, DeskPlayer, body=PersonDetails)
def update_player(call: EventCall, player: int) -> Player:
    entries.update_player(call.actor, call.player(player), **call.data)
    return call.player(player)
