"""Turns declared endpoints into Django REST framework views."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from http import HTTPStatus
from typing import Any

from django.http import HttpResponseBase, QueryDict
from django.urls import URLPattern, path
from django.utils import translation
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from web.api import parsing
from web.api.endpoints import IDEMPOTENCY_HEADER, BaseRequest, Endpoint, Endpoints, SerializerClass
from web.api.errors import ApiError
from web.api.fields import Input
from web.api.schema import Pagination, describe


class EndpointView(APIView):
    content_negotiation_class = parsing.AlwaysJson
    metadata_class = None

    def perform_authentication(self, request: Request) -> None:
        try:
            user = request.user
        except AuthenticationFailed:
            # DRF would refuse it before counting it, so wrong tokens could be tried without limit.
            self.check_throttles(request)
            raise
        if user.is_authenticated and "Accept-Language" not in request.headers:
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
    def answer(view: APIView, http: Request, **parameters: Any) -> HttpResponseBase:
        request = endpoint.request_class(http)
        request.authorise(endpoint, parameters)
        _read_input(endpoint, request)
        if endpoint.media_types:
            file: HttpResponseBase = endpoint.handler(request, **parameters)
            return file

        def perform() -> Any:
            return _represent(endpoint, request, endpoint.handler(request, **parameters))

        if endpoint.takes_idempotency_key and IDEMPOTENCY_HEADER in http.headers:
            reply, is_replayed = request.perform_once(perform)
            return Response(reply, endpoint.status, headers={"Idempotent-Replayed": "true"} if is_replayed else None)
        return Response(perform(), endpoint.status)

    return answer


def _read_input(endpoint: Endpoint, request: BaseRequest) -> None:
    http = request.http._request
    if endpoint.query:
        request.query = _validated(endpoint.query, _parameters(http.GET, endpoint.query))
    if endpoint.upload:
        request.content = parsing.read_upload(http, endpoint.upload)
    elif endpoint.method != "GET":
        parsing.check_length(http, parsing.LARGEST_JSON)
        request.content = http.body
        request.data = _validated(endpoint.body or Input, request.http.data or {}, partial=endpoint.method == "PATCH")


def _parameters(query: QueryDict, serializer_class: SerializerClass) -> dict[str, Any]:
    known = serializer_class().fields
    names = [name for name in query if name in known]
    if repeated := [name for name in names if len(set(query.getlist(name))) > 1]:
        raise ValidationError({name: [_("Give this parameter one value.")] for name in repeated})
    return {name: query[name] for name in names}


def _validated(serializer_class: SerializerClass, values: dict[str, Any], *, partial: bool = False) -> dict[str, Any]:
    serializer = serializer_class(data=values, partial=partial)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


def _represent(endpoint: Endpoint, request: BaseRequest, found: Any) -> Any:
    if endpoint.reply is None:
        return None
    if not endpoint.paged:
        return endpoint.reply(found, context={"request": request}).data
    pages = Pagination()
    rows = endpoint.reply(pages.paginate_queryset(found, request.http), many=True, context={"request": request})
    return pages.get_paginated_response(rows.data).data
