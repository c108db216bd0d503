"""An event's staff, its announcements and its log."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.actions.staff import open_invitation
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoints
from accounts.api.organisations import ORGANISE, Grant, Invitation, OrganisationSerializer
from accounts.api.shapes import Input, LinkToken, ModelOutput, Number, Output, Search, SecretLink, Words
from accounts.errors import RefusedError
from accounts.models import Membership, Role
from accounts.permissions import Permission
from accounts.views.access import Audience
from tournaments.actions import alerts, staff
from tournaments.api.calls import EventCall
from tournaments.api.shapes import EventName
from tournaments.models import Announcement, Event, EventRole, LogEntry

site = Endpoints("Staff")
api = Endpoints("Staff", EventCall)


class OpenInvitation(Output):
    role = serializers.ChoiceField(Role.values)
    organisation = OrganisationSerializer(allow_null=True, help_text="Accept it at `me/memberships/`.")
    event = EventName(allow_null=True, help_text="Accept it at `me/event-roles/`.")


class AnnouncementSerializer(ModelOutput):
    class Meta:
        model = Announcement
        fields = ["id", "text", "at"]


class NewAnnouncement(Input):
    text = serializers.CharField(max_length=alerts.MAX_ANNOUNCEMENT)
    notify = serializers.BooleanField(default=False, help_text="Also push it to the players' phones.")


class LogEntrySerializer(ModelOutput):
    class Meta:
        model = LogEntry
        fields = ["id", "at", "actor_name", "change", "subject", "before", "after", "reason"]


class LogFilter(Search):
    change = Words(50, help_text="A code such as `result.entered`, or its start.")
    after = Number(0, 2**53, default=0, help_text="Only what came after this id.")


@api.get("staff/", Permission.MANAGE_STAFF, Grant, paged=True)
def list_staff(call: EventCall) -> QuerySet[EventRole]:
    """Those with a role in this event alone."""
    return call.event.staff.select_related("user")


@api.post("staff/", Permission.MANAGE_STAFF, SecretLink, body=Invitation, creates=True)
def invite_staff(call: EventCall) -> dict[str, str]:
    return {"link": staff.invite_staff(call.actor, call.event, **call.data)}


@api.delete("staff/<int:grant>/", Permission.MANAGE_STAFF)
def remove_staff(call: EventCall, grant: int) -> None:
    staff.remove_staff(call.actor, get_object_or_404(call.event.staff.all(), pk=grant))


@site.post("invitations/read/", Audience.ACCOUNT, OpenInvitation, body=LinkToken, scopes=(), confidential=True)
def read_invitation(call: Call) -> Membership | EventRole:
    """To an organisation or to an event. Nothing changes."""
    try:
        return open_invitation(Membership.objects.all(), call.data["token"])
    except RefusedError:
        return open_invitation(EventRole.objects.all(), call.data["token"])


@site.post("me/event-roles/", Audience.ACCOUNT, EventName, body=LinkToken, scopes=ORGANISE)
def accept_event_role(call: Call) -> Event:
    return staff.accept_event_role(call.actor, call.data["token"]).event


@api.get("announcements/", Audience.PUBLIC, AnnouncementSerializer, paged=True)
def list_announcements(call: EventCall) -> QuerySet[Announcement]:
    return call.event.announcements.all()


@api.post("announcements/", Permission.RUN_ROUNDS, AnnouncementSerializer, body=NewAnnouncement, creates=True)
def announce(call: EventCall) -> Announcement:
    return alerts.announce(call.actor, call.event, **call.data)


@api.delete("announcements/<int:announcement>/", Permission.RUN_ROUNDS)
def remove_announcement(call: EventCall, announcement: int) -> None:
    alerts.remove_announcement(call.actor, get_object_or_404(call.event.announcements.all(), pk=announcement))


@api.get("log/", Permission.VIEW_LOG, LogEntrySerializer, query=LogFilter, paged=True)
def list_log(call: EventCall) -> QuerySet[LogEntry]:
    """Latest first."""
    asked = call.query
    named = Q(subject__icontains=asked["q"]) | Q(actor_name__icontains=asked["q"])
    return call.event.log.filter(named, change__startswith=asked["change"], pk__gt=asked["after"])
