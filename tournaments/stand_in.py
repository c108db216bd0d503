"""The offline copy over plain HTTP, where browsers allow no service worker.

The seat page asks for the offline page under the addresses that the player may open again, and the browser's cache
keeps it there. Opened, it shows the last table as a copy, and reloads once the site answers: a reload skips the cache.
"""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import translation

Handler = Callable[[HttpRequest], HttpResponse]

OFFLINE_TEMPLATE = "tournaments/phone/offline.html"
LIFETIME = 12 * 3600


def offline_page_when_asked(get_response: Handler) -> Handler:
    """A middleware, ahead of sessions: the page is the same for everyone, and must not vary with cookies."""

    def answer(request: HttpRequest) -> HttpResponse:
        language = request.META.get("HTTP_X_STAND_IN")
        if not language or language not in dict(settings.LANGUAGES) or request.method != "GET" or request.is_secure():
            return get_response(request)
        with translation.override(language):
            page = render_to_string(OFFLINE_TEMPLATE)
        return HttpResponse(page, headers={"Cache-Control": f"private, max-age={LIFETIME}"})

    return answer
