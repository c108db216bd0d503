"""Webhook messages: JSON signed as the Standard Webhooks specification says, or plain words for Discord."""

import hmac
import json
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone, translation

from notifications.models import SECRET_PREFIX, TEST_TOPIC, Delivery, OutboxMessage, Webhook
from notifications.outbox import MAX_ATTEMPTS, Payload, PostponedError, asked_to_wait, enqueue, outcome_of, sends
from notifications.posting import Headers, PostError, post

LONGEST_MESSAGE = 2000
MOST_MESSAGES = 5
"""Discord takes about five at once from one webhook."""
_SUPPRESS_EMBEDS = 4
_MARKUP = re.compile(r"[\\*_~`|<>#\[\]():-]")
MOST_MENTIONS = 100
"""In one message."""
_MENTION = re.compile(r"<@([0-9]+)>")
_ZERO_WIDTH_SPACE = "\u200b"
REST = timedelta(seconds=45)
SLOW = timedelta(seconds=1)
SHORT_PAUSE = timedelta(seconds=5)
PATIENCE = timedelta(days=1)
"""For how long a rate limit postpones a message without counting as an attempt."""


def plain(words: str) -> str:
    """Escape text so that Discord sees no markup, link or mention in it."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(words.split())).replace("@", f"@{_ZERO_WIDTH_SPACE}")


def mention(discord_id: str) -> str:
    """Write a mention. `plain` breaks anything of this shape, so a message notifies only those named here."""
    written = f"<@{discord_id}>"
    return written if _MENTION.fullmatch(written) else ""


def without_mention(body: dict[str, Any], discord_id: str) -> dict[str, Any]:
    return body | _discord_body(body["content"].replace(f" {mention(discord_id)}", ""))


def discord_messages(lines: Iterable[str]) -> list[dict[str, Any]]:
    """Pack whole lines into as few messages as hold them. What does not fit is left out, so put the link first."""
    contents: list[str] = []
    for line in map(_clipped, lines):
        if contents and _fits(f"{contents[-1]}\n{line}\n…"):
            contents[-1] += f"\n{line}"
        elif len(contents) < MOST_MESSAGES:
            contents.append(line)
        else:
            contents[-1] += "\n…"
            break
    return list(map(_discord_body, contents))


def _fits(content: str) -> bool:
    return _length(content) <= LONGEST_MESSAGE and len(_MENTION.findall(content)) <= MOST_MENTIONS


def _discord_body(content: str) -> dict[str, Any]:
    users = list(dict.fromkeys(_MENTION.findall(content)))
    allowed = {"parse": [], "users": users} if users else {"parse": []}
    return {"content": content, "allowed_mentions": allowed, "flags": _SUPPRESS_EMBEDS}


def _clipped(line: str) -> str:
    room = LONGEST_MESSAGE - len("\n…")
    return line.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore")


def _length(text: str) -> int:
    """Count UTF-16 units, as Discord does: an emoji may count for two."""
    return len(text.encode("utf-16-le")) // 2


@dataclass(frozen=True)
class Message:
    topic: str
    data: Mapping[str, Any]
    lines: Callable[[], Iterable[str]]
    """The same for a chat channel, in the active language."""


def queue_message(webhooks: Iterable[Webhook], message: Message) -> list[Delivery]:
    deliveries = Delivery.objects.bulk_create(
        Delivery(webhook=webhook, topic=message.topic, body=json.dumps(body, cls=DjangoJSONEncoder))
        for webhook in webhooks
        for body in _bodies(webhook, message)
    )
    enqueue("webhook", ({"delivery": str(each.key), "webhook": each.webhook_id} for each in deliveries))
    return deliveries


def sign(secret: str, key: str, timestamp: int, body: str) -> str:
    signed = f"{key}.{timestamp}.{body}".encode()
    return "v1," + b64encode(hmac.digest(b64decode(secret.removeprefix(SECRET_PREFIX)), signed, "sha256")).decode()


@sends("webhook", batch=1)
def send(payloads: list[Payload]) -> list[Exception | None]:
    return [outcome_of(_send, payload["delivery"]) for payload in payloads]


def _send(key: str) -> None:
    waiting = Delivery.objects.filter(key=key, status=Delivery.Status.WAITING)
    delivery = waiting.select_related("webhook").first()
    if delivery is None:
        return
    webhook, is_test, now = delivery.webhook, delivery.topic == TEST_TOPIC, timezone.now()
    if not webhook.is_active and not is_test:
        waiting.update(status=Delivery.Status.FAILED, fault=Delivery.Fault.SWITCHED_OFF)
        return
    if webhook.resumes_at and webhook.resumes_at > now:
        raise PostponedError(webhook.resumes_at)
    attempt: dict[str, Any] = {"attempts": delivery.attempts + 1}
    try:
        if not is_test and _is_resting(webhook):
            raise PostError(Delivery.Fault.UNREACHABLE)
        attempt["attempted_at"] = now
        http_status, replied = post(webhook.url, delivery.body.encode(), _headers(delivery))
    except PostError as error:
        is_limited = error.http_status == HTTPStatus.TOO_MANY_REQUESTS
        until = _end_of_rate_limit(error.headers) or asked_to_wait(error.headers) or (is_limited and now + SHORT_PAUSE)
        if until:
            _pause(webhook, until)
        if until and is_limited and not is_test and now - delivery.created_at < PATIENCE:
            waiting.update(fault=error.fault, http_status=error.http_status, attempted_at=now)
            raise PostponedError(until) from None
        if _is_gone(webhook, error) and not is_test:
            _switch_off(webhook)
        is_last = delivery.attempts + 1 >= MAX_ATTEMPTS or is_test or _is_final(webhook, error)
        status = Delivery.Status.FAILED if is_last else Delivery.Status.WAITING
        waiting.update(status=status, fault=error.fault, http_status=error.http_status, **attempt)
        if not is_last:
            raise
    else:
        waiting.update(status=Delivery.Status.DELIVERED, fault="", http_status=http_status, **attempt)
        _pace(webhook, replied, timezone.now() - now)


def _end_of_rate_limit(replied: Headers) -> datetime | None:
    """Discord says in each reply how many more messages it will take, and when that count starts again."""
    return asked_to_wait(replied, "x-ratelimit-reset-after") if replied.get("x-ratelimit-remaining") == "0" else None


def _pace(webhook: Webhook, replied: Headers, took: timedelta) -> None:
    """After a success, wait out a spent rate limit. A slow receiver lets the other webhooks pass for as long."""
    if until := _end_of_rate_limit(replied) or (took > SLOW and timezone.now() + took):
        _pause(webhook, until)


def _pause(webhook: Webhook, until: datetime) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(resumes_at=until)
    OutboxMessage.objects.filter(channel="webhook", payload__webhook=webhook.pk, due_at__lt=until).update(due_at=until)


@transaction.atomic
def _switch_off(webhook: Webhook) -> None:
    """Switch a webhook off, unless its owner changed its address during the call."""
    current = Webhook.objects.select_for_update().filter(pk=webhook.pk).first()
    if current and current.url == webhook.url:
        current.is_active = False
        current.save(update_fields=["is_active"])


def _is_resting(webhook: Webhook) -> bool:
    """Whether its server has just been unreachable. Trying it for each result would hold up the other webhooks."""
    return webhook.deliveries.filter(fault=Delivery.Fault.UNREACHABLE, attempted_at__gt=timezone.now() - REST).exists()


def _is_gone(webhook: Webhook, error: PostError) -> bool:
    """Discord answers 404 for a deleted webhook and 401 for a wrong token, and restricts those who keep calling."""
    return error.http_status in ((401, 404, 410) if webhook.style == Webhook.Style.DISCORD else (410,))


def _is_final(webhook: Webhook, error: PostError) -> bool:
    is_refused = webhook.style == Webhook.Style.DISCORD and error.http_status in (400, 403, 413)
    return is_refused or _is_gone(webhook, error) or error.fault == Delivery.Fault.REFUSED_TARGET


def _bodies(webhook: Webhook, message: Message) -> list[dict[str, Any]]:
    if webhook.style == Webhook.Style.JSON:
        return [{"type": message.topic, "timestamp": timezone.now(), "data": message.data}]
    with translation.override(webhook.language):
        return discord_messages(message.lines())


def _headers(delivery: Delivery) -> dict[str, str]:
    key, now = str(delivery.key), int(timezone.now().timestamp())
    return {
        "Content-Type": "application/json",
        "User-Agent": "Ronde",
        "Webhook-Id": key,
        "Webhook-Timestamp": str(now),
        "Webhook-Signature": sign(delivery.webhook.secret, key, now, delivery.body),
    }
