from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.requests import ApiRequest, Proof, require_proof
from accounts.models import SitePolicy, User
from accounts.queries import site_policy
from ronde.administration import actions
from ronde.administration.queries import find_accounts, find_events
from tournaments.api.serializers import EventName
from tournaments.models import Event
from web.api.endpoints import Endpoints
from web.api.fields import Input, ModelInput, ModelOutput, Search, SecretLink
from web.pages import Audience

api = Endpoints("Administration", ApiRequest)
ADMINISTRATOR = Audience.ADMINISTRATOR
ACCOUNT = "administration/accounts/<int:account>/"


class Policy(ModelInput):
    class Meta:
        model = SitePolicy
        fields = ["organisers", "contact"]


class SiteAccount(ModelOutput):
    is_suspended = serializers.SerializerMethodField()

    class Meta:
        model = User
        fields = ["id", "name", "email", "joined_at", "is_administrator", "may_create_organisations", "is_suspended"]

    def get_is_suspended(self, account: User) -> bool:
        return not account.is_active


class AccountRights(Input):
    may_create_organisations = serializers.BooleanField()
    is_suspended = serializers.BooleanField(help_text="Suspending ends the account's sessions, tokens and sockets.")


class SiteEvent(EventName):
    organisation = serializers.CharField(source="organisation.slug")

    class Meta(EventName.Meta):
        fields = [*EventName.Meta.fields, "organisation", "is_listed", "is_hidden"]


class EventVisibility(Input):
    is_hidden = serializers.BooleanField(help_text="It then opens only to its staff, its players and administrators.")


@api.get("administration/policy/", ADMINISTRATOR, Policy)
def get_site_policy(request: ApiRequest) -> SitePolicy:
    return site_policy()


@api.patch("administration/policy/", ADMINISTRATOR, Policy, body=Policy)
def update_site_policy(request: ApiRequest) -> SitePolicy:
    return actions.update_policy(request.actor, **request.data)


@api.post("administration/test-mail/", ADMINISTRATOR, None)
def send_test_mail(request: ApiRequest) -> None:
    """To the caller, at once. A refusal gives the mail server's error."""
    actions.send_test_mail(request.actor)


@api.get("administration/accounts/", ADMINISTRATOR, SiteAccount, query=Search, paged=True)
def list_site_accounts(request: ApiRequest) -> QuerySet[User]:
    return find_accounts(request.query["q"])


@api.patch(ACCOUNT, ADMINISTRATOR, SiteAccount, body=AccountRights)
def update_site_account(request: ApiRequest, account: int) -> User:
    found = get_object_or_404(find_accounts(), pk=account)
    if "is_suspended" in request.data:
        actions.suspend_account(request.actor, found, suspended=request.data["is_suspended"])
    if "may_create_organisations" in request.data:
        actions.allow_organisations(request.actor, found, allowed=request.data["may_create_organisations"])
    return get_object_or_404(find_accounts(), pk=account)


@api.post(f"{ACCOUNT}password-link/", ADMINISTRATOR, SecretLink, body=Proof, creates=True, confidential=True)
def issue_password_link(request: ApiRequest, account: int) -> dict[str, str]:
    """The link sets the account's password, once and within three days. The body holds the caller's own password."""
    found = get_object_or_404(find_accounts(), pk=account)
    return {"link": actions.issue_password_link(require_proof(request), found)}


@api.get("administration/events/", ADMINISTRATOR, SiteEvent, query=Search, paged=True)
def list_site_events(request: ApiRequest) -> QuerySet[Event]:
    """Unlisted and hidden events too."""
    return find_events(request.query["q"])


@api.put("administration/events/<slug:event>/", ADMINISTRATOR, SiteEvent, body=EventVisibility)
def hide_event(request: ApiRequest, event: str) -> Event:
    found = get_object_or_404(Event, slug=event)
    actions.hide_event(request.actor, found, hidden=request.data["is_hidden"])
    return found
