from importlib import import_module
from types import SimpleNamespace
from typing import Any, cast

from django.conf import settings
from django.contrib.auth import get_user

from accounts.permissions import Actor


def current_actor(scope: Any) -> Actor:
    """Who the socket's session belongs to now: nobody after a sign-out, a new password or a closed account."""
    session = import_module(settings.SESSION_ENGINE).SessionStore(scope["cookies"].get(settings.SESSION_COOKIE_NAME))
    return get_user(cast(Any, SimpleNamespace(session=session)))
