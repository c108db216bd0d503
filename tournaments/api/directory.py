"""An organisation's directory of players."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission, require
from tournaments.actions import directory as actions
from tournaments.actions.mailings import record_consent
from tournaments.actions.profiles import new_profile
from tournaments.api.history import HistoryLineSerializer, PagedHistory
from tournaments.api.registration import DeskEntry, DeskPlayer
from tournaments.api.requests import EventRequest
from tournaments.models import Entry, Player, Profile, ProfileNote
from tournaments.models.directory import MAX_NOTE_LENGTH
from tournaments.queries import directory as queries
from tournaments.queries.bars import bar_on
from tournaments.queries.history import history_of_profile
from tournaments.views.files import spreadsheet_response
from web.api.endpoints import Endpoints
from web.api.fields import (
    Count,
    DateTimeField,
    Input,
    IntegerField,
    ModelOutput,
    Output,
    Search,
    SeenVersionField,
    VersionField,
)
from web.versions import attributes

api = Endpoints("Directory", OrganisationRequest)
desk = Endpoints("Directory", EventRequest)
DESK, ORGANISER = Permission.MANAGE_ENTRIES, Permission.MANAGE_EVENT
PROFILE = "profiles/<int:profile>/"
_details = attributes("name", "email", "gets_news")


class NamedProfile(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()


class ProfileSerializer(NamedProfile):
    email = serializers.CharField(help_text="Given by staff. An account's own is only in the export.")
    has_account = serializers.SerializerMethodField()
    event_count = serializers.IntegerField(help_text="The events that they played, imported ones too.")
    first_seen = serializers.DateField(allow_null=True)
    last_seen = serializers.DateField(allow_null=True)
    gets_news = serializers.BooleanField()
    is_barred = serializers.BooleanField()
    version = VersionField(_details)

    def get_has_account(self, profile: Profile) -> bool:
        return profile.user_id is not None


class BarSerializer(Output):
    reason = serializers.CharField()
    ends_at = serializers.DateTimeField(allow_null=True)


class WholeProfile(ProfileSerializer):
    aliases = NamedProfile(many=True, help_text="The profiles that were merged into this one.")
    bar = BarSerializer(source="bar_in_force", allow_null=True)


class NoteSerializer(ModelOutput):
    by = serializers.CharField(source="actor", allow_null=True)

    class Meta:
        model = ProfileNote
        fields = ["id", "kind", "text", "at", "by"]


class Pair(Output):
    one = NamedProfile()
    other = NamedProfile()


class DoubtSerializer(Output):
    player = DeskPlayer()
    matched = NamedProfile(allow_null=True, help_text="The profile that the name alone found.")
    others = NamedProfile(many=True, help_text="Other people of a like name.")


class ProfileFilter(Search):
    show = serializers.ChoiceField(queries.FILTERS, required=False)
    order = serializers.ChoiceField(list(queries.ORDERS), default="name")


class NewProfile(Input):
    name = serializers.CharField(max_length=100)
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)


class ProfileChanges(NewProfile):
    gets_news = serializers.BooleanField(help_text="They told staff that they want the news. Not for an account.")
    seen_version = SeenVersionField()


class NewNote(Input):
    text = serializers.CharField(max_length=MAX_NOTE_LENGTH)


class NewBar(Input):
    reason = serializers.CharField(max_length=500)
    ends_at = DateTimeField(required=False, allow_null=True)


class ProfileTarget(Input):
    into = IntegerField(1, help_text="The profile whose name is kept, unless only the other has an account.")


class OtherProfile(Input):
    other = IntegerField(1)


class Identity(Input):
    profile = IntegerField(1, allow_null=True, help_text="Null for somebody who never came before.")
    seen_profile = IntegerField(1, required=False, help_text="If the player has another by now, it fails with `stale`.")


class SeenMatch(Input):
    player = IntegerField(1)
    profile = IntegerField(1)


class SeenMatches(Input):
    matches = SeenMatch(many=True, max_length=1000)  # type: ignore[call-arg]


class KnownPlayer(Input):
    profile = IntegerField(1, required=False, help_text="Give this, or the `name` of somebody new.")
    name = serializers.CharField(max_length=100, required=False)


@api.get("profiles/", DESK, ProfileSerializer, query=ProfileFilter, paged=True)
def list_profiles(request: OrganisationRequest) -> QuerySet[Profile]:
    """One for each person whom the organisation knows."""
    query = request.query
    return queries.find_profiles(request.organisation, query["q"], query.get("show", ""), query["order"])


@api.post("profiles/", DESK, WholeProfile, body=NewProfile, creates=True)
def add_profile(request: OrganisationRequest) -> Profile:
    return _whole(request, actions.add_profile(request.actor, request.organisation, **request.data).pk)


@api.get("profiles/duplicates/", DESK, Pair, paged=True)
def list_duplicates(request: OrganisationRequest) -> list[dict[str, Profile]]:
    """Pairs of like names that could be merged."""
    return [{"one": one, "other": other} for one, other in queries.likely_duplicates(request.organisation)]


@api.get("profiles/export/", Permission.EXPORT_EVENT, media_types=("text/csv",))
def export_profiles(request: OrganisationRequest) -> HttpResponse:
    return spreadsheet_response(queries.directory_rows(request.organisation), "", "players", "csv")


@api.get(PROFILE, DESK, WholeProfile)
def get_directory_profile(request: OrganisationRequest, profile: int) -> Profile:
    return _whole(request, profile)


@api.patch(PROFILE, DESK, WholeProfile, body=ProfileChanges)
def edit_profile(request: OrganisationRequest, profile: int) -> Profile:
    with actions.directory_locked_for(request.actor, DESK, found := _profile(request, profile)):
        request.refuse_if_stale(_details(_whole(request, profile)))
        wanted = request.data.pop("gets_news", None)
        actions.edit_profile(request.actor, found, **request.data)
        if wanted is not None:
            record_consent(request.actor, found, wanted=wanted)
    return _whole(request, profile)


@api.delete(PROFILE, ORGANISER)
def erase_profile(request: OrganisationRequest, profile: int) -> None:
    """For somebody without an account, and for good. Their results stay under a made-up name."""
    actions.erase_profile(request.actor, _profile(request, profile))


@api.get(f"{PROFILE}events/", DESK, HistoryLineSerializer, paged=True)
def list_attendance(request: OrganisationRequest, profile: int) -> PagedHistory:
    return PagedHistory(history_of_profile(_profile(request, profile)))


@api.get(f"{PROFILE}notes/", DESK, NoteSerializer, paged=True)
def list_notes(request: OrganisationRequest, profile: int) -> QuerySet[ProfileNote]:
    """Staff's notes, and the log of what was done to the profile. Latest first."""
    return queries.notes_on(_profile(request, profile))


