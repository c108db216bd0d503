"""Mail from staff, and the caller's choice to get an organisation's news."""

from django.db.models import QuerySet
from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission
from tournaments.actions import mailings
from tournaments.api.requests import EventRequest
from tournaments.models import Mailing
from tournaments.models.directory import MAX_BODY_LENGTH, MAX_SUBJECT_LENGTH
from tournaments.queries.mailings import GROUPS, news_of
from web.api.endpoints import Endpoints
from web.api.fields import Input, ModelOutput, Output
from web.pages import Audience

api = Endpoints("Directory", OrganisationRequest)
events = Endpoints("Directory", EventRequest)


class NewMailing(Input):
    subject = serializers.CharField(max_length=MAX_SUBJECT_LENGTH)
    body = serializers.CharField(max_length=MAX_BODY_LENGTH, help_text="Plain text.")


class NewEventMailing(NewMailing):
    group = serializers.ChoiceField(list(GROUPS), default="placed")


class MailingSerializer(ModelOutput):
    class Meta:
        model = Mailing
        fields = ["id", "subject", "body", "reader_count", "sent_at"]


class NewsChoice(Input):
    wanted = serializers.BooleanField()


class NewsState(Output):
    wanted = serializers.BooleanField()


@events.get("mailings/", Permission.MANAGE_EVENT, MailingSerializer, paged=True)
def list_event_mailings(request: EventRequest) -> QuerySet[Mailing]:
    return request.event.mailings.all()


@events.post("mailings/", Permission.MANAGE_EVENT, MailingSerializer, body=NewEventMailing, creates=True)
def mail_players(request: EventRequest) -> Mailing:
    """The same mail twice in a day fails with `already_sent`."""
    return mailings.mail_players(request.actor, request.event, **request.data)


@api.get("mailings/", Permission.MANAGE_EVENT, MailingSerializer, paged=True)
def list_news(request: OrganisationRequest) -> QuerySet[Mailing]:
    return request.organisation.mailings.filter(event=None)


@api.post("mailings/", Permission.MANAGE_EVENT, MailingSerializer, body=NewMailing, creates=True)
def mail_news(request: OrganisationRequest) -> Mailing:
    """To those who agreed to get the organisation's news."""
    return mailings.mail_news(request.actor, request.organisation, **request.data)


@api.get("my-news/", Audience.ACCOUNT, NewsState)
def get_my_news(request: OrganisationRequest) -> dict[str, bool]:
    """Whether the caller gets the organisation's news."""
    return {"wanted": request.organisation in news_of(request.actor)}


@api.put("my-news/", Audience.ACCOUNT, NewsState, body=NewsChoice)
def set_my_news(request: OrganisationRequest) -> dict[str, bool]:
    mailings.set_own_news(request.actor, request.organisation, **request.data)
    return get_my_news(request)
