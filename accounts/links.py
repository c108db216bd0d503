"""Links that leave the site: in mail, on paper or in a QR code."""

import hashlib
import secrets

from django.conf import settings


def absolute_url(path: str) -> str:
    return f"{settings.PUBLIC_URL}{path}"


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    """What is stored in a token's place, so that a copy of the database opens nothing."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
