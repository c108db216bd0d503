from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.actions import organisations, staff
from accounts.api.calls import Call, OrganisationCall
from accounts.api.endpoints import Endpoints
from accounts.api.shapes import Input, Link, LinkToken, ModelOutput, Output, SecretLink
from accounts.models import Membership, Organisation, Role, TokenScope
from accounts.permissions import Permission
from accounts.queries import organisations_where
from accounts.views.access import Audience

site = Endpoints("Organisations")
api = Endpoints("Organisations", OrganisationCall)
ORGANISE = (TokenScope.ORGANISE,)


class OrganisationSerializer(ModelOutput):
    url = Link(source="get_absolute_url")

    class Meta:
        model = Organisation
        fields = ["slug", "name", "url"]


class Name(Input):
    name = serializers.CharField(max_length=100)


class Grant(Output):
    id = serializers.IntegerField()
    role = serializers.ChoiceField(Role.values)
    name = serializers.CharField(source="user.name", allow_null=True, help_text="Null until it is accepted.")
    invited_email = serializers.CharField()


class Invitation(Input):
    role = serializers.ChoiceField(Role.values)
    email = serializers.EmailField(max_length=254, default="", help_text="Where to mail the link.")


@site.get("organisations/", Audience.ACCOUNT, OrganisationSerializer, paged=True, scopes=())
def list_my_organisations(call: Call) -> QuerySet[Organisation]:
    """Those in which the caller has a role."""
    return organisations_where(call.actor, Permission.VIEW_BACKSTAGE)


@site.post("organisations/", Audience.ACCOUNT, OrganisationSerializer, body=Name, creates=True, scopes=ORGANISE)
def create_organisation(call: Call) -> Organisation:
    return organisations.create_organisation(call.actor, call.data["name"])


@site.post("me/memberships/", Audience.ACCOUNT, OrganisationSerializer, body=LinkToken, scopes=ORGANISE)
def accept_membership(call: Call) -> Organisation:
    return staff.accept_membership(call.actor, call.data["token"]).organisation


@api.get("", Audience.PUBLIC, OrganisationSerializer)
def get_organisation(call: OrganisationCall) -> Organisation:
    return call.organisation


@api.put("", Permission.MANAGE_ORGANISATION, OrganisationSerializer, body=Name)
def rename_organisation(call: OrganisationCall) -> Organisation:
    organisations.rename_organisation(call.actor, call.organisation, call.data["name"])
    return call.organisation


@api.get("staff/", Permission.MANAGE_STAFF, Grant, paged=True)
def list_members(call: OrganisationCall) -> QuerySet[Membership]:
    return call.organisation.staff.select_related("user")


@api.post("staff/", Permission.MANAGE_STAFF, SecretLink, body=Invitation, creates=True)
def invite_member(call: OrganisationCall) -> dict[str, str]:
    return {"link": staff.invite_member(call.actor, call.organisation, **call.data)}


@api.delete("staff/<int:grant>/", Permission.MANAGE_STAFF)
def remove_member(call: OrganisationCall, grant: int) -> None:
    staff.remove_member(call.actor, get_object_or_404(call.organisation.staff.all(), pk=grant))
