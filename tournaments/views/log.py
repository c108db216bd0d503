from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from accounts.permissions import Permission
from accounts.wording import one_line
from tournaments.models import Event
from tournaments.views.access import EventRequest, event_page, paged


@event_page(Permission.VIEW_LOG)
def log(request: EventRequest, event: Event) -> HttpResponse:
    words = one_line(request.GET.get("q", ""))[:100]
    entries = (
        event.log.filter(Q(subject__icontains=words) | Q(actor_name__icontains=words)) if words else event.log.all()
    )
    return render(request, "tournaments/log.html", {"page": paged(request, entries, 50)})
