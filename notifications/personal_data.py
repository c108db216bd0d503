"""A person's push subscriptions and waiting mail, and the webhooks of organisations that they own alone."""

import json
from typing import Any

from accounts.models import User
from accounts.personal_data import addresses_of, owned_alone
from identities.queries import DISCORD, connections_of
from notifications.models import Delivery, OutboxMessage, Webhook
from notifications.webhooks import without_mention

HANDLED = frozenset({"notifications.PushSubscription.user"})


def export(user: User) -> dict[str, Any]:
    return {"push_subscriptions": list(user.push_subscriptions.values("endpoint"))}


def erase(user: User, alias: str) -> None:
    Webhook.objects.filter(organisation__in=owned_alone(user)).delete()
    forget_mail_to(addresses_of(user))
    _rename_in_invitations(user, alias)
    _forget_mentions(user)


def forget_mail_to(addresses: list[str]) -> None:
    for address in addresses:
        OutboxMessage.objects.filter(channel="mail", payload__to__iexact=address).delete()


def _rename_in_invitations(user: User, alias: str) -> None:
    """Replace the person's name in the invitations from them that are still to be mailed."""
    for message in OutboxMessage.objects.filter(channel="mail"):
        body = message.payload["body"]
        if body.startswith(f"{user.name} ") and "invitations/" in body:
            renamed = message.payload | {"body": alias + body.removeprefix(user.name)}
            OutboxMessage.objects.filter(pk=message.pk).update(payload=renamed)


def _forget_mentions(user: User) -> None:
    """Remove the person's Discord id from the webhooks' log, and from the messages that are still to be posted."""
    for uid in (each.uid for each in connections_of(user) if each.provider == DISCORD):
        for delivery in Delivery.objects.filter(webhook__style=Webhook.Style.DISCORD, body__contains=f"<@{uid}>"):
            delivery.body = json.dumps(without_mention(json.loads(delivery.body), uid))
            delivery.save(update_fields=["body"])
