"""Every failure has one shape: `{"error": {"code", "message", "fields"}}`."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core import exceptions as django
from django.core.signals import got_request_exception
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error

from engine.errors import InputError
from web.disk import DISK_FULL, is_disk_full, note_full_disk
from web.errors import AccountClosedError, ActionRefusedError, lost_its_account
from web.text import localise

MOST_FIELDS = 50

logger = logging.getLogger(__name__)


class ApiError(exceptions.APIException):
    def __init__(self, status: HTTPStatus, code: str, message: str) -> None:
        super().__init__(message, code)
        self.status_code = status


class UnknownValueError(Http404):
    def __init__(self, field: str) -> None:
        self.field = field


@contextmanager
def looking_up(field: str) -> Iterator[None]:
    """Name the field whose value was not found: a bare "not found" would send the caller to check the address."""
    try:
        yield
    except Http404:
        raise UnknownValueError(field) from None


def error_body(code: str, message: str, fields: Mapping[str, list[str]] | None = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "fields": fields or {}}}


def exception_handler(error: Exception, context: Mapping[str, Any]) -> Response:
    match error:
        case ActionRefusedError():
            return Response(error_body(error.code, error.message), HTTPStatus.CONFLICT)
        case InputError():
            return Response(error_body("unusable", localise(error.text)), HTTPStatus.BAD_REQUEST)
        case exceptions.ValidationError() | django.ValidationError():
            return Response(_about_fields("invalid", as_serializer_error(error)), HTTPStatus.BAD_REQUEST)
        case django.SuspiciousOperation():
            return exception_handler(exceptions.ParseError(), context)
        case django.PermissionDenied():
            return exception_handler(exceptions.PermissionDenied(), context)
        case UnknownValueError():
            body = _about_fields("not_found", {error.field: [_("Nothing matches this value.")]})
            return Response(body, HTTPStatus.NOT_FOUND)
        case Http404():
            return exception_handler(exceptions.NotFound(), context)
        case exceptions.APIException():
            headers = {"WWW-Authenticate": getattr(error, "auth_header", ""), "Retry-After": getattr(error, "wait", 0)}
            body = error_body(str(error.get_codes()), str(error.detail))
            return Response(body, error.status_code, headers={name: str(to) for name, to in headers.items() if to})
    request = context["request"]
    if lost_its_account(vars(request).get("_user", AnonymousUser()), error):
        return exception_handler(AccountClosedError(), context)
    # The route, since a practice room's address is its invitation.
    logger.error("%s %s failed", request.method, request.resolver_match.route, exc_info=error)
    got_request_exception.send(None, request=request._request)
    if is_disk_full(error):
        note_full_disk()
        return Response(error_body("disk_full", str(DISK_FULL)), HTTPStatus.INSUFFICIENT_STORAGE)
    return Response(error_body("server_error", _("The server failed.")), HTTPStatus.INTERNAL_SERVER_ERROR)


def _about_fields(code: str, detail: Any) -> dict[str, Any]:
    fields: dict[str, list[str]] = {}
    for path, message in _flatten(detail, ()):
        if len(fields) < MOST_FIELDS:
            fields.setdefault(".".join(path), []).append(message[:300])
    path_name, messages = next(iter(fields.items()))
    summary = _("%(field)s: %(message)s") % {"field": path_name, "message": messages[0]} if path_name else messages[0]
    fields.pop("", None)
    return error_body(code, summary, fields)


def _flatten(detail: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str]]:
    if isinstance(detail, Mapping):
        for name, inner in detail.items():
            yield from _flatten(inner, path if name in ("non_field_errors", "__all__") else (*path, str(name)[:60]))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield path, str(detail)
