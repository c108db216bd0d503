"""The site, plus the yardstick: a signed-in page of three queries (session, account, event) and a tiny template."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.template import engines
from django.urls import path

from ronde.urls import urlpatterns as site
from tournaments.models import Event

PAGE = engines["django"].from_string("<!doctype html><title>{{ event }}</title><p>{{ user.name }} at {{ event }}")


@login_required
def plain(request: HttpRequest, slug: str) -> HttpResponse:
    return HttpResponse(PAGE.render({"event": Event.objects.get(slug=slug)}, request))


urlpatterns = [path("plain/<slug:slug>/", plain), *site]
