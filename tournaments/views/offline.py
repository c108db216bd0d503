"""What makes the site installable on a phone, and useful there without a network.

Plain HTTP allows no service worker. There the seat page fetches the offline page under the addresses that the player
may open again, and the browser's cache keeps it. It shows the last table, and reloads once the site answers.
"""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils import translation
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from web.pages import Audience, page

ICON_SIZES = (192, 512)
Handler = Callable[[HttpRequest], HttpResponse]

OFFLINE_TEMPLATE = "tournaments/phone/offline.html"
LIFETIME = 12 * 3600


@page(Audience.PUBLIC)
@cache_control(max_age=24 * 3600, private=True)
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {"src": static(f"tournaments/icon-{size}.png"), "sizes": f"{size}x{size}", "purpose": "any maskable"}
        for size in ICON_SIZES
    ]
    description = {
        "name": "Ronde",
        "description": _("Your table, your opponent and the clock."),
        "lang": get_language(),
        "start_url": "/",
        "display": "standalone",
        "background_color": "#f3f6f7",
        "theme_color": "#123c3a",
        "icons": [icon | {"type": "image/png"} for icon in icons],
    }
    return JsonResponse(description, content_type="application/manifest+json")


@page(Audience.PUBLIC)
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Serve the worker from the root, since it only sees the addresses under its own."""
    return render(request, "tournaments/phone/service-worker.js", content_type="text/javascript")


@page(Audience.PUBLIC)
def offline(request: HttpRequest) -> HttpResponse:
    """The same for everyone: the worker keeps it, and its script fills in the table that this browser last saw."""
    return render(request, OFFLINE_TEMPLATE)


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
