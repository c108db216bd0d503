"""A client of the REST API, and the endpoints that the URL map holds."""

import json
import re
from contextlib import contextmanager

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value, yield_hotp_counters_from_time
from django.db import transaction
from django.test import Client

from accounts.actions.tokens import create_guest_token, create_token
from accounts.models import TokenScope
from ronde.api_urls import urlpatterns

ENDPOINTS = {
    endpoint.handler.__name__: endpoint
    for pattern in urlpatterns
    for endpoint in getattr(pattern.callback, "endpoints", {}).values()
}


class Api:
    def __init__(self, user=None, scopes=TokenScope.values, *, token=None, **options):
        if user:
            token = create_guest_token(user) if user.is_guest else create_token(user, "test", scopes, **options)
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"} if token else {})

    def __call__(self, method, path, body=None, *, query=None, headers=None, kind="application/json"):
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        return self.client.generic(method, f"/api/v1/{path}", content, kind, headers=headers, query_params=query)

    def get(self, path, **query):
        reply = self("GET", path, query=query)
        assert reply.status_code == 200, reply.content
        return reply.json()


def address(endpoint, names):
    return re.sub(r"<\w+:(\w+)>", lambda found: str(names[found[1]]), endpoint.route)


def code_now(secret):
    """What an authenticator shows. It still counts if the period ends before it is sent."""
    return format_hotp_value(hotp_value(secret, max(yield_hotp_counters_from_time())))


def failure(reply):
    """The status and the code of a reply that has the shape of an error."""
    assert list(reply.json()) == ["error"]
    error = reply.json()["error"]
    assert list(error) == ["code", "message", "fields"]
    assert error["message"]
    return reply.status_code, error["code"]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
