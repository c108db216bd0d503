"""Web Push (RFC 8030), encrypted for the browser (RFC 8291) and signed with the site's VAPID key (RFC 8292)."""

import json
import os
import re
import struct
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import timedelta
from email.utils import parseaddr
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from threading import Thread

import httpx
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.conf import settings
from django.core.cache import cache as shared_cache
from django.utils import timezone
from py_vapid import Vapid

from notifications.models import PushKey, PushSubscription
from notifications.outbox import Payload, PostponedError, UndeliverableError, asked_to_wait, enqueue, outcome_of, sends
from web.tasks import REST_SECONDS, Outage

LIFETIME = 30 * 60
"""Seconds after which "your table is ready" would only mislead."""
AT_ONCE = 50
RECORD_SIZE = 4096
TOKEN_REUSED_FOR = 3600
"""Apple asks for no more than one new token an hour."""
_FINAL = (400, 401, 403, 413)

# The browser names the address and the server posts to it, so it must not be free to name any.
_ENDPOINT = re.compile(r"(https?://[a-z0-9.-]+(?::[0-9]{1,5})?)/[!-~]*")
_KNOWN_SERVICE = re.compile(
    r"https://(?:fcm\.googleapis\.com|jmt17\.google\.com"
    r"|(?:[a-z0-9-]+\.)+(?:push\.services\.mozilla\.com|push\.apple\.com|notify\.windows\.com))"
)
# A push service that hangs is left alone for a while, so that it does not slow every batch.
_outages: defaultdict[str, Outage] = defaultdict(Outage)


@dataclass(frozen=True)
class Notification:
    title: str
    body: str
    path: str
    tag: str
    """A notification replaces the earlier one of the same tag."""


def accepted_origin(endpoint: str) -> str | None:
    found = _ENDPOINT.fullmatch(endpoint)
    allowed = {origin.rstrip("/").lower() for origin in settings.PUSH_ORIGINS}
    return found[1] if found and (_KNOWN_SERVICE.fullmatch(found[1]) or found[1] in allowed) else None


def are_usable_keys(public_key: str, secret: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point := _decode(public_key))
        return len(point) == 65 and len(_decode(secret)) == 16
    except ValueError:
        return False


def site_public_key() -> str:
    point = _site_key().public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return urlsafe_b64encode(point).decode().rstrip("=")


def queue_pushes(pushes: Iterable[tuple[int, Notification]]) -> None:
    """Each is a subscription's id and what to show."""
    until = int(time.time()) + LIFETIME
    enqueue(
        "push",
        (
            {"subscription": pk, "until": until, "shown": asdict(shown), "replaces": f"{pk}:{shown.tag}"}
            for pk, shown in pushes
        ),
    )


@sends("push", batch=AT_ONCE)
def send(payloads: list[Payload]) -> list[Exception | None]:
    """Post a batch side by side. The threads do not use the database, so a hall costs it one connection."""
    subscriptions = PushSubscription.objects.in_bulk([payload["subscription"] for payload in payloads])
    origins = {pk: origin for pk, each in subscriptions.items() if (origin := accepted_origin(each.endpoint))}
    tokens = {origin: _authorization(origin) for origin in set(origins.values())}
    client = _client()
    outcomes: list[Exception | None] = [None] * len(payloads)

    def post(index: int, pk: int) -> None:
        origin = origins[pk]
        outcomes[index] = outcome_of(_post, client, subscriptions[pk], origin, tokens[origin], payloads[index])

    keys = [payload["subscription"] for payload in payloads]
    # Not an executor, whose threads would hold up Ctrl+C.
    threads = [Thread(target=post, args=(at, pk), daemon=True) for at, pk in enumerate(keys) if pk in origins]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    lapsed = [pk for pk, outcome in zip(keys, outcomes, strict=True) if isinstance(outcome, _LapsedError)]
    PushSubscription.objects.filter(pk__in=lapsed).delete()
    return [None if isinstance(outcome, _LapsedError) else outcome for outcome in outcomes]


class _LapsedError(Exception):
    """The push service no longer knows the subscription."""


def _post(
    client: httpx.Client, subscription: PushSubscription, origin: str, authorization: str, payload: Payload
) -> None:
    outage = _outages[origin]
    if outage.is_on:
        raise PostponedError(timezone.now() + timedelta(seconds=REST_SECONDS))
    shown = json.dumps(payload["shown"]).encode()
    body = _encrypt(shown, _decode(subscription.public_key), _decode(subscription.secret))
    headers = {
        "Authorization": authorization,
        "Content-Encoding": "aes128gcm",
        "TTL": str(max(0, payload["until"] - int(time.time()))),
        "Urgency": "high",
        # The service replaces a push of this topic that it still holds for the phone. 32 characters at most.
        "Topic": sha256(payload["shown"]["tag"].encode()).hexdigest()[:32],
    }
    with outage.watching():
        reply = client.post(subscription.endpoint, content=body, headers=headers)
    if reply.status_code in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        raise _LapsedError
    if reply.status_code == HTTPStatus.TOO_MANY_REQUESTS and (until := asked_to_wait(reply.headers)):
        raise PostponedError(until)
    if not reply.is_success:
        # Not `raise_for_status`, which would write the endpoint, a secret, to the logs.
        failure = UndeliverableError if reply.status_code in _FINAL else ConnectionError
        raise failure(f"{origin} answered {reply.status_code}")


def _encrypt(message: bytes, browser_point: bytes, secret: bytes) -> bytes:
    """Encrypt a message as one record of RFC 8291. `http-ece` does the same, but is not published as a wheel."""
    key, salt = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
    point = key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    shared = key.exchange(ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), browser_point))
    material = HKDF(SHA256(), 32, secret, b"WebPush: info\0" + browser_point + point).derive(shared)
    content_key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(material)
    nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(material)
    record = AESGCM(content_key).encrypt(nonce, message + b"\2", None)
    return struct.pack("!16sIB", salt, max(RECORD_SIZE, len(record)), len(point)) + point + record


def _authorization(origin: str) -> str:
    def sign() -> str:
        public = settings.PUBLIC_URL.startswith("https://")
        contact = settings.PUBLIC_URL if public else f"mailto:{parseaddr(settings.DEFAULT_FROM_EMAIL)[1]}"
        key = _site_key()
        key.conf["no-strict"] = True
        return str(key.sign({"aud": origin, "sub": contact, "exp": int(time.time()) + 12 * 3600})["Authorization"])

    return str(shared_cache.get_or_set(f"vapid:{site_public_key()}:{origin}", sign, TOKEN_REUSED_FOR))


def _site_key() -> Vapid:
    stored = PushKey.objects.first() or PushKey.objects.get_or_create(pk=1, defaults={"private_pem": _new_key()})[0]
    return Vapid.from_pem(stored.private_pem.encode())


def _new_key() -> str:
    key = Vapid()
    key.generate_keys()
    return str(key.private_pem().decode())


@cache
def _client() -> httpx.Client:
    return httpx.Client(timeout=5, follow_redirects=False, limits=httpx.Limits(max_connections=AT_ONCE))


def _decode(text: str) -> bytes:
    return urlsafe_b64decode(text + "=" * (-len(text) % 4))
