"""Turns declared endpoints into Django REST framework views."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpResponseBase, QueryDict
from django.urls import URLPattern, path
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.api import bodies, idempotency
from accounts.api.calls import Call
from accounts.api.endpoints import Endpoint, Endpoints, Shape
from accounts.api.errors import ApiError
from accounts.api.pagination import Pages
from accounts.api.schema import describe
from accounts.api.shapes import Input
from accounts.models import User
from accounts.views.access import Audience


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class EndpointView(APIView):
    content_negotiation_class = AlwaysJson
    metadata_class = None

    def perform_authentication(self, request: Request) -> None:
        try:
            user = request.user
        except AuthenticationFailed:
            # DRF would refuse it before counting it, so wrong tokens could be tried without limit.
            self.check_throttles(request)
            raise
        if isinstance(user, User) and "Accept-Language" not in request.headers:
            translation.activate(user.language)

    @property
    def allowed_methods(self) -> list[str]:
        return [method for method in super().allowed_methods if method != "OPTIONS"]

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Allow": ", ".join(self.allowed_methods), "Cache-Control": "no-store"}


class UnknownAddress(EndpointView):
    schema = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        why = _("The API has no such address. Its addresses end with a slash, and are listed at /api/v1/docs/.")
        raise ApiError(HTTPStatus.NOT_FOUND, "not_found", why)


def api_patterns(groups: Iterable[Endpoints]) -> list[URLPattern]:
    by_route: defaultdict[str, dict[str, Endpoint]] = defaultdict(dict)
    for group in groups:
        for endpoint in group.declared:
            if by_route[endpoint.route].setdefault(endpoint.method, endpoint) is not endpoint:
                raise ValueError(f"Declared twice: {endpoint.method} {endpoint.route}")
    return [path(route, _view_of(endpoints)) for route, endpoints in by_route.items()]


def _view_of(endpoints: Mapping[str, Endpoint]) -> Callable[..., HttpResponseBase]:
    methods = {method.lower(): describe(endpoint)(_method_of(endpoint)) for method, endpoint in endpoints.items()}
    view_class: type[EndpointView] = type("EndpointView", (EndpointView,), methods)
    view = view_class.as_view()
    # Read by the role-by-route test.
    vars(view)["endpoints"] = endpoints
    return view


def _method_of(endpoint: Endpoint) -> Callable[..., HttpResponseBase]:
    def answer(view: APIView, request: Request, **parameters: Any) -> HttpResponseBase:
        call = endpoint.call(request)
        _check_token(endpoint, call)
        if any("\x00" in str(value) for value in parameters.values()):
            raise Http404
        call.open(parameters)
        call.admit(endpoint.access)
        _read_input(endpoint, call)
        if endpoint.media_types:
            file: HttpResponseBase = endpoint.handler(call, **parameters)
            return file

        def perform() -> Any:
            return _represent(endpoint, call, endpoint.handler(call, **parameters))

        if endpoint.takes_idempotency_key and idempotency.HEADER in request.headers:
            reply, is_replayed = idempotency.perform_once(request, call.content, perform)
            return Response(reply, endpoint.status, headers={"Idempotent-Replayed": "true"} if is_replayed else None)
        return Response(perform(), endpoint.status)

    return answer


def _check_token(endpoint: Endpoint, call: Call) -> None:
    if endpoint.access is Audience.PUBLIC:
        return
    if call.token is None:
        raise NotAuthenticated(_("This needs a token. Make one on your account page."))
    if endpoint.accepted_scopes and not any(map(call.has_scope, endpoint.accepted_scopes)):
        why = _("This token lacks the scope “%(scope)s”.") % {"scope": endpoint.accepted_scopes[0].value}
        raise ApiError(HTTPStatus.FORBIDDEN, "missing_scope", why)
    if endpoint.writes and call.token.is_read_only:
        raise ApiError(HTTPStatus.FORBIDDEN, "read_only_token", _("This token may only read."))


def _read_input(endpoint: Endpoint, call: Call) -> None:
    request = call.request._request
    if endpoint.query:
        call.query = _validated(endpoint.query, _parameters(request.GET, endpoint.query))
    if endpoint.upload:
        call.content = bodies.read_upload(request, endpoint.upload)
    elif endpoint.method != "GET":
        call.content = bodies.read_bytes(request, bodies.LARGEST_JSON)
        parsed = bodies.parse_json(call.content, request.content_type or "")
        call.data = _validated(endpoint.body or Input, parsed, partial=endpoint.method == "PATCH")


def _parameters(query: QueryDict, shape: Shape) -> dict[str, Any]:
    known = shape().fields
    names = [name for name in query if name in known]
    if repeated := [name for name in names if len(set(query.getlist(name))) > 1]:
        raise ValidationError({name: [_("Give this parameter one value.")] for name in repeated})
    return {name: query[name] for name in names}


def _validated(shape: Shape, values: dict[str, Any], *, partial: bool = False) -> dict[str, Any]:
    serializer = shape(data=values, partial=partial)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _represent(endpoint: Endpoint, call: Call, found: Any) -> Any:
    if endpoint.reply is None:
        return None
    if not endpoint.paged:
        return endpoint.reply(found, context={"call": call}).data
    pages = Pages()
    rows = endpoint.reply(pages.paginate_queryset(found, call.request), many=True, context={"call": call})
    return pages.get_paginated_response(rows.data).data
