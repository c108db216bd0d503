"""Joining and leaving a queue, and the desk that runs the queues."""

from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.permissions import Permission
from accounts.views.access import signed_in
from tournaments.actions.weekends import renew_weekend_code
from tournaments.guest_sessions import keep_to_this_device
from tournaments.links import NEW_GUESTS
from tournaments.models import Weekend
from tournaments.views.access import seen
from tournaments.views.guests import too_many_requests, visitor_of
from web.errors import ActionRefusedError
from web.pages import FORM, POST, Audience, go_back, refusals_on, submitted
from weekends.actions import queues as actions
from weekends.actions.pods import start_short_pod
from weekends.forms import QueueForm, TicketForm
from weekends.models import Queue, Ticket
from weekends.queries.queues import queue_lines
from weekends.queries.schedule import open_pods, sitting_of
from weekends.views.access import locks_hall, render_weekend, weekend_page


def _queue(weekend: Weekend, pk: int) -> Queue:
    return get_object_or_404(weekend.queues.all(), pk=pk)


def _posted_ticket(request: HttpRequest) -> dict[str, str]:
    form = TicketForm(request.POST)
    if not form.is_valid():
        raise ActionRefusedError(
            " ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors), "invalid"
        )
    return form.cleaned_data


def _to_desk(weekend: Weekend) -> HttpResponse:
    return redirect("weekends:desk", weekend.organisation.slug, weekend.slug)


@weekend_page(Audience.PUBLIC, POST)
def join(request: HttpRequest, weekend: Weekend, queue: int) -> HttpResponse:
    found, code = _queue(weekend, queue), request.POST.get("code", "")
    if user := visitor_of(request):
        actions.join_queue(user, found, code)
        keep_to_this_device(request, user)
    elif NEW_GUESTS.is_spent(request):
        return too_many_requests(request)
    else:
        login(request, actions.join_queue_as_guest(found, _posted_ticket(request)["name"], code))
        NEW_GUESTS.count(request)
    return go_back(request, weekend.get_absolute_url())


@weekend_page(Audience.SIGNED_IN, POST)
def leave(request: HttpRequest, weekend: Weekend, queue: int) -> HttpResponse:
    actions.leave_queue(signed_in(request), _queue(weekend, queue))
    return go_back(request, weekend.get_absolute_url())


@weekend_page(Permission.MANAGE_ENTRIES)
def desk(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    context = {
        "lines": queue_lines(weekend, request.user),
        "pods": open_pods(weekend, request.user),
        "link": f"{weekend.get_absolute_url()}?code={weekend.join_code}",
    }
    return render_weekend(request, weekend, "desk", context)


@weekend_page(Permission.MANAGE_ENTRIES, POST)
def add(request: HttpRequest, weekend: Weekend, queue: int) -> HttpResponse:
    found = _queue(weekend, queue)
    started = found.pods_started
    actions.add_to_queue(signed_in(request), found, **_posted_ticket(request))
    if (pod := found.pods.last()) and _queue(weekend, queue).pods_started > started:
        where = _("Go to tables %(tables)s.") % {"tables": sitting_of(pod.event).tables}
        messages.success(request, _("%(event)s has started.") % {"event": pod} + " " + where)
    return redirect(reverse("weekends:desk", args=[weekend.organisation.slug, weekend.slug], query={"queue": found.pk}))


@weekend_page(Permission.MANAGE_ENTRIES, POST)
def remove(request: HttpRequest, weekend: Weekend, ticket: int) -> HttpResponse:
    found = Ticket.objects.filter(queue__weekend=weekend, pk=ticket).first()
    if found is None:
        raise ActionRefusedError(_("This player is no longer in the queue."), "gone")
    actions.remove_from_queue(signed_in(request), found)
    return _to_desk(weekend)


@weekend_page(Permission.RUN_ROUNDS, POST)
def start(request: HttpRequest, weekend: Weekend, queue: int) -> HttpResponse:
    event = start_short_pod(signed_in(request), _queue(weekend, queue), seen_count=seen(request, "count"))
    return redirect("tournaments:control", event.slug)


@weekend_page(Permission.MANAGE_ENTRIES, POST)
def renew_code(request: HttpRequest, weekend: Weekend) -> HttpResponse:
    renew_weekend_code(signed_in(request), weekend)
    return _to_desk(weekend)


@weekend_page(Permission.MANAGE_EVENT, FORM)
@locks_hall
def edit(request: HttpRequest, weekend: Weekend, queue: int | None = None) -> HttpResponse:
    found = None if queue is None else _queue(weekend, queue)
    form = QueueForm(submitted(request), found)
    if form.is_valid():
        with refusals_on(form):
            actions.save_queue(signed_in(request), weekend, found, **form.settings())
            return _to_desk(weekend)
    return render_weekend(request, weekend, "queue", {"queue": found, "form": form})


@weekend_page(Permission.MANAGE_EVENT, POST)
def delete(request: HttpRequest, weekend: Weekend, queue: int) -> HttpResponse:
    actions.delete_queue(signed_in(request), _queue(weekend, queue))
    return _to_desk(weekend)
