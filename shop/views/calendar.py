"""The month view and the feed, and what an organisation's own website may frame."""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.clickjacking import xframe_options_exempt

from accounts.models import Organisation
from accounts.permissions import Permission, may
from accounts.views.access import organisation_page
from accounts.views.organisations import render_organisation
from shop.queries.calendar import feed_of, month_of
from tournaments.queries.leagues import league_table
from web.pages import Audience
from web.text import absolute_url

LINES_IN_A_FRAME = 100


@organisation_page(Audience.PUBLIC)
def month(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    is_staff = may(request.user, Permission.VIEW_BACKSTAGE, organisation)
    events = organisation.events.all() if is_staff else organisation.events.public()
    feed_url = absolute_url(reverse("shop:feed", args=[organisation.slug]))
    context = {
        "month": month_of(organisation, events, request.GET.get("month", "")),
        "feed_url": feed_url,
        "subscription": f"webcal:{feed_url.partition(':')[2]}",
    }
    return render_organisation(request, organisation, "shop/month.html", context)


@organisation_page(Audience.PUBLIC)
def feed(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    return HttpResponse(feed_of(organisation), "text/calendar; charset=utf-8")


@organisation_page(Audience.PUBLIC)
@xframe_options_exempt
def framed_month(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    shown = month_of(organisation, organisation.events.public(), request.GET.get("month", ""))
    return _render_frame(request, "shop/framed_month.html", {"organisation": organisation, "month": shown})


@organisation_page(Audience.PUBLIC)
@xframe_options_exempt
def framed_league(request: HttpRequest, organisation: Organisation, league: str) -> HttpResponse:
    found = get_object_or_404(organisation.leagues.all(), slug=league)
    table = league_table(found)
    context = {"league": found, "table": table, "page": table.lines[:LINES_IN_A_FRAME]}
    return _render_frame(request, "shop/framed_league.html", {"organisation": organisation, **context})


def _render_frame(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponse:
    """A frame is the same for every reader and has no form, so no site can trick a click out of it."""
    asked = request.GET.get("language")
    with translation.override(asked if asked in dict(settings.LANGUAGES) else translation.get_language()):
        response = render(request, template, context)
        response["Content-Language"] = str(translation.get_language())
    return response


@organisation_page(Permission.MANAGE_ORGANISATION)
def website(request: HttpRequest, organisation: Organisation) -> HttpResponse:
    slug = organisation.slug
    frames = [(_("Calendar"), reverse("shop:framed_month", args=[slug]))]
    frames += [
        (each.name, reverse("shop:framed_league", args=[slug, each.slug])) for each in organisation.leagues.all()
    ]
    markup = '<iframe src="{}?language={}" title="{}" width="100%" height="640"></iframe>'
    language = translation.get_language()
    shown = [(title, path, format_html(markup, absolute_url(path), language, title)) for title, path in frames]
    return render_organisation(request, organisation, "shop/website.html", {"frames": shown})
