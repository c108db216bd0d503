"""Middleware: health probes, proxies, the content security policy, CORS, upload limits and odd charsets."""

import codecs
from collections.abc import Callable, Iterable
from contextlib import suppress
from ipaddress import ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from corsheaders.middleware import CorsMiddleware
from django.conf import settings
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect, JsonResponse
from django.middleware.common import CommonMiddleware
from django.urls import is_valid_path
from django.utils.http import parse_header_parameters
from django.utils.translation import gettext as _

from web.api.errors import error_body
from web.pages import GET, Audience
from web.text import whole_number

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data: https:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
FRAMEABLE_POLICY = POLICY.removesuffix("; frame-ancestors 'none'")
MEGABYTE = 1024 * 1024
LARGEST_ANONYMOUS_REQUEST = 4 * MEGABYTE
LARGEST_SIGNED_IN_REQUEST = 64 * MEGABYTE
LARGEST_ADMINISTRATOR_REQUEST = 1024 * MEGABYTE
UNTRUSTED_PROXY = "untrusted-proxy"
FORM_ENCODINGS = {"utf-8", "ascii", "iso8859-1", "iso8859-15", "cp1252"}


class CommonExceptForProbes(CommonMiddleware):
    """Skip the host check for health probes: a load balancer asks each machine by its own address."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        return None if request.path in ("/healthz", "/readyz") else super().process_request(request)


def visitor_behind_proxy(get_response: Handler) -> Handler:
    """Without RONDE_PROXIES, take the visitor's address from a proxy that is certainly there, so throttles see it.

    That is one on this machine, or on a private network when the site's address is HTTPS, which Ronde does not speak
    itself. Anybody else could have written the header, so it is only noted for the status page.
    """

    def read_address(request: HttpRequest) -> HttpResponse:
        if settings.DETECTS_PROXY and (forwarded := request.META.get("HTTP_X_FORWARDED_FOR")):
            with suppress(ValueError):
                peer = ip_address(request.META.get("REMOTE_ADDR") or "127.0.0.1")
                visitor = ip_address(forwarded.rpartition(",")[2].strip())
                if peer.is_loopback or (peer.is_private and settings.PUBLIC_URL.startswith("https://")):
                    request.META["REMOTE_ADDR"] = str(visitor)
                elif peer != visitor:
                    cache.set(UNTRUSTED_PROXY, str(peer), 3600)
        return get_response(request)

    return read_address


def content_security_policy(get_response: Handler) -> Handler:
    """Forbid inline scripts and styles, so that markup that slipped into a page could do nothing."""

    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        is_frameable = getattr(response, "xframe_options_exempt", False)
        response.headers.setdefault("Content-Security-Policy", FRAMEABLE_POLICY if is_frameable else POLICY)
        return response

    return add_policy


class CorsForPublicReads(CorsMiddleware):
    """Let any site's scripts read what the API shows to anyone, and nothing else."""

    def is_enabled(self, request: HttpRequest) -> bool:
        if not request.path_info.startswith("/api/") or "Authorization" in request.headers:
            return False
        method = request.headers.get("Access-Control-Request-Method") if request.method == "OPTIONS" else request.method
        route = is_valid_path(request.path_info)
        read = getattr(route.func, "endpoints", {}).get("GET") if route else None
        return method in GET and read is not None and read.access is Audience.PUBLIC


def request_size_limit(get_response: Handler) -> Handler:
    """Refuse by the announced length, before Django stores an upload that its reader would refuse anyway."""

    def check_size(request: HttpRequest) -> HttpResponse:
        size = whole_number(str(request.META.get("CONTENT_LENGTH", "")), digits=19) or 0
        if size > LARGEST_ANONYMOUS_REQUEST and size > (limit := _limit_for(request)):
            reason = _("This upload is larger than %(limit)s MB.") % {"limit": limit // MEGABYTE}
            if request.path.startswith("/api/"):
                return JsonResponse(error_body("too_large", reason), status=413)
            return HttpResponse(reason, status=413, content_type="text/plain; charset=utf-8")
        return get_response(request)

    return check_size


def _limit_for(request: HttpRequest) -> int:
    if getattr(request.user, "is_administrator", False):
        return LARGEST_ADMINISTRATOR_REQUEST
    known = request.user.is_authenticated or "Authorization" in request.headers
    return LARGEST_SIGNED_IN_REQUEST if known else LARGEST_ANONYMOUS_REQUEST


def without_odd_charsets(application: WSGIApplication) -> WSGIApplication:
    """Read a request with an unknown charset as UTF-8. It wraps WSGI: Django reads the header before any middleware."""

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        declared = environ.get("CONTENT_TYPE", "")
        if ";" in declared and not _is_usable(declared):
            environ["CONTENT_TYPE"] = declared.partition(";")[0]
        return application(environ, start_response)

    return answer


def _is_usable(content_type: str) -> bool:
    try:
        charset = parse_header_parameters(content_type)[1].get("charset", "utf-8")
        return codecs.lookup(charset).name in FORM_ENCODINGS
    except (LookupError, ValueError):
        return False
