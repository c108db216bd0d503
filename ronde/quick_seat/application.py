import gzip
import logging
import re
import time
from collections.abc import Iterable
from functools import lru_cache
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.csrf import get_token
from django.middleware.security import SecurityMiddleware
from django.utils import translation

from ronde.middleware import content_security_policy
from ronde.quick_seat.lookup import find_seat
from ronde.quick_seat.statement import Situation
from ronde.quick_seat.stencil import Stencil, make_stencil

Headers = list[tuple[str, str]]

MOST_STENCILS = 2000

logger = logging.getLogger(__name__)
_SEAT_PATH = re.compile(r"/events/([-\w]+)/seat/", re.ASCII)
_COOKIE = re.compile(r"[a-zA-Z0-9]{32}")


class QuickSeat:
    """Stands in front of Django, whose handler and middleware alone would cost more than this whole answer."""

    def __init__(self, site: WSGIApplication) -> None:
        self.site = site
        self.stencils: dict[tuple[Situation, str, bool], tuple[Stencil, Headers]] = {}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        route = _SEAT_PATH.fullmatch(environ.get("PATH_INFO", "")) if environ["REQUEST_METHOD"] == "GET" else None
        answer = self._try_to_answer(WSGIRequest(environ), route[1]) if route else None
        if answer is None:
            return self.site(environ, start_response)
        body, headers = answer
        if "gzip" in environ.get("HTTP_ACCEPT_ENCODING", ""):
            # The page echoes nothing of the request, so its compressed length tells an eavesdropper nothing.
            body, headers = gzip.compress(body, 1, mtime=0), [*headers, ("Content-Encoding", "gzip")]
        start_response("200 OK", [*headers, ("Content-Length", str(len(body)))])
        return [body]

    def _try_to_answer(self, request: WSGIRequest, event_slug: str) -> tuple[bytes, Headers] | None:
        try:
            return self._answer(request, event_slug)
        except Error:
            # The database may have restarted: Django will connect again, or say what is wrong.
            connection.close()
        except DisallowedHost:
            pass
        except Exception:
            logger.exception("The seat page was left to the ordinary view")
        finally:
            # What Django does at the end of a request.
            if time.monotonic() >= (connection.close_at or 0) and not connection.in_atomic_block:
                connection.close()
        return None

    def _answer(self, request: WSGIRequest, event_slug: str) -> tuple[bytes, Headers] | None:
        request.get_host()
        session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME, "")
        csrf_secret = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        is_plain = (
            _COOKIE.fullmatch(session_key) and _COOKIE.fullmatch(csrf_secret) and "messages" not in request.COOKIES
        )
        secure = request.is_secure()
        seat = find_seat(session_key, event_slug) if is_plain and (secure or not settings.SECURE_SSL_REDIRECT) else None
        if seat is None:
            return None
        language = translation.get_language_from_request(request)
        key = (seat.situation, language, secure)
        known = self.stencils.get(key)
        if known is None or not known[0].is_fresh:
            if len(self.stencils) >= MOST_STENCILS:
                self.stencils.clear()
            with translation.override(language):
                known = self.stencils[key] = make_stencil(request.path, seat.situation), _headers(request, language)
        return known[0].fill(seat, _csrf_token(csrf_secret)).encode(), known[1]


def _headers(request: HttpRequest, language: str) -> Headers:
    own = {
        "Cache-Control": "private, no-cache",
        "Content-Language": language,
        "Vary": "Cookie, Accept-Language, Accept-Encoding",
    }
    response = content_security_policy(lambda request: HttpResponse(headers=own))(request)
    for middleware in (SecurityMiddleware, XFrameOptionsMiddleware):
        middleware(HttpResponse).process_response(request, response)
    return list(response.items())


@lru_cache(maxsize=20_000)
def _csrf_token(secret: str) -> str:
    request = HttpRequest()
    request.META["CSRF_COOKIE"] = secret
    return get_token(request)
