from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import POST, Audience, go_back, signed_in
from judging.actions.calls import call_judge, cancel_call, claim_call, close_call, release_call
from judging.forms.penalties import MinutesForm
from judging.views.floor import match_of
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page


@event_page(Audience.PLAYER, POST)
def call(request: EventRequest, event: Event, match: int) -> HttpResponse:
    call_judge(signed_in(request), match_of(event, match), request.POST.get("question", ""))
    return go_back(request, event.get_absolute_url())


@event_page(Audience.PLAYER, POST)
def cancel(request: EventRequest, event: Event, call: int) -> HttpResponse:
    cancel_call(signed_in(request), get_object_or_404(event.calls.all(), pk=call))
    return go_back(request, event.get_absolute_url())


@event_page(Permission.JUDGE, POST)
def attend(request: EventRequest, event: Event, match: int) -> HttpResponse:
    """For a raised hand: the judge opens the call, so that the time spent is counted."""
    call_judge(signed_in(request), match_of(event, match))
    return redirect("judging:table", event.slug, match)


@event_page(Permission.JUDGE, POST)
def claim(request: EventRequest, event: Event, call: int) -> HttpResponse:
    claimed = get_object_or_404(event.calls.all(), pk=call)
    claim_call(signed_in(request), claimed)
    return redirect("judging:table", event.slug, claimed.match_id)


@event_page(Permission.JUDGE, POST)
def release(request: EventRequest, event: Event, call: int) -> HttpResponse:
    release_call(signed_in(request), get_object_or_404(event.calls.all(), pk=call))
    return redirect("judging:floor", event.slug)


@event_page(Permission.JUDGE, POST)
def close(request: EventRequest, event: Event, call: int) -> HttpResponse:
    closed, minutes = get_object_or_404(event.calls.all(), pk=call), MinutesForm(request.POST).value()
    close_call(signed_in(request), closed, minutes)
    words = {"match": closed.match, "minutes": minutes}
    messages.success(request, _("%(match)s: +%(minutes)s min.") % words if minutes else _("Call closed"))
    return redirect("judging:floor", event.slug)
