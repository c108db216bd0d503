"""What makes the site installable on a phone, and useful there without a connection."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control

from accounts.views.access import Audience, page
from tournaments.stand_in import OFFLINE_TEMPLATE

ICON_SIZES = (192, 512)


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
        "background_color": "#f6f3ea",
        "theme_color": "#123c3a",
        "icons": [icon | {"type": "image/png"} for icon in icons],
    }
    return JsonResponse(description, content_type="application/manifest+json")


@page(Audience.PUBLIC)
@cache_control(no_cache=True)
def service_worker(request: HttpRequest) -> HttpResponse:
    """Served from the root, since a worker only sees the addresses under its own."""
    return render(request, "tournaments/phone/service-worker.js", content_type="text/javascript")


@page(Audience.PUBLIC)
def offline(request: HttpRequest) -> HttpResponse:
    """The same for everyone: the worker keeps it, and its script fills in the table that this browser last saw."""
    return render(request, OFFLINE_TEMPLATE)
