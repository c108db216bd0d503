from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from accounts.api.requests import OrganisationRequest
from accounts.permissions import Permission
from notifications import actions
from notifications.models import Delivery, Topic, Webhook
from web.api.endpoints import Endpoints
from web.api.fields import Input, ModelInput, ModelOutput

api = Endpoints("Webhooks", OrganisationRequest)
OWNER = Permission.MANAGE_ORGANISATION


class WebhookSerializer(ModelOutput):
    url = serializers.SerializerMethodField(help_text="Only its host for a read-only token: the rest may be a secret.")
    topics = serializers.ListField(child=serializers.ChoiceField(Topic.values))
    secret = serializers.SerializerMethodField(help_text="Null for a read-only token.")

    class Meta:
        model = Webhook
        fields = ["id", *actions.SETTINGS, "secret"]

    def get_url(self, webhook: Webhook) -> str:
        return str(webhook) if self.context["request"].own_token.is_read_only else webhook.url

    def get_secret(self, webhook: Webhook) -> str | None:
        return None if self.context["request"].own_token.is_read_only else webhook.secret


class WebhookSettings(ModelInput):
    topics = serializers.ListField(
        child=serializers.ChoiceField(Topic.values), required=False, min_length=1, help_text="All by default."
    )

    class Meta:
        model = Webhook
        fields = actions.SETTINGS


class DeliverySerializer(ModelOutput):
    class Meta:
        model = Delivery
        fields = ["key", "topic", "body", "status", "attempts", "http_status", "fault", "created_at", "attempted_at"]


class DeliveryFilter(Input):
    status = serializers.ChoiceField(Delivery.Status.values, required=False)


def _find(request: OrganisationRequest, webhook: int) -> Webhook:
    return get_object_or_404(request.organisation.webhooks.all(), pk=webhook)


@api.get("webhooks/", OWNER, WebhookSerializer, paged=True)
def list_webhooks(request: OrganisationRequest) -> QuerySet[Webhook]:
    return request.organisation.webhooks.all()


@api.post("webhooks/", OWNER, WebhookSerializer, body=WebhookSettings, creates=True)
def create_webhook(request: OrganisationRequest) -> Webhook:
    return actions.save_webhook(request.actor, request.organisation, None, **request.data)


@api.patch("webhooks/<int:webhook>/", OWNER, WebhookSerializer, body=WebhookSettings)
def update_webhook(request: OrganisationRequest, webhook: int) -> Webhook:
    return actions.save_webhook(request.actor, request.organisation, _find(request, webhook), **request.data)


@api.delete("webhooks/<int:webhook>/", OWNER)
def delete_webhook(request: OrganisationRequest, webhook: int) -> None:
    actions.delete_webhook(request.actor, _find(request, webhook))


@api.post("webhooks/<int:webhook>/renew-secret/", OWNER, WebhookSerializer)
def renew_webhook_secret(request: OrganisationRequest, webhook: int) -> Webhook:
    found = _find(request, webhook)
    actions.renew_webhook_secret(request.actor, found)
    return found


@api.post("webhooks/<int:webhook>/test/", OWNER, DeliverySerializer, creates=True)
def send_test_message(request: OrganisationRequest, webhook: int) -> Delivery:
    """The message is queued; its fate shows among the deliveries."""
    return actions.send_test_message(request.actor, _find(request, webhook))


@api.get("webhooks/<int:webhook>/deliveries/", OWNER, DeliverySerializer, query=DeliveryFilter, paged=True)
def list_deliveries(request: OrganisationRequest, webhook: int) -> QuerySet[Delivery]:
    return _find(request, webhook).deliveries.filter(**request.query)
