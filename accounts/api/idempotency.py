"""A write sent again with the same `Idempotency-Key` is answered as the first time, and not done again."""

import hmac
import json
import re
from base64 import urlsafe_b64encode
from collections.abc import Callable
from http import HTTPStatus
from typing import Any, cast

from cryptography.fernet import Fernet
from django.db import transaction
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.utils.encoders import JSONEncoder

from accounts.api.authentication import bearer_of
from accounts.api.errors import ApiError
from accounts.models import ApiToken, StoredReply

HEADER = "Idempotency-Key"
KEY_PATTERN = "^[!-~]{1,255}$"


def perform_once(request: Request, content: bytes, perform: Callable[[], Any]) -> tuple[Any, bool]:
    """Return the reply, and whether it is a stored one.

    The key is written first, in the write's own transaction. So a concurrent repeat waits on the unique constraint
    and then finds the reply, and a write that fails or is killed leaves no key behind.
    """
    key = request.headers[HEADER]
    if not re.fullmatch(KEY_PATTERN, key):
        why = _("An idempotency key has 1 to 255 ASCII characters, without spaces.")
        raise ApiError(HTTPStatus.BAD_REQUEST, "bad_idempotency_key", why)
    bearer = bearer_of(request).encode()
    fingerprint = hmac.digest(
        bearer, f"{request.method} {request.get_full_path()}\n".encode() + content, "sha256"
    ).hex()
    seal = Fernet(urlsafe_b64encode(hmac.digest(bearer, b"stored reply", "sha256")))
    with transaction.atomic():
        stored, is_new = StoredReply.objects.get_or_create(
            token=cast(ApiToken, request.auth), key=key, defaults={"fingerprint": fingerprint}
        )
        if is_new:
            reply = perform()
            sealed = seal.encrypt(json.dumps(reply, cls=JSONEncoder).encode()).decode()
            # Not `save`: the write may have revoked this very token.
            StoredReply.objects.filter(pk=stored.pk).update(sealed=sealed)
            return reply, False
    if stored.fingerprint != fingerprint:
        why = _("This idempotency key was used for a different request.")
        raise ApiError(HTTPStatus.UNPROCESSABLE_ENTITY, "idempotency_key_reused", why)
    if not stored.sealed:
        why = _("This write was done. Its answer is no longer kept.")
        raise ApiError(HTTPStatus.GONE, "already_done", why)
    return json.loads(seal.decrypt(stored.sealed)), True