@api.post(f"{PROFILE}notes/", DESK, NoteSerializer, body=NewNote, creates=True)
def add_note(request: OrganisationRequest, profile: int) -> ProfileNote:
    return actions.add_note(request.actor, _profile(request, profile), request.data["text"])


@api.delete("profile-notes/<int:note>/", DESK)
def remove_note(request: OrganisationRequest, note: int) -> None:
    actions.remove_note(request.actor, get_object_or_404(request.organisation.profile_notes.all(), pk=note))


@api.put(f"{PROFILE}bar/", ORGANISER, WholeProfile, body=NewBar)
def bar_profile(request: OrganisationRequest, profile: int) -> Profile:
    """It withdraws them from events that have not started. Registering them then fails with `barred`."""
    actions.bar_profile(request.actor, _profile(request, profile), **request.data)
    return _whole(request, profile)


@api.delete(f"{PROFILE}bar/", ORGANISER)
def lift_bar(request: OrganisationRequest, profile: int) -> None:
    actions.lift_bar(request.actor, _profile(request, profile))


@api.post(f"{PROFILE}merge/", ORGANISER, WholeProfile, body=ProfileTarget)
def merge_profiles(request: OrganisationRequest, profile: int) -> Profile:
    """It fails with `bad_merge` if both are in one event, or both have an account."""
    source, target = _profile(request, profile), _profile(request, request.data["into"])
    return _whole(request, actions.merge_profiles(request.actor, source, target).pk)


@api.delete(f"{PROFILE}merge/", ORGANISER)
def undo_merge(request: OrganisationRequest, profile: int) -> None:
    """The profile is one of another's `aliases`."""
    actions.undo_merge(request.actor, _profile(request, profile))


@api.post(f"{PROFILE}tell-apart/", DESK, body=OtherProfile)
def tell_apart(request: OrganisationRequest, profile: int) -> None:
    """The two are no longer proposed as duplicates."""
    actions.tell_apart(request.actor, _profile(request, profile), _profile(request, request.data["other"]))


@desk.post("desk/known-players/", DESK, DeskEntry, body=KnownPlayer, creates=True)
def add_known_player(request: EventRequest) -> Entry:
    """Register somebody without matching by name. For the organisation's own staff."""
    organisation, data = request.event.organisation, request.data
    if "profile" in data:
        profile = get_object_or_404(organisation.profiles.current(), pk=data["profile"])
    else:
        profile = new_profile(organisation.pk, data.get("name", ""))
    return actions.add_known_player(request.actor, request.event, profile)


@desk.get("desk/identities/", DESK, DoubtSerializer, paged=True)
def list_doubts(request: EventRequest) -> list[queries.Doubt]:
    """Players who were matched by name alone, and newcomers who may be known. For the organisation's own staff."""
    require(request.actor, DESK, request.event.organisation)
    return queries.doubts_in(request.event)


@desk.post("desk/identities/confirm/", DESK, Count, body=SeenMatches)
def confirm_players(request: EventRequest) -> dict[str, int]:
    seen = {each["player"]: each["profile"] for each in request.data["matches"]}
    return {"count": actions.confirm_players(request.actor, request.event, seen)}


@desk.put("players/<int:player>/profile/", DESK, DeskPlayer, body=Identity)
@transaction.atomic
def identify_player(request: EventRequest, player: int) -> Player:
    """Say who a player without an account is. The credit that the entry won follows."""
    found, chosen = request.player(player), request.data.pop("profile")
    profile = chosen and get_object_or_404(request.event.organisation.profiles.current(), pk=chosen)
    actions.identify_player(request.actor, found, profile, **request.data)
    return request.player(player)


def _profile(request: OrganisationRequest, pk: int) -> Profile:
    return get_object_or_404(request.organisation.profiles.filter(is_closed=False), pk=pk)


def _whole(request: OrganisationRequest, pk: int) -> Profile:
    profile: Profile = get_object_or_404(queries.directory_of(request.organisation), pk=pk)
    vars(profile)["bar_in_force"] = bar_on(profile)
    return profile
