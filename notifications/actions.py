"""Managing webhooks, push subscriptions and undelivered mail."""

from datetime import timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from accounts.links import new_token
from accounts.models import Organisation, User
from accounts.permissions import Permission, require, require_administrator
from accounts.queries import lock_organisations
from notifications.models import TEST_TOPIC, Delivery, OutboxMessage, PushSubscription, Topic, Webhook
from notifications.posting import check_url
from notifications.push import accepted_origin, are_usable_keys
from notifications.webhooks import Message, plain, queue_message
from web.errors import ActionRefusedError
from web.tasks import start_task
from web.text import one_line

SETTINGS = ("url", "style", "topics", "language", "includes_unlisted", "is_active")
MOST_WEBHOOKS = 10
MAX_BROWSERS = 10
MOST_TESTS_A_MINUTE = 5


@transaction.atomic
def save_webhook(actor: User, organisation: Organisation, webhook: Webhook | None, **settings: Any) -> Webhook:
    """Create one when `webhook` is None."""
    if unknown := settings.keys() - set(SETTINGS):
        raise TypeError(f"Not a setting of a webhook: {', '.join(sorted(unknown))}")
    webhook = webhook or Webhook(organisation=organisation, topics=Topic.values, language=actor.language)
    _lock(actor, webhook.organisation)
    if webhook.pk is None and organisation.webhooks.count() >= MOST_WEBHOOKS:
        raise ActionRefusedError(
            _("An organisation has at most %(limit)s webhooks.") % {"limit": MOST_WEBHOOKS}, "too_many"
        )
    for name, value in settings.items():
        setattr(webhook, name, value)
    webhook.topics = [topic for topic in Topic.values if topic in webhook.topics]
    webhook.full_clean()
    if "url" in settings:
        webhook.resumes_at = None
        try:
            check_url(webhook.url)
        except ActionRefusedError as refusal:
            raise ValidationError({"url": ValidationError(refusal.message, refusal.code)}) from None
    webhook.save()
    return webhook


def delete_webhook(actor: User, webhook: Webhook) -> None:
    require(actor, Permission.MANAGE_ORGANISATION, webhook.organisation)
    webhook.delete()


def renew_webhook_secret(actor: User, webhook: Webhook) -> None:
    require(actor, Permission.MANAGE_ORGANISATION, webhook.organisation)
    webhook.salt = new_token()
    webhook.save(update_fields=["salt"])


@transaction.atomic
def send_test_message(actor: User, webhook: Webhook) -> Delivery:
    organisation = webhook.organisation
    _lock(actor, organisation)
    recent = webhook.deliveries.filter(topic=TEST_TOPIC, created_at__gt=timezone.now() - timedelta(minutes=1))
    if recent.count() >= MOST_TESTS_A_MINUTE:
        raise ActionRefusedError(_("Wait a minute before the next test."), "too_soon")
    with translation.override(webhook.language):
        line = _("Ronde can reach this channel for %(name)s.") % {"name": plain(organisation.name)}
    return queue_message([webhook], Message(TEST_TOPIC, {"organisation": organisation.slug}, lambda: [line]))[0]


@transaction.atomic
def subscribe_to_push(actor: User, endpoint: str, public_key: str, secret: str) -> PushSubscription:
    """Store a browser's subscription, in place of any that another account made from it."""
    if len(endpoint) > 2000 or accepted_origin(endpoint) is None:
        raise ActionRefusedError(_("This site does not use this browser’s push service."), "unknown_push_service")
    if len(public_key) > 100 or len(secret) > 40 or not are_usable_keys(public_key, secret):
        raise ActionRefusedError(_("The browser sent unusable keys."), "bad_push_keys")
    keys = {"user": actor, "public_key": public_key, "secret": secret}
    subscription = PushSubscription.objects.update_or_create(endpoint=endpoint, defaults=keys)[0]
    own = PushSubscription.objects.filter(user=actor).exclude(pk=subscription.pk).order_by("-pk")
    PushSubscription.objects.filter(pk__in=list(own.values_list("pk", flat=True)[MAX_BROWSERS - 1 :])).delete()
    return subscription


def unsubscribe_from_push(actor: User, endpoint: str) -> None:
    PushSubscription.objects.filter(user=actor, endpoint=one_line(endpoint)).delete()


def resend_mail(actor: User) -> int:
    """Queue again the mail that was given up and is still of use, as after mending the mail server's password."""
    require_administrator(actor)
    given_up = OutboxMessage.objects.filter(channel="mail", due_at=None)
    timely = given_up.filter(~Q(payload__has_key="until") | Q(payload__until__gt=int(timezone.now().timestamp())))
    count = timely.update(due_at=timezone.now(), attempts=0)
    start_task("notifications.tasks.deliver_mail")
    return count


def _lock(actor: User, organisation: Organisation) -> None:
    require(actor, Permission.MANAGE_ORGANISATION, organisation)
    lock_organisations([organisation.pk])
