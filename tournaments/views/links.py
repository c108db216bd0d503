"""What staff hand out: the poster, private links, and an entry's account."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from accounts.permissions import Permission
from accounts.views.access import FORM, POST, signed_in
from tournaments.actions.events import renew_join_code
from tournaments.actions.linking import mail_private_links, relink_player, revoke_private_link
from tournaments.forms.entries import RelinkForm
from tournaments.models import Event, Player
from tournaments.queries.registration import players_without_account
from tournaments.views.access import EventRequest, event_page, paged

LINKS_A_PAGE = 96


@event_page(Permission.MANAGE_ENTRIES, FORM)
def poster(request: EventRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        renew_join_code(signed_in(request), event)
        return redirect("tournaments:poster", event.slug)
    return render(request, "tournaments/poster.html")


@event_page(Permission.MANAGE_ENTRIES, FORM)
@never_cache
def sheet(request: EventRequest, event: Event) -> HttpResponse:
    if request.method == "POST":
        _say_mailed(request, mail_private_links(signed_in(request), event))
        return redirect("tournaments:links", event.slug)
    page = paged(request, players_without_account(event), LINKS_A_PAGE)
    return render(request, "tournaments/links.html", {"page": page, "can_mail": bool(settings.MAIL_SERVER)})


@event_page(Permission.MANAGE_ENTRIES, POST)
def mail(request: EventRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    _say_mailed(request, mail_private_links(signed_in(request), event, [found]))
    return _to_entry(event, found)


@event_page(Permission.MANAGE_ENTRIES, POST)
def revoke(request: EventRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    revoke_private_link(signed_in(request), found)
    messages.success(request, _("The old link no longer works. Here is the new one."))
    return _to_entry(event, found)


@event_page(Permission.MANAGE_ENTRIES, POST)
def relink(request: EventRequest, event: Event, player: int) -> HttpResponse:
    found = get_object_or_404(event.players.all(), pk=player)
    relink_player(signed_in(request), found, RelinkForm(request.POST).account(event))
    messages.success(request, _("Saved."))
    return _to_entry(event, found)


def _to_entry(event: Event, player: Player) -> HttpResponse:
    return redirect("tournaments:entry", event.slug, player.entry.number)


def _say_mailed(request: EventRequest, count: int) -> None:
    messages.success(request, ngettext("%(count)s link sent.", "%(count)s links sent.", count) % {"count": count})
